//! The user's own font, and their own characters.

use std::sync::LazyLock;

use ab_glyph::{Font, FontArc, FontVec};
use glam::UVec2;
use unicode_width::UnicodeWidthChar;

use super::coverage::{coverage, is_drawn};
use crate::render::device::RenderError;

const MOST_CHARACTERS: usize = 1024;

/// Clones are cheap.
#[derive(Clone, Default)]
pub(crate) struct Typeface {
    font: Option<FontArc>,
    /// Those of [`Glyphs::Custom`](crate::Glyphs::Custom), less the space.
    pub characters: std::sync::Arc<[char]>,
}

impl Typeface {
    pub fn set_font(&mut self, file: Vec<u8>) -> Result<(), RenderError> {
        let font = FontVec::try_from_vec(file)
            .ok()
            .filter(|font| font.h_advance_unscaled(font.glyph_id('M')) > 0.0 && font.height_unscaled() > 0.0);
        self.font =
            Some(FontArc::new(font.ok_or_else(|| RenderError::Invalid("not a TrueType or OpenType font".to_owned()))?));
        Ok(())
    }

    pub fn set_characters(&mut self, text: &str) -> Result<(), RenderError> {
        let mut characters: Vec<_> = text.chars().filter(|&character| character != ' ').collect();
        characters.sort_unstable();
        characters.dedup();
        let fault = if let Some(unfit) = characters.iter().find(|character| character.width() != Some(1)) {
            format!("{unfit:?} is not one column wide")
        } else if let Some(unknown) =
            characters.iter().find(|&&character| !is_drawn(character, self.font_for(character)))
        {
            format!("the font has no {unknown:?}")
        } else if !(1..=MOST_CHARACTERS).contains(&characters.len()) {
            format!("a set has from 1 to {MOST_CHARACTERS} characters besides the space")
        } else {
            self.characters = characters.into();
            return Ok(());
        };
        Err(RenderError::Invalid(fault))
    }

    /// How much of each pixel of a cell a glyph inks: from 0 to 1, row by row.
    pub fn coverage(&self, glyph: char, size: UVec2) -> Vec<f32> {
        coverage(glyph, size, self.font_for(glyph))
    }

    /// The user's font if it has the character, or else DejaVu Sans Mono.
    fn font_for(&self, character: char) -> &FontArc {
        static DEJAVU: LazyLock<FontArc> = LazyLock::new(|| {
            FontArc::try_from_slice(dejavu::sans_mono::regular()).expect("the embedded font is sound")
        });
        self.font.as_ref().filter(|font| font.glyph_id(character).0 != 0).unwrap_or(&DEJAVU)
    }
}
