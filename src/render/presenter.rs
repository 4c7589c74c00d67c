//! From a picture or its cells to a window's surface, with no readback.

use glam::{UVec2, Vec2};

use super::atlas::Atlas;
use super::commands::Commands;
use super::glyph_table::Lattice;
use super::gpu::{Gpu, Texture};
use super::kernel::Kernel;
use super::quantizer::opaque_cells;
use super::records::{self, Presentation};
use super::typeface::Typeface;
use super::{RenderError, Renderer, plan, plan_pixels};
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
    pipeline: wgpu::RenderPipeline,
    /// What the surface is configured for.
    layout: Option<Layout>,
    /// With the lattice whose glyphs come first in it.
    atlas: Option<(Atlas, Option<Lattice>)>,
    overlay: wgpu::Buffer,
    presentation: wgpu::Buffer,
}

/// What lies under the overlay.
struct Under<'a> {
    picture: &'a Texture,
    cells: Option<(&'a wgpu::Buffer, Lattice)>,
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

        let pipeline = pipeline(gpu, configuration.format);
        let (overlay, presentation) = (gpu.storage("overlay", 1 << 16), gpu.uniform::<Presentation>("presentation"));
        Ok(Presenter {
            image: None,
            surface,
            configuration,
            pipeline,
            layout: None,
            atlas: None,
            overlay,
            presentation,
        })
    }
}

fn pipeline(gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &super::pipelines::module(&gpu.device, Kernel::Present { is_srgb: format.has_srgb_suffix() }, false);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("present"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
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
        let mut commands = Commands::new(&mut renderer.gpu, None);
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
        let (shot, layout) = plan(scene, view, format.with_thrift(0.0), &renderer.typeface)?;
        let mut commands = Commands::new(&mut renderer.gpu, None);
        let picture = renderer.passes.record(&mut commands, scene, &shot)?;
        let cells = renderer.quantizer.record(&mut commands, picture, &layout, &[], &renderer.typeface);
        self.present(
            commands,
            Under {
                picture,
                cells: Some((cells, layout.lattice)),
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
        let (lattice, grid_size) =
            (under.cells.map(|(_, lattice)| lattice), UVec2::new(overlay.columns(), overlay.rows()));
        self.atlas.take_if(|(atlas, first)| (atlas.cell_size, *first) != (cell_size, lattice));
        let (atlas, _) = self.atlas.get_or_insert_with(|| {
            (
                Atlas::new(
                    commands.gpu,
                    cell_size,
                    under.typeface,
                    &lattice.map(|lattice| lattice.glyph_list(under.typeface)).unwrap_or_default(),
                ),
                lattice,
            )
        });
        let mut overlaid = vec![records::Cell { glyph: records::Cell::UNKNOWN, fg: 0, bg: 0 }; overlay.cells().len()];
        for (index, cell) in opaque_cells(overlay, grid_size, under.colors) {
            overlaid[index] = atlas.record(cell);
        }
        commands.write_growing(&mut self.overlay, "overlay", &overlaid);
        let (has_cells, is_colorless) = (lattice.is_some().into(), (under.colors == Colors::None).into());
        commands.write(
            &self.presentation,
            &[Presentation { grid_size, cell_size, per_pixel: pixel_size.recip(), has_cells, is_colorless }],
        );

        let cells = under.cells.map_or(&self.overlay, |(cells, _)| cells);
        let [presentation, overlay, cells, atlas] =
            &[&self.presentation, &self.overlay, cells, atlas.upload(&mut commands)]
                .map(wgpu::Buffer::as_entire_binding);
        let target = image.texture.create_view(&Default::default());
        commands.cover(&target, &self.pipeline, &[presentation, overlay, cells, atlas, &under.picture.binding()]);
        commands.submit();
        commands.gpu.queue.present(image);
        commands.gpu.check()
    }
}
