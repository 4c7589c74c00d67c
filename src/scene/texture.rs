use glam::Affine2;

use super::Picture;

/// A picture, and how it is laid on a surface. (0, 0) is its top left, and (1, 1) its bottom right.
#[derive(Clone, Debug)]
pub struct Texture {
    pub(crate) picture: Picture,
    pub(crate) filter: Filter,
    pub(crate) wrap: [Wrap; 2],
    pub(crate) picture_from_surface: Affine2,
}

/// How a texture looks from close up. From afar its pixels are always averaged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Pixels blend into each other.
    #[default]
    Linear,
    /// Pixels are crisp squares.
    Nearest,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The picture again.
    #[default]
    Repeat,
    /// The pixels of the edge.
    Clamp,
    /// The picture again, flipped.
    Mirror,
}

impl Texture {
    /// A filtered texture that repeats.
    pub fn new(picture: Picture) -> Self {
        Self { picture, filter: Filter::Linear, wrap: [Wrap::Repeat; 2], picture_from_surface: Affine2::IDENTITY }
    }

    /// Chooses the filter.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Chooses what lies beyond the edges, across and down.
    #[must_use]
    pub fn with_wrap(self, across: Wrap, down: Wrap) -> Self {
        Self { wrap: [across, down], ..self }
    }

    /// Maps a surface's texture coordinates to the picture's.
    #[must_use]
    pub fn with_transform(self, picture_from_surface: Affine2) -> Self {
        Self { picture_from_surface, ..self }
    }
}
