//! The quick save: one JSON file, which names its level.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::player::Player;
use super::progress::Progress;
use crate::output::AtomicFile;

const FORMAT: u64 = 1;
const LARGEST: u64 = 256 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Save {
    glyphray_save: u64,
    pub level: PathBuf,
    pub player: Player,
    pub progress: Progress,
}

impl Save {
    pub fn new(level: PathBuf, player: Player, progress: Progress) -> Self {
        Self { glyphray_save: FORMAT, level, player, progress }
    }

    pub fn write(&self, path: &Path) -> Result<(), String> {
        let write = || {
            std::fs::create_dir_all(path.parent().unwrap_or(path))?;
            let mut file = AtomicFile::create(path)?;
            writeln!(file, "{}", serde_json::to_string(self)?)?;
            file.commit()
        };
        write().map_err(|error: io::Error| format!("{} was not written: {error}", path.display()))
    }

    pub fn read(path: &Path) -> Result<Self, String> {
        if !path.is_file() {
            return Err("nothing has been saved yet".to_owned());
        }
        let fault = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
        let mut text = String::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(LARGEST).read_to_string(&mut text))
            .map_err(|error| fault(&error))?;
        let text = text.trim_start_matches('\u{feff}');
        let whole: serde_json::Value = serde_json::from_str(text).map_err(|error| fault(&error))?;
        match whole["glyphray_save"].as_u64() {
            Some(FORMAT) => serde_json::from_str(text).map_err(|error| fault(&error)),
            Some(other) => Err(fault(&format_args!("this glyphray reads saves of format {FORMAT}, not {other}"))),
            None => Err(fault(&"this is not a saved game")),
        }
    }
}
