//! A level with the flags that change its camera, its lights and what is shown of it.

mod camera;
mod guides;
mod names;
mod parts;

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use glam::{DVec3, Vec3};

pub use self::camera::angles_of;
pub use self::names::{check_names, name_of_node};
pub use self::parts::{Parts, subtree};

use self::camera::{ALL_ROUND, Shot, centered, usual_camera, with_height};
use self::names::{chosen_animation, chosen_camera};
use crate::app::lighting::LevelLightmap;
use crate::app::options::values::Shown;
use crate::app::options::{Hdri, Options};
use crate::app::progress::Progress;
use crate::app::simulation::{Simulation, steps_to};
use crate::engine::Screen;
use crate::grid::{Colors, Glyphs};
use crate::level::triggers::PlayerStart;
use crate::level::{BACKDROP, Level, Studio, Up};
use crate::render::{Background, Renderer};
use crate::scene::{Bounds, Camera, Color, Drawing, Light, Lighting, Scene, SimulationStep, Sky, View};

/// The steps that are taken at a time, on the way to a frame that is far ahead.
pub const STEPS_AT_A_TIME: u64 = SimulationStep::KEPT as u64;

/// With this many, the time goes on their TLAS and impostors, and only meshes report how far they are.
const MANY_OBJECTS: usize = 50_000;

pub struct ViewedLevel {
    pub level: Level,
    /// The point of the input that is at the origin of the level.
    origin: DVec3,
    /// What the level asks for.
    studio: Studio,
    /// At time 0.
    pub camera: Camera,
    /// The model's camera that is looked through, unless a flag moves the eye.
    pub own_camera: Option<usize>,
    /// Degrees a second.
    pub orbit: f64,
    pub lightmap: LevelLightmap,
    /// It is shown in place of the level, once it has been [started](Self::start).
    pub(super) simulation: Option<Simulation>,
    pub parts: Parts,
    bounds: OnceLock<Bounds>,
    has_terminal_ground: bool,
    pub(super) drawing: Drawing,
    shows_axes_on: Option<Screen>,
    /// What it is lit by, unless it is being inspected.
    pub lighting: Lighting,
}

impl ViewedLevel {
    /// `aspect` is the picture's width over its height.
    pub fn new(mut level: Level, options: &Options, aspect: f32) -> Self {
        // That Z is up says nothing against a left-handed level.
        level
            .set_up(options.camera.up.filter(|&up| (up, level.up()) != (Up::Z, Up::LeftHandedZ)).unwrap_or(level.up()));
        level.camera = level.camera.or_else(|| {
            first_view(&level).filter(|_| options.camera.look_at.is_none() || options.camera.eye.is_some())
        });
        if let Some(Ok(animation)) = chosen_animation(&level, options) {
            level.play(animation.as_slice());
        }
        level.environment.lighting = options.lighting.unwrap_or(level.environment.lighting);
        if let Some(sky) = options.hdri.as_ref().and_then(Hdri::sky) {
            level.environment.sky = sky;
        }
        let origin = level.recenter();
        let own_camera = match chosen_camera(&level, options) {
            Some(Ok(camera)) => {
                level.camera = None;
                camera
            }
            _ if level.flight.is_some() => (!options.camera.has_angles()).then_some(0),
            _ => usual_camera(&level).filter(|_| !options.camera.has_angles()),
        };
        let mut viewed = Self {
            camera: Shot { level: &level, origin, own_camera, aspect, sides: 1 }.camera(&options.camera),
            origin,
            own_camera: own_camera
                .filter(|_| options.camera.eye.or(options.camera.look_at).is_none() && !options.camera.has_angles()),
            orbit: options.camera.orbit.unwrap_or(level.orbit.into()),
            studio: level.studio,
            lightmap: LevelLightmap::None,
            simulation: None,
            parts: Parts::default(),
            bounds: OnceLock::new(),
            has_terminal_ground: matches!(options.background, Some(Background::Terminal | Background::Transparent)),
            drawing: Drawing::Outlined,
            shows_axes_on: None,
            lighting: level.environment.lighting,
            level,
        };
        if !options.light.is_empty() {
            viewed.relight(options);
        }
        viewed
    }

    /// The lights share a power that brings a surface at the look-at point to about white.
    fn relight(&mut self, options: &Options) {
        let Camera { eye, look_at, .. } = self.camera;
        let share = 1.2 / (options.light.len() as f32).sqrt() / self.level.environment.exposure;
        self.level.clear_lights();
        for position in options.light.iter().map(|position| (position - self.origin).as_vec3()) {
            let distance = self.level.up().to_world(position).distance(look_at).max(0.5 * eye.distance(look_at));
            self.level.add_light(Light::point(position, Color::WHITE, share * distance * distance), &[]);
        }
    }

