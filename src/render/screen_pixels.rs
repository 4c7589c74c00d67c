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

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: UVec2 = UVec2::new(190, 120);

    /// Gradients, and a square of a colour of its own at `left`.
    fn picture(left: u32) -> Picture {
        let is_on_square = |x, y| (left..left + 20).contains(&x) && (50..70).contains(&y);
        Picture::from_fn(SIZE.x, SIZE.y, |x, y| {
            if is_on_square(x, y) { [250, 20, 200, 255] } else { [x as u8, y as u8 * 2, 60, 255] }
        })
    }

    fn colors_of(renderer: &mut Renderer, picture: &Picture, colors: u32, goes_on: bool) -> Vec<[u8; 3]> {
        let (scene, view) = (&Scene::of_picture(picture.clone()), View { stretches: true, ..View::flat() });
        let request = PixelRequest { scene, view, format: GridFormat::new(1, 1), size: SIZE };
        let IndexedPicture { palette, indices, .. } = renderer.screen_indices(request, colors, goes_on).unwrap();
        assert!(indices.iter().all(|&index| u32::from(index) < colors));
        indices.into_iter().map(|index| palette[usize::from(index)]).collect()
    }

    fn root_mean_square_error(picture: &Picture, colors: impl Iterator<Item = [u8; 3]>) -> f32 {
        let errors = picture
            .pixels()
            .iter()
            .zip(colors)
            .flat_map(|(a, b)| (0..3).map(move |at| f32::from(a[at].abs_diff(b[at]))));
        (errors.map(|error| error * error).sum::<f32>() / (3 * SIZE.element_product()) as f32).sqrt()
    }

    #[test]
    fn a_palette_has_under_half_the_error_of_an_even_cube_of_its_size() {
        let (mut renderer, picture) = (Renderer::new().unwrap(), picture(30));
        for (colors, steps) in [(216, 5.0), (27, 2.0)] {
            let nearest = |byte: u8| ((f32::from(byte) / 255.0 * steps).round() / steps * 255.0) as u8;
            let of_cube =
                root_mean_square_error(&picture, picture.pixels().iter().map(|&[rgb @ .., _]| rgb.map(nearest)));
            let ours = root_mean_square_error(&picture, colors_of(&mut renderer, &picture, colors, false).into_iter());
            assert!(ours < of_cube / 2.0, "{colors} colours: {ours} against {of_cube}");
        }
    }

    #[test]
    fn in_motion_what_stands_still_keeps_its_colours() {
        let mut renderer = Renderer::new().unwrap();
        let frames =
            Vec::from_iter((0..12).map(|frame| colors_of(&mut renderer, &picture(30 + 5 * frame), 255, frame > 0)));
        let still = ..(45 * SIZE.x) as usize;
        let changes: usize = frames[1..]
            .array_windows()
            .map(|[a, b]| a[still].iter().zip(&b[still]).filter(|(a, b)| a != b).count())
            .sum();
        assert!(changes < 10 * still.end / 100, "{changes} pixels changed");
    }
}
