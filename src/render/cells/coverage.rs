//! How much of each pixel of a cell a glyph inks.
//!
//! Blocks, shades and braille are geometry, as in most terminals. Other glyphs come from a font.

use ab_glyph::{Font, PxScale, ScaleFont};
use glam::{UVec2, Vec2};

use crate::grid::{BRAILLE_DOTS, Mosaic, shade_of};

/// The font's line height, and the room above it, over the cell's height.
const LINE_HEIGHT: f32 = 0.964;
const LEADING: f32 = 0.018;
/// A braille dot's radius, over the width of the part that it is in.
const DOT_RADIUS: f32 = 0.36;

/// From 0 to 1, row by row.
pub(super) fn coverage(glyph: char, size: UVec2, font: &impl Font) -> Vec<f32> {
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    if let Some(mosaic) = Mosaic::of(glyph) {
        pixels.map(|pixel| mosaic_coverage(mosaic, pixel, size)).collect()
    } else if let Some(share) = shade_of(glyph) {
        pixels.map(|_| share).collect()
    } else if let Some(dots @ 0..256) = u32::from(glyph).checked_sub(0x2800) {
        pixels.map(|pixel| braille_coverage(dots, pixel, size)).collect()
    } else {
        font_coverage(glyph, size, font)
    }
}

pub(super) fn is_drawn(glyph: char, font: &impl Font) -> bool {
    Mosaic::of(glyph).is_some() || ('\u{2800}'..='\u{28ff}').contains(&glyph) || font.glyph_id(glyph).0 != 0
}

/// Exact, since a pixel cut as the cell is cut has no piece in two parts.
fn mosaic_coverage(mosaic: Mosaic, pixel: UVec2, size: UVec2) -> f32 {
    let cuts = UVec2::new(mosaic.columns, mosaic.rows);
    let chunks = (0..cuts.y).flat_map(|y| (0..cuts.x).map(move |x| pixel * cuts + UVec2::new(x, y)));
    let inked = chunks.filter(|&chunk| mosaic.covers(chunk.into(), (size * cuts).into())).count();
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

fn font_coverage(glyph: char, size: UVec2, font: &impl Font) -> Vec<f32> {
    let (id, unit) = (font.glyph_id(glyph), font.as_scaled(1.0));
    let scale = PxScale { x: size.x as f32 / unit.h_advance(font.glyph_id('M')), y: size.y as f32 * LINE_HEIGHT };
    // A narrower glyph, of a font that is not monospaced, is centred.
    let origin =
        ((size.x as f32 - unit.h_advance(id) * scale.x) / 2.0, size.y as f32 * LEADING + unit.ascent() * scale.y);

    let mut coverage = vec![0.0; size.element_product() as usize];
    if let Some(outline) = font.outline_glyph(id.with_scale_and_position(scale, origin))
        && outline.px_bounds().width().max(outline.px_bounds().height()) <= 8.0 * size.max_element() as f32
    {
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
