//! Paths, by their words alone.

use std::path::{Component, Path, PathBuf};

/// With no `.`, and no `..` after a name, so that two ways of writing a path compare equal.
pub(crate) fn simplified(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.into_iter().collect()
}

/// How the file `referrer` would name `path`, with forward slashes.
pub(in crate::formats) fn relative(path: &Path, referrer: &Path) -> String {
    let [path, referrer] =
        [path, referrer].map(|path| simplified(&std::path::absolute(path).unwrap_or(path.to_owned())));
    let folder = referrer.with_file_name("");
    let shared = path.components().zip(folder.components()).take_while(|(one, other)| one == other).count();
    // On Windows, they may be on different drives.
    let ups = folder.components().skip(shared).filter(|_| shared > 0).map(|_| Component::ParentDir);
    PathBuf::from_iter(ups.chain(path.components().skip(shared))).to_string_lossy().replace('\\', "/")
}
