//! A level with the flags that change its camera and lights.

use std::path::Path;
use std::sync::{Arc, Mutex};

use glam::{DVec3, Vec3};

use crate::app::lighting::LevelLightmap;
use crate::app::options::{Hdri, Options};
use crate::app::progress::Progress;
use crate::app::simulation::{Simulation, steps_to};
use crate::engine::Screen;
use crate::grid::{Colors, Glyphs, GridFormat};
use crate::level::triggers::PlayerStart;
use crate::level::{Level, Studio, Up};
use crate::render::Renderer;
use crate::scene::{Camera, Color, Light, Scene, SimulationStep, View};

/// The steps that are taken at a time, on the way to a frame that is far ahead.
pub const STEPS_AT_A_TIME: u64 = SimulationStep::KEPT as u64;

/// Finds a thing by its name, or else by its number from 1. The word `neither` asks for none.
fn choose<'a>(
    kind: &str,
    names: impl Iterator<Item = &'a str>,
    wanted: &str,
    neither: &str,
) -> Result<Option<usize>, String> {
    let names: Vec<_> = names.collect();
    // Blender puts the armature's name first.
    let is_like = |name: &&str| name.rsplit('|').chain([*name]).any(|part| part.eq_ignore_ascii_case(wanted));
    let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len());
    let found =
        names.iter().position(|name| *name == wanted).or_else(|| names.iter().position(is_like)).or_else(by_number);
    match found {
        None if wanted != neither && names.is_empty() => Err(format!("it has no {kind}s")),
        None if wanted != neither => {
            Err(format!("it has no {kind} {wanted:?}: choose from {}, or {neither}", names.join(", ")))
        }
        found => Ok(found),
    }
}

/// Each is None if its flag is not given.
fn chosen_animation(level: &Level, options: &Options) -> Option<Result<Option<usize>, String>> {
    let names = level.animations().iter().map(|animation| animation.name.as_str());
    Some(choose("animation", names, options.animation.as_ref()?, "none"))
}

fn chosen_camera(level: &Level, options: &Options) -> Option<Result<Option<usize>, String>> {
    Some(choose("camera", level.cameras(), options.camera.as_ref()?, "whole"))
}

pub fn check_names(level: &Level, options: &Options) -> Result<(), String> {
    chosen_animation(level, options)
        .into_iter()
        .chain(chosen_camera(level, options))
        .try_for_each(|chosen| chosen.map(drop))
}

/// The first of a model's cameras that has the model before it.
fn usual_camera(level: &Level) -> Option<usize> {
    let bounds = (level.cameras().len() > 0).then(|| level.bounds()).flatten()?;
    let (center, radius) = (level.up().to_world(bounds.center()), bounds.size().length() / 2.0);
    let sees_it = |camera: Camera| {
        let (ahead, offset) = (camera.axes()[2], center - camera.eye);
        let is_in_view = match camera.orthographic {
            Some(height) => offset.dot(ahead) > 0.0 && offset.reject_from(ahead).length() < height / 2.0,
            None => ahead.angle_between(offset).to_degrees() < camera.fov / 2.0,
        };
        offset.length() < radius || is_in_view
    };
    (0..level.cameras().len()).find(|&index| level.camera_at(index, 0.0).is_some_and(sees_it))
}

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
}

