//! All that the editor holds.

use super::art::ArtEditor;
use super::document::Document;
use super::layout::Layout;
use super::level::LevelEditor;
use super::prompt;
use super::properties::Properties;
use super::storage::Storage;
use crate::app::lighting::LevelLightmap;
use crate::app::walker::{self, GameSettings, WalkerGame};
use crate::app::widgets::Style;
use crate::engine::Screen;
use crate::level::Level;

pub type Prompt = prompt::Prompt<Editor>;
pub type Next = prompt::Next<Editor>;
pub type Outcome = prompt::Outcome<Editor>;

/// The whole level with its lightmap, for as long as the document stays at a revision.
pub struct Baked {
    pub revision: u64,
    pub level: Level,
    pub lightmap: LevelLightmap,
}

pub struct Editor {
    pub document: Document,
    pub storage: Storage,
    pub level: LevelEditor,
    /// Of the next four, the last that is open gets the keys.
    pub art: Option<ArtEditor>,
    pub properties: Option<Properties>,
    pub prompt: Option<Prompt>,
    pub playtest: Option<WalkerGame>,
    pub baked: Option<Baked>,
    /// With the seconds that it has left.
    pub note: Option<(String, Style, f32)>,
    pub screen: Screen,
    pub samples: u32,
    pub is_stale: bool,
}

impl Editor {
    pub fn layout(&self) -> Layout {
        Layout::new(self.screen)
    }

    pub fn is_unsaved(&self) -> bool {
        !self.document.source().has_text(&self.storage.file.text)
    }

    /// Hands the level to the walker, at the place that it is seen from.
    pub fn play(&mut self) -> Outcome {
        let settings = GameSettings { samples: self.samples, is_playtest: true, ..GameSettings::default() };
        let whole = self.document.whole()?;
        let walker = WalkerGame::playtest(self.document.path(), whole, settings, self.level.flying_camera());
        let mut walker = walker.map_err(|error| self.without_path(&error.to_string()))?;
        if let Some(Baked { lightmap: LevelLightmap::Ready(lightmap), .. }) = &self.baked {
            walker.lightmap = LevelLightmap::Ready(lightmap.clone());
        }
        self.playtest = Some(walker);
        Ok(Next::Nothing)
    }

    /// A message of the walker's. A console map's lines are not those of the level that is edited.
    fn without_path(&self, message: &str) -> String {
        let rest = message.strip_prefix(&format!("{}:", self.document.path().display()));
        rest.map_or(message, |rest| rest.split_once(' ').map_or(rest, |(_, cause)| cause)).to_owned()
    }

    /// The first thing that is wrong with the file, or that the walker would refuse.
    pub fn fault(&self) -> Option<String> {
        let of_walker =
            || walker::check(self.document.level(), self.document.path()).err().map(|error| self.without_path(&error));
        self.document.fault().map(|fault| format!("{fault} (ignored here, and kept in the file)")).or_else(of_walker)
    }
}

/// However it ends: by a panic too, or by a terminal that has gone.
impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.storage.keep_draft(&self.document.source().text());
    }
}
