//! Frames as numbered files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use glyphray::AtomicFile;
use glyphray::app::sources;

/// A file name with `%d` or `%04d` in it, as ffmpeg has them.
#[derive(Clone, PartialEq)]
pub struct Numbering {
    pub folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    pub fn of(path: &Path) -> Option<Self> {
        let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let is_width = digits.is_empty() || digits.starts_with('0') && digits.len() <= 2;
        let digits = format!("0{digits}").parse().ok().filter(|_| is_width)?;
        let folder = Path::new(".").join(path.parent()?);
        Some(Self { folder, before: before.to_owned(), digits, after: after.to_owned() })
    }

    pub fn name(&self, index: u32) -> String {
        format!("{}{index:0digits$}{}", self.before, self.after, digits = self.digits)
    }

    /// The numbers of the frames that are in the folder already, in order.
    fn existing(&self) -> Vec<u32> {
        let number = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let index = name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
            (self.name(index) == name).then_some(index)
        };
        let mut numbers: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(number).collect();
        numbers.sort_unstable();
        numbers
    }

    /// Refuses so many frames if one would take the place of a file that must stay.
    pub fn check(&self, frames: u32) -> Result<(), String> {
        self.existing().into_iter().filter(|&index| index < frames).try_for_each(|index| {
            let path = self.folder.join(self.name(index));
            sources::protect(&path)?;
            AtomicFile::create(&path).map(drop).map_err(|error| format!("{}: {error}", self.name(index)))
        })
    }

    /// Moves so many frames into their places.
    pub fn take_from(&self, drafts: &Path, frames: u32) -> io::Result<()> {
        (0..frames).try_for_each(|index| {
            let [draft, path] = [drafts, &self.folder].map(|folder| folder.join(self.name(index)));
            if !path.is_symlink() {
                return fs::rename(draft, path);
            }
            let mut file = AtomicFile::create(path)?;
            io::copy(&mut File::open(draft)?, &mut file)?;
            file.commit()
        })
    }

    /// A warning, if a longer export has left frames after these.
    pub fn leftovers(&self, frames: u32) -> Option<String> {
        let mut later = self.existing();
        later.retain(|&index| index >= frames);
        let [first, last] = [later.first()?, later.last()?].map(|&index| self.name(index));
        let which = if first == last {
            format!("{first} is")
        } else {
            format!("{} frames, {first} to {last}, are", later.len())
        };
        Some(format!("{which} left over from an earlier export, and would play after the new frames"))
    }
}
