//! A screen of cells, drawn in the terminal's own pixels.

use glam::UVec2;

use super::device::{Commands, RenderError};
use super::plan::{plan_picture, reduced};
use super::post::{IndexedPicture, PaletteQuantizer};
use super::renderer::Renderer;
use super::shader::FrameParams;
use crate::grid::GridFormat;
use crate::scene::{Picture, Scene, View};

/// What a grid of this `format` would show, in `size` pixels.
#[derive(Clone, Copy)]
pub(crate) struct PixelRequest<'a> {
    pub scene: &'a Scene,
    pub view: View,
    pub format: GridFormat,
    pub size: UVec2,
}

impl Renderer {
    fn plan_screen(
        &self,
        PixelRequest { scene, view, format, size }: PixelRequest<'_>,
    ) -> Result<FrameParams, RenderError> {
        let frame = plan_picture(scene, &view, size, self.paper)?;
        let pixels_per_canvas = frame.pixels_per_canvas * size.as_vec2() / format.pixels().as_vec2();
        Ok(reduced(FrameParams { aspect: format.aspect(), pixels_per_canvas, ..frame }, scene, &view))
    }

    /// Under dynamic resolution, the picture may be smaller than was asked.
    pub(crate) fn screen_pixels(&mut self, request: PixelRequest<'_>) -> Result<Picture, RenderError> {
        let frame = self.plan_screen(request)?;
        let mut commands = Commands::new(&mut self.gpu);
        let picture = self.passes.record(&mut commands, request.scene, &frame)?;
        self.readback.read(commands, picture, frame.size)
    }

    /// In a palette of up to so many `colors`. One that `goes_on` from the last picture's keeps every colour that is in use.
    pub(crate) fn screen_indices(
        &mut self,
        request: PixelRequest<'_>,
        colors: u32,
        goes_on: bool,
    ) -> Result<IndexedPicture, RenderError> {
        let frame = self.plan_screen(request)?;
        let frame = FrameParams { size: request.size, traced_size: frame.traced_size.or(Some(frame.size)), ..frame };
        let quantizer = self.palette.get_or_insert_with(|| PaletteQuantizer::new(&mut self.gpu));
        let mut commands = Commands::new(&mut self.gpu);
        let picture = self.passes.record(&mut commands, request.scene, &frame)?;
        quantizer.quantize(commands, picture, frame.size, colors, goes_on)
    }

    /// Adds to a path tracer's samples, as [`Self::add_samples`] does.
    pub(crate) fn add_screen_samples(&mut self, request: PixelRequest<'_>) -> Result<(), RenderError> {
        let frame = FrameParams { develops: false, ..self.plan_screen(request)? };
        let mut commands = Commands::new(&mut self.gpu);
        self.passes.record(&mut commands, request.scene, &frame)?;
        let submission = commands.submit();
        self.gpu.wait(&submission)
    }
}
