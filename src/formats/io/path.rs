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
