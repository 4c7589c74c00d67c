//! Frames as the command makes them: from filling the scene to the terminal's bytes, with the next one on its way.

use std::time::Instant;

use glyphray::{Camera, Encoder, Glyphs, GridFormat, Level, Renderer, Scene, View};

pub fn octants(columns: u32, rows: u32) -> GridFormat {
    GridFormat::new(columns, rows).with_glyphs(Glyphs::Octants)
}

/// An eye that circles a level by a degree a frame.
pub struct Orbit {
    renderer: Renderer,
    level: Level,
    format: GridFormat,
    camera: Camera,
    scene: Scene,
    encoder: Encoder,
}

impl Orbit {
    /// It has compiled and uploaded all that it needs.
    pub fn new(level: Level, format: GridFormat) -> Self {
        let (renderer, camera) = (Renderer::new().unwrap(), level.framing(format.aspect()));
        let mut orbit = Self { renderer, level, format, camera, scene: Scene::new(), encoder: Encoder::new() };
        orbit.time(0..3);
        orbit
    }

    fn submit(&mut self, frame: u32) {
        let camera = self.camera.orbited((frame % 360) as f32);
        self.scene.clear();
        self.level.add_to(&mut self.scene, camera, f64::from(frame) / 30.0);
        self.renderer.submit(&self.scene, &View::new(camera), self.format, None).unwrap();
    }

    /// The milliseconds of each of these frames.
    pub fn time(&mut self, frames: std::ops::Range<u32>) -> Vec<f64> {
        // One frame before them and one after keep the pipeline full.
        self.submit(frames.start);
        let mut last = Instant::now();
        let turn = |frame| {
            self.submit(frame);
            self.encoder.encode(&self.renderer.receive().unwrap().unwrap());
            std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64() * 1e3
        };
        let mut times: Vec<_> = (frames.start + 1..=frames.end + 1).map(turn).collect();
        self.renderer.receive().unwrap();
        times.remove(0);
        times
    }
}

/// By nearest rank.
pub fn percentile(times: &[f64], percent: usize) -> f64 {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    times[(times.len() * percent).div_ceil(100) - 1]
}
