//! The renderer's public face.

use std::fmt;

use glam::UVec2;

use super::cells::{GridLayout, Painter, Quantizer, Typeface};
use super::device::{
    Adapter, Commands, CompileListener, Display, Gpu, Origin, PictureReadback, Profile, Profiler, RenderError,
    Submission, Texture, checked_size, take_loop_limit_warning,
};
use super::frame::Passes;
use super::plan::{self, checked_pixels, plan_cells, plan_picture, plan_pixels, plan_view};
use super::shader::{FrameParams, Kernels, Paper};
use super::trace::Pick;
use super::transport::bake;
use crate::grid::{Grid, GridFormat};
use crate::scene::{HdrPicture, Lighting, Lightmap, Picture, Scene, Show, View};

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
    pub(super) gpu: Gpu,
    pub(super) passes: Passes,
    pub(super) quantizer: Quantizer,
    pub(super) typeface: Typeface,
    pub(crate) paper: Paper,
    /// What the last grid that was submitted was made from.
    last: Option<(Texture, GridLayout)>,
    painter: Option<Painter>,
    #[cfg(feature = "terminal")]
    pub(super) palette: Option<super::post::PaletteQuantizer>,
    profiler: Option<Profiler>,
    pub(super) readback: PictureReadback,
    /// What [`Self::simulate`] last submitted.
    simulating: Option<Submission>,
    /// The family that was asked for, if one was.
    chosen_kernels: Option<Kernels>,
}

