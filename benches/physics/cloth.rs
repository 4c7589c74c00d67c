//! A sheet that hangs by its corners in a wind, over a ball, here and in `cloth.py`.
//!
//! The two take turns, 20 steps at a time, and each has the median of those. Their heights show that they agree.

use std::time::Instant;

use glyphray::glam::{Vec3, uvec2, vec3};
use glyphray::world::World;
use glyphray::{Camera, Renderer, Scene, View};

use crate::taichi::Taichi;

/// Points along a side. The second has ten times as many in all.
const SIDES: [u32; 2] = [64, 203];
const STEPS: u32 = 20;
const TURNS: usize = 9;

struct Ours {
    world: World,
    scene: Scene,
}

impl Ours {
    fn new(side: u32) -> Self {
        let text = format!(
            "format = 1
            wind.velocity = [1, 0, 0.5]
            box = [{{ size = [20, 1, 20], at = [0, -0.5, 0] }}]
            sphere = [{{ radius = 0.4, at = [0.6, 0.5, 0.5] }}]
            [[cloth]]
            size = 2.4
            points = {side}
            at = [0, 1, 0]
            rotate = [-90, 0, 0]
            stretch = 0.02
            weight = 0.5
            pins = ['top left', 'top right', 'bottom left', 'bottom right']"
        );
        Self { world: World::new(glyphray::parse_level(&text, "sheet.toml").unwrap().level), scene: Scene::new() }
    }

    /// The seconds that the steps take, with the world's share; and the height of the sheet's middle.
    fn run(&mut self, renderer: &mut Renderer) -> (f64, f32) {
        let (start, above) = (Instant::now(), Camera::new(vec3(0.0, 9.0, 1e-3), Vec3::ZERO));
        for _ in 0..STEPS / 4 {
            (0..4).for_each(|_| self.world.step());
            self.scene.clear();
            self.world.add_to(&mut self.scene, above, self.world.time());
            renderer.simulate(&self.scene).unwrap();
        }
        // This has no steps to run, and waits for the last.
        renderer.simulate(&self.scene).unwrap();
        let seconds = start.elapsed().as_secs_f64();
        let pick = renderer.pick(&self.scene, &View::new(above), uvec2(1, 1), 1.0, uvec2(0, 0)).unwrap();
        (seconds, pick.map_or(f32::NAN, |pick| pick.point.y))
    }
}

/// As [`Ours::run`].
fn run_peer(taichi: &mut Taichi) -> (f64, f32) {
    taichi.run(STEPS, |line| line.split_once(' ').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok())))
}

/// The median of the milliseconds a step, and the last height. The first turn compiles, and does not count.
fn summary(turns: &[(f64, f32)]) -> Option<(f64, f32)> {
    let mut times: Vec<_> = turns.iter().skip(1).map(|(seconds, _)| seconds * 1e3 / f64::from(STEPS)).collect();
    times.sort_by(f64::total_cmp);
    Some((*times.get(times.len() / 2)?, turns.last()?.1))
}

pub fn run() {
    let mut renderer = Renderer::new().unwrap();
    println!("cloth, on {}", renderer.adapter());
    let mut sizes =
        SIDES.map(|side| (Ours::new(side), Taichi::start("cloth.py", [side.to_string()]), Vec::new(), Vec::new()));
    for _ in 0..=TURNS {
        for (ours, taichi, our_turns, their_turns) in &mut sizes {
            our_turns.push(ours.run(&mut renderer));
            their_turns.extend(taichi.as_mut().map(run_peer));
        }
    }
    let [small, large] = [0, 1].map(|size| {
        let (side, (.., our_turns, their_turns)) = (SIDES[size], &sizes[size]);
        let (ours, height) = summary(our_turns).unwrap();
        print!("{side} x {side} points: {ours:.2} ms a step, ending at a height of {height:.3}");
        match summary(their_turns) {
            Some((theirs, height)) => {
                println!("; Taichi {theirs:.2} ms, at {height:.3}: {:.2} times its time", ours / theirs)
            }
            None => println!("; set GLYPHRAY_TAICHI_PYTHON to compare Taichi"),
        }
        ours
    });
    println!("ten times the points take {:.1} times as long", large / small);
}
