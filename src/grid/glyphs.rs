use super::Mosaic;

/// The characters that a picture is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Glyphs {
    /// ASCII characters on black, picked by brightness.
    Ramp,
    /// Printable ASCII, picked by shape.
    Ascii,
    /// Upper and lower half blocks.
    Half,
    /// 2 x 2 blocks.
    Quadrants,
    /// U+2580 to U+259F: quadrants, and bars in steps of an eighth. The three shades are for scenes in 256 colours alone.
    Blocks,
    /// 2 x 3 blocks from Unicode 13, with `Blocks`.
    Sextants,
    /// 2 x 4 blocks from Unicode 16, with `Blocks`.
    Octants,
    /// 2 x 4 dots on black.
    Braille,
    /// The space and [your own characters](crate::Renderer::set_custom_glyphs), picked by shape.
    Custom,
}

/// From no ink to the most.
const RAMP: &str = " .:-=+*#%@";

/// They ink one, two and three quarters of a cell, evenly.
pub(crate) const SHADES: [char; 3] = ['░', '▒', '▓'];

/// How much of a cell it inks, if it is a shade.
pub(crate) fn shade_of(glyph: char) -> Option<f32> {
    SHADES.iter().position(|&shade| shade == glyph).map(|index| (index + 1) as f32 / 4.0)
}

impl Glyphs {
    pub(crate) fn has_shades(self) -> bool {
        matches!(self, Self::Blocks | Self::Sextants | Self::Octants)
    }

    /// Whether none of them inks most of a cell.
    pub(crate) fn is_sparse(self) -> bool {
        matches!(self, Self::Ramp | Self::Ascii | Self::Custom | Self::Braille)
    }

    /// The columns and rows into which the set cuts a cell, with a glyph for every combination.
    pub(crate) fn parts(self) -> (u32, u32) {
        match self {
            Self::Ramp | Self::Ascii | Self::Custom => (0, 0),
            Self::Half => (1, 2),
            Self::Quadrants | Self::Blocks => (2, 2),
            Self::Sextants => (2, 3),
            Self::Octants | Self::Braille => (2, 4),
        }
    }

    /// The glyph for each combination of parts, by its bits. The first is always a space.
    pub(crate) fn patterns(self) -> Vec<char> {
        let (columns, rows) = self.parts();
        let glyph = |bits| match self {
            _ if bits == 0 => ' ',
            Self::Braille => braille(bits),
            _ => Mosaic { columns, rows, bits }.glyph(),
        };
        (0..=u8::MAX).take(1 << (columns * rows)).map(glyph).collect()
    }

    /// The set's other glyphs.
    pub(crate) fn extras(self) -> Vec<char> {
        match self {
            Self::Ramp => RAMP.chars().skip(1).collect(),
            Self::Ascii => ('!'..='~').collect(),
            Self::Half | Self::Quadrants | Self::Braille | Self::Custom => Vec::new(),
            Self::Blocks | Self::Sextants | Self::Octants => {
                let patterns = self.patterns();
                ('\u{2580}'..='\u{259f}')
                    .filter(|&glyph| Mosaic::of(glyph).is_some() && !patterns.contains(&glyph))
                    .collect()
            }
        }
    }
}

/// The bit of a braille code point for each dot, in reading order.
pub(crate) const BRAILLE_DOTS: [u32; 8] = [0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80];

fn braille(bits: u8) -> char {
    let dots: u32 = (0..8).filter(|part| bits >> part & 1 == 1).map(|part| BRAILLE_DOTS[part]).sum();
    char::from_u32(0x2800 + dots).expect("the braille block is whole")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn all(glyphs: Glyphs) -> HashSet<char> {
        glyphs.patterns().into_iter().chain(glyphs.extras()).collect()
    }

    #[test]
    fn sets_have_as_many_glyphs_as_unicode_gives_them() {
        let blocks = 32 - 3 + 1;
        assert_eq!(all(Glyphs::Half), HashSet::from([' ', '▀', '▄', '█']));
        assert_eq!(all(Glyphs::Quadrants).len(), 16);
        assert_eq!(all(Glyphs::Blocks).len(), blocks);
        assert_eq!(all(Glyphs::Sextants).len(), blocks + 60);
        assert_eq!(all(Glyphs::Octants).len(), blocks + 230 + 8);
        assert_eq!(all(Glyphs::Braille).len(), 256);
        assert_eq!(all(Glyphs::Ascii).len(), 95);
    }

    #[test]
    fn braille_dots_are_in_reading_order() {
        assert_eq!([0b0000_0010, 0b0101_0101, 0b1100_0000].map(braille), ['⠈', '⡇', '⣀']);
    }
}
