//! Boxes and balls that fall into heaps, in a world and in bare rapier with the same settings.
//!
//! The two take turns, step by step. Three seconds cover the fall, the hits and the settling, and few are asleep by then.

use std::time::{Duration, Instant};

use glyphray::glam::{Affine3A, Quat, Vec3, vec3};
use glyphray::level::RigidBody;
use glyphray::world::{Entity, World};
use glyphray::{Level, Object, Shape};
use rapier3d::math::Pose;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

const SIZES: [usize; 2] = [1_000, 10_000];
const LAYERS: usize = 10;
const STEPS: u32 = 180;
const FLOOR: Vec3 = vec3(400.0, 1.0, 400.0);

/// Each with whether it is a ball.
fn places(count: usize) -> impl Iterator<Item = (bool, Vec3, Quat)> {
    let (side, mut random) = (((count / LAYERS) as f32).sqrt().ceil() as usize, fastrand::Rng::with_seed(1));
    (0..count).map(move |index| {
        let cell = vec3((index / LAYERS % side) as f32, (index % LAYERS) as f32 + 1.0, (index / LAYERS / side) as f32);
        (index % 4 == 3, cell * 1.8, Quat::from_scaled_axis(vec3(random.f32(), random.f32(), random.f32()) * 3.0))
    })
}

fn ours(count: usize) -> World {
    let alone = |object| {
        let mut level = Level::new();
        level.add_object(object, &[]);
        level
    };
    let mut world = World::new(alone(Object::new(Shape::Box).scaled(FLOOR)));
    world.add_prefab("box", alone(Object::new(Shape::Box)));
    world.add_prefab("ball", alone(Object::new(Shape::Sphere)));
    for (is_ball, at, turn) in places(count) {
        let mut entity = Entity::new("").with_prefab(if is_ball { "ball" } else { "box" });
        entity.transform = Affine3A::from_rotation_translation(turn, at);
        let id = world.spawn(entity);
        world.set_rigid_body(id, Some(RigidBody::default())).expect("it is within the limit");
    }
    world
}

fn bare(count: usize) -> PhysicsWorld {
    let (mut world, half, usual) = (PhysicsWorld::new(), FLOOR / 2.0, RigidBody::default());
    world.insert_collider(ColliderBuilder::cuboid(half.x, half.y, half.z).friction(usual.friction), None);
    for (is_ball, at, turn) in places(count) {
        let collider = if is_ball { ColliderBuilder::ball(0.5) } else { ColliderBuilder::cuboid(0.5, 0.5, 0.5) };
        let body = RigidBodyBuilder::dynamic().pose(Pose::from_parts(at, turn)).angular_damping(usual.angular_damping);
        world.insert(body, collider.friction(usual.friction).density(1000.0 * usual.density));
    }
    world
}

pub fn run() {
    let times = SIZES.map(|count| {
        let (mut ours, mut bare, mut times) = (ours(count), bare(count), [Duration::ZERO; 2]);
        for _ in 0..STEPS {
            let start = Instant::now();
            ours.step();
            let middle = Instant::now();
            bare.step();
            times = [times[0] + (middle - start), times[1] + middle.elapsed()];
        }
        let [ours, bare] = times.map(|time| time.as_secs_f64() * 1e3 / f64::from(STEPS));
        println!("{count} bodies: {ours:.2} ms a step, {:.2} times bare rapier's {bare:.2} ms", ours / bare);
        [ours, bare]
    });
    let [ours, bare] = [0, 1].map(|side| times[1][side] / times[0][side]);
    println!("ten times the bodies: {ours:.1} times the time, and in bare rapier {bare:.1}");
}
