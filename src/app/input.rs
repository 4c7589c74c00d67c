//! What INPUTs stand for: a whole game, as a folder or a pack; or several files.

use std::path::{Path, PathBuf};

use crate::app::{Result, games, loading, pack};
use crate::formats::is_named_as_model;

const MOST_FILES: usize = 100_000;
/// The most names that are looked at, so that a home folder is soon refused.
const MOST_ENTRIES: usize = 500_000;

#[derive(Default)]
pub struct Inputs {
    pub paths: Vec<PathBuf>,
    /// Whether there were several, or a folder that might have held several.
    pub is_list: bool,
}

impl Inputs {
    /// A folder that is not a game's stands for the models in it and under it.
    pub fn of(given: &[PathBuf]) -> Result<Self> {
        let is_collection = |path: &Path| path.is_dir() && !path.join(pack::FIRST_LEVEL).exists() && !is_built_in(path);
        let mut inputs = Self { paths: Vec::new(), is_list: given.len() > 1 };
        for path in given {
            if is_collection(path) {
                let models = models_in(path)?;
                if models.is_empty() {
                    return Err(
                        format!("{}: this folder has no {}, and no models", path.display(), pack::FIRST_LEVEL).into()
                    );
                }
                inputs.is_list = true;
                inputs.paths.extend(models);
            } else if given.len() > 1 && pack::is_pack(path) {
                return Err(format!("{}: a pack has to be the only INPUT", path.display()).into());
            } else {
                inputs.paths.push(resolve(path)?);
            }
        }
        Ok(inputs)
    }

    pub fn single(&self) -> Option<&Path> {
        self.paths.first().filter(|_| !self.is_list).map(PathBuf::as_path)
    }
}

/// In the order of their paths. Hidden names, and links to folders, are passed over.
fn models_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut models, mut waiting, mut seen) = (Vec::new(), vec![folder.to_owned()], 0);
    while let Some(next) = waiting.pop() {
        for entry in next.read_dir().into_iter().flatten().flatten() {
            seen += 1;
            if seen > MOST_ENTRIES || models.len() == MOST_FILES {
                return Err(format!(
                    "{}: this folder is over the limit of {MOST_FILES} models or {MOST_ENTRIES} files",
                    folder.display()
                )
                .into());
            }
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                waiting.push(entry.path());
            } else if is_named_as_model(&entry.path()) {
                models.push(entry.path());
            }
        }
    }
    models.sort_by_cached_key(|path| (path.to_string_lossy().to_lowercase(), path.clone()));
    Ok(models)
}

pub fn is_built_in(input: &Path) -> bool {
    games::is_named_by(input) || loading::SCENES.iter().any(|(name, _)| input == Path::new(name))
}

/// A file's name, without its extension or `.gz`.
pub fn stem_of(path: &Path) -> String {
    crate::formats::without_gz(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file that an INPUT stands for: a game's first level, or else itself. A pack is mounted.
pub fn resolve(input: &Path) -> Result<PathBuf> {
    if pack::is_pack(input) {
        return Ok(pack::open(input)?);
    }
    if !input.is_dir() {
        return Ok(input.to_owned());
    }
    pack::first_level(input).or_else(|error| if is_built_in(input) { Ok(input.to_owned()) } else { Err(error.into()) })
}
