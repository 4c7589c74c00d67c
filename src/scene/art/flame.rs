use std::sync::LazyLock;

use glam::UVec2;

use super::{Palette, Stencil};

/// Fire from a formula, for [`Sprite::flame`](crate::Sprite::flame).
///
/// Its roles are `w`, `y`, `o` and `r`, from the core out: white, yellow, orange and red, unless the
/// sprite is given another palette.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flame {
    pub(crate) size: UVec2,
    pub(crate) frames: u32,
    pub(crate) frame_time: f32,
}

pub(super) static FIRE: LazyLock<Palette> =
    LazyLock::new(|| Palette::of(&[('w', 0xfff8e0), ('y', 0xffd23c), ('o', 0xff8a1e), ('r', 0xdc3218)]));

impl Flame {
    pub(crate) const ROLES: [char; 4] = ['w', 'y', 'o', 'r'];

    /// A flame 8 pixels wide, with three frames of 110 ms. It is 3 high at strength 0, and 12 at strength 1.
    pub fn new(strength: f32) -> Self {
        Self { size: UVec2::new(8, 3 + ((9.0 * strength).round() as u32).min(9)), frames: 3, frame_time: 0.11 }
    }

    /// Sets the width and the height, in art pixels, from 1 to [`Stencil::MAX_SIDE`].
    #[must_use]
    pub fn with_size(self, size: UVec2) -> Self {
        Self { size: size.clamp(UVec2::ONE, UVec2::splat(Stencil::MAX_SIDE)), ..self }
    }

    /// Sets the number of frames in which the flame sways to and fro once, and the seconds that each lasts.
    #[must_use]
    pub fn with_frames(self, frames: u32, frame_time: f32) -> Self {
        Self { frames: frames.max(1), frame_time, ..self }
    }
}
