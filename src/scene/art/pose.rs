use std::sync::Arc;

use glam::{IVec2, UVec2};

use super::Stencil;

/// One thing that a figure does: frame by frame, a stencil and a place for each of its parts.
/// It loops. Clones are cheap.
///
/// ```
/// use glyphray::glam::{ivec2, uvec2};
/// use glyphray::{Pose, Stencil};
///
/// let body = Stencil::new(["bbb", "bbb"])?;
/// let (apart, together) = (Stencil::new(["l.l"])?, Stencil::new([".l."])?);
/// let walk = Pose::new(uvec2(3, 4), 0.2)
///     .with_frame([(&apart, ivec2(0, 3)), (&body, ivec2(0, 1))])
///     .with_frame([(&together, ivec2(0, 2)), (&body, ivec2(0, 0))]);
/// # Ok::<(), glyphray::StencilError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pose(pub(crate) Arc<PoseData>);

#[derive(Clone, Debug)]
pub(crate) struct PoseData {
    size: UVec2,
    frame_time: f32,
    frames: Vec<Vec<Part>>,
}

/// A stencil, and where its top left is in the whole.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub stencil: Stencil,
    pub at: IVec2,
}

impl Pose {
    /// A pose with no frames yet, each of which will last `frame_time` seconds.
    ///
    /// `size` is the box that the figure is placed by and flipped in. Parts may reach outside it.
    pub fn new(size: UVec2, frame_time: f32) -> Self {
        Self(Arc::new(PoseData { size, frame_time, frames: Vec::new() }))
    }

    /// Adds a frame: its parts from back to front, each with the place of its top left.
    #[must_use]
    pub fn with_frame<'a>(mut self, parts: impl IntoIterator<Item = (&'a Stencil, IVec2)>) -> Self {
        let parts = parts.into_iter().map(|(stencil, at)| Part { stencil: stencil.clone(), at });
        Arc::make_mut(&mut self.0).frames.push(parts.collect());
        self
    }

    /// The width and the height, in art pixels.
    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    /// The number of frames.
    pub fn frame_count(&self) -> u32 {
        self.0.frames.len() as u32
    }

    /// The seconds that each frame lasts.
    pub fn frame_time(&self) -> f32 {
        self.0.frame_time
    }

    pub(crate) fn parts(&self, frame: u32) -> &[Part] {
        self.0.frames.get(frame as usize).map_or(&[], Vec::as_slice)
    }
}
