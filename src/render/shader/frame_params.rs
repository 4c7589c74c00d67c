//! The parameters of one frame, from which each pass chooses its kernel and fills its uniforms.

use glam::{IVec2, UVec2, Vec2};

use super::paper::Background;
use super::records::PACKET_SIZE;
use crate::scene::{Camera, Fade, Inspection, Lighting, Scene, Show, View};

/// Ray differentials take parallel rays to spread by this angle over the picture's height. As in `view.wgsl`.
const PARALLEL_SPREAD: f32 = 1e-6;

/// Rounds a size up to whole `unit`s.
pub(crate) fn round_up(size: UVec2, unit: UVec2) -> UVec2 {
    (size + unit - 1) / unit * unit
}

/// How a picture becomes ink: see `drawing/ink.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ink {
    pub is_on_light: bool,
    /// Whether depths and normals guide it.
    pub is_guided: bool,
    /// Whether the glyphs have some that are lines.
    pub has_line_glyphs: bool,
    pub is_lettering: bool,
}

pub(crate) struct FrameParams {
    pub camera: Camera,
    pub show: Show,
    pub size: UVec2,
    /// Fewer pixels to trace, which are enlarged before the sprites are drawn.
    pub traced_size: Option<UVec2>,
    /// Width over height as the picture is seen. Its pixels need not be square.
    pub aspect: f32,
    pub samples: u32,
    pub scroll: IVec2,
    /// The picture's pixels to a canvas pixel.
    pub pixels_per_canvas: Vec2,
    /// Whether it is for a grid that has no colours.
    pub is_colorless: bool,
    /// Whether it has the console look: each pixel is a cell, and names its glyph.
    pub is_console: bool,
    pub fade: Option<Fade>,
    /// Whether the picture is to become cells, and so is premultiplied.
    pub is_for_cells: bool,
    /// Whether edges are outlined.
    pub has_outlines: bool,
    /// If there is any, the picture becomes ink for glyphs that have few tones.
    pub ink: Option<Ink>,
    pub background: Option<Background>,
    pub inspection: Inspection,
    pub stretches: bool,
    pub zoom: u32,
    pub refines: bool,
    pub denoises: bool,
    /// Whether a path tracer makes a picture, or only adds to its film.
    pub develops: bool,
    /// Whether it may owe nothing to the frames before it, nor leave anything to those after.
    pub stands_alone: bool,
}

impl FrameParams {
    /// For plain pixels.
    pub fn new(view: &View, size: UVec2, aspect: f32) -> Self {
        Self {
            camera: view.camera,
            show: view.show,
            size,
            traced_size: None,
            aspect,
            samples: if view.show == Show::Color { view.samples } else { 1 },
            scroll: view.scroll,
            pixels_per_canvas: Vec2::splat(view.zoom as f32),
            is_colorless: false,
            is_console: false,
            fade: view.fade,
            is_for_cells: false,
            has_outlines: false,
            ink: None,
            background: None,
            inspection: if view.show == Show::Color {
                view.inspection
            } else {
                Inspection { section: view.inspection.section, ..Inspection::default() }
            },
            stretches: view.stretches,
            zoom: view.zoom,
            refines: view.refines,
            denoises: view.denoises,
            develops: true,
            stands_alone: view.stands_alone,
        }
    }

    /// The same frame, with a canvas that is the screen's own pixels.
    pub fn for_interface(&self) -> Self {
        Self { scroll: IVec2::ZERO, pixels_per_canvas: self.pixels_per_canvas / self.zoom as f32, zoom: 1, ..*self }
    }

    /// Whether the picture's alpha says how much of each pixel is covered.
    pub fn has_clear_sky(&self, scene: &Scene) -> bool {
        self.sky_opacity(scene) < 1.0 && scene.is_traced() && self.show == Show::Color && !self.is_console
    }

    pub fn sky_opacity(&self, scene: &Scene) -> f32 {
        if self.background.is_some() { 0.0 } else { scene.environment.sky_opacity }
    }

    /// Whether rays go through glass and what is blended, and past the back of a single-sided face.
    pub fn sees_through(&self) -> bool {
        self.show == Show::Color && self.inspection.tint.is_none() && self.inspection.section.is_none()
    }

    pub fn has_guides(&self) -> bool {
        self.ink.is_some_and(|ink| ink.is_guided) && self.traced_size.is_none()
    }

    /// The debug views, an inspection and the console look have no bounces.
    pub fn lighting(&self, scene: &Scene) -> Lighting {
        if self.show == Show::Color && !self.is_console && !self.inspection.is_on() {
            scene.environment.lighting
        } else {
            Lighting::Direct
        }
    }

    /// How far behind the eye the view rays meet, where the width of a pixel matters.
    pub fn apex(&self) -> f32 {
        self.camera.orthographic.map_or(0.0, |height| height / PARALLEL_SPREAD)
    }

    /// Half the picture's width and height, one unit ahead of the apex.
    pub fn half_extent(&self) -> Vec2 {
        let in_perspective = (self.camera.fov.to_radians() / 2.0).tan();
        Vec2::new(self.aspect, 1.0) * self.camera.orthographic.map_or(in_perspective, |_| PARALLEL_SPREAD / 2.0)
    }

    /// The size of the picture on the GPU.
    pub fn padded_size(&self) -> UVec2 {
        round_up(self.size, PACKET_SIZE)
    }

    pub fn view_rays(&self) -> u64 {
        u64::from(self.size.element_product()) * u64::from(self.samples)
    }

    /// Where a sample's rays cross their pixels: a golden-ratio lattice, whose first point, alone, is the centre.
    pub fn jitter(&self, sample: u32) -> Vec2 {
        let from_middle = sample as f32 - (self.samples - 1) as f32 / 2.0;
        Vec2::new(0.5 + from_middle / self.samples as f32, (0.5 + from_middle * 0.618_034).rem_euclid(1.0))
    }
}
