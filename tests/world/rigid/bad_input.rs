use glyphray::glam::{Affine3A, vec3};
use glyphray::level::{Joint, JointKind, Motor};
use glyphray::world::Entity;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[test]
fn a_bad_key_is_an_error_with_its_place() {
    let joint = |keys: &str| format!("body = true\n[[joint]]\nat = [0, 0, 0]\n{keys}");
    for (keys, cause) in [
        ("body.mass = 0", "`mass` should be"),
        ("body.mass = -1", "`mass` should be"),
        ("body.density = nan", "`density` should be"),
        ("body.velocity = [inf, 0, 0]", "`velocity`"),
        ("body = { mass = 1, density = 1 }", "not both"),
        ("body.layer = 33", "from 1 to 32"),
        ("body = 5", "true, false or a table"),
        ("body = true\nspin = 5", "needs `kinematic = true`"),
        ("body = true\nrepeat.count = 20001", "limit of 20000 rigid bodies"),
        ("[[joint]]\ntype = 'ball'\nbody = 'crate'\nat = [0, 0, 0]", "is no rigid body"),
        (&joint("type = 'ball'\nbody = 'crat'"), "did you mean `crate`"),
        (&joint("type = 'ball'\nbody = 'crate'\nto = 'crate'"), "to itself"),
        (&joint("type = 'hinge'\nbody = 'crate'\nlimits = [9, 1]"), "the least, and then the most"),
        (&joint("type = 'ball'\nbody = 'crate'\nrepeat.count = 2"), "finds no `crate#2`"),
        (&joint("type = 'ball'\nbody = 'crate'\nrepeat.count = 20001"), "limit of 20000 joints"),
        ("[kinds.a]\n[[entity]]\nclass = 'player'\nat = [0, 0, 0]\nbody = true", "neither a player"),
    ] {
        let level = format!("format = 1\n[[box]]\nname = 'crate'\n{keys}");
        let error = glyphray::parse_level(&level, "yard.toml").unwrap_err().to_string();
        assert!(error.contains("yard.toml:") && error.contains(cause), "{keys}: {error}");
    }
}

#[test]
fn a_key_that_a_joint_has_no_use_for_is_a_warning() {
    let joint = "[[joint]]\ntype = 'fixed'\nbody = 'a'\nat = [0, 0, 0]\nmotor.speed = 1";
    let loaded = glyphray::parse_level(&format!("format = 1\n[[box]]\nname = 'a'\nbody = true\n{joint}"), "a.toml");
    let warnings = loaded.unwrap().warnings.concat();
    assert!(warnings.contains("a.toml:9") && warnings.contains("a fixed joint has no use for `motor`"), "{warnings}");
}

#[test]
fn a_program_is_told_of_a_bad_number() {
    let mut world = world_of("[[box]]\nname = 'a'");
    let (id, mut body) = (world.find("a").unwrap(), RigidBody::default());
    body.mass = Some(-2.0);
    assert!(world.set_rigid_body(id, Some(body)).unwrap_err().to_string().contains("`mass` should be"));
    assert!(world.add_joint(Joint::new(JointKind::Ball, Vec3::ZERO), id, None).is_err());
    world.set_rigid_body(id, Some(RigidBody::default())).unwrap();
    assert!(world.add_joint(Joint::new(JointKind::Ball, Vec3::NAN), id, None).is_err());
}

#[test]
fn bodies_that_start_inside_each_other_come_apart_gently() {
    let mut world = world_of(&format!("{FLOOR}[[box]]\nat = [0, 0.3, 0]\nbody = true\nrepeat.count = 6"));
    let fastest = |world: &World| world.rigid_bodies().map(|(_, body)| body.velocity.length()).fold(0.0, f32::max);
    assert!(range_over(&mut world, 8.0, fastest).1 < 8.0);
    for (id, body) in world.rigid_bodies() {
        let at = world.center_of_mass(id).unwrap();
        assert!(body.is_asleep && at.y > 0.45 && at.length() < 8.0, "{at}");
    }
}

#[test]
fn a_crowd_in_one_place_is_stacked_above_it() {
    let world = after(0.05, &format!("{FLOOR}[[box]]\nname = 'a'\nat = [0, 1, 0]\nbody = true\nrepeat.count = 2000"));
    assert!(at(&world, "a#2000").y - at(&world, "a#1999").y > 1.0);
}

#[test]
fn a_body_that_falls_out_of_the_level_goes_to_sleep() {
    let world = after(10.0, &format!("{FLOOR}[[box]]\nname = 'a'\nat = [500, 0, 0]\nbody = true"));
    assert!(body(&world, "a").is_asleep && at(&world, "a").y < -250.0);
}

fn wild() -> impl Strategy<Value = f32> {
    prop::sample::select(
        &[0.0, 1.0, -1.0, 0.3, 1e-30, 1e-4, 900.0, 1e6, 1e8, -1e20, f32::MAX, f32::INFINITY, f32::NAN][..],
    )
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_number_stops_a_step_or_a_save(changes in prop::collection::vec((0..14, wild(), wild()), 1..8)) {
        let mut world = world_of(&format!("{FLOOR}[[box]]\nname = 'witness'\nat = [90, 0.5, 90]\nbody = true"));
        let [a, b] = [0.5, 1.2].map(|height| world.spawn(Entity::new("").with_prefab("crate").at(Vec3::Y * height)));
        [a, b].into_iter().for_each(|id| world.set_rigid_body(id, Some(RigidBody::default())).unwrap());
        let joint = world.add_joint(Joint::new(JointKind::Hinge, Vec3::Y), a, Some(b)).unwrap();
        for (what, x, y) in changes {
            let vector = vec3(x, y, 1.0);
            match what {
                0 => world.rigid_body_mut(a).unwrap().mass = Some(x),
                1 => world.rigid_body_mut(b).unwrap().density = x,
                2 => world.rigid_body_mut(a).unwrap().velocity = vector,
                3 => world.rigid_body_mut(a).unwrap().angular_velocity = vector,
                4 => world.get_mut(a).unwrap().set_position(vector),
                5 => world.get_mut(b).unwrap().transform = Affine3A::from_scale(vector),
                6 => world.apply_impulse(a, vector, Vec3::X * y),
                7 => world.joint_mut(joint).unwrap().joint.motor = Some(Motor::new(x)),
                8 => world.joint_mut(joint).unwrap().frames[0] = Affine3A::from_translation(vector),
                9 => world.joint_mut(joint).unwrap().joint.limits = Some([x, y]),
                10 => world.joint_mut(joint).unwrap().joint.kind = JointKind::Spring,
                11 => world.rigid_body_mut(b).unwrap().is_kinematic ^= true,
                12 => world.rigid_body_mut(b).unwrap().friction = x,
                _ => world.gravity = vector,
            }
            run(&mut world, 0.05);
        }
        prop_assert!(at(&world, "witness").is_finite());
        let is_simulated = |id| world.center_of_mass(id).is_some_and(|center| center.length() < 1e9);
        prop_assert!(world.rigid_bodies().all(|(id, body)| body.velocity.is_finite() || !is_simulated(id)));
        prop_assert!(world.snapshot().write(std::io::sink()).is_ok());
    }
}
