//! The geometry of Unicode's block glyphs.

use std::sync::LazyLock;

/// A cell cut into equal parts, some of them inked. Bit 0 is the top left, and rows follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mosaic {
    pub columns: u32,
    pub rows: u32,
    pub bits: u8,
}

const QUADRANTS: &str = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█";

/// Octant patterns that are neither quadrants nor in the octant block: they were encoded before it.
const STRAY_OCTANTS: [(u8, char); 10] = [
    (0x01, '\u{1cea8}'),
    (0x02, '\u{1ceab}'),
    (0x03, '\u{1fb82}'),
    (0x14, '\u{1fbe6}'),
    (0x28, '\u{1fbe7}'),
    (0x3f, '\u{1fb85}'),
    (0x40, '\u{1cea3}'),
    (0x80, '\u{1cea0}'),
    (0xc0, '▂'),
    (0xfc, '▆'),
];

/// Every block glyph, with its geometry.
static BLOCKS: LazyLock<Vec<(char, Mosaic)>> = LazyLock::new(|| {
    let mosaic = |columns, rows, bits| Mosaic { columns, rows, bits };
    let mut blocks: Vec<_> = QUADRANTS.chars().zip(0..).map(|(glyph, bits)| (glyph, mosaic(2, 2, bits))).collect();
    blocks.extend(('▁'..='▇').zip(1..).map(|(glyph, eighths)| (glyph, mosaic(1, 8, !(u8::MAX >> eighths)))));
    blocks.extend(('▉'..='▏').zip(1..).map(|(glyph, missing)| (glyph, mosaic(8, 1, u8::MAX >> missing))));
    blocks.extend([('▔', mosaic(1, 8, 0x01)), ('▕', mosaic(8, 1, 0x80))]);
    blocks.extend(STRAY_OCTANTS.map(|(bits, glyph)| (glyph, mosaic(2, 4, bits))));

    // Sextants and octants are encoded in the order of their bits, less those that existed already.
    let older: Vec<_> = blocks.iter().map(|(_, mosaic)| mosaic.raster()).collect();
    for (first, rows) in [('\u{1fb00}', 3), ('\u{1cd00}', 4)] {
        let patterns = (0..=u8::MAX).take(1 << (2 * rows)).map(|bits| mosaic(2, rows, bits));
        blocks.extend((first..).zip(patterns.filter(|pattern| !older.contains(&pattern.raster()))));
    }
    blocks
});

impl Mosaic {
    /// The geometry of a block glyph.
    pub fn of(glyph: char) -> Option<Self> {
        BLOCKS.iter().find(|(known, _)| *known == glyph).map(|(_, mosaic)| *mosaic)
    }

    /// The glyph that has this geometry. Every mosaic of up to 2 x 4 parts has one.
    pub fn glyph(self) -> char {
        static RASTERS: LazyLock<Vec<[u8; 24]>> = LazyLock::new(|| BLOCKS.iter().map(|(_, m)| m.raster()).collect());
        let wanted = self.raster();
        BLOCKS[RASTERS.iter().position(|raster| *raster == wanted).expect("Unicode has every small mosaic")].0
    }

    /// Whether a pixel is inked, where the cell is `width` x `height` pixels.
    pub fn covers(self, (x, y): (u32, u32), (width, height): (u32, u32)) -> bool {
        self.bits >> (y * self.rows / height * self.columns + x * self.columns / width) & 1 == 1
    }

    /// The mosaic at 8 x 24 pixels, which every kind divides evenly.
    fn raster(self) -> [u8; 24] {
        std::array::from_fn(|y| (0..8).map(|x| u8::from(self.covers((x, y as u32), (8, 24))) << x).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_get_the_code_points_of_the_unicode_charts() {
        let glyph = |rows, bits| Mosaic { columns: 2, rows, bits }.glyph();
        assert_eq!(glyph(3, 0b00_00_01), '\u{1fb00}'); // SEXTANT-1
        assert_eq!(glyph(3, 0b01_01_10), '\u{1fb14}'); // SEXTANT-235
        assert_eq!(glyph(3, 0b11_11_10), '\u{1fb3b}'); // SEXTANT-23456
        assert_eq!(glyph(3, 0b01_01_01), '▌');
        assert_eq!(glyph(4, 0b00_00_01_00), '\u{1cd00}'); // OCTANT-3
        assert_eq!(glyph(4, 0b11_11_11_10), '\u{1cde5}'); // OCTANT-2345678
        assert_eq!(glyph(4, 0b11_11_11_00), '▆');
        assert_eq!(glyph(4, 0b10_10_01_01), '▚');
    }
}
