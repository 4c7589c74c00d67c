//! The file system as loaders see it. Every path that they try is recorded, for hot reload.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::error::LoadError;
use super::file_system::FileSystem;
#[cfg(feature = "formats")]
use super::file_system::Mounted;
use super::folders::{Folders, extension};
use super::path::simplified;
use super::text::decode;
use super::wad::Wad;
use super::warnings::Warnings;
use super::{picture, radiance};
use crate::level::Level;
use crate::level::sound::Pcm;
use crate::scene::{HdrPicture, Picture};

pub(in crate::formats) const LARGEST_FILE: u64 = 2 << 30;
/// All the pictures of one level or model, decoded.
const MOST_PICTURE_BYTES: u64 = 4 << 30;
/// All its sounds, decoded.
#[cfg(feature = "audio")]
const MOST_SOUND_BYTES: usize = 256 << 20;
const WAIT_FOR_WRITER: Duration = Duration::from_secs(2);

/// What has been made of files, which a [`Loader`](crate::formats::Loader) carries from one load to the next.
#[derive(Default)]
pub(in crate::formats) struct Cache {
    /// Each with how steeply its dark pixels were made clear.
    pictures: HashMap<(PathBuf, Option<u8>), Result<Picture, LoadError>>,
    hdr_pictures: HashMap<PathBuf, HdrPicture>,
    wads: HashMap<PathBuf, Result<Arc<Wad>, LoadError>>,
    sounds: HashMap<PathBuf, Arc<Pcm>>,
    /// Lit or unlit, each with the animations that play unless one is named.
    pub models: HashMap<(PathBuf, bool), (Level, Vec<usize>)>,
}

#[derive(Default)]
pub(in crate::formats) struct Files {
    pub cache: Cache,
    pub folders: Folders,
    /// How many archives the file in hand is inside.
    #[cfg(feature = "formats")]
    pub archive_depth: u32,
    embedded: HashMap<PathBuf, Vec<u8>>,
    touched: BTreeSet<PathBuf>,
    warnings: Warnings,
    picture_bytes: u64,
}

impl Files {
    pub fn with_embedded(embedded: &[(&str, &[u8])]) -> Self {
        Self {
            embedded: embedded.iter().map(|&(path, bytes)| (simplified(path.as_ref()), bytes.into())).collect(),
            ..Self::default()
        }
    }

    pub fn with_cache(cache: Cache) -> Self {
        Self { cache, ..Self::default() }
    }

