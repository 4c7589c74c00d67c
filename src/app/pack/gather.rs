//! Which files of a folder go into its pack.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::archive::{Contents, FIRST_LEVEL, MOST_BYTES, MOST_FILES, fault_in_name, is_pack};

pub fn first_level(folder: &Path) -> Result<PathBuf, String> {
    let (level, name) = (folder.join(FIRST_LEVEL), folder.display());
    match (level.exists(), folder.is_dir()) {
        (true, _) => Ok(level),
        (_, true) => Err(format!("{name}: this folder has no {FIRST_LEVEL}, which is the level that a game starts in")),
        _ => Err(format!("{name}: this is not a folder")),
    }
}

pub struct Gathered {
    pub contents: Contents,
    /// About files that were left out, where that may be a surprise.
    pub warnings: Vec<String>,
    /// The folder, and the pack that is being made, with no links in their paths.
    root: PathBuf,
    output: Option<PathBuf>,
    bytes: u64,
    folders: usize,
}

impl Gathered {
    pub fn of(folder: &Path, output: &Path) -> Result<Self, String> {
        let root = folder.canonicalize().map_err(|error| format!("{}: {error}", folder.display()))?;
        let (contents, warnings, output) = (Contents::new(), Vec::new(), output.canonicalize().ok());
        let mut gathered = Self { contents, warnings, root: root.clone(), output, bytes: 0, folders: 0 };
        gathered.add_folder(folder, "", &[root])?;
        Ok(gathered)
    }

    /// `parents` are where this folder and those above it really are.
    fn add_folder(&mut self, folder: &Path, prefix: &str, parents: &[PathBuf]) -> Result<(), String> {
        let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>();
        let mut names = list().map_err(|error| format!("{}: {error}", folder.display()))?;
        names.sort_unstable();
        for own_name in names.into_iter().filter(|name| !name.as_encoded_bytes().starts_with(b".")) {
            let (path, name) = (folder.join(&own_name), own_name.to_str().map(|own| format!("{prefix}{own}")));
            match self.admit(&path, name, parents) {
                Ok((name, real)) if real.is_dir() => {
                    self.folders += 1;
                    self.check_count(&path)?;
                    self.add_folder(&path, &(name + "/"), &[parents, &[real]].concat())?;
                }
                Ok((_, real)) if self.output.as_ref() == Some(&real) || is_pack(&real) => {}
                Ok((name, _)) => self.add_file(&path, name)?,
                Err(why) => self.warnings.push(format!("{} is left out: {why}", path.display())),
            }
        }
        Ok(())
    }

    /// Gives its name in the pack, and where it really is; or why it stays out.
    fn admit(&self, path: &Path, name: Option<String>, parents: &[PathBuf]) -> Result<(String, PathBuf), String> {
        let name = name.ok_or("its name is not UTF-8")?;
        if let Some(fault) = fault_in_name(&name) {
            return Err(format!("its name {fault}"));
        }
        let real = path.canonicalize().map_err(|_| "it is a link to nothing")?;
        let within = real.strip_prefix(&self.root).map_err(|_| "it is a link out of the folder")?;
        let is_hidden = |part: Component<'_>| part.as_os_str().as_encoded_bytes().starts_with(b".");
        if within.components().any(is_hidden) {
            Err("it is a link to a hidden file".to_owned())
        } else if parents.contains(&real) {
            Err("it is a link to a folder that it is in".to_owned())
        } else if !real.is_file() && !real.is_dir() {
            Err("it is not an ordinary file".to_owned())
        } else {
            Ok((name, real))
        }
    }

    fn add_file(&mut self, path: &Path, name: String) -> Result<(), String> {
        let fault = |error: std::io::Error| format!("{}: {error}", path.display());
        self.bytes += fs::metadata(path).map_err(fault)?.len();
        if self.bytes > MOST_BYTES {
            return Err(format!("{}: with this, the game is over a pack's limit of 512 MiB", path.display()));
        }
        self.contents.insert(name, fs::read(path).map_err(fault)?);
        self.check_count(path)
    }

    /// Folders count too, since a few links among them can make millions.
    fn check_count(&self, last: &Path) -> Result<(), String> {
        if self.contents.len().max(self.folders) > MOST_FILES {
            return Err(format!("{}: with this, the game is over a pack's limit of 20,000 files", last.display()));
        }
        Ok(())
    }
}
