//! Where loaders find files: on the disk; in the ZIP archive that a model is in; or, once a pack is mounted, in that alone.
//!
//! That last choice holds for the whole program, so that no loader, reload or change of level can forget it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

static MOUNTED: OnceLock<Arc<Mounted>> = OnceLock::new();

/// Has every later load see these files, as if in a folder at `root`, and no others. Names have `/` between their parts.
#[cfg(feature = "cli")]
pub(crate) fn mount(root: PathBuf, files: BTreeMap<String, Vec<u8>>) {
    let files = files.into_iter().map(|(name, bytes)| (name, Box::new(bytes) as _)).collect();
    assert!(MOUNTED.set(Arc::new(Mounted { root, kind: "pack", files })).is_ok(), "a run has one pack");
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

/// A file in a pack or an archive.
pub(in crate::formats) trait Member: Send + Sync {
    fn size(&self) -> u64;
    fn read(&self) -> Result<Vec<u8>, String>;
}

impl Member for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read(&self) -> Result<Vec<u8>, String> {
        Ok(self.clone())
    }
}

#[cfg_attr(not(feature = "formats"), allow(dead_code, reason = "nothing opens packs or archives"))]
pub(in crate::formats) struct Mounted {
    pub root: PathBuf,
    /// What errors call it.
    pub kind: &'static str,
    pub files: BTreeMap<String, Box<dyn Member>>,
}

impl Mounted {
    pub fn find(&self, path: &Path) -> Result<&dyn Member, String> {
        let name = name_within(&self.root, path).ok_or_else(|| format!("this is outside the {}", self.kind))?;
        match self.files.get(&name) {
            Some(member) if member.size() == 0 => Err("the file is empty"),
            Some(member) => Ok(&**member),
            None if self.under(path).next().is_some() => Err("this is a folder, not a file"),
            None => Err("there is no such file"),
        }
        .map_err(str::to_owned)
    }

    /// The names of all the files beneath a folder, from there.
    fn under(&self, folder: &Path) -> impl Iterator<Item = &str> {
        let start = name_within(&self.root, folder).map(|name| if name.is_empty() { name } else { name + "/" });
        start.into_iter().flat_map(|start| {
            self.files.range(start.clone()..).map_while(move |(name, _)| name.strip_prefix(start.as_str()))
        })
    }
}

#[derive(Clone)]
pub(in crate::formats) enum FileSystem {
    Disk,
    Mounted(Arc<Mounted>),
}

impl Default for FileSystem {
    fn default() -> Self {
        MOUNTED.get().cloned().map_or(Self::Disk, Self::Mounted)
    }
}

impl FileSystem {
    pub fn is_file(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_file(),
            Self::Mounted(pack) => name_within(&pack.root, path).is_some_and(|name| pack.files.contains_key(&name)),
        }
    }

    pub fn exists(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.exists(),
            Self::Mounted(pack) => self.is_file(path) || pack.under(path).next().is_some(),
        }
    }

    /// The names in a folder, in order.
    pub fn list(&self, folder: &Path) -> Vec<OsString> {
        let mut names: Vec<_> = match self {
            Self::Disk => {
                fs::read_dir(folder.join(".")).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
            }
            Self::Mounted(pack) => {
                pack.under(folder).filter_map(|name| name.split('/').next()).map(Into::into).collect()
            }
        };
        names.sort_unstable();
        names.dedup();
        names
    }
}