    pub fn take_touched(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.touched).into_iter().collect()
    }

    pub fn take_warnings(&mut self) -> Warnings {
        std::mem::take(&mut self.warnings)
    }

    pub fn warn(&mut self, warning: impl Display) {
        self.warnings.add(&warning, [&warning]);
    }

    /// Gives one warning for many faults of a kind.
    pub fn warn_of_each(&mut self, summary: impl Display, details: impl IntoIterator<Item: Display>) {
        self.warnings.add(summary, details);
    }

    /// Records a file that belongs to the input, though it may never be read, so that no output takes its place.
    pub fn track(&mut self, path: &Path) {
        // A pack never changes, and what it names must not be looked for on the disk.
        if matches!(self.folders.system, FileSystem::Disk) {
            self.touched.insert(path.to_owned());
        }
    }

    /// Refuses all but ordinary files: a device or a pipe might never end.
    pub fn check(&mut self, path: &Path) -> Result<(), LoadError> {
        if self.embedded.contains_key(&simplified(path)) {
            return Ok(());
        }
        self.track(path);
        if let FileSystem::Mounted(mounted) = &self.folders.system {
            return mounted.find(path).map(drop).map_err(|cause| LoadError::new(path, cause));
        }
        match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(LoadError::new(path, "there is no such file")),
            Err(error) => Err(LoadError::new(path, error)),
            Ok(about) if about.is_dir() => Err(LoadError::new(path, "this is a folder, not a file")),
            Ok(about) if !about.is_file() => Err(LoadError::new(path, "this is not an ordinary file")),
            Ok(about) if about.len() == 0 => Err(LoadError::new(path, "the file is empty")),
            Ok(about) if about.len() > LARGEST_FILE => Err(LoadError::new(path, "the file is over the limit of 2 GiB")),
            Ok(_) => Ok(()),
        }
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, LoadError> {
        self.check(path)?;
        match (self.embedded.get(&simplified(path)), &self.folders.system) {
            (Some(bytes), _) => Ok(bytes.clone()),
            (None, FileSystem::Mounted(mounted)) => {
                mounted.find(path).and_then(|member| member.read()).map_err(|cause| LoadError::new(path, cause))
            }
            (None, FileSystem::Disk) => fs::read(path).map_err(|error| LoadError::new(path, error)),
        }
    }

    /// Runs a reader that sees these files alone.
    #[cfg(feature = "formats")]
    pub fn within<T>(&mut self, mounted: Mounted, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.folders.system, FileSystem::Mounted(Arc::new(mounted)));
        self.archive_depth += 1;
        let outcome = read(self);
        self.archive_depth -= 1;
        self.folders.system = outer;
        outcome
    }

    /// Reads the file that the user named. Unlike those that it refers to, it may be a pipe.
    pub fn read_input(&mut self, path: &Path) -> Result<Vec<u8>, LoadError> {
        let is_pipe = matches!(self.folders.system, FileSystem::Disk) && is_pipe(path);
        if is_pipe { read_pipe(path).map_err(|error| LoadError::new(path, error)) } else { self.read(path) }
    }

    pub fn read_input_text(&mut self, path: &Path) -> Result<String, LoadError> {
        self.read_input(path).map(|bytes| decode(&bytes).into_owned())
    }

    pub fn decode_picture(&mut self, bytes: &[u8]) -> Result<Picture, String> {
        self.make_picture(|| picture::decode(bytes))
    }

    /// Counts a picture toward the limit on them all.
    pub fn make_picture(&mut self, make: impl FnOnce() -> Result<Picture, String>) -> Result<Picture, String> {
        if self.picture_bytes > MOST_PICTURE_BYTES {
            return Err("the pictures before it come to the limit of 4 GiB".to_owned());
        }
        make().inspect(|picture| self.picture_bytes += size_of_val(picture.pixels()) as u64)
    }

    pub fn read_picture(&mut self, path: &Path) -> Result<Picture, LoadError> {
        self.read_keyed_picture(path, None)
    }

    /// With a `steepness`, the picture is [keyed](picture::keyed).
    pub fn read_keyed_picture(&mut self, path: &Path, steepness: Option<u8>) -> Result<Picture, LoadError> {
        let key = (path.to_owned(), steepness);
        if !self.cache.pictures.contains_key(&key) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let picture = match path.parent().filter(|it| extension(it) == "wad" && !self.folders.system.exists(path)) {
                Some(wad) => self.read_wad(wad).map(|wad| self.make_picture(|| wad.picture(&name))),
                None => self.read(path).map(|bytes| self.decode_picture(&bytes)),
            };
            let picture = picture.and_then(|decoded| decoded.map_err(|cause| LoadError::new(path, cause)));
            self.cache
                .pictures
                .insert(key.clone(), picture.map(|picture| picture::keyed(picture, steepness).named(name)));
        }
        self.cache.pictures[&key].clone()
    }

    /// Its palette is the `palette.lmp` that is beside it, or in a `gfx` folder near it, if there is one.
    pub fn read_wad(&mut self, path: &Path) -> Result<Arc<Wad>, LoadError> {
        if !self.cache.wads.contains_key(path) {
            let (folder, names) = (path.with_file_name(""), ["palette.lmp", "gfx/palette.lmp", "../gfx/palette.lmp"]);
            let palette = names.iter().find_map(|name| self.folders.ignoring_case(&folder, name));
            let palette = palette.and_then(|file| self.read(&file).ok());
            let wad =
                self.read(path).and_then(|bytes| Wad::parse(bytes, palette).map_err(|it| LoadError::new(path, it)));
            self.cache.wads.insert(path.to_owned(), wad.map(Arc::new));
        }
        self.cache.wads[path].clone()
    }

    pub fn read_hdr_picture(&mut self, path: &Path) -> Result<HdrPicture, LoadError> {
        if !self.cache.hdr_pictures.contains_key(path) {
            let picture = radiance::decode(&self.read(path)?).map_err(|cause| LoadError::new(path, cause))?;
            self.cache.hdr_pictures.insert(path.to_owned(), picture);
        }
        Ok(self.cache.hdr_pictures[path].clone())
    }

    #[cfg(feature = "audio")]
    pub fn read_sound(&mut self, path: &Path) -> Result<Arc<Pcm>, LoadError> {
        if !self.cache.sounds.contains_key(path) {
            let used: usize = self.cache.sounds.values().map(|pcm| size_of_val(&pcm.samples[..])).sum();
            let decoded = super::sound::decode(self.read(path)?, MOST_SOUND_BYTES - used);
            self.cache.sounds.insert(path.to_owned(), Arc::new(decoded.map_err(|cause| LoadError::new(path, cause))?));
        }
        Ok(self.cache.sounds[path].clone())
    }

    /// Nothing could play it, so it only has to be there.
    #[cfg(not(feature = "audio"))]
    pub fn read_sound(&mut self, path: &Path) -> Result<Arc<Pcm>, LoadError> {
        self.check(path).map(|()| self.cache.sounds.entry(path.to_owned()).or_default().clone())
    }
}

#[cfg(unix)]
fn is_pipe(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|about| std::os::unix::fs::FileTypeExt::is_fifo(&about.file_type()))
}

#[cfg(not(unix))]
fn is_pipe(_: &Path) -> bool {
    false
}

fn read_pipe(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a named pipe waits for a writer, and there may never be one.
    let ((sender, opened), owned) = (mpsc::channel(), path.to_owned());
    std::thread::spawn(move || sender.send(fs::File::open(owned)));
    let pipe = opened.recv_timeout(WAIT_FOR_WRITER).map_err(|_| io::Error::other("nothing writes to this pipe"))??;
    let mut bytes = Vec::new();
    match pipe.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 {
        0 => Err(io::Error::other("the pipe is empty")),
        1..=LARGEST_FILE => Ok(bytes),
        _ => Err(io::Error::other("the file is over the limit of 2 GiB")),
    }
}
