use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use glam::{IVec2, UVec2, ivec2};
use spleen_font::{FONT_5X8, PSF2Font};

use super::{Pose, Stencil};

/// A stencil for each character. It starts as Spleen, 5 x 8 pixels, with a wider m and w. Its ink is
/// the role `#`. Clones are cheap.
///
/// ```
/// use glyphray::{Color, Font, Sprite, Stencil};
///
/// let font = Font::new().with_glyph('♥', Stencil::new(["##.##.", "#####.", ".###..", "..#..."])?);
/// let lives = Sprite::text("♥♥♥ ready", &font, Color::WHITE);
/// # Ok::<(), glyphray::StencilError>(())
/// ```
#[derive(Clone)]
pub struct Font(Arc<HashMap<char, Stencil>>);

/// In four columns, Spleen's own all look like an H.
const WIDE: [(char, [&str; 8]); 4] = [
    ('m', ["......", "......", "####..", "#.#.#.", "#.#.#.", "#.#.#.", "#.#.#.", "......"]),
    ('w', ["......", "......", "#...#.", "#...#.", "#.#.#.", "#.#.#.", ".#.#..", "......"]),
    ('M', ["......", "#...#.", "##.##.", "#.#.#.", "#...#.", "#...#.", "#...#.", "......"]),
    ('W', ["......", "#...#.", "#...#.", "#...#.", "#.#.#.", "##.##.", "#...#.", "......"]),
];

static SPLEEN: LazyLock<Font> = LazyLock::new(|| {
    let mut font = PSF2Font::new(FONT_5X8).expect("the font is built in");
    let glyph = |character: char| {
        let rows = font.glyph_for_utf8(character.encode_utf8(&mut [0; 4]).as_bytes())?;
        let rows = rows.map(|row| row.map(|is_inked| if is_inked { '#' } else { '.' }).collect::<String>());
        Some((character, Stencil::new(rows).ok()?))
    };
    let wide = WIDE.map(|(letter, rows)| (letter, Stencil::new(rows).expect("the rows are even")));
    Font(Arc::new((' '..='~').filter_map(glyph).chain(wide).collect()))
});

impl Font {
    /// The built-in font, which has printable ASCII. Any other character shows as `?`.
    pub fn new() -> Self {
        SPLEEN.clone()
    }

    /// Adds or replaces a character. It is as wide as its stencil, so leave a clear column to space it.
    /// A line is as high as its highest glyph, and the others are centred on it.
    #[must_use]
    pub fn with_glyph(mut self, character: char, stencil: Stencil) -> Self {
        Arc::make_mut(&mut self.0).insert(character, stencil);
        self
    }

    /// Any kind of space will do for another.
    pub(crate) fn glyph(&self, character: char) -> Option<&Stencil> {
        self.0.get(&character).or_else(|| self.0.get(&' ').filter(|_| character.is_whitespace()))
    }

    /// Lines of text as a figure, with a part for each character.
    pub(super) fn set(&self, text: &str) -> Pose {
        let glyph = |character| self.glyph(character).unwrap_or(&self.0[&'?']);
        let (mut parts, mut size) = (Vec::new(), IVec2::ZERO);
        for line in text.lines() {
            let height = line.chars().map(|character| glyph(character).size().y).max();
            let (height, mut left) = (height.unwrap_or(glyph(' ').size().y) as i32, 0_i32);
            for stencil in line.chars().map(glyph) {
                let own = stencil.size().as_ivec2();
                parts.push((stencil, ivec2(left, size.y.saturating_add((height - own.y) / 2))));
                left = left.saturating_add(own.x);
            }
            size = ivec2(size.x.max(left), size.y.saturating_add(height));
        }
        Pose::new(UVec2::new(size.x as u32, size.y as u32), 1.0).with_frame(parts)
    }
}

impl Default for Font {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({} glyphs)", self.0.len())
    }
}
