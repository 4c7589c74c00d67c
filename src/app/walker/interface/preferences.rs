//! The volumes and the keys that the user has chosen, and their file.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::app::walker::saves::replace;

const FORMAT: u32 = 1;
const LARGEST_FILE: u64 = 1 << 20;
pub const FULL_VOLUME: u8 = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub sound: u8,
    pub music: u8,
    /// The names of the keys of each action that has been given others.
    pub keys: BTreeMap<String, Vec<String>>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { sound: FULL_VOLUME, music: FULL_VOLUME, keys: BTreeMap::new() }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    glyphray_options: u32,
    #[serde(flatten)]
    contents: T,
}

impl Preferences {
    /// With no file, they are the usual ones.
    pub fn load(path: &Path) -> Result<Self, String> {
        let read = || -> Result<Self, Box<dyn std::error::Error>> {
            let mut text = String::new();
            File::open(path)?.take(LARGEST_FILE).read_to_string(&mut text)?;
            match serde_json::from_str::<Versioned<serde_json::Map<_, _>>>(&text)?.glyphray_options {
                FORMAT => Ok(serde_json::from_str(&text)?),
                other => Err(format!("this glyphray reads options of format {FORMAT}, not {other}").into()),
            }
        };
        if path.is_file() {
            read().map_err(|cause| format!("{}: {cause}", path.display()))
        } else {
            Ok(Self::default())
        }
    }

    pub fn write(&self, path: &Path) -> Result<(), String> {
        let whole = Versioned { glyphray_options: FORMAT, contents: self };
        replace(path, |file| writeln!(file, "{}", serde_json::to_string_pretty(&whole)?))
    }

    /// Of the sounds and of the music, from 0 to 1.
    pub fn volumes(&self) -> [f32; 2] {
        [self.sound, self.music].map(|volume| f32::from(volume.min(FULL_VOLUME)) / f32::from(FULL_VOLUME))
    }
}
