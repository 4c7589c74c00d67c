//! From a picture or its cells to a window's surface, with no readback.

mod composer;
mod surface;

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};

pub(crate) use composer::Request;

use self::composer::{Under, compose};
use self::surface::Surface;
use super::cells::{Atlas, opaque_cells};
use super::device::{Commands, Display, FullScreenPipeline, RenderError};
use super::renderer::Renderer;
use super::shader::records::{self, PresentParams};
use super::shader::{CellSampling, Kernel};
use crate::grid::{Colors, Grid};

/// Sizes, in the display's own pixels: of the window, of a cell, and of one of the screen's pixels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    pub size: UVec2,
    pub cell_size: UVec2,
    pub pixel_size: Vec2,
}

/// What came of a frame.
pub(crate) enum Shown {
    /// The window could not take it now.
    Not,
    Untimed,
    /// With the time that it took to make, apart from any wait for the display.
    In(Duration),
}

/// It belongs to the renderer's device, and has to be made again with it.
pub(crate) struct Presenter {
    surface: Surface,
    /// Whether the last frame found no image.
    is_hidden: bool,
    pipeline: FullScreenPipeline,
    /// With the cell sampling whose glyphs come first in it.
    atlas: Option<(Atlas, Option<CellSampling>)>,
    overlay: wgpu::Buffer,
    params: wgpu::Buffer,
}

impl Presenter {
    /// It moves the renderer to another device, if its own cannot draw in the window.
    pub fn new(
        renderer: &mut Renderer,
        window: Arc<impl wgpu::DisplayAndWindowHandle + 'static>,
        display: impl wgpu::wgt::WgpuHasDisplayHandle,
    ) -> Result<Self, RenderError> {
        let display: Display = Arc::new(display);
        let surface = Surface::new(renderer, window, &display)?;
        let (gpu, format) = (&mut renderer.gpu, surface.format());
        Ok(Self {
            surface,
            is_hidden: false,
            pipeline: FullScreenPipeline::new(
                &gpu.pipelines,
                Kernel::Present { is_srgb: format.has_srgb_suffix() },
                format,
            ),
            atlas: None,
            overlay: gpu.storage("overlay", 1 << 16),
            params: gpu.uniform::<PresentParams>("present"),
        })
    }

    /// Shows a frame. It waits for the GPU only if the frame `is_timed`, or has a new kernel.
    pub fn show(
        &mut self,
        renderer: &mut Renderer,
        layout: Layout,
        request: &Request<'_>,
        is_timed: bool,
    ) -> Result<Shown, RenderError> {
        // A frame is submitted before its image is waited for, which keeps the GPU busy. But a hidden window gets none.
        let mut image = None;
        if self.is_hidden {
            image = self.surface.acquire(&renderer.gpu, layout.size)?;
            if image.is_none() {
                return Ok(Shown::Not);
            }
        }
        // The last frame may be waiting for the display, which is no work of this one's.
        if is_timed {
            renderer.gpu.wait(&None)?;
        }
        let start = Instant::now();
        let under = compose(renderer, request)?;
        let is_compiling = renderer.gpu.pipelines.watch.is_compiling();
        if is_timed || is_compiling {
            renderer.gpu.wait(&None)?;
        }
        let shown = if is_timed && !is_compiling { Shown::In(start.elapsed()) } else { Shown::Untimed };

        if image.is_none() {
            image = self.surface.acquire(&renderer.gpu, layout.size)?;
        }
        self.is_hidden = image.is_none();
        let Some(image) = image else { return Ok(Shown::Not) };
        self.present(renderer, image, layout, &under, request.overlay).map(|()| shown)
    }

    fn present(
        &mut self,
        renderer: &mut Renderer,
        image: wgpu::SurfaceTexture,
        Layout { cell_size, pixel_size, .. }: Layout,
        under: &Under,
        overlay: &Grid,
    ) -> Result<(), RenderError> {
        let (mut commands, typeface) = (Commands::new(&mut renderer.gpu), &renderer.typeface);
        let (sampling, grid_size) =
            (under.cells.as_ref().map(|(_, sampling)| *sampling), UVec2::new(overlay.columns(), overlay.rows()));
        self.atlas.take_if(|(atlas, first)| (atlas.cell_size, *first) != (cell_size, sampling));
        let (atlas, _) = self.atlas.get_or_insert_with(|| {
            let first_glyphs = match sampling {
                Some(sampling) => sampling.glyph_list(&typeface.characters),
                None => Vec::new(),
            };
            (Atlas::new(commands.gpu, cell_size, typeface, &first_glyphs), sampling)
        });
        let mut overlaid = vec![records::Cell { glyph: records::Cell::NO_GLYPH, fg: 0, bg: 0 }; overlay.cells().len()];
        for (index, cell) in opaque_cells(overlay, grid_size, under.colors) {
            overlaid[index] = atlas.record(cell, Default::default());
        }
        commands.write_growing(&mut self.overlay, "overlay", &overlaid);
        let (has_cells, is_colorless) = (sampling.is_some().into(), (under.colors == Colors::None).into());
        commands.write(
            &self.params,
            &[PresentParams { grid_size, cell_size, per_pixel: under.scale / pixel_size, has_cells, is_colorless }],
        );

        let cells = under.cells.as_ref().map_or(&self.overlay, |(cells, _)| cells);
        let atlas = atlas.upload(&mut commands);
        commands.draw_full_screen(
            &image.texture.create_view(&Default::default()),
            &self.pipeline,
            &[
                ("params", &self.params),
                ("overlay", &self.overlay),
                ("cells", cells),
                ("atlas", atlas),
                ("picture", &under.picture),
            ],
        );
        commands.submit();
        commands.gpu.queue.present(image);
        commands.gpu.check()
    }
}
