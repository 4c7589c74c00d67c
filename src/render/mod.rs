//! The only owner of the device. `passes` makes a picture; `docs/architecture.md` has the map.

mod adapter;
mod atlas;
mod bender;
mod billboards;
mod bins;
mod blitter;
mod bvh;
mod commands;
mod coverage;
#[cfg(feature = "tabs")]
mod cutter;
mod error;
mod fader;
mod glyph_table;
mod gpu;
mod heap;
mod instances;
mod kernel;
mod lights;
mod marks;
mod mesh_records;
mod meshes;
mod mipmaps;
mod painter;
mod passes;
mod picker;
mod pieces;
mod pipelines;
#[cfg(feature = "window")]
mod presenter;
mod profile;
mod quantizer;
mod records;
mod resampler;
mod residents;
mod rigging_records;
mod shot;
mod simplify;
#[cfg(test)]
mod tests;
mod tracer;
mod typeface;
mod vistas;
mod world;

use std::fmt;

use glam::{UVec2, Vec2};

pub use adapter::Adapter;
#[cfg(feature = "tabs")]
pub(crate) use cutter::{Cutter, Tile, Tiling};
pub use error::RenderError;
pub use picker::Pick;
#[cfg(feature = "window")]
pub(crate) use presenter::{Layout, Presenter};
pub use profile::Profile;

use self::commands::Commands;
use self::glyph_table::Lattice;
use self::gpu::{Gpu, Texture};
use self::painter::Painter;
use self::passes::Passes;
use self::profile::Profiler;
use self::quantizer::{GridLayout, Quantizer};
use self::shot::Shot;
use self::typeface::Typeface;
use crate::grid::{Colors, Glyphs, Grid, GridFormat};
use crate::scene::{Picture, Scene, Show, View};

/// A picture in more cells than this is fitted as coarsely as a traced one, to spare memory.
const MOST_FINEST_CELLS: u32 = 1 << 16;

/// Turns scenes into cells or pixels.
///
/// Make one and keep it: it holds the compiled kernels, and whatever of a scene has been uploaded.
///
/// ```
/// use glyphray::glam::{Vec3, vec3};
/// use glyphray::{Camera, Color, GridFormat, Light, Object, Renderer, Scene, Shape, View};
///
/// let mut scene = Scene::new();
/// scene.add(Object::new(Shape::Sphere));
/// scene.add_light(Light::point(vec3(2.0, 2.0, 2.0), Color::WHITE, 10.0));
/// let view = View::new(Camera::new(vec3(0.0, 0.0, 2.0), Vec3::ZERO));
///
/// let grid = Renderer::new()?.render(&scene, &view, GridFormat::new(40, 20))?;
/// print!("{}", glyphray::to_ansi(&grid));
/// # Ok::<(), glyphray::RenderError>(())
/// ```
pub struct Renderer {
    gpu: Gpu,
    passes: Passes,
    quantizer: Quantizer,
    typeface: Typeface,
    /// What the last grid that was submitted was made from.
    last: Option<(Texture, GridLayout)>,
    painter: Option<Painter>,
    profiler: Option<Profiler>,
    picture_readback: Option<wgpu::Buffer>,
}

impl Renderer {
    /// The longest side of a picture that is rendered or painted, in pixels.
    pub const MAX_PIXELS: u32 = 8192;

    /// Starts on the best adapter: a GPU through Vulkan, Metal or DX12, else a software one, else GL.
    pub fn new() -> Result<Self, RenderError> {
        Gpu::new(None).map(Self::on)
    }

    /// Starts on the best adapter that `wanted` describes: part of its name, its backend, or `software`.
    pub fn with_adapter(wanted: &str) -> Result<Self, RenderError> {
        Gpu::new(Some(wanted)).map(Self::on)
    }

    fn on(mut gpu: Gpu) -> Self {
        let passes = Passes::new(&mut gpu);
        Self {
            gpu,
            passes,
            quantizer: Quantizer::default(),
            typeface: Typeface::default(),
            last: None,
            painter: None,
            profiler: None,
            picture_readback: None,
        }
    }

    /// The adapter in use.
    pub fn adapter(&self) -> &Adapter {
        &self.gpu.adapter
    }

