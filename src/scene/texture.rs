use std::sync::Arc;

use glam::Affine2;

use super::Picture;

/// A picture, and how it is laid on a surface. (0, 0) is its top left, and (1, 1) its bottom right.
#[derive(Clone, Debug)]
pub struct Texture {
    pub(crate) picture: Picture,
    pub(crate) filter: Filter,
    pub(crate) wrap: [Wrap; 2],
    pub(crate) picture_from_surface: Affine2,
    /// Whether it follows a mesh's second set of texture coordinates. That of a material's colour never does.
    pub(crate) uses_second_uvs: bool,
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
        Self {
            picture,
            filter: Filter::Linear,
            wrap: [Wrap::Repeat; 2],
            picture_from_surface: Affine2::IDENTITY,
            uses_second_uvs: false,
        }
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

    /// Whether the two share a picture, and lay it alike.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let layout = |it: &Self| (it.filter, it.wrap, it.picture_from_surface, it.uses_second_uvs);
        Arc::ptr_eq(&self.picture.0, &other.picture.0) && layout(self) == layout(other)
    }
}
