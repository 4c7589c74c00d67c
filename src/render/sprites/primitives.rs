//! Sprites as the kernels see them: primitives, which refer to stencils and palettes in the scene buffer.

use bytemuck::cast;
use glam::{I64Vec2, IVec2, UVec2, Vec2};

use crate::render::device::{Gpu, RenderError};
use crate::render::shader::records::{
    BoltShape, CloudShape, FlameShape, LineShape, NONE, PictureShape, RingShape, SpritePrimitive, StencilShape, Texel,
};
use crate::render::store::ResourceCache;
use crate::scene::{Art, Ink, Sprite, Texture, Wrap};

/// How far a flame's sway goes in all its frames: 2.1 for each of three.
const SWAY: f32 = 6.3;

/// What all of a sprite's primitives share.
pub(super) struct PlacedSprite<'a> {
    sprite: &'a Sprite,
    corner: I64Vec2,
    pub color_effect: u32,
    pub tint: u32,
}

impl<'a> PlacedSprite<'a> {
    pub fn new(sprite: &'a Sprite, corner: I64Vec2, time: f64) -> Self {
        let effect = sprite.color_transform_at(time);
        let [keep, kept_in_all] = [effect.keep, effect.keep + effect.grey].map(|share| (share * 128.0).round() as u32);
        let hue = (sprite.hue.rem_euclid(1.0) * 65536.0) as u32;
        let color_effect = SpritePrimitive::pack_color_effect(keep, kept_in_all - keep, hue);
        let tint = u32::from_le_bytes(effect.add.extend(sprite.opacity).to_array().map(byte));
        Self { sprite, corner, color_effect, tint }
    }

    /// For the art pixels from `at`.
    pub fn primitive(&self, kind: u32, palette: u32, at: IVec2, size: UVec2, shape: Texel) -> SpritePrimitive {
        let Self { sprite, corner, color_effect, tint } = *self;
        // A flip mirrors each part's place in the sprite, and runs through its pixels backward.
        let from_corner = I64Vec2::select(sprite.flip, sprite.art_size.as_i64vec2() - at.as_i64vec2(), at.into());
        SpritePrimitive {
            origin: (corner + from_corner * i64::from(sprite.scale)).as_vec2(),
            scale: Vec2::select(sprite.flip, Vec2::NEG_ONE, Vec2::ONE) / sprite.scale as f32,
            size_and_blend: SpritePrimitive::pack_size_and_blend(size, sprite.is_additive),
            kind_and_palette: SpritePrimitive::pack_kind_and_palette(kind, palette),
            color_effect,
            tint,
            shape,
        }
    }
}

fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

/// Adds a sprite's primitives from front to back, with its top left at `corner`. What is wholly clear has none.
pub(super) fn add_primitives(
    gpu: &mut Gpu,
    cache: &mut ResourceCache,
    sprite: &Sprite,
    corner: I64Vec2,
    time: f64,
    primitives: &mut Vec<SpritePrimitive>,
) -> Result<(), RenderError> {
    if byte(sprite.opacity) == 0 || sprite.art_size.min_element() == 0 {
        return Ok(());
    }
    let palette = match &sprite.ink {
        Ink::Palette(palette) => cache.palette(gpu, palette)?,
        Ink::Solid(_) | Ink::Own => NONE,
    };
    let (placed, frame) = (PlacedSprite::new(sprite, corner, time), sprite.frame_at(time));
    let mut add = |kind, at, size, shape| primitives.push(placed.primitive(kind, palette, at, size, shape));
    let stencil_shape = |roles| cast(StencilShape { roles, padding: [0; 3] });
    let (kind, shape) = match sprite.art {
        Art::Pose(ref pose) => {
            for part in pose.parts(frame).iter().rev() {
                add(
                    SpritePrimitive::STENCIL,
                    part.at,
                    part.stencil.size(),
                    stencil_shape(cache.stencil(gpu, &part.stencil)?),
                );
            }
            return Ok(());
        }
        Art::Pictures { ref pictures, filter, is_round, .. } => {
            let texture = Texture::new(pictures[frame as usize].clone()).with_filter(filter);
            let stored = cache.texture(gpu, &texture.with_wrap(Wrap::Clamp, Wrap::Clamp))?;
            let shape = PictureShape { mips: stored.mips, mode: stored.mode, is_round: is_round.into(), padding: 0 };
            (SpritePrimitive::PICTURE, cast(shape))
        }
        Art::Blur => (SpritePrimitive::BLUR, Texel::default()),
        Art::Stencil(ref stencil) => (SpritePrimitive::STENCIL, stencil_shape(cache.stencil(gpu, stencil)?)),
        Art::Rectangle => (SpritePrimitive::RECTANGLE, Texel::default()),
        Art::Ring { thickness } => (SpritePrimitive::RING, cast(RingShape { thickness, padding: [0; 3] })),
        Art::Line { start, width } => (SpritePrimitive::LINE, cast(LineShape { start, width, padding: 0 })),
        Art::Flame(flame) => {
            let sway = SWAY * frame as f32 / flame.frames as f32;
            (SpritePrimitive::FLAME, cast(FlameShape { frame, sway, padding: [0; 2] }))
        }
        Art::Cloud { growth } => (SpritePrimitive::CLOUD, cast(CloudShape { growth, padding: [0; 3] })),
        Art::Bolt { seed, push, margin } => (SpritePrimitive::BOLT, cast(BoltShape { seed, push, margin, padding: 0 })),
    };
    add(kind, IVec2::ZERO, sprite.art_size, shape);
    Ok(())
}
