//! The files of a game that is to be hosted. The host plays from them too, so its guests have just what it has.

use std::path::{Path, PathBuf};

use crate::app::check::check;
use crate::app::lighting::Bake;
use crate::app::messages::report;
use crate::app::multiplayer::LARGEST_PACK;
use crate::app::pack::{self, Contents, FIRST_LEVEL, Gathered, fault_in_name};
use crate::app::{Result, games};
use crate::formats::{name_within, simplified};

pub(super) struct Package {
    pub contents: Contents,
    /// Where they are, for messages.
    pub root: PathBuf,
    /// The name of the level that the game starts in.
    pub first: String,
}

impl Package {
    pub fn of(input: &Path) -> Result<Self> {
        let whole = |contents, root: &Path| Self { contents, root: root.to_owned(), first: FIRST_LEVEL.to_owned() };
        let folder = if input.ends_with(FIRST_LEVEL) { input.parent().unwrap_or(input) } else { input };
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        if pack::is_pack(input) {
            Ok(whole(pack::contents_of(input)?, input))
        } else if folder.join(FIRST_LEVEL).is_file() {
            let Gathered { contents, warnings, .. } = Gathered::of(folder, Path::new(""))?;
            warnings.iter().for_each(|warning| report("warning", warning));
            Ok(whole(contents, folder))
        } else if let Some(files) = games::files_of(input).filter(|_| !input.is_file()) {
            let contents = files.iter().map(|&(name, bytes)| (name.to_owned(), bytes.to_vec())).collect();
            Ok(Self { contents, root: "<built in>".into(), first: files[0].0.to_owned() })
        } else if input.is_file() {
            Self::of_level(input)
        } else if input.is_dir() {
            Err(pack::first_level(input).err().unwrap_or_default().into())
        } else {
            let cause = "there is no such file or folder; the built-in games to host are arena, lighthouse and pong, and `glyphray new` makes others";
            Err(format!("{}: {cause}", input.display()).into())
        }
    }

    /// A lone level may be in any folder, so only the files that it leads to are taken.
    fn of_level(level: &Path) -> Result<Self> {
        let findings = check(level);
        findings.errors.first().map_or(Ok(()), |error| Err(error.clone()))?;
        let absolute = |path: &Path| std::path::absolute(path).map(|path| simplified(&path));
        let files = findings.files.iter().cloned().chain(findings.levels.iter().map(|level| Bake::file_beside(level)));
        let files =
            files.filter(|file| file.is_file()).map(|file| absolute(&file)).collect::<std::io::Result<Vec<_>>>()?;
        let level = absolute(level)?;
        let root = level.ancestors().skip(1).find(|folder| files.iter().all(|file| file.starts_with(folder)));
        let root = root.ok_or("the level's files are on several drives")?;
        let name_of = |file: &Path| {
            let name = name_within(root, file).filter(|name| fault_in_name(name).is_none());
            name.ok_or_else(|| format!("{}: a file of this name cannot be sent to guests", file.display()))
        };
        if files.iter().filter_map(|file| file.metadata().ok()).map(|about| about.len()).sum::<u64>() > pack::MOST_BYTES
        {
            return Err(format!("{}: its files are over a pack's limit of 512 MiB", level.display()).into());
        }
        let read = |file: &PathBuf| {
            Ok((name_of(file)?, std::fs::read(file).map_err(|error| format!("{}: {error}", file.display()))?))
        };
        let contents = files.iter().map(read).collect::<std::result::Result<_, String>>()?;
        Ok(Self { contents, first: name_of(&level)?, root: root.to_owned() })
    }

    pub fn packed(&self) -> Result<Vec<u8>> {
        let pack = pack::write(&self.contents, Vec::new())?;
        if pack.len() as u64 > LARGEST_PACK {
            return Err(
                format!("{}: its pack is over the limit of 256 MiB that a guest takes", self.root.display()).into()
            );
        }
        Ok(pack)
    }
}
