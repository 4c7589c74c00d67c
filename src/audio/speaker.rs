use std::fmt;
use std::sync::{Arc, OnceLock};

use super::device::Device;
use super::mixer::{Cue, Mixer};
use crate::level::Level;
use crate::level::sound::Sound;

/// The system's sound device. No call waits for it, and where there is none, nothing is heard.
///
/// ```no_run
/// let text = "format = 1\n[sounds]\ncoin = { notes = 'b5 e6', tempo = 600 }";
/// let level = glyphray::parse_level(text, "sounds.toml")?.level;
/// let mut speaker = glyphray::audio::Speaker::open();
/// speaker.play(&level, "coin");
/// # Ok::<(), glyphray::LoadError>(())
/// ```
pub struct Speaker {
    mixer: Mixer,
    failure: Arc<OnceLock<String>>,
    _device: Device,
}

impl Speaker {
    /// It plays until it is dropped.
    pub fn open() -> Self {
        let ((mixer, output), failure) = (Mixer::new(1.0, 1.0), Arc::default());
        Self { mixer, _device: Device::open(output, Arc::clone(&failure)), failure }
    }

    /// Plays one of a level's sounds once. Says whether the level has a sound of that name.
    pub fn play(&mut self, level: &Level, name: &str) -> bool {
        find(level, name).map(|sound| self.mixer.play(sound, Cue::PLAIN, None)).is_some()
    }

    /// Loops one of a level's sounds in place of the last, which fades out. With none, or a name that the level lacks,
    /// there is no music.
    pub fn set_music(&mut self, level: &Level, name: Option<&str>) {
        self.mixer.set_music(name.and_then(|name| find(level, name)), 0.0);
    }

    /// Why there is no sound, or why it broke off, once that is known.
    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }
}

fn find<'a>(level: &'a Level, name: &str) -> Option<&'a Sound> {
    level.rules.as_ref()?.sounds.get(name)
}

impl fmt::Debug for Speaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Speaker").field("failure", &self.failure()).finish_non_exhaustive()
    }
}