    /// Fits glyphs to, and paints them in, the font in a TrueType or OpenType file, in place of DejaVu Sans Mono.
    /// Give it the terminal's. Blocks and braille are geometry whatever the font.
    pub fn set_font(&mut self, file: Vec<u8>) -> Result<(), RenderError> {
        self.typeface.set_font(file).map(|()| self.forget_shapes())
    }

    /// Sets the characters of [`Glyphs::Custom`]: up to 1,024 that the font has, each one column wide.
    pub fn set_custom_glyphs(&mut self, characters: &str) -> Result<(), RenderError> {
        self.typeface.set_characters(characters).map(|()| self.forget_shapes())
    }

    fn forget_shapes(&mut self) {
        self.quantizer.start_afresh();
        (self.painter, self.last) = (None, None);
    }

    /// Makes the next grid that is submitted owe nothing to those before it, as when the screen has been cleared.
    pub fn forget_screen(&mut self) {
        self.quantizer.forget();
    }

    /// Builds and uploads now what the first frame of a scene would, and tells `progress` the share that is done, from 0 to 1.
    /// Large meshes take about a second for each million triangles.
    pub fn prepare(&mut self, scene: &Scene, view: &View, mut progress: impl FnMut(f64)) -> Result<(), RenderError> {
        let shot = plan_pixels(view, UVec2::ONE)?;
        if scene.is_traced() {
            let Passes { residents, tracer, .. } = &mut self.passes;
            residents.sweep();
            residents.store_meshes_of(&mut self.gpu, scene, &mut progress)?;
            let prepared = tracer.prepare(Commands::new(&mut self.gpu, None), residents, scene, &shot);
            residents.heap.end_frame();
            prepared?;
        }
        self.gpu.check()
    }

    /// Renders one grid, which depends on the arguments alone, and waits for it.
    pub fn render(&mut self, scene: &Scene, view: &View, format: GridFormat) -> Result<Grid, RenderError> {
        self.quantizer.forget();
        self.submit(scene, view, format, None)?;
        self.quantizer.forget();
        self.quantizer.receive_newest(&self.gpu)
    }

    /// Starts the next grid of an animation, and returns without waiting for it.
    ///
    /// Submit a frame before you [`receive`](Self::receive) the one before, and the GPU traces while you
    /// write. Show every grid that you submit: a cell that is nearly right is carried over from the last. Once
    /// its part of the picture has been the same for three grids, it is made as good as in a still.
    /// The cells of `overlay` that are not [blank](crate::Cell::BLANK) take the place of the picture's, in the
    /// nearest colours that the format has.
    pub fn submit(
        &mut self,
        scene: &Scene,
        view: &View,
        format: GridFormat,
        overlay: Option<&Grid>,
    ) -> Result<(), RenderError> {
        let (shot, layout) = plan(scene, view, format, &self.typeface)?;
        self.gpu.pipelines.prepare(layout.kernels());
        let mut commands = Commands::new(&mut self.gpu, None);
        let picture = self.passes.record(&mut commands, scene, &shot)?;
        self.quantizer.submit(commands, picture, &layout, overlay, &self.typeface);
        self.last = Some((picture.clone(), layout));
        self.gpu.check()
    }

    /// Submits the last picture again without tracing it, so that its cells can settle.
    #[cfg(feature = "terminal")]
    pub(crate) fn resubmit(&mut self, budget: Option<u32>, overlay: &Grid) -> Result<(), RenderError> {
        let (picture, layout) = self.last.as_ref().expect("a grid was submitted");
        let layout = GridLayout { format: layout.format.with_budget(budget), ..*layout };
        self.quantizer.submit(Commands::new(&mut self.gpu, None), picture, &layout, Some(overlay), &self.typeface);
        self.gpu.check()
    }

    /// Waits for the oldest grid that was submitted and not yet received, if there is one.
    pub fn receive(&mut self) -> Result<Option<Grid>, RenderError> {
        self.quantizer.receive(&self.gpu)
    }

    /// Renders the picture itself, in square pixels.
    pub fn render_pixels(
        &mut self,
        scene: &Scene,
        view: &View,
        width: u32,
        height: u32,
    ) -> Result<Picture, RenderError> {
        let shot = plan_pixels(view, UVec2::new(width, height))?;
        let mut commands = Commands::new(&mut self.gpu, None);
        let picture = self.passes.record(&mut commands, scene, &shot)?;
        read_picture(commands, picture, shot.size, &mut self.picture_readback)
    }