    fn shot(&self, aspect: f32) -> Shot<'_> {
        Shot { level: &self.level, origin: self.origin, own_camera: self.own_camera, aspect, sides: 1 }
    }

    pub fn reframe(&mut self, options: &Options, aspect: f32) {
        self.camera = self.shot(aspect).camera(&options.camera);
    }

    /// Backs away until a model fits from every side, unless a flag or a level says where to look from.
    pub fn frame_all_round(&mut self, options: &Options, aspect: f32) {
        let flags = &options.camera;
        let is_placed = flags.eye.or(flags.look_at).is_some() || flags.camera.is_some() && self.own_camera.is_some();
        if !is_placed && self.level.camera.is_none() {
            self.own_camera = None;
            self.camera = Shot { sides: ALL_ROUND, ..self.shot(aspect) }.camera(flags);
        }
    }

    /// Leaves no margin round it, however it turns. `fit` is given the aspect that takes, and gives the one that there is to be.
    pub fn crop(&mut self, fit: impl FnOnce(f32) -> f32) {
        let sides = if self.orbit == 0.0 { 1 } else { ALL_ROUND };
        if let Some((camera, size)) = centered(&self.level.outline(), self.camera, sides) {
            self.camera = with_height(camera, size.y.max(size.x / fit(size.x / size.y)));
        }
    }

    /// `path` is the level's.
    pub fn find_lightmap(&mut self, path: Option<&Path>, options: &Options) {
        self.lightmap = LevelLightmap::of(&self.level, path, options);
    }

    /// Makes it ready to be looked at. One that is simulated gets its world, at time 0. `path` is the level's.
    pub fn start(&mut self, path: &Path, options: &Options, aspect: f32) {
        if !self.level.is_simulated() {
            self.parts = Parts::new(&mut self.level, &options.inspection);
            if !self.parts.hidden.is_empty() {
                self.parts.apply(&mut self.level, false, 0.0);
                self.reframe(options, aspect);
            }
        } else {
            // The studio's floor would hold nothing up.
            self.studio = if self.studio == Studio::LightsAndFloor { Studio::Lights } else { self.studio };
            self.level.studio = self.studio;
            self.simulation = Some(Simulation::new(Arc::new(self.level.clone()), path, options.seed));
        }
    }

    /// Takes every step up to `time`, from the start if that has passed. Scripts' errors go to standard error.
    pub fn simulate_to(&mut self, renderer: &mut Renderer, time: f64, progress: &Progress) -> crate::app::Result {
        let Some(simulation) = &mut self.simulation else { return Ok(()) };
        let last = steps_to(time);
        if last < simulation.steps() {
            simulation.restart();
        }
        let (first, mut scene) = (simulation.steps(), Scene::new());
        while simulation.steps() < last {
            simulation.step();
            if (simulation.steps() - first).is_multiple_of(STEPS_AT_A_TIME) {
                scene.clear();
                simulation.world.add_steps_to(&mut scene);
                renderer.simulate(&scene)?;
                progress.report("simulating", (simulation.steps() - first) as f64 / (last - first) as f64)?;
            }
        }
        simulation.take_errors().iter().for_each(|error| crate::app::messages::report("error", error));
        Ok(())
    }

    /// A simulation has to have been taken to `time`.
    pub fn add_to(&self, scene: &mut Scene, camera: Camera, time: f64) {
        match &self.simulation {
            Some(simulation) => simulation.add_to(scene, camera, time),
            None => self.level.add_to(scene, camera, time),
        }
        // A key may have changed it since the world was made.
        scene.environment.lighting = self.level.environment.lighting;
        self.lightmap.add_to(scene);
        scene.strokes.extend(self.shows_axes_on.into_iter().flat_map(|screen| self.axis_strokes(camera, screen)));
    }

    /// Uploads the level, and bakes it if that is wanted, with a bar if either takes long. If it `is_live`, vast meshes come later.
    pub fn prepare(&mut self, renderer: &mut Renderer, options: &Options, is_live: bool) -> crate::app::Result {
        let (mut scene, camera) = (Scene::new(), self.camera_at(options.time));
        let progress =
            if self.level.objects().len() < MANY_OBJECTS { Progress::new(true) } else { Progress::open_ended() };
        self.lightmap.bake_now(renderer)?;
        self.add_to(&mut scene, camera, options.time);
        let view = self.view(camera, options, Screen::of_pixels(1, 1), 1);
        if is_live && scene.is_traced() && scene.environment.lighting == Lighting::Direct {
            renderer.preview_vast_meshes(&scene)?;
        }
        let share = Mutex::new(0.0);
        let work = || renderer.prepare(&scene, &view, |done| *share.lock().expect("nothing panics with it") = done);
        Ok(progress.watch("building", work, || *share.lock().expect("nothing panics with it"))?)
    }

    /// What has to be added to a point in the world of an `earlier` version, for it to be the same place in this one.
    pub fn shift_from(&self, earlier: &Self) -> Vec3 {
        self.level.up().to_world((earlier.origin - self.origin).as_vec3())
    }

    pub fn is_flat(&self) -> bool {
        self.level.background.is_some() || !self.level.frames.is_empty()
    }

    /// The seconds that the camera takes along its path, if it follows one.
    pub fn flight_seconds(&self) -> Option<f64> {
        self.own_camera.and(self.level.flight.as_ref()).map(|flight| flight.seconds)
    }

    /// The seconds after which a fly-through, a model's animation or a picture's starts again.
    pub fn period(&self) -> Option<f64> {
        let (level, frames) = (&self.level, self.level.frames.iter().filter(|_| self.level.frames.len() > 1));
        let of_model = level.playing().iter().map(|&index| f64::from(level.animations()[index].seconds));
        of_model
            .chain([frames.map(|&(_, seconds)| f64::from(seconds)).sum()])
            .reduce(f64::max)
            .filter(|&seconds| seconds > 0.0 && self.simulation.is_none())
            .or(self.flight_seconds())
    }

    /// Whether it came with nothing but its shapes, as a model does.
    pub fn is_model(&self) -> bool {
        self.studio == Studio::LightsAndFloor
    }

    /// Shows what the flags ask for, in a way that suits the screen and the camera.
    pub fn suit(&mut self, options: &Options, screen: Screen, camera: Camera) {
        let flags = &options.inspection;
        let is_ink = screen.grid.is_some_and(|format| format.glyphs.is_sparse() || format.colors == Colors::None);
        // With few tones, the floor could not be told from the model.
        let is_coarse = is_ink || screen.grid.is_some_and(|format| format.colors == Colors::Ansi16);
        let is_bare = self.is_model() && (is_coarse || flags.are_inspecting() || options.background.is_some());
        self.level.studio = if is_bare { Studio::Lights } else { self.studio };
        let has_backdrop = is_bare && !matches!(self.level.environment.sky, Sky::Panorama { .. });
        let is_of_blocks =
            screen.grid.is_none_or(|format| format.glyphs != Glyphs::Ramp && format.glyphs != Glyphs::Braille);
        self.level.environment.backdrop =
            has_backdrop.then(|| if is_of_blocks { Color::hex(BACKDROP) } else { Color::BLACK });
        self.level.environment.lighting = if flags.are_inspecting() { Lighting::Direct } else { self.lighting };
        self.shows_axes_on = Some(screen).filter(|_| flags.axis && !self.is_flat());

        // A cell is about four pixels high.
        let rows = if screen.grid.is_some() { 2 * screen.pixels.y } else { screen.pixels.y.min(600) };
        self.parts.apply(
            &mut self.level,
            flags.show == Shown::Boundaries,
            0.75 * camera.height_in_view() / rows as f32,
        );
    }

    /// Whether anything ever moves.
    pub fn is_animated(&self) -> bool {
        self.simulation.is_some() || self.level.is_animated() || self.flight_seconds().is_some()
    }

    /// Where its animation and the orbit have taken the camera.
    pub fn camera_at(&self, time: f64) -> Camera {
        let moved = self.own_camera.and_then(|index| self.level.camera_at(index, time));
        let Camera { fov, orthographic, .. } = self.camera;
        moved
            .map_or(self.camera, |moved| Camera { fov, orthographic, ..moved })
            .orbited((self.orbit * time % 360.0) as f32)
    }

    pub fn view(&self, camera: Camera, options: &Options, screen: Screen, usual_samples: u32) -> View {
        let mut view = view_of(&self.level, camera, options, screen, usual_samples);
        view.inspection.section = options.inspection.section.map(|plane| self.section(plane));
        view.inspection.grid = options.inspection.grid.then(|| self.grid());
        View { drawing: Some(self.drawing), ..view }
    }
}

/// What the player sees at first, in the level's coordinates.
pub fn first_view(level: &Level) -> Option<Camera> {
    let start = PlayerStart::read(level, Path::new("")).ok()?;
    Some(Camera::new(start.eye, start.eye + start.toward * 8.0 * start.height).with_fov(start.fov))
}

pub fn view_of(level: &Level, camera: Camera, options: &Options, screen: Screen, usual_samples: u32) -> View {
    let mut view = View::new(camera)
        .with_show(options.inspection.debug_view())
        .with_samples(options.samples.unwrap_or(usual_samples));
    (view.stretches, view.denoises, view.inspection) =
        (options.stretch, options.denoise, options.inspection.of_surfaces());
    level.canvas.map_or(view, |size| view.fitting(size, screen.pixels))
}