impl Renderer {
    /// The longest side of a picture that is rendered or painted, in pixels.
    pub const MAX_PIXELS: u32 = plan::MAX_PIXELS;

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
            paper: Paper::default(),
            last: None,
            painter: None,
            #[cfg(feature = "terminal")]
            palette: None,
            profiler: None,
            readback: PictureReadback::default(),
            simulating: None,
            chosen_kernels: None,
        }
    }

    /// Uses this family of kernels, in place of the one that suits the adapter.
    #[must_use]
    pub fn with_kernels(mut self, kernels: Kernels) -> Self {
        self.chosen_kernels = Some(kernels);
        if kernels != self.kernels() {
            self.gpu.set_kernels(kernels);
            // Each family has its own kind of BVH.
            self.passes = Passes::new(&mut self.gpu);
        }
        self
    }

    /// The family of kernels in use.
    pub fn kernels(&self) -> Kernels {
        self.gpu.target().kernels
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

    /// Sets the characters of [`Glyphs::Custom`](crate::Glyphs::Custom): up to 1,024 that the font has, each one column wide.
    pub fn set_custom_glyphs(&mut self, characters: &str) -> Result<(), RenderError> {
        self.typeface.set_characters(characters).map(|()| self.forget_shapes())
    }

    fn forget_shapes(&mut self) {
        self.quantizer.start_afresh();
        (self.painter, self.last) = (None, None);
    }

    /// Forces a keyframe: the next grid that is submitted does not build on those before it. Call it when the screen
    /// has been cleared.
    #[doc(alias = "keyframe")]
    #[doc(alias = "invalidate")]
    pub fn forget_screen(&mut self) {
        self.quantizer.forget();
    }

    /// Preloads a scene: builds and uploads now what its first frame would.
    ///
    /// `progress` is told the share that is done, from 0 to 1. Large meshes take about a second for each million triangles.
    #[doc(alias = "preload")]
    #[doc(alias = "warm_up")]
    pub fn prepare(&mut self, scene: &Scene, view: &View, mut progress: impl FnMut(f64)) -> Result<(), RenderError> {
        let frame = plan_picture(scene, view, UVec2::ONE, self.paper)?;
        if scene.is_traced() {
            let Passes { cache, tracer, .. } = &mut self.passes;
            cache.evict_dropped();
            cache.store_meshes_of(&mut self.gpu, scene, &mut progress)?;
            let prepared = tracer.prepare(Commands::new(&mut self.gpu), cache, scene, &frame);
            cache.scene_buffer.end_frame();
            prepared?;
        }
        self.gpu.check()
    }

    /// Lets live frames show a rough copy of each of a scene's vast meshes, while those are built in the background.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "it is for the viewer"))]
    pub(crate) fn preview_vast_meshes(&mut self, scene: &Scene) -> Result<(), RenderError> {
        self.passes.cache.preview_vast_meshes(&mut self.gpu, scene)
    }

    /// Works out the light on a scene's [groups](crate::Group), from its lights, its sky and what glows in them, for
    /// [`Lighting::Baked`](crate::scene::Lighting::Baked) and [`Mixed`](crate::scene::Lighting::Mixed).
    ///
    /// Other objects play no part. `progress` is told the share that is done, from 0 to 1.
    pub fn bake(&mut self, scene: &Scene, mut progress: impl FnMut(f64)) -> Result<Lightmap, RenderError> {
        let Passes { cache, tracer, .. } = &mut self.passes;
        cache.evict_dropped();
        bake(&mut self.gpu, cache, tracer, scene, &mut progress)
    }

    /// Runs the steps of a scene's [cloth](crate::scene::Cloth) and fluid that have not been run, and draws nothing.
    ///
    /// A [world](crate::world::World) gives a scene its last four steps, and each frame runs them in the same way. Any
    /// before those are lost, so cloth goes in slow motion while frames are slow. To lose none, call this after every
    /// fourth step. The same steps give the same result on one adapter, however they are shared out.
    pub fn simulate(&mut self, scene: &Scene) -> Result<(), RenderError> {
        if scene.steps.is_empty() {
            return Ok(());
        }
        let mut commands = Commands::new(&mut self.gpu);
        let outcome = self.passes.tracer.simulator.advance(&mut commands, scene);
        // The GPU runs these while the caller takes the next steps.
        let earlier = self.simulating.replace(commands.submit());
        outcome.and_then(|()| earlier.map_or(Ok(()), |earlier| self.gpu.wait(&earlier)))
    }

    /// Renders one grid, and waits for it. But for cloth and fluid, it depends on the arguments alone.
    pub fn render(&mut self, scene: &Scene, view: &View, format: GridFormat) -> Result<Grid, RenderError> {
        self.quantizer.forget();
        self.submit(scene, &View { stands_alone: true, ..*view }, format, None)?;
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
        let (frame, layout) = plan_cells(scene, view, format, &self.typeface, self.paper)?;
        for kernel in layout.kernels() {
            self.gpu.pipelines.prepare(kernel);
        }
        let mut commands = Commands::new(&mut self.gpu);
        let picture = self.passes.record(&mut commands, scene, &frame)?;
        self.quantizer.submit(commands, picture, &layout, overlay, &self.typeface);
        self.last = Some((picture.clone(), layout));
        self.gpu.check()
    }

    /// Submits the last picture again without tracing it, so that its cells can settle.
    #[cfg(feature = "terminal")]
    pub(crate) fn resubmit(&mut self, budget: Option<u32>, overlay: &Grid) -> Result<(), RenderError> {
        let (picture, layout) = self.last.as_ref().expect("a grid was submitted");
        let layout = GridLayout { format: layout.format.with_budget(budget), ..*layout };
        self.quantizer.submit(Commands::new(&mut self.gpu), picture, &layout, Some(overlay), &self.typeface);
        self.gpu.check()
    }

    /// Reads back the oldest grid that was submitted and not yet received, if there is one. It waits for that grid.
    #[doc(alias = "readback")]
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
        self.next_pixels(scene, &View { stands_alone: true, ..*view }, UVec2::new(width, height))
    }

    /// As [`Self::render_pixels`], for a frame of an animation, whose dynamic light goes on from the last.
    pub(crate) fn next_pixels(&mut self, scene: &Scene, view: &View, size: UVec2) -> Result<Picture, RenderError> {
        let frame = plan_picture(scene, view, size, self.paper)?;
        let mut commands = Commands::new(&mut self.gpu);
        let picture = self.passes.record(&mut commands, scene, &frame)?;
        self.readback.read(commands, picture, frame.size)
    }

    /// Path-traces the scene, whatever its [lighting](crate::Environment::lighting), and gives the radiance in square pixels:
    /// after the exposure, and before the tone map. Flat sprites, a fade and the debug views play no part.
    pub fn render_hdr(
        &mut self,
        scene: &Scene,
        view: &View,
        width: u32,
        height: u32,
    ) -> Result<HdrPicture, RenderError> {
        if !scene.is_traced() {
            return Err(RenderError::Invalid("a flat scene or a picture has no light to trace".to_owned()));
        }
        let frame = plan_pixels(&view.with_show(Show::Color), UVec2::new(width, height))?;
        let (mut scene, mut commands) = (scene.clone(), Commands::new(&mut self.gpu));
        scene.environment.lighting = Lighting::Traced;
        self.passes.record(&mut commands, &scene, &FrameParams { develops: false, ..frame })?;
        let light = self.passes.path_tracer.as_mut().expect("it has just traced").light(&mut commands, &frame)?;
        self.readback.read_hdr(commands, &light, frame.size)
    }

    /// As [`Self::render_pixels`], but the picture stays on the GPU, as a window's does.
    #[cfg(feature = "cli")]
    pub(crate) fn draw_pixels(&mut self, scene: &Scene, view: &View, size: UVec2) -> Result<(), RenderError> {
        let mut commands = Commands::new(&mut self.gpu);
        self.passes.record(&mut commands, scene, &plan_pixels(view, size)?)?;
        let submission = commands.submit();
        self.gpu.wait(&submission)
    }

    /// Mouse picking: casts the ray through the middle of one pixel of a picture.
    ///
    /// The picture has `size` pixels and is `aspect` times as wide as it is high.
    /// The ray stops at a mirror or a portal, and goes through what is blended. Flat sprites play no part.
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
    #[doc(alias = "raycast")]
    #[doc(alias = "hit_test")]
    pub fn pick(
        &mut self,
        scene: &Scene,
        view: &View,
        size: UVec2,
        aspect: f32,
        pixel: UVec2,
    ) -> Result<Option<Pick>, RenderError> {
        let frame = plan_view(view, checked_pixels(size)?, aspect)?;
        if !scene.is_traced() || pixel.cmpge(size).any() {
            return Ok(None);
        }
        let Passes { cache, tracer, .. } = &mut self.passes;
        let pick = tracer.pick(Commands::new(&mut self.gpu), cache, scene, &frame, pixel);
        cache.scene_buffer.end_frame();
        pick
    }

    /// Rasterises a grid as a terminal would, with cells of the given size in pixels, up to 256 a side.
    #[doc(alias = "rasterize")]
    pub fn paint(&mut self, grid: &Grid, cell_width: u32, cell_height: u32) -> Result<Picture, RenderError> {
        let cell_size = checked_size("pixels a cell", UVec2::new(cell_width, cell_height), UVec2::splat(256))?;
        let grid_size = UVec2::new(grid.columns(), grid.rows());
        let size = checked_pixels(grid_size.saturating_mul(cell_size))?;
        self.painter.take_if(|painter| !painter.fits(grid_size, cell_size));
        let painter =
            self.painter.get_or_insert_with(|| Painter::new(&mut self.gpu, grid_size, cell_size, &self.typeface));
        let mut commands = Commands::new(&mut self.gpu);
        let picture = painter.paint(&mut commands, grid, self.paper);
        self.readback.read(commands, picture, size)
    }

    /// A warning for the user, if the driver has spoilt any frame since the last call. It says what to do about that.
    ///
    /// It may wait for the frames that are in flight.
    pub fn take_warning(&mut self) -> Option<String> {
        take_loop_limit_warning(&mut self.gpu)
    }

    /// Renders one grid, timing its passes and counting its rays.
    pub fn profile(&mut self, scene: &Scene, view: &View, format: GridFormat) -> Result<Profile, RenderError> {
        let (frame, layout) = plan_cells(scene, view, format, &self.typeface, self.paper)?;
        let profiler = self.profiler.get_or_insert_with(|| Profiler::new(&mut self.gpu));
        let mut commands = profiler.begin(&mut self.gpu);
        let picture = self.passes.record(&mut commands, scene, &frame)?;
        self.quantizer.submit(commands, picture, &layout, None, &self.typeface);
        self.quantizer.receive_newest(&self.gpu)?;
        let view_rays = if scene.is_traced() { frame.view_rays() } else { 0 };
        profiler.finish(&mut self.gpu, &self.passes.tracer.shadow_ray_count, view_rays)
    }
}

