//! The records of a palette.

use glam::IVec2;

use crate::render::shader::records::Swatch;
use crate::scene::{Paint, PaletteData};

/// A palette's row. A role with no pattern has one that is everywhere its own paint.
pub(super) fn swatches(palette: &PaletteData) -> Vec<Swatch> {
    let word = |Paint { channels: [a, b, c], opacity, .. }| u32::from_le_bytes([a, b, c, opacity]);
    let swatches = palette.paints.iter().zip(palette.patterns).map(|(&paint, pattern)| {
        let (other, step, every) =
            pattern.map_or((paint, IVec2::ZERO, 1), |rule| (palette.paints[rule.becomes], rule.step, rule.every));
        let step = step.rem_euclid(IVec2::splat(every.into())).as_u8vec2();
        Swatch {
            paint: word(paint),
            pattern_paint: word(other),
            pattern: u32::from_le_bytes([step.x, step.y, every, 0]),
            follows_hue: u32::from(paint.follows_hue) | u32::from(other.follows_hue) << 1,
        }
    });
    swatches.collect()
}
