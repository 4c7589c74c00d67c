//! Each lighting mode against `direct`, at 200 x 60 cells: the time of a frame, and the bytes of an orbit.
//!
//! The modes take turns, a second of frames each. Arguments name other levels.

use std::time::Instant;

use glyphray::scene::Lighting;
use glyphray::{Camera, Encoder, Glyphs, GridFormat, Level, Renderer, Scene, View};

const MODES: [Lighting; 4] = [Lighting::Direct, Lighting::Baked, Lighting::Mixed, Lighting::Dynamic];
const TURNS: u32 = 5;
const FRAMES: u32 = 30;

struct Run {
    renderer: Renderer,
    level: Level,
    encoder: Encoder,
    times: Vec<f64>,
    bytes: usize,
}

impl Run {
    fn frame(&mut self, camera: Camera, frame: u32) {
        let (start, mut scene) = (Instant::now(), Scene::new());
        // The eye swings to and fro, so that it stays in its room.
        let camera = camera.orbited(12.0 * (frame as f32 / 24.0).sin());
        self.level.add_to(&mut scene, camera, f64::from(frame) / 30.0);
        let format = GridFormat::new(200, 60).with_glyphs(Glyphs::Octants);
        self.renderer.submit(&scene, &View::new(camera), format, None).unwrap();
        self.bytes += self.encoder.encode(&self.renderer.receive().unwrap().unwrap()).len();
        self.times.push(start.elapsed().as_secs_f64() * 1e3);
    }

    fn median(&mut self) -> f64 {
        self.times.sort_by(f64::total_cmp);
        self.times[self.times.len() / 2]
    }
}

fn compare(path: &str, camera: Option<Camera>) {
    let level = glyphray::load(path).unwrap().level;
    let camera = camera.unwrap_or_else(|| level.framing(200.0 / 120.0));
    let mut runs = MODES.map(|lighting| {
        let mut level = level.clone();
        level.environment.lighting = lighting;
        let mut run =
            Run { renderer: Renderer::new().unwrap(), level, encoder: Encoder::new(), times: Vec::new(), bytes: 0 };
        (0..3).for_each(|_| run.frame(camera, 0));
        Run { times: Vec::new(), bytes: 0, ..run }
    });
    for turn in 0..TURNS {
        for run in &mut runs {
            (turn * FRAMES..(turn + 1) * FRAMES).for_each(|frame| run.frame(camera, frame));
        }
    }
    let (time, bytes) = (runs[0].median(), runs[0].bytes);
    print!("{path}: direct {time:.1} ms, {} bytes", bytes as u32 / (TURNS * FRAMES));
    for (lighting, run) in MODES.iter().zip(&mut runs).skip(1) {
        print!(
            "; {lighting:?} {:.2} of the time, {:.2} of the bytes",
            run.median() / time,
            run.bytes as f64 / bytes as f64
        );
    }
    println!();
}

fn main() {
    let paths: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    paths.iter().for_each(|path| compare(path, None));
    if paths.is_empty() {
        let from = |eye: [f32; 3], look_at: [f32; 3]| Some(Camera::new(eye.into(), look_at.into()).with_fov(60.0));
        compare("scenes/cornell.toml", None);
        compare("scenes/parlour.toml", None);
        compare("scenes/lighthouse/tower.toml", from([0.0, 1.6, -5.0], [0.0, 2.0, -10.0]));
        compare("templates/dungeon/game.toml", from([7.0, 1.6, 20.0], [7.0, 1.5, 16.0]));
    }
}