/// All that a renderer carries from one frame of a screen to the next.
#[cfg(feature = "ssh")]
pub(crate) struct ScreenState(Passes, Quantizer, Option<(Texture, GridLayout)>);

#[cfg(feature = "ssh")]
impl Renderer {
    /// Draws for one of several screens, which share the device and the kernels.
    pub(crate) fn on_screen<T>(&mut self, screen: &mut Option<ScreenState>, draw: impl FnOnce(&mut Self) -> T) -> T {
        let screen = screen.get_or_insert_with(|| ScreenState(Passes::new(&mut self.gpu), Quantizer::default(), None));
        let swap = |this: &mut Self, ScreenState(passes, quantizer, last): &mut ScreenState| {
            std::mem::swap(&mut this.passes, passes);
            std::mem::swap(&mut this.quantizer, quantizer);
            std::mem::swap(&mut this.last, last);
        };
        swap(self, screen);
        let outcome = draw(self);
        swap(self, screen);
        outcome
    }
}

/// What a host needs besides.
#[cfg_attr(not(all(feature = "terminal", feature = "window")), allow(dead_code, reason = "each host uses some"))]
impl Renderer {
    /// Gives back the listener that there was.
    pub(crate) fn replace_compile_listener(&mut self, listener: Option<CompileListener>) -> Option<CompileListener> {
        self.gpu.pipelines.watch.replace_listener(listener)
    }

