//! A texture atlas of figures that have been drawn before, each with its parts and colours worked out at its art's resolution.
//!
//! One texel then stands for all the stencils and swatches at a pixel. Only what is wholly opaque or clear is kept, so the
//! picture is the same to the bit whatever the atlas holds.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use foldhash::fast::FixedState;
use glam::{I64Vec2, IVec2, UVec2};

use super::bins::TILE_SIDE;
use super::primitives::{PlacedSprite, add_primitives};
use crate::render::device::{Gpu, RenderError, Texture};
use crate::render::shader::records::{AtlasShape, NONE, SpritePrimitive};
use crate::render::shader::round_up;
use crate::render::store::ResourceCache;
use crate::scene::{Art, Ink, Palette, PaletteData, Part, PoseData, Sprite};

/// The atlas starts this wide, and doubles whenever it is full, up to `MOST_SIDE`.
const FIRST_SIDE: u32 = 256;
const MOST_SIDE: u32 = 2048;
const MOST_FIGURE_SIDE: u32 = 128;
const MOST_ENTRIES: usize = 1 << 16;
/// An atlas that is full and cannot grow is emptied at most once in so many frames.
const LEAST_LIFE: u32 = 120;

#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// Addresses in memory.
    pose: usize,
    palette: usize,
    frame: u32,
    colors: [u32; 2],
}

struct Entry {
    /// They keep other values from getting the key's addresses.
    _values: (Weak<PoseData>, Weak<PaletteData>),
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    /// It is stored at its second sighting, so that a hue which changes in every frame does not fill the atlas.
    SeenOnce,
    Refused,
    /// `at` is the top left of its parts within the sprite, and `corner` that within the atlas.
    Stored {
        at: IVec2,
        size: UVec2,
        corner: UVec2,
    },
}

#[derive(Default)]
pub(super) struct Atlas {
    /// It is made for the first figure.
    pub texture: Option<Texture>,
    /// What has to be drawn on it before it is read.
    pub pending: Vec<SpritePrimitive>,
    /// Whether it has to be cleared before that.
    pub is_stale: bool,
    entries: HashMap<Key, Entry, FixedState>,
    shelves: Shelves,
    age: u32,
}

impl Atlas {
    pub fn start_frame(&mut self, gpu: &mut Gpu) {
        self.age = self.age.saturating_add(1);
        let grows = self.shelves.is_full && self.shelves.side < MOST_SIDE;
        let is_full = self.shelves.is_full || self.entries.len() == MOST_ENTRIES;
        // Something is still pending if the last frame failed.
        if grows || is_full && self.age > LEAST_LIFE || !self.pending.is_empty() {
            self.empty(gpu, self.shelves.side << u32::from(grows));
        }
    }

    fn empty(&mut self, gpu: &mut Gpu, side: u32) {
        let shelves = Shelves { side, ..Shelves::default() };
        *self = Self { texture: self.texture.take(), is_stale: true, shelves, ..Self::default() };
        gpu.canvas_in(&mut self.texture, UVec2::splat(side));
    }

    /// The one primitive that draws a sprite from the atlas, if there is one.
    pub fn primitive(
        &mut self,
        gpu: &mut Gpu,
        cache: &mut ResourceCache,
        sprite: &Sprite,
        corner: I64Vec2,
        time: f64,
    ) -> Result<Option<SpritePrimitive>, RenderError> {
        let (Art::Pose(pose), Ink::Palette(palette)) = (&sprite.art, &sprite.ink) else { return Ok(None) };
        let is_opaque = sprite.opacity >= 1.0;
        if !is_opaque || sprite.is_additive || sprite.art_size.min_element() == 0 {
            return Ok(None);
        }
        if self.texture.is_none() {
            self.empty(gpu, FIRST_SIDE);
        }
        let (placed, frame) = (PlacedSprite::new(sprite, corner, time), sprite.frame_at(time));
        let (pose_address, palette_address) = (Arc::as_ptr(&pose.0).addr(), Arc::as_ptr(&palette.0).addr());
        let key =
            Key { pose: pose_address, palette: palette_address, frame, colors: [placed.color_effect, placed.tint] };
        let Some(Entry { state, .. }) = self.entries.get_mut(&key) else {
            if self.entries.len() < MOST_ENTRIES {
                let values = (Arc::downgrade(&pose.0), Arc::downgrade(&palette.0));
                self.entries.insert(key, Entry { _values: values, state: State::SeenOnce });
            }
            return Ok(None);
        };
        if let State::SeenOnce = state {
            *state = State::Refused;
            if let Some((at, size)) = bounds_of(pose.parts(frame)).filter(|_| is_opaque_or_clear(palette))
                && let Some(corner) = self.shelves.allocate(size)
            {
                let plain = sprite.clone().with_scale(1).with_flip(false, false);
                add_primitives(gpu, cache, &plain, corner.as_i64vec2() - at.as_i64vec2(), time, &mut self.pending)?;
                *state = State::Stored { at, size, corner };
            }
        }
        let State::Stored { at, size, corner } = *state else { return Ok(None) };
        let shape = bytemuck::cast(AtlasShape { corner: corner.as_vec2(), padding: [0; 2] });
        Ok(Some(placed.primitive(SpritePrimitive::FROM_ATLAS, NONE, at, size, shape)))
    }
}

fn is_opaque_or_clear(palette: &Palette) -> bool {
    palette.0.paints.iter().all(|paint| matches!(paint.opacity, 0 | u8::MAX))
}

/// The top left and the size of some parts together, unless they are too large to keep.
fn bounds_of(parts: &[Part]) -> Option<(IVec2, UVec2)> {
    let first = parts.iter().map(|part| part.at).reduce(IVec2::min)?;
    let end = parts.iter().map(|part| part.at.as_i64vec2() + part.stencil.size().as_i64vec2()).reduce(I64Vec2::max)?;
    let size = UVec2::try_from(end - first.as_i64vec2()).ok()?;
    (size.max_element() <= MOST_FIGURE_SIDE).then_some((first, size))
}

/// Shelf packing, in whole tiles: drawing a tile replaces all of it.
#[derive(Default)]
struct Shelves {
    side: u32,
    next: UVec2,
    bottom: u32,
    is_full: bool,
}

impl Shelves {
    fn allocate(&mut self, size: UVec2) -> Option<UVec2> {
        let size = round_up(size, UVec2::splat(TILE_SIDE));
        let corner = if self.next.x + size.x > self.side { UVec2::new(0, self.bottom) } else { self.next };
        if corner.y + size.y > self.side {
            self.is_full = true;
            return None;
        }
        (self.next, self.bottom) = (corner.with_x(corner.x + size.x), self.bottom.max(corner.y + size.y));
        Some(corner)
    }
}