    /// Traces the ray through the middle of one pixel of a picture, which has `size` pixels and is `aspect` times as wide as
    /// it is high. It stops at a mirror or a portal, and goes through what is blended. Flat sprites play no part.
    ///
    /// ```
    /// use glyphray::glam::{Vec3, uvec2};
    /// use glyphray::{Camera, Object, Renderer, Scene, Shape, View};
    ///
    /// let (mut scene, mut ball) = (Scene::new(), Object::new(Shape::Sphere));
    /// ball.id = 7;
    /// scene.add(ball);
    /// let view = View::new(Camera::new(Vec3::Z * 2.0, Vec3::ZERO));
    /// let pick = Renderer::new()?.pick(&scene, &view, uvec2(80, 48), 80.0 / 48.0, uvec2(40, 24))?;
    /// assert_eq!(pick.map(|pick| pick.id), Some(7));
    /// # Ok::<(), glyphray::RenderError>(())
    /// ```
    pub fn pick(
        &mut self,
        scene: &Scene,
        view: &View,
        size: UVec2,
        aspect: f32,
        pixel: UVec2,
    ) -> Result<Option<Pick>, RenderError> {
        let shot = Shot::new(view, checked("pixels", size, UVec2::splat(Self::MAX_PIXELS))?, aspect)?;
        if !scene.is_traced() || pixel.cmpge(size).any() {
            return Ok(None);
        }
        let Passes { residents, tracer, .. } = &mut self.passes;
        let pick = tracer.pick(Commands::new(&mut self.gpu, None), residents, scene, &shot, pixel);
        residents.heap.end_frame();
        pick
    }

    /// Paints a grid as a terminal would, with cells of the given size in pixels, up to 256 a side.
    pub fn paint(&mut self, grid: &Grid, cell_width: u32, cell_height: u32) -> Result<Picture, RenderError> {
        let cell_size = checked("pixels a cell", UVec2::new(cell_width, cell_height), UVec2::splat(256))?;
        let grid_size = UVec2::new(grid.columns(), grid.rows());
        let size = checked("pixels", grid_size.saturating_mul(cell_size), UVec2::splat(Self::MAX_PIXELS))?;
        self.painter.take_if(|painter| !painter.fits(grid_size, cell_size));
        let painter =
            self.painter.get_or_insert_with(|| Painter::new(&mut self.gpu, grid_size, cell_size, &self.typeface));
        let mut commands = Commands::new(&mut self.gpu, None);
        let picture = painter.paint(&mut commands, grid);
        read_picture(commands, picture, size, &mut self.picture_readback)
    }

    /// Says so if the driver has spoilt any frame since the last call, and what to do about it. It may wait for the
    /// frames that are in flight.
    pub fn take_warning(&mut self) -> Option<String> {
        let flags = self.gpu.loop_limit_flags.clone()?;
        let readback = self.gpu.readback("loop limit flags", flags.size() as usize);
        let mut commands = Commands::new(&mut self.gpu, None);
        commands.download(&flags, &readback);
        commands.encoder.clear_buffer(&flags, 0, None);
        let submission = commands.submit();
        let driver = &self.gpu.adapter.driver;
        self.gpu.read(&readback, &submission, |bytes| bytes[0] != 0).ok()?.then(|| {
            format!(
                "parts of the picture are black or wrong: the driver, {driver}, gives up where rays pass \
                 through very many things. Mesa 26 or later, or a GPU, draws all of it"
            )
        })
    }

    /// Renders one grid, timing its passes and counting its rays.
    pub fn profile(&mut self, scene: &Scene, view: &View, format: GridFormat) -> Result<Profile, RenderError> {
        let (shot, layout) = plan(scene, view, format, &self.typeface)?;
        let profiler = self.profiler.get_or_insert_with(|| Profiler::new(&mut self.gpu));
        let mut commands = Commands::new(&mut self.gpu, Some(profiler));
        let picture = self.passes.record(&mut commands, scene, &shot)?;
        self.quantizer.submit(commands, picture, &layout, None, &self.typeface);
        self.quantizer.receive_newest(&self.gpu)?;
        let view_rays = if !scene.is_traced() { 0 } else { shot.view_rays() };
        profiler.finish(&mut self.gpu, &self.passes.tracer.shadow_ray_count, view_rays)
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("adapter", self.adapter()).finish_non_exhaustive()
    }
}