    /// Whether a mesh that is built in the background needs a frame to go on.
    pub(crate) fn has_chunks_to_store(&self) -> bool {
        self.passes.cache.has_chunks_to_store()
    }

    /// Whether another frame of the same scene, with a view that `refines`, would be a better one.
    pub(crate) fn is_refining(&self) -> bool {
        self.passes.is_refining()
    }

    /// Path-traces a frame of these `pixels`, or of cells if there is a `format`, and waits for it. Nothing is made of it
    /// until a view `refines` it.
    pub(crate) fn add_samples(
        &mut self,
        scene: &Scene,
        view: &View,
        pixels: UVec2,
        format: Option<GridFormat>,
    ) -> Result<(), RenderError> {
        let frame = match format {
            Some(format) => plan_cells(scene, view, format, &self.typeface, self.paper)?.0,
            None => plan_picture(scene, view, pixels, self.paper)?,
        };
        let mut commands = Commands::new(&mut self.gpu);
        self.passes.record(&mut commands, scene, &FrameParams { develops: false, ..frame })?;
        let submission = commands.submit();
        self.gpu.wait(&submission)
    }

    pub(crate) fn wait_until_idle(&self) -> Result<(), RenderError> {
        self.gpu.flush()
    }

    /// Whether a failure was the loss of the device, which [`Self::reopen`] mends.
    pub(crate) fn is_lost(&self) -> bool {
        self.gpu.is_lost()
    }

    /// Moves to a new device, on `preferred` if that is still there. The frames in flight are gone, and scenes are
    /// uploaded again as they are drawn.
    pub(crate) fn reopen(&mut self, preferred: &Adapter) -> Result<(), RenderError> {
        self.reopen_on(preferred, None, |_| true)
    }

    /// As [`Self::reopen`], on an adapter that `is_fit`.
    pub(super) fn reopen_on(
        &mut self,
        preferred: &Adapter,
        display: Option<&Display>,
        is_fit: impl Fn(&Origin) -> bool,
    ) -> Result<(), RenderError> {
        let mut fresh = Self::on(self.gpu.reopened(preferred, display, is_fit)?);
        (fresh.typeface, fresh.paper) = (self.typeface.clone(), self.paper);
        fresh.replace_compile_listener(self.replace_compile_listener(None));
        *self = match self.chosen_kernels {
            Some(kernels) => fresh.with_kernels(kernels),
            None => fresh,
        };
        Ok(())
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("adapter", self.adapter()).finish_non_exhaustive()
    }
}
