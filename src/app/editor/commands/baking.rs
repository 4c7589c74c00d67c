//! Baking the light without leaving.

use crate::app::editor::source::KeyPath;
use crate::app::editor::state::{Baked, Editor, Next, Outcome, Prompt};
use crate::app::lighting::{LevelLightmap, takes_lightmap};
use crate::app::options::Options;
use crate::app::widgets::Row;
use crate::formats::toml_writer::quote;

impl Editor {
    /// The steps that follow do the work. Its light then shows until the next change.
    pub(super) fn bake(&mut self) -> Outcome {
        if self.document.level().background.is_some() {
            return Err("a flat level has no light to bake".to_owned());
        }
        if !takes_lightmap(self.document.level().environment.lighting) {
            let mut prompt = Prompt::question("Bake", "The level's `lighting` has to be one that takes a lightmap.");
            for (mode, help) in [
                ("mixed", "bounced light is baked, and shadows are traced"),
                ("baked", "all light is baked: the fastest"),
            ] {
                prompt.add(Row::new(mode, help), move |editor| {
                    editor
                        .document
                        .edit("setting lighting", |source| source.set(&KeyPath::of(&["lighting"]), &quote(mode)))?;
                    editor.bake()
                });
            }
            return prompt.ask();
        }
        // The file beside the level is for the level as it is saved. Any other goes to the cache, from which that is mended.
        let is_as_saved = !self.is_unsaved() && !self.storage.file.is_new();
        let level = self.document.whole()?.level;
        let lightmap = LevelLightmap::of(&level, is_as_saved.then_some(&self.storage.file.path), &Options::default());
        let said =
            (!lightmap.is_wanted()).then(|| "it was baked already; this light shows until the next change".to_owned());
        self.baked = Some(Baked { revision: self.document.revision, level, lightmap });
        Ok(Next::from(said))
    }
}
