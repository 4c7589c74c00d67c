//! Where loaders find files: on the disk; or, once a pack is mounted, in that alone.
//!
//! The choice holds for the whole program, so that no loader, reload or change of level can forget it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

static MOUNTED: OnceLock<Mounted> = OnceLock::new();

/// Has every later load see these files, as if in a folder at `root`, and no others. Names have `/` between their parts.
#[cfg(feature = "cli")]
pub(crate) fn mount(root: PathBuf, files: BTreeMap<String, Vec<u8>>) {
    assert!(MOUNTED.set(Mounted { root, files }).is_ok(), "a run has one pack");
}

/// Whether a loader would find a file there.
#[cfg(feature = "cli")]
pub(crate) fn has_file(path: &Path) -> bool {
    FileSystem::default().is_file(path)
}

/// The name that a path has in a folder, going by the words alone. It has none if it ever leaves the folder.
pub(crate) fn name_within(folder: &Path, path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for component in path.strip_prefix(folder).ok()?.components() {
        match component {
            Component::Normal(part) => parts.push(part.to_str()?),
            Component::CurDir => {}
            Component::ParentDir => drop(parts.pop()?),
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(parts.join("/"))
}

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the command opens packs"))]
pub(in crate::formats) struct Mounted {
    root: PathBuf,
    files: BTreeMap<String, Vec<u8>>,
}

impl Mounted {
    pub fn read(&self, path: &Path) -> Result<&[u8], &'static str> {
        let name = name_within(&self.root, path).ok_or("this is outside the pack")?;
        match self.files.get(&name) {
            Some(bytes) if bytes.is_empty() => Err("the file is empty"),
            Some(bytes) => Ok(bytes),
            None if self.under(path).next().is_some() => Err("this is a folder, not a file"),
            None => Err("there is no such file"),
        }
    }

    /// The names of all the files beneath a folder, from there.
    fn under(&self, folder: &Path) -> impl Iterator<Item = &str> {
        let start = name_within(&self.root, folder).map(|name| if name.is_empty() { name } else { name + "/" });
        start.into_iter().flat_map(|start| {
            self.files.range(start.clone()..).map_while(move |(name, _)| name.strip_prefix(start.as_str()))
        })
    }
}

#[derive(Clone, Copy)]
pub(in crate::formats) enum FileSystem {
    Disk,
    Pack(&'static Mounted),
}

impl Default for FileSystem {
    fn default() -> Self {
        MOUNTED.get().map_or(Self::Disk, Self::Pack)
    }
}

impl FileSystem {
    pub fn is_file(self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_file(),
            Self::Pack(pack) => name_within(&pack.root, path).is_some_and(|name| pack.files.contains_key(&name)),
        }
    }

    pub fn exists(self, path: &Path) -> bool {
        match self {
            Self::Disk => path.exists(),
            Self::Pack(pack) => self.is_file(path) || pack.under(path).next().is_some(),
        }
    }

    /// The names in a folder, in order.
    pub fn list(self, folder: &Path) -> Vec<OsString> {
        let mut names: Vec<_> = match self {
            Self::Disk => {
                fs::read_dir(folder.join(".")).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
            }
            Self::Pack(pack) => pack.under(folder).filter_map(|name| name.split('/').next()).map(Into::into).collect(),
        };
        names.sort_unstable();
        names.dedup();
        names
    }
}
