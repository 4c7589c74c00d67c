//! From a picture or its cells to a window's surface, with no readback.

use glam::{UVec2, Vec2};

use super::cells::{Atlas, Typeface, opaque_cells};
use super::device::{Commands, FullScreenPipeline, RenderError, Texture};
use super::plan::{plan_cells, plan_pixels};
use super::renderer::Renderer;
use super::shader::records::{self, PresentParams};
use super::shader::{CellSampling, Kernel};
use crate::grid::{Colors, Grid, GridFormat};
use crate::scene::{Scene, View};

/// Sizes, in the display's own pixels: of the window, of a cell, and of one of the screen's pixels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    pub size: UVec2,
    pub cell_size: UVec2,
    pub pixel_size: Vec2,
}

pub(crate) struct Presenter {
    /// The image that is being drawn. It has to go before its surface.
    image: Option<wgpu::SurfaceTexture>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    pipeline: FullScreenPipeline,
    /// What the surface is configured for.
    layout: Option<Layout>,
    /// With the cell sampling whose glyphs come first in it.
    atlas: Option<(Atlas, Option<CellSampling>)>,
    overlay: wgpu::Buffer,
    params: wgpu::Buffer,
}

/// What lies under the overlay.
struct Under<'a> {
    picture: &'a Texture,
    cells: Option<(&'a wgpu::Buffer, CellSampling)>,
    typeface: &'a Typeface,
    colors: Colors,
}

impl Renderer {
    pub(crate) fn presenter(&mut self, window: wgpu::SurfaceTarget<'static>) -> Result<Presenter, RenderError> {
        let gpu = &mut self.gpu;
        let unfit = |why: String| RenderError::Device(format!("{} cannot draw in this window{why}", gpu.adapter));
        let surface = gpu.origin.instance.create_surface(window).map_err(|error| unfit(format!(": {error}")))?;
        let mut configuration =
            surface.get_default_config(&gpu.origin.adapter, 1, 1).ok_or_else(|| unfit(String::new()))?;
        // The kernels write sRGB already.
        let formats = surface.get_capabilities(&gpu.origin.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm]
            .into_iter()
            .find(|format| formats.contains(format));
        configuration.format = plain.unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        configuration.desired_maximum_frame_latency = 1;

        let kernel = Kernel::Present { is_srgb: configuration.format.has_srgb_suffix() };
        let pipeline = FullScreenPipeline::new(&gpu.pipelines, kernel, configuration.format);
        let (overlay, params) = (gpu.storage("overlay", 1 << 16), gpu.uniform::<PresentParams>("present"));
        Ok(Presenter { image: None, surface, configuration, pipeline, layout: None, atlas: None, overlay, params })
    }
}

impl Presenter {
    /// Waits for the next image of the surface, and says whether there is one.
    pub fn begin(&mut self, renderer: &Renderer, layout: Layout) -> Result<bool, RenderError> {
        use wgpu::CurrentSurfaceTexture as Current;
        self.image = None;
        if self.layout.replace(layout).is_none_or(|old| old.size != layout.size) {
            let most = renderer.gpu.device.limits().max_texture_dimension_2d;
            (self.configuration.width, self.configuration.height) = layout.size.min(UVec2::splat(most)).into();
            self.surface.configure(&renderer.gpu.device, &self.configuration);
        }
        renderer.gpu.check()?;
        match self.surface.get_current_texture() {
            Current::Success(image) | Current::Suboptimal(image) => self.image = Some(image),
            Current::Timeout | Current::Occluded => {}
            _ => self.layout = None,
        }
        Ok(self.image.is_some())
    }

    pub fn present_pixels(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        view: &View,
        size: UVec2,
        overlay: &Grid,
    ) -> Result<(), RenderError> {
        let mut commands = Commands::new(&mut renderer.gpu);
        let picture = renderer.passes.record(&mut commands, scene, &plan_pixels(view, size)?)?;
        self.present(
            commands,
            Under { picture, cells: None, typeface: &renderer.typeface, colors: Colors::True },
            overlay,
        )
    }

    pub fn present_cells(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        view: &View,
        format: GridFormat,
        overlay: &Grid,
    ) -> Result<(), RenderError> {
        let (frame, layout) = plan_cells(scene, view, format.with_thrift(0.0), &renderer.typeface)?;
        let mut commands = Commands::new(&mut renderer.gpu);
        let picture = renderer.passes.record(&mut commands, scene, &frame)?;
        let cells = renderer.quantizer.record(&mut commands, picture, &layout, &[], &renderer.typeface);
        self.present(
            commands,
            Under {
                picture,
                cells: Some((cells, layout.sampling)),
                typeface: &renderer.typeface,
                colors: format.colors,
            },
            overlay,
        )
    }

    fn present(&mut self, mut commands: Commands<'_>, under: Under<'_>, overlay: &Grid) -> Result<(), RenderError> {
        let (Some(image), Some(Layout { cell_size, pixel_size, .. })) = (self.image.take(), self.layout) else {
            return Ok(());
        };
        let (sampling, grid_size) =
            (under.cells.map(|(_, sampling)| sampling), UVec2::new(overlay.columns(), overlay.rows()));
        self.atlas.take_if(|(atlas, first)| (atlas.cell_size, *first) != (cell_size, sampling));
        let (atlas, _) = self.atlas.get_or_insert_with(|| {
            let first_glyphs = match sampling {
                Some(sampling) => sampling.glyph_list(&under.typeface.characters),
                None => Vec::new(),
            };
            (Atlas::new(commands.gpu, cell_size, under.typeface, &first_glyphs), sampling)
        });
        let mut overlaid = vec![records::Cell { glyph: records::Cell::NO_GLYPH, fg: 0, bg: 0 }; overlay.cells().len()];
        for (index, cell) in opaque_cells(overlay, grid_size, under.colors) {
            overlaid[index] = atlas.record(cell);
        }
        commands.write_growing(&mut self.overlay, "overlay", &overlaid);
        let (has_cells, is_colorless) = (sampling.is_some().into(), (under.colors == Colors::None).into());
        commands.write(
            &self.params,
            &[PresentParams { grid_size, cell_size, per_pixel: pixel_size.recip(), has_cells, is_colorless }],
        );

        let cells = under.cells.map_or(&self.overlay, |(cells, _)| cells);
        let atlas = atlas.upload(&mut commands);
        commands.draw_full_screen(
            &image.texture.create_view(&Default::default()),
            &self.pipeline,
            &[
                ("params", &self.params),
                ("overlay", &self.overlay),
                ("cells", cells),
                ("atlas", atlas),
                ("picture", under.picture),
            ],
        );
        commands.submit();
        commands.gpu.queue.present(image);
        commands.gpu.check()
    }
}
