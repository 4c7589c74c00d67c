//! Finding a level's lightmap, or making and saving it.

use std::cmp::Reverse;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::app::progress::Progress;
use crate::app::{Result, sources};
use crate::formats::{Fingerprint, Unusable, has_file, read_lightmap, write_lightmap};
use crate::level::Level;
use crate::output::AtomicFile;
use crate::render::{RenderError, Renderer};
use crate::scene::{Lightmap, Scene};

/// The cache keeps this many of the newest.
const MOST_CACHED: usize = 32;

/// What there is to bake of a level, and where its lightmap is kept.
pub struct Bake {
    scene: Scene,
    fingerprint: Fingerprint,
    /// The file beside the level, if that is one.
    own_file: Option<PathBuf>,
}

impl Bake {
    /// `path` is None where the lightmap is not that of a file as it stands.
    pub fn of(level: &Level, path: Option<&Path>) -> Self {
        let scene = level.scene_to_bake();
        Self {
            fingerprint: Fingerprint::of(&scene),
            scene,
            own_file: path.filter(|path| has_file(path)).map(Self::file_beside),
        }
    }

    /// A model or a map keeps its extension, since a level that places it often has its name.
    pub fn file_beside(level: &Path) -> PathBuf {
        let is_toml = level.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        if is_toml { level.with_extension("lightmap") } else { level.with_added_extension("lightmap") }
    }

    fn cached_file(&self) -> Option<PathBuf> {
        Some(dirs::cache_dir()?.join(format!("glyphray/lightmaps/{:032x}.lightmap", self.fingerprint.0)))
    }

    fn read_own(&self) -> std::result::Result<Lightmap, Unusable> {
        read_lightmap(self.own_file.as_ref().ok_or(Unusable::Missing)?, false, self.fingerprint)
    }

    /// What is wrong with the file beside the level, if there is one.
    pub fn fault(&self) -> Option<String> {
        self.describe(self.read_own().err()?)
    }

    fn describe(&self, cause: Unusable) -> Option<String> {
        let file = self.own_file.as_ref().filter(|_| cause != Unusable::Missing)?;
        Some(format!("{}: {cause}", file.display()))
    }

    /// A fresh lightmap, from beside the level or from the cache, which then mends that file; or else why it has to be baked.
    pub(super) fn find(&self) -> std::result::Result<Lightmap, String> {
        self.read_own().or_else(|cause| {
            let cached = self.cached_file().and_then(|file| read_lightmap(&file, true, self.fingerprint).ok());
            if let (Some(lightmap), Ok(Some(file))) = (&cached, self.writable_file()) {
                // In a read-only folder, the cache goes on serving.
                let _ = self.write(lightmap, file);
            }
            cached.ok_or_else(|| self.describe(cause).unwrap_or_else(|| "the level has no lightmap".to_owned()))
        })
    }

    pub(super) fn run(&self, renderer: &mut Renderer, has_bar: bool) -> std::result::Result<Lightmap, RenderError> {
        let share = Mutex::new(0.0);
        let work = || renderer.bake(&self.scene, |done| *share.lock().expect("nothing panics with it") = done);
        Progress::new(has_bar).watch("baking", work, || *share.lock().expect("nothing panics with it"))
    }

    /// Bakes and saves it, unless the file beside the level is fresh. Gives the file, and whether it is new.
    pub fn update_file(&self, renderer: &mut Renderer) -> Result<(PathBuf, bool)> {
        if let (Some(file), Ok(_)) = (&self.own_file, self.read_own()) {
            return Ok((file.clone(), false));
        }
        let (own_file, lightmap) = (self.writable_file()?, self.run(renderer, true)?);
        Ok((own_file.map_or_else(|| self.save_in_cache(&lightmap), |file| self.write(&lightmap, file))?, true))
    }

    /// Beside the level if it can, and else in the cache. Gives the file.
    pub(super) fn save(&self, lightmap: &Lightmap) -> std::result::Result<PathBuf, String> {
        match self.writable_file() {
            Ok(Some(file)) => self.write(lightmap, file).or_else(|_| self.save_in_cache(lightmap)),
            _ => self.save_in_cache(lightmap),
        }
    }

    /// The file beside the level, unless that is in a pack. Only a lightmap that this version could have written is replaced.
    fn writable_file(&self) -> std::result::Result<Option<&Path>, String> {
        let is_on_disk = |file: &&Path| file.with_file_name(".").is_dir();
        let Some(file) = self.own_file.as_deref().filter(is_on_disk) else { return Ok(None) };
        match self.read_own() {
            // A stranger's game must not have us write elsewhere.
            _ if file.is_symlink() => Err(format!("{} will not be replaced: it is a link", file.display())),
            Ok(_) | Err(Unusable::Missing | Unusable::Stale | Unusable::Damaged) => {
                sources::protect(file).map(|()| Some(file))
            }
            Err(cause) => Err(format!("{} will not be replaced: {cause}", file.display())),
        }
    }

    fn save_in_cache(&self, lightmap: &Lightmap) -> std::result::Result<PathBuf, String> {
        let file = self.cached_file().ok_or("the lightmap was not saved: there is no cache folder")?;
        let folder = file.parent().expect("it is in a folder");
        // Writing the file gives the error, if there is one.
        let _ = fs::create_dir_all(folder).and_then(|()| make_room_in(folder));
        self.write(lightmap, &file)
    }

    fn write(&self, lightmap: &Lightmap, path: &Path) -> std::result::Result<PathBuf, String> {
        let written = AtomicFile::create(path).and_then(|mut file| {
            write_lightmap(&mut file, lightmap, &self.scene)?;
            file.commit()
        });
        written.map(|()| path.to_owned()).map_err(|error| format!("{} was not written: {error}", path.display()))
    }
}

fn make_room_in(cache: &Path) -> io::Result<()> {
    let files = fs::read_dir(cache)?.flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files.filter(|file| file.extension().is_some_and(|it| it == "lightmap")).collect();
    files.sort_by_cached_key(|file| Reverse(file.metadata().and_then(|about| about.modified()).ok()));
    files.iter().skip(MOST_CACHED - 1).try_for_each(fs::remove_file)
}
