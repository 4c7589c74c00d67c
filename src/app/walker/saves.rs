//! Where a game's levels, its save and its options are.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::app::data;
use crate::formats::{has_file, name_within};
use crate::output::AtomicFile;
use crate::world::Snapshot;

pub const NO_SAVE: &str = "nothing has been saved yet";
const LONGEST_NAME: usize = 40;

pub struct GameFiles {
    pub first_level: PathBuf,
    /// The title, as part of a file's name.
    name: Option<String>,
    embedded: &'static [(&'static str, &'static [u8])],
    /// That of `--save`.
    save: Option<PathBuf>,
    pub data_folder: Option<PathBuf>,
}

impl GameFiles {
    pub fn new(
        first_level: &Path,
        title: Option<&str>,
        embedded: &'static [(&'static str, &'static [u8])],
        save: Option<PathBuf>,
    ) -> Self {
        let plain = |character: char| if character.is_alphanumeric() { character } else { '_' };
        let name = title.map(|title| "game-".chars().chain(title.chars().take(LONGEST_NAME).map(plain)).collect());
        Self { first_level: first_level.to_owned(), name, embedded, save, data_folder: data::folder() }
    }

    /// A path that holds from any folder.
    pub fn lasting(&self, level: &Path) -> PathBuf {
        level.canonicalize().ok().filter(|_| self.embedded.is_empty()).unwrap_or_else(|| level.to_owned())
    }

    fn folder(&self) -> &Path {
        self.first_level.parent().unwrap_or(Path::new(""))
    }

    fn exists(&self, level: &Path) -> bool {
        self.embedded.iter().any(|&(path, _)| Path::new(path) == level) || has_file(level)
    }

    /// Whether a level is under the first one's folder, wherever links lead.
    pub fn contains(&self, level: &Path) -> bool {
        let real = |path: &Path| Path::new(".").join(path).canonicalize().ok().filter(|_| self.embedded.is_empty());
        match (real(level), real(self.folder())) {
            (Some(level), Some(folder)) => level.starts_with(folder),
            _ => name_within(self.folder(), level).is_some(),
        }
    }

    /// Where the level that a save names is now: the longest end of its path that the game's folder has.
    pub fn find_level(&self, saved: &Path) -> Option<PathBuf> {
        let ends = (0..saved.iter().count()).map(|skipped| PathBuf::from_iter(saved.iter().skip(skipped)));
        let unmoved = self.lasting(&self.first_level).parent().and_then(|it| Some(saved.strip_prefix(it).ok()?.into()));
        let ends = unmoved.into_iter().chain(ends).filter(|end| is_downward(end));
        ends.map(|end| self.folder().join(end)).find(|level| self.exists(level) && self.contains(level))
    }

    /// As [`Self::find_level`], but a level that is still where the save says may be anywhere.
    pub fn find_any_level(&self, saved: &Path) -> PathBuf {
        (!self.exists(saved)).then(|| self.find_level(saved)).flatten().unwrap_or_else(|| saved.to_owned())
    }

    /// The game's own file in one of the data folder's folders.
    fn data_file(&self, folder: &str, identity: &Path) -> Option<PathBuf> {
        Some(self.data_folder.as_ref()?.join(folder).join(data::name_for(identity)?).with_added_extension("json"))
    }

    fn save_path(&self) -> Result<PathBuf, String> {
        let first = self.lasting(&self.first_level);
        let identity = self.name.as_ref().map_or(first.clone(), |name| first.join(name));
        let path = self.save.clone().or_else(|| self.data_file("saves", &identity));
        path.ok_or_else(|| "there is no folder to save in: give --save FILE".to_owned())
    }

    /// Games of one title share their options, wherever they are.
    pub fn options_path(&self) -> Option<PathBuf> {
        self.data_file("options", &self.name.as_ref().map_or_else(|| self.lasting(&self.first_level), PathBuf::from))
    }

    pub fn write_save(&self, save: &Snapshot) -> Result<(), String> {
        replace(&self.save_path()?, |file| save.write(file))
    }

    pub fn has_save(&self) -> bool {
        self.save_path().is_ok_and(|path| path.is_file() || self.save_left_behind(&path).is_some())
    }

    pub fn read_save(&self) -> Result<Snapshot, String> {
        match self.save_path()? {
            path if path.is_file() => Snapshot::load(path).map_err(|error| error.to_string()),
            path => self.save_left_behind(&path).ok_or_else(|| NO_SAVE.to_owned()),
        }
    }

    /// The newest save of a game of this title whose level is no longer where it was, but is here.
    fn save_left_behind(&self, usual: &Path) -> Option<Snapshot> {
        let start = format!("{}-", self.name.as_ref().filter(|_| self.save.is_none())?);
        let entries = fs::read_dir(usual.parent()?).ok()?.flatten();
        let mut namesakes: Vec<_> = entries.filter(|it| it.file_name().to_string_lossy().starts_with(&start)).collect();
        namesakes.sort_by_cached_key(|entry| entry.metadata().and_then(|about| about.modified()).ok());
        let mut saves = namesakes.iter().rev().filter_map(|entry| Snapshot::load(entry.path()).ok());
        saves.find(|save| !save.level.is_file() && self.find_level(&save.level).is_some())
    }
}

/// Writes a whole new file in place of any old one, and makes its folder.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    let attempt = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = AtomicFile::create(path)?;
        write(&mut file)?;
        file.commit()
    };
    attempt().map_err(|error: io::Error| format!("{} was not written: {error}", path.display()))
}

fn is_downward(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}
