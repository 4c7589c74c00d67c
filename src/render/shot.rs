//! What a frame is asked to be.

use glam::{IVec2, UVec2, Vec2};

use super::RenderError;
use super::bins::TILE_SIDE;
use crate::scene::{Camera, Fade, Scene, Show, View};

/// As in `packet.wgsl`.
pub(super) const PACKET_SIZE: UVec2 = UVec2::new(2, 4);

fn in_whole(unit: UVec2, size: UVec2) -> UVec2 {
    (size + unit - 1) / unit * unit
}

/// A picture to take.
pub(super) struct Shot {
    pub camera: Camera,
    pub show: Show,
    pub size: UVec2,
    /// Width over height as the picture is seen. Its pixels need not be square.
    pub aspect: f32,
    pub samples: u32,
    pub scroll: IVec2,
    /// The picture's pixels to a canvas pixel.
    pub pixels_per_canvas: Vec2,
    /// Whether it is for a grid that has no colours.
    pub is_colorless: bool,
    /// Whether it is for the console ramp: each pixel is a cell, and its alpha says which glyph.
    pub is_console: bool,
    pub fade: Option<Fade>,
    pub is_for_cells: bool,
    /// Whether edges are drawn in.
    pub has_outlines: bool,
    pub stretches: bool,
    pub zoom: u32,
}

impl Shot {
    pub fn new(view: &View, size: UVec2, aspect: f32) -> Result<Self, RenderError> {
        let camera = view.camera;
        let fault = if !(camera.eye - camera.look_at + camera.roll).is_finite() {
            "the camera is not at a finite place".to_owned()
        } else if !(camera.fov > 0.0 && camera.fov < 180.0) {
            format!("a field of view of {} degrees is not between 0 and 180", camera.fov)
        } else if !(aspect > 0.0 && aspect.is_finite()) {
            "a cell's aspect must be a positive number".to_owned()
        } else if !(1..=View::MAX_SAMPLES).contains(&view.samples) {
            format!("{} samples is not between 1 and {}", view.samples, View::MAX_SAMPLES)
        } else if view.zoom == 0 {
            "a zoom must be 1 or more".to_owned()
        } else {
            let samples = if view.show == Show::Color { view.samples } else { 1 };
            let pixels_per_canvas = Vec2::splat(view.zoom as f32);
            return Ok(Self {
                camera,
                show: view.show,
                size,
                aspect,
                samples,
                scroll: view.scroll,
                pixels_per_canvas,
                is_colorless: false,
                is_console: false,
                fade: view.fade,
                is_for_cells: false,
                has_outlines: false,
                stretches: view.stretches,
                zoom: view.zoom,
            });
        };
        Err(RenderError::Invalid(fault))
    }

    /// Whether the picture's alpha says how much of each pixel is covered.
    pub fn has_clear_sky(&self, scene: &Scene) -> bool {
        scene.environment.sky_opacity < 1.0 && scene.is_traced() && self.show == Show::Color && !self.is_console
    }

    /// Half the picture's width and height, one unit ahead of the eye.
    pub fn half_extent(&self) -> Vec2 {
        Vec2::new(self.aspect, 1.0) * (self.camera.fov.to_radians() / 2.0).tan()
    }

    /// The size of the picture on the GPU.
    pub fn padded_size(&self) -> UVec2 {
        in_whole(PACKET_SIZE, self.size)
    }

    /// The size of the canvas on the GPU.
    pub fn canvas_size(&self) -> UVec2 {
        in_whole(UVec2::splat(TILE_SIDE), (self.padded_size().as_vec2() / self.pixels_per_canvas).ceil().as_uvec2())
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
