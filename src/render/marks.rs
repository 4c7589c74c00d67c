//! Sprites as the kernels see them: marks, which refer to stencils and palette rows in the heap.

use glam::{I64Vec2, IVec2, UVec2, Vec2};

use super::RenderError;
use super::gpu::Gpu;
use super::records::{LEAF_SHIFT, Mark, NONE, Swatch};
use super::residents::Residents;
use crate::scene::{Art, Ink, Paint, PaletteData, Sprite, Texture, Wrap};

/// How far a flame's sway goes in all its frames: 2.1 for each of three.
const SWAY: f32 = 6.3;

impl Mark {
    pub fn is_plain_rectangle(&self) -> bool {
        self.kind_and_palette == Self::RECTANGLE << LEAF_SHIFT | NONE && self.size & Self::ADDITIVE == 0
    }

    /// Whether it takes a kernel that has `PICTURES`.
    pub fn is_picture(&self) -> bool {
        self.kind_and_palette >> LEAF_SHIFT >= Self::PICTURE
    }

    /// The top left and the bottom right corner, in canvas pixels.
    pub fn bounds(&self) -> [Vec2; 2] {
        let size = UVec2::new(self.size & 0xffff, self.size >> 16 & 0x7fff).as_vec2();
        let opposite = self.origin + (size / self.per_pixel).round();
        [self.origin.min(opposite), self.origin.max(opposite)]
    }
}

/// Adds a sprite's marks from front to back, with its top left at `corner`. What is wholly clear has none.
pub(super) fn add_marks(
    gpu: &mut Gpu,
    residents: &mut Residents,
    sprite: &Sprite,
    corner: I64Vec2,
    time: f64,
    marks: &mut Vec<Mark>,
) -> Result<(), RenderError> {
    let (wash, frame) = (sprite.wash_at(time), sprite.frame_at(time));
    let byte = |share: f32| (share * 255.0).round() as u8;
    if byte(sprite.opacity) == 0 || sprite.art_size.min_element() == 0 {
        return Ok(());
    }
    let palette = match &sprite.ink {
        Ink::Palette(palette) => residents.palette(gpu, palette)?,
        Ink::Solid(_) | Ink::Own => NONE,
    };
    let [keep, kept_in_all] = [wash.keep, wash.keep + wash.grey].map(|share| (share * 128.0).round() as u32);
    let hue = (sprite.hue.rem_euclid(1.0) * 65536.0) as u32;
    let mut add = |kind: u32, at: IVec2, size: UVec2, shape: [u32; 4]| {
        // A flip mirrors each part's place in the sprite, and runs through its pixels backward.
        let from_corner = I64Vec2::select(sprite.flip, sprite.art_size.as_i64vec2() - at.as_i64vec2(), at.into());
        marks.push(Mark {
            origin: (corner + from_corner * i64::from(sprite.scale)).as_vec2(),
            per_pixel: Vec2::select(sprite.flip, Vec2::NEG_ONE, Vec2::ONE) / sprite.scale as f32,
            size: size.x | size.y << 16 | (u32::from(sprite.is_additive) * Mark::ADDITIVE),
            kind_and_palette: kind << LEAF_SHIFT | palette,
            wash: keep | (kept_in_all - keep) << 8 | hue << 16,
            tint: u32::from_le_bytes(wash.add.extend(sprite.opacity).to_array().map(byte)),
            shape,
        });
    };
    let (kind, whole, numbers) = match sprite.art {
        Art::Pose(ref pose) => {
            for part in pose.parts(frame).iter().rev() {
                add(Mark::STENCIL, part.at, part.stencil.size(), [residents.stencil(gpu, &part.stencil)?, 0, 0, 0]);
            }
            return Ok(());
        }
        Art::Pictures { ref pictures, filter, is_round, .. } => {
            let texture = Texture::new(pictures[frame as usize].clone()).with_filter(filter);
            let stored = residents.texture(gpu, &texture.with_wrap(Wrap::Clamp, Wrap::Clamp))?;
            add(Mark::PICTURE, IVec2::ZERO, sprite.art_size, [stored.mips, stored.mode, is_round.into(), 0]);
            return Ok(());
        }
        Art::Blur => (Mark::BLUR, 0, [0.0; 3]),
        Art::Stencil(ref stencil) => (Mark::STENCIL, residents.stencil(gpu, stencil)?, [0.0; 3]),
        Art::Rectangle => (Mark::RECTANGLE, 0, [0.0; 3]),
        Art::Ring { thickness } => (Mark::RING, 0, [thickness, 0.0, 0.0]),
        Art::Line { start, width } => (Mark::LINE, 0, [width, start.x, start.y]),
        Art::Flame(flame) => (Mark::FLAME, frame, [SWAY * frame as f32 / flame.frames as f32, 0.0, 0.0]),
        Art::Cloud { growth } => (Mark::CLOUD, 0, [growth, 0.0, 0.0]),
        Art::Bolt { seed, push, margin } => (Mark::BOLT, seed, [push, margin, 0.0]),
    };
    let [a, b, c] = numbers.map(f32::to_bits);
    add(kind, IVec2::ZERO, sprite.art_size, [whole, a, b, c]);
    Ok(())
}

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
