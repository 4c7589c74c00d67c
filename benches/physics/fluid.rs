//! A dam break, through a world and a renderer, and by the same method in Taichi.
//!
//! The two take turns, ten steps at a time. `GLYPHRAY_TAICHI_PYTHON` names a Python that has Taichi.

use std::time::Instant;

use glyphray::glam::{UVec3, Vec3, uvec3};
use glyphray::scene::Fluid;
use glyphray::world::World;
use glyphray::{Camera, Level, Object, Renderer, Scene};

use crate::taichi::Taichi;

const CELL: f32 = 0.08;
/// In cells. The larger tank is ten times as wide.
const TANKS: [UVec3; 2] = [uvec3(30, 24, 10), uvec3(30, 24, 100)];
const FILLED: [u32; 2] = [10, 20];
/// What the solver takes for a tank of that height, in one substep.
const SWEEPS: u32 = 8;
const TURNS: usize = 12;
const STEPS_IN_A_TURN: u32 = 10;

struct Ours {
    world: World,
    scene: Scene,
    renderer: Renderer,
}

impl Ours {
    fn new(cells: UVec3) -> Self {
        let (size, fill) = (cells.as_vec3() * CELL, uvec3(FILLED[0], FILLED[1], cells.z).as_vec3() * CELL);
        let fluid = Fluid::builder(size).with_cell(CELL).with_fill((fill - size) / 2.0, fill).build();
        let mut level = Level::new();
        level.add_object(Object::from(fluid.expect("it is within the limits")), &[]);
        Self { world: World::new(level), scene: Scene::new(), renderer: Renderer::new().expect("an adapter") }
    }

    fn time(&mut self, steps: u32) -> f64 {
        let start = Instant::now();
        for _ in 0..steps {
            self.world.step();
            self.scene.clear();
            self.world.add_to(&mut self.scene, Camera::new(Vec3::Z, Vec3::ZERO), self.world.time());
            self.renderer.simulate(&self.scene).expect("the adapter works");
        }
        // A call waits for the one before it.
        self.renderer.simulate(&self.scene).expect("the adapter works");
        start.elapsed().as_secs_f64()
    }
}

fn peer(cells: UVec3) -> Option<Taichi> {
    let counts = cells.to_array().into_iter().chain(FILLED).map(|count| count.to_string());
    Taichi::start("fluid.py", counts.chain([CELL.to_string(), SWEEPS.to_string()]))
}

fn median_milliseconds(mut turns: Vec<f64>) -> f64 {
    turns.sort_by(f64::total_cmp);
    turns[turns.len() / 2] * 1e3 / f64::from(STEPS_IN_A_TURN)
}

pub fn run() {
    let (mut ours, mut taichi) = (TANKS.map(Ours::new), peer(TANKS[0]));
    let mut turn = |steps| {
        let [small, large] = ours.each_mut().map(|ours| ours.time(steps));
        [small, large, taichi.as_mut().map_or(f64::NAN, |taichi| taichi.run(steps, |line| line.parse().ok()))]
    };
    // The first steps compile the kernels.
    turn(2);
    let turns: Vec<_> = (0..TURNS).map(|_| turn(STEPS_IN_A_TURN)).collect();
    let [small, large, peer] = [0, 1, 2].map(|index| median_milliseconds(turns.iter().map(|it| it[index]).collect()));

    let particles = TANKS.map(|cells| 8 * FILLED[0] * FILLED[1] * cells.z);
    println!("fluid, {} particles: {small:.2} ms a step", particles[0]);
    match peer.is_nan() {
        true => println!("  set GLYPHRAY_TAICHI_PYTHON to compare it with Taichi"),
        false => println!("  Taichi takes {peer:.2} ms, and ours {:.2} times that", small / peer),
    }
    println!("fluid, {} particles: {large:.2} ms a step, or {:.1} times as long", particles[1], large / small);
}
