//! How much of each pixel of a cell a glyph inks.
//!
//! Blocks and braille are geometry, as in most terminals. Other glyphs come from DejaVu Sans Mono.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScale, ScaleFont};
use glam::{UVec2, Vec2};

use crate::grid::{BRAILLE_DOTS, Mosaic};

/// The font's line height and baseline, over the cell's height.
const LINE_HEIGHT: f32 = 0.964;
const BASELINE: f32 = 0.787;
/// A braille dot's radius, over the width of the part that it is in.
const DOT_RADIUS: f32 = 0.36;

/// From 0 to 1, row by row.
pub(super) fn coverage(glyph: char, size: UVec2) -> Vec<f32> {
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    if let Some(mosaic) = Mosaic::of(glyph) {
        pixels.map(|pixel| mosaic_coverage(mosaic, pixel, size)).collect()
    } else if let Some(dots @ 0..256) = u32::from(glyph).checked_sub(0x2800) {
        pixels.map(|pixel| braille_coverage(dots, pixel, size)).collect()
    } else {
        font_coverage(glyph, size)
    }
}

/// Exact, since a pixel cut as the cell is cut has no piece in two parts.
fn mosaic_coverage(mosaic: Mosaic, pixel: UVec2, size: UVec2) -> f32 {
    let cuts = UVec2::new(mosaic.columns, mosaic.rows);
    let pieces = (0..cuts.y).flat_map(|y| (0..cuts.x).map(move |x| pixel * cuts + UVec2::new(x, y)));
    let inked = pieces.filter(|&piece| mosaic.covers(piece.into(), (size * cuts).into())).count();
    inked as f32 / cuts.element_product() as f32
}

fn braille_coverage(dots: u32, pixel: UVec2, size: UVec2) -> f32 {
    let part_size = size.as_vec2() / Vec2::new(2.0, 4.0);
    let center = pixel.as_vec2() + 0.5;
    let part = (center / part_size).floor();
    let distance = center.distance((part + 0.5) * part_size);
    let is_raised = dots & BRAILLE_DOTS[(part.y * 2.0 + part.x) as usize] != 0;
    if is_raised { (DOT_RADIUS * part_size.min_element() + 0.5 - distance).clamp(0.0, 1.0) } else { 0.0 }
}

fn font_coverage(glyph: char, size: UVec2) -> Vec<f32> {
    static FONT: LazyLock<FontRef<'_>> =
        LazyLock::new(|| FontRef::try_from_slice(dejavu::sans_mono::regular()).expect("the embedded font is sound"));
    let id = FONT.glyph_id(glyph);
    let advance = FONT.as_scaled(1.0).h_advance(FONT.glyph_id('M'));
    let scale = PxScale { x: size.x as f32 / advance, y: size.y as f32 * LINE_HEIGHT };

    let mut coverage = vec![0.0; size.element_product() as usize];
    if let Some(outline) = FONT.outline_glyph(id.with_scale_and_position(scale, (0.0, size.y as f32 * BASELINE))) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, ink| {
            let pixel = UVec2::new(x.wrapping_add_signed(corner.x as i32), y.wrapping_add_signed(corner.y as i32));
            if pixel.cmplt(size).all() {
                coverage[(pixel.y * size.x + pixel.x) as usize] = ink.min(1.0);
            }
        });
    }
    coverage
}
