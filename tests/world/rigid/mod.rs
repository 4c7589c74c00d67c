//! Rigid bodies and joints, against the answers of school mechanics.

mod bad_input;
mod bodies;
mod floating;
mod joints;
mod portals;
mod replays;
mod walking;

use glyphray::glam::Vec3;
use glyphray::level::RigidBody;
use glyphray::world::{World, WorldEvent};

use crate::world_of;

const G: f32 = 9.81;
/// Its top is at 0.
const FLOOR: &str = "[[box]]\nsize = [200, 1, 200]\nat = [0, -0.5, 0]\n";

/// Returns the events.
fn run(world: &mut World, seconds: f32) -> Vec<WorldEvent> {
    let mut events = Vec::new();
    for _ in 0..(seconds * 60.0).round() as u32 {
        world.step();
        events.extend_from_slice(world.events());
    }
    events
}

fn after(seconds: f32, level: &str) -> World {
    let mut world = world_of(level);
    run(&mut world, seconds);
    world
}

fn at(world: &World, name: &str) -> Vec3 {
    world.world_transform(world.find(name).unwrap()).unwrap().translation.into()
}

fn body(world: &World, name: &str) -> RigidBody {
    *world.rigid_body(world.find(name).unwrap()).unwrap()
}

/// The least and the most that a measure comes to.
fn range_over(world: &mut World, seconds: f32, measure: impl Fn(&World) -> f32) -> (f32, f32) {
    (0..(seconds * 60.0) as u32).fold((f32::MAX, f32::MIN), |(least, most), _| {
        world.step();
        (least.min(measure(world)), most.max(measure(world)))
    })
}

#[track_caller]
fn assert_near(found: f32, wanted: f32, tolerance: f32) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}
