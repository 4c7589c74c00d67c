use std::collections::BTreeMap;

use crate::scene::{Font, Palette, Pose, State, Stencil};

/// A level's pixel art, by name.
///
/// ```
/// use glyphray::Sprite;
///
/// let text = r##"
///     format = 1
///     stencils.gem = [".g.", "ggg", ".g."]
///     palettes.ruby = { g = "#e03050" }
/// "##;
/// let sheet = glyphray::parse_level(text, "gems.toml")?.level.sheet;
/// let ruby = Sprite::new(&sheet.stencils["gem"], &sheet.palettes["ruby"]);
/// # Ok::<(), glyphray::LoadError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sheet {
    /// Drawings of one piece.
    pub stencils: BTreeMap<String, Stencil>,
    /// The poses of each figure.
    pub figures: BTreeMap<String, BTreeMap<String, Pose>>,
    /// Colours for roles.
    pub palettes: BTreeMap<String, Palette>,
    /// Changes to colours.
    pub states: BTreeMap<String, State>,
    /// The built-in font, with the level's own glyphs.
    pub font: Font,
}