impl ViewedLevel {
    /// `aspect` is the picture's width over its height.
    pub fn new(mut level: Level, options: &Options, aspect: f32) -> Self {
        // That Z is up says nothing against a left-handed level.
        level.set_up(options.up.filter(|&up| (up, level.up()) != (Up::Z, Up::LeftHandedZ)).unwrap_or(level.up()));
        level.camera =
            level.camera.or_else(|| first_view(&level).filter(|_| options.look_at.is_none() || options.eye.is_some()));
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
            _ => usual_camera(&level),
        };
        let mut viewed = Self {
            camera: camera_for(&level, origin, own_camera, options, aspect),
            origin,
            own_camera: own_camera.filter(|_| options.eye.or(options.look_at).is_none()),
            orbit: options.orbit.unwrap_or(level.orbit.into()),
            studio: level.studio,
            lightmap: LevelLightmap::None,
            simulation: None,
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

    pub fn reframe(&mut self, options: &Options, aspect: f32) {
        self.camera = camera_for(&self.level, self.origin, self.own_camera, options, aspect);
    }

    /// Backs away until a model fits from every side, unless a flag or a level says where to look from.
    pub fn frame_all_round(&mut self, options: &Options, aspect: f32) {
        let is_placed =
            options.eye.or(options.look_at).is_some() || options.camera.is_some() && self.own_camera.is_some();
        if !is_placed && self.level.camera.is_none() {
            self.own_camera = None;
            self.camera =
                self.level.framing_all_round(aspect, camera_for(&self.level, self.origin, None, options, aspect).fov);
        }
    }

    /// `path` is the level's.
    pub fn find_lightmap(&mut self, path: Option<&Path>, options: &Options) {
        self.lightmap = LevelLightmap::of(&self.level, path, options);
    }

    /// Gives a level that is simulated its world, at time 0. `path` is the level's.
    pub fn start(&mut self, path: &Path, options: &Options) {
        if self.level.is_simulated() {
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
    }

    /// Uploads the level, and bakes it if that is wanted, with a bar if either takes long.
    pub fn prepare(&mut self, renderer: &mut Renderer, options: &Options) -> crate::app::Result {
        let (mut scene, camera, progress) = (Scene::new(), self.camera_at(options.time), Progress::new(true));
        self.lightmap.bake_now(renderer)?;
        self.add_to(&mut scene, camera, options.time);
        let view = View::new(camera).with_show(options.show.unwrap_or_default());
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

    /// The seconds after which a model's animation or a picture's starts again.
    pub fn period(&self) -> Option<f64> {
        let (level, frames) = (&self.level, self.level.frames.iter().filter(|_| self.level.frames.len() > 1));
        let of_model = level.playing().iter().map(|&index| f64::from(level.animations()[index].seconds));
        of_model
            .chain([frames.map(|&(_, seconds)| f64::from(seconds)).sum()])
            .reduce(f64::max)
            .filter(|&seconds| seconds > 0.0 && self.simulation.is_none())
    }

    /// Leaves out the studio's floor where there are too few tones to tell it from the model.
    pub fn suit(&mut self, format: GridFormat) {
        let is_coarse = matches!(format.glyphs, Glyphs::Ramp | Glyphs::Braille)
            || matches!(format.colors, Colors::Ansi16 | Colors::None);
        self.level.studio =
            if is_coarse && self.studio == Studio::LightsAndFloor { Studio::Lights } else { self.studio };
    }

    /// Whether anything ever moves.
    pub fn is_animated(&self) -> bool {
        self.simulation.is_some() || self.level.is_animated()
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
        view_of(&self.level, camera, options, screen, usual_samples)
    }
}

/// What the player sees at first, in the level's coordinates.
pub fn first_view(level: &Level) -> Option<Camera> {
    let start = PlayerStart::read(level, Path::new("")).ok()?;
    Some(Camera::new(start.eye, start.eye + start.toward * 8.0 * start.height).with_fov(start.fov))
}

pub fn view_of(level: &Level, camera: Camera, options: &Options, screen: Screen, usual_samples: u32) -> View {
    let mut view = View::new(camera)
        .with_show(options.show.unwrap_or_default())
        .with_samples(options.samples.unwrap_or(usual_samples));
    (view.stretches, view.denoises) = (options.stretch, options.denoise);
    level.canvas.map_or(view, |size| view.fitting(size, screen.pixels))
}

fn camera_for(level: &Level, origin: DVec3, own: Option<usize>, options: &Options, aspect: f32) -> Camera {
    let fov = options.fov.map(|fov| fov as f32);
    let mut camera = match (own.and_then(|index| level.camera_at(index, 0.0)), fov) {
        (Some(own), _) if options.eye.is_none() => own,
        (_, Some(fov)) if level.camera.is_none() => level.framing_whole(aspect, fov),
        _ => level.framing(aspect),
    };
    if let Some(fov) = fov {
        (camera.fov, camera.orthographic) = (fov, None);
    }
    let in_world = |point: DVec3| level.up().to_world((point - origin).as_vec3());
    camera.eye = options.eye.map_or(camera.eye, in_world);
    camera.look_at = options.look_at.map_or(camera.look_at, in_world);
    camera
}
