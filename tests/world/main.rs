//! The world. Only `drawing` needs a GPU.

mod drawing;
mod entities;
mod fluid;
mod players;
mod rigid;
mod snapshots;

use glyphray::glam::Vec3;
use glyphray::world::World;
use glyphray::{Level, Object, Shape};

fn level(text: &str) -> Level {
    glyphray::parse_level(&format!("format = 1\n{text}"), "level.toml").unwrap().level
}

/// A level, with a prefab `crate` that is a unit cube.
fn world_of(text: &str) -> World {
    let (mut world, mut cube) = (World::new(level(text)), Level::new());
    cube.add_object(Object::new(Shape::Box), &[]);
    world.add_prefab("crate", cube);
    world
}

/// The height of the first solid under a point that is 100 up.
fn ground_at(world: &World, x: f32, z: f32) -> Option<f32> {
    world.solids().ray(Vec3::new(x, 100.0, z), Vec3::NEG_Y * 200.0).map(|hit| (hit.point.y * 1e3).round() / 1e3)
}
