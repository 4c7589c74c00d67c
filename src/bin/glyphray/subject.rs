//! What is looked at: an input, with the flags that change its camera and lights.

use std::path::Path;

use glyphray::{
    Adapter, Camera, Color, Colors, Glyphs, GridFormat, Level, Light, LoadError, Loaded, Renderer, Screen, Studio, Up,
    View,
};

use crate::args::Options;
use crate::walker;

pub const SCENES: [(&str, &str); 6] = [
    ("showcase", include_str!("../../../scenes/showcase.toml")),
    ("gallery", include_str!("../../../scenes/gallery.toml")),
    ("cornell", include_str!("../../../scenes/cornell.toml")),
    ("lights", include_str!("../../../scenes/lights.toml")),
    ("turtles", include_str!("../../../scenes/turtles.toml")),
    ("storm", include_str!("../../../scenes/storm.toml")),
];

/// Reads a file, or a built-in scene if no file has its name. With no input, it is the showcase.
/// Warnings go to standard error.
pub fn load(input: Option<&Path>) -> Result<Loaded, LoadError> {
    let path = input.unwrap_or(Path::new(SCENES[0].0));
    let loaded = match SCENES.iter().find(|(name, _)| path == Path::new(name)) {
        Some((name, text)) if input.is_none() || !path.is_file() => glyphray::parse_level(text, name),
        _ => glyphray::load(path),
    };
    loaded.inspect(|loaded| {
        let warnings = loaded.warnings.iter().cloned().chain(walker::misspelt_classes(&loaded.level, path));
        warnings.for_each(|warning| crate::report("warning", warning));
    })
}

/// Loads the input on another thread, while the adapter starts.
pub fn load_with_renderer(input: Option<&Path>, options: &Options) -> crate::Result<(Loaded, Renderer)> {
    std::thread::scope(|scope| {
        let loading = scope.spawn(|| load(input));
        let renderer = options.renderer();
        let loaded = loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok((loaded?, renderer?))
    })
}

pub fn live_samples(adapter: &Adapter) -> u32 {
    if adapter.is_software { 1 } else { 4 }
}

pub struct Subject {
    pub level: Level,
    /// What the level asks for.
    studio: Studio,
    /// At time 0.
    pub camera: Camera,
    /// Degrees a second.
    pub orbit: f64,
}

impl Subject {
    /// `aspect` is the picture's width over its height.
    pub fn new(mut level: Level, options: &Options, aspect: f32) -> Self {
        // That Z is up says nothing against a left-handed level.
        level.set_up(options.up.filter(|&up| (up, level.up()) != (Up::Z, Up::LeftHandedZ)).unwrap_or(level.up()));
        level.camera = level
            .camera
            .or_else(|| walker::first_view(&level).filter(|_| options.look_at.is_none() || options.eye.is_some()));
        let mut subject = Self {
            camera: camera_for(&level, options, aspect),
            orbit: options.orbit.unwrap_or(level.orbit.into()),
            studio: level.studio,
            level,
        };
        if !options.light.is_empty() {
            subject.relight(options);
        }
        subject
    }

    /// The lights share a power that brings a surface at the look-at point to about white.
    fn relight(&mut self, options: &Options) {
        let Camera { eye, look_at, .. } = self.camera;
        let share = 1.2 / (options.light.len() as f32).sqrt() / self.level.environment.exposure;
        self.level.clear_lights();
        for &position in &options.light {
            let distance = self.level.up().to_world(position).distance(look_at).max(0.5 * eye.distance(look_at));
            self.level.add_light(Light::point(position, Color::WHITE, share * distance * distance), &[]);
        }
    }

    pub fn reframe(&mut self, options: &Options, aspect: f32) {
        self.camera = camera_for(&self.level, options, aspect);
    }

    /// Leaves out the studio's floor where there are too few tones to tell it from the model.
    pub fn suit(&mut self, format: GridFormat) {
        let is_coarse = matches!(format.glyphs, Glyphs::Ramp | Glyphs::Braille)
            || matches!(format.colors, Colors::Ansi16 | Colors::None);
        self.level.studio =
            if is_coarse && self.studio == Studio::LightsAndFloor { Studio::Lights } else { self.studio };
    }

    pub fn is_animated(&self) -> bool {
        self.level.is_animated()
    }

    /// Where the orbit has taken the camera.
    pub fn camera_at(&self, time: f64) -> Camera {
        self.camera.orbited((self.orbit * time % 360.0) as f32)
    }

    pub fn view(&self, camera: Camera, options: &Options, screen: Screen, usual_samples: u32) -> View {
        let mut view = View::new(camera)
            .with_show(options.show.unwrap_or_default())
            .with_samples(options.samples.unwrap_or(usual_samples));
        view.stretches = options.stretch;
        self.level.canvas.map_or(view, |size| view.fitting(size, screen.pixels))
    }
}

fn camera_for(level: &Level, options: &Options, aspect: f32) -> Camera {
    let fov = options.fov.map(|fov| fov as f32);
    let mut camera = match fov {
        Some(fov) if level.camera.is_none() => level.framing_whole(aspect, fov),
        _ => level.framing(aspect),
    };
    camera.fov = fov.unwrap_or(camera.fov);
    camera.eye = options.eye.map_or(camera.eye, |eye| level.up().to_world(eye));
    camera.look_at = options.look_at.map_or(camera.look_at, |point| level.up().to_world(point));
    camera
}
