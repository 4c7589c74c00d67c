//! Finding files whose names were written on another machine.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::file_system::FileSystem;

#[derive(Default)]
pub(in crate::formats) struct Folders {
    pub system: FileSystem,
    /// The names in each folder that has been listed, by their lower case.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl Folders {
    /// Finds the file that `referrer` calls `name`, in spite of backslashes, the wrong case, or a folder that is gone.
    /// Failing that, says where it should be.
    pub fn locate(&mut self, referrer: &Path, name: &str) -> PathBuf {
        // A shell's `<(...)` has no folder of its own.
        let is_descriptor = |folder: &&Path| ["/dev/fd", "/proc/self/fd"].map(Path::new).contains(folder);
        let folder = referrer.parent().filter(|folder| !is_descriptor(folder)).unwrap_or(Path::new(""));
        let name = name.replace('\\', "/");
        let file_name = name.rsplit('/').next().unwrap_or_default();
        // On Windows, such a path would reach out to another host.
        let name = if name.starts_with("//") { file_name } else { &name };
        let exact = folder.join(name);
        if self.system.exists(&exact) {
            return exact;
        }
        let guesses = [name, file_name, &format!("textures/{file_name}"), &format!("../textures/{file_name}")];
        guesses.iter().find_map(|guess| self.ignoring_case(folder, guess)).unwrap_or(exact)
    }

    pub fn ignoring_case(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        name.split('/').try_fold(folder.to_owned(), |folder, part| {
            if self.system.exists(&folder.join(part)) {
                return Some(folder.join(part));
            }
            let names = self.listings.entry(folder.clone()).or_insert_with(|| by_lower_case(self.system.list(&folder)));
            names.get(&part.to_lowercase()).map(|name| folder.join(name))
        })
    }
}

/// In lower case.
pub(in crate::formats) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn by_lower_case(names: Vec<OsString>) -> HashMap<String, OsString> {
    names.into_iter().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_folder_is_listed_once() {
        let (folder, mut folders) = (tempfile::tempdir().unwrap(), Folders::default());
        fs::write(folder.path().join("Old.png"), "").unwrap();
        assert_eq!(folders.ignoring_case(folder.path(), "missing.png"), None);
        fs::remove_file(folder.path().join("Old.png")).unwrap();
        assert_eq!(folders.ignoring_case(folder.path(), "OLD.PNG"), Some(folder.path().join("Old.png")));
    }
}