fn checked(unit: &str, size: UVec2, most: UVec2) -> Result<UVec2, RenderError> {
    if size.min_element() == 0 || size.cmpgt(most).any() {
        let message = format!("{}x{} {unit} is not between 1x1 and {}x{}", size.x, size.y, most.x, most.y);
        return Err(RenderError::Invalid(message));
    }
    Ok(size)
}

fn plan_pixels(view: &View, size: UVec2) -> Result<Shot, RenderError> {
    Shot::new(view, checked("pixels", size, UVec2::splat(Renderer::MAX_PIXELS))?, size.x as f32 / size.y as f32)
}

/// The picture that a grid is made from, and how.
fn plan(
    scene: &Scene,
    view: &View,
    mut format: GridFormat,
    typeface: &Typeface,
) -> Result<(Shot, GridLayout), RenderError> {
    let most = UVec2::new(GridFormat::MAX_COLUMNS, GridFormat::MAX_ROWS);
    let size = checked("cells", UVec2::new(format.columns, format.rows), most)?;
    let shot = Shot::new(view, size, format.aspect())?;
    if !(0.0..=1e6).contains(&format.thrift) {
        return Err(RenderError::Invalid(format!("a thrift of {} is not between 0 and 1000000", format.thrift)));
    }
    let is_flat = !scene.is_traced() && scene.picture.is_none();
    let is_lit = scene.is_traced() && shot.show == Show::Color;
    let (lattice, samples) = match format.glyphs {
        Glyphs::Custom if typeface.characters.is_empty() => {
            return Err(RenderError::Invalid("no custom glyphs have been set".to_owned()));
        }
        glyphs if scene.picture.is_some() && size.element_product() <= MOST_FINEST_CELLS => {
            (Lattice::finest(glyphs), 1)
        }
        // Half blocks show flat art exactly, and every set of blocks has them.
        Glyphs::Quadrants | Glyphs::Blocks | Glyphs::Sextants | Glyphs::Octants if is_flat => {
            Lattice::new(Glyphs::Half, 1)
        }
        Glyphs::Ramp if is_lit && scene.environment.has_console_ramp => (Lattice::CONSOLE, 1),
        glyphs => Lattice::new(glyphs, shot.samples),
    };
    let (is_console, is_colorless) = (lattice == Lattice::CONSOLE, format.colors == Colors::None);
    if is_flat || is_console {
        format.thrift = 0.0;
    }
    // Each halving of the rays takes rows, and then columns.
    let halvings =
        if is_lit && !is_console && scene.sprites.is_empty() { view.coarseness.min(View::MAX_COARSENESS) } else { 0 };
    let full = size * lattice.pixels();
    let traced = (full >> UVec2::new(halvings / 2, halvings.div_ceil(2))).max(UVec2::ONE);
    let has_few_tones = is_colorless || matches!(format.glyphs, Glyphs::Ascii | Glyphs::Custom | Glyphs::Braille);
    let shot = Shot {
        size: traced,
        samples,
        pixels_per_canvas: shot.pixels_per_canvas * lattice.pixels().as_vec2() / Vec2::new(1.0, 2.0),
        is_colorless,
        is_console,
        is_for_cells: true,
        has_outlines: is_lit && has_few_tones && !is_console,
        ..shot
    };
    let has_alpha = scene.picture.is_some() || shot.has_clear_sky(scene);
    let (lattice, fineness) = (lattice.in_typeface(typeface), traced.as_vec2() / full.as_vec2());
    Ok((shot, GridLayout { format, lattice, fineness, has_alpha }))
}

/// Ends the frame that `commands` has recorded, and waits for the top left `size` of its picture.
fn read_picture(
    mut commands: Commands<'_>,
    picture: &Texture,
    size: UVec2,
    readback: &mut Option<wgpu::Buffer>,
) -> Result<Picture, RenderError> {
    let stride = (picture.size().x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let length = stride as usize * picture.size().y as usize;
    readback.take_if(|buffer| buffer.size() < length as u64);
    let readback = readback.get_or_insert_with(|| commands.gpu.readback("picture", length));
    commands.download_texture(picture, readback, stride);
    let submission = commands.submit();
    commands.gpu.read(readback, &submission, |bytes| {
        let rows = bytes.chunks(stride as usize).take(size.y as usize);
        let rows: Vec<_> = rows.map(|row| &row.as_chunks().0[..size.x as usize]).collect();
        Picture::new(size.x, size.y, rows.concat())
    })
}
