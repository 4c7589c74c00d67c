//! Which of a ZIP archive's files is the model.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::io::error::LoadError;
use super::io::file_system::{FileSystem, Mounted};
use super::io::files::Files;
use super::io::folders::extension;
use super::kind::{MODELS, model_rank};

/// A warning names no more of the other models.
const MOST_NAMED: usize = 5;

/// The archive that a path leads into, if it does.
pub(super) fn that_holds<'a>(path: &'a Path, system: &FileSystem) -> Option<&'a Path> {
    path.ancestors().skip(1).find(|outer| extension(outer) == "zip" && system.is_file(outer))
}

/// The one in the richest format, and of those the largest. A warning names the others.
pub(super) fn best_model(archive: &Mounted, files: &mut Files) -> Result<PathBuf, LoadError> {
    // macOS adds a hidden twin of each file.
    let is_hidden = |name: &str| name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX");
    let shown = archive.files.iter().filter(|(name, _)| !is_hidden(name));
    let mut models: Vec<_> = shown
        .filter_map(|(name, file)| Some((model_rank(Path::new(name))?, Reverse(file.size()), name.as_str())))
        .collect();
    models.sort_unstable();
    let (root, names) = (archive.root.display(), Vec::from_iter(models.into_iter().map(|(.., name)| name)));
    let Some((best, others)) = names.split_first() else {
        let is_usd = archive.files.keys().any(|name| extension(Path::new(name)).starts_with("usd"));
        let cause = match is_usd {
            true => "this is USD, which glyphray does not read: export it as GLB".to_owned(),
            false => format!("this ZIP archive holds no model: those are {MODELS}"),
        };
        return Err(LoadError::new(&archive.root, cause));
    };
    if let Some(next) = others.first() {
        let more =
            if others.len() > MOST_NAMED { format!(" and {} more", others.len() - MOST_NAMED) } else { String::new() };
        let named = others[..others.len().min(MOST_NAMED)].join(", ");
        files.warn(format_args!("{root}: this is {best}, and it also holds {named}{more}; open one as {root}/{next}"));
    }
    Ok(archive.root.join(best))
}
