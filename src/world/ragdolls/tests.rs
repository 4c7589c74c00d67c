//! Ragdolls of the built-in dummy, and of chains that are made here.

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::formats::{LoadError, load_embedded};
use crate::level::{JointKind, Level, RigBuilder, RigidBody};
use crate::scene::{Bounds, Camera, Mesh, Node, Object, Scene, Shape, Vertex};
use crate::world::{Entity, EntityId, STEP_SECONDS, Snapshot, World};

const DUMMY: &[u8] = include_bytes!("../../../scenes/ragdolls/dummy.glb");
const FLOOR: &str = "[[box]]\nsize = [40, 1, 40]\nat = [0, -0.5, 0]\n";

fn level(text: &str) -> Result<Level, LoadError> {
    let text = format!("format = 1\n{text}");
    let files =
        [("a.toml", text.as_bytes()), ("dummy.glb", DUMMY), ("flat.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")];
    Ok(load_embedded("a.toml", &files)?.level)
}

/// A dummy with these keys, and a floor.
fn world_with(keys: &str) -> (World, EntityId) {
    let world = World::new(level(&format!("{FLOOR}[[model]]\nname = 'it'\nfile = 'dummy.glb'\n{keys}")).unwrap());
    let id = world.find("it").unwrap();
    (world, id)
}

fn run(world: &mut World, seconds: f32) {
    (0..(seconds * 60.0).round() as u32).for_each(|_| world.step());
}

#[track_caller]
fn settle(world: &mut World) {
    let start = world.time();
    while world.rigid_bodies().any(|(_, body)| !body.is_kinematic && !body.is_asleep) {
        world.step();
        assert!(world.time() < start + 12.0, "it never sleeps");
    }
}

fn drawn(world: &World) -> Vec<Object> {
    let mut scene = Scene::new();
    world.add_to(&mut scene, Camera::new(Vec3::Z, Vec3::ZERO), world.time());
    scene.objects
}

/// Every skinned vertex, where it is drawn.
fn skin(world: &World) -> Vec<Vec3> {
    let mut points = Vec::new();
    for object in drawn(world) {
        let Some(deformed) = object.deformed() else { continue };
        let vertices = 0..deformed.mesh.vertices.positions.len();
        points.extend(vertices.map(|vertex| object.transform.transform_point3(deformed.position(vertex))));
    }
    points
}

fn farthest(one: &[Vec3], other: &[Vec3]) -> f32 {
    assert!(one.len() == other.len() && !one.is_empty());
    one.iter().zip(other).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

/// Each joint's second frame as its first sees it.
fn strains(world: &World) -> impl Iterator<Item = (crate::level::Joint, Affine3A)> {
    world.joints().filter_map(|(_, it)| {
        let [own, base] =
            [(it.body, it.frames[0]), (it.to?, it.frames[1])].map(|(id, at)| world.world_transform(id).unwrap() * at);
        Some((it.joint, base.inverse() * own))
    })
}

/// A square tube of length 2 along +X, with so many joints and no animation. A ball hangs on the last.
fn chain(joints: usize) -> Level {
    let (mut rig, mut mesh, length) = (RigBuilder::new(), Mesh::builder(), 2.0 / joints as f32);
    rig.add_node(Node::new());
    (1..joints).for_each(|it| _ = rig.add_node(Node::new().with_parent(it - 1).with_translation(Vec3::X * length)));
    let skin = rig.add_skin((0..joints).map(|it| (it, Affine3A::from_translation(Vec3::NEG_X * length * it as f32))));
    for ring in 0..=joints as u32 {
        for (y, z) in [(-0.08, -0.08), (0.08, -0.08), (0.08, 0.08), (-0.08, 0.08)] {
            mesh.add_vertex(Vertex::new(vec3(length * ring as f32, y, z)));
        }
        for [a, b] in (0..4).map(|side| [side, (side + 1) % 4].map(|it| 4 * ring + it)).filter(|_| ring > 0) {
            mesh.add_triangle([a - 4, b - 4, b]);
            mesh.add_triangle([a - 4, b, a]);
        }
    }
    let weights = (0..4 * (joints + 1)).map(|vertex| [((vertex / 4).min(joints - 1), 1.0)]);
    rig.add_skinned_object(0, skin, Object::new(mesh.build().with_joint_weights(weights).unwrap()));
    rig.add_object(joints - 1, Object::new(Shape::Sphere).scaled(Vec3::splat(0.2)).translated(Vec3::X * length));
    rig.build().unwrap()
}

#[test]
fn a_figure_gets_a_trunk_limbs_and_hinges_that_fold_the_right_way() {
    let (mut world, id) = world_with("animation = false\nbody = { kinematic = true, mass = 70 }");
    world.set_ragdoll(id, true).unwrap();
    let mass: f32 = world.bones(id).iter().map(|&bone| world.mass_of(bone).unwrap()).sum();
    assert!((mass - 70.0).abs() < 0.01 && (13..=17).contains(&world.bones(id).len()), "{mass} {:?}", world.bones(id));
    assert_eq!(world.joints().count(), world.bones(id).len() - 1);
    assert_knees_fold_back_and_elbows_forward(&world);
}

#[test]
fn straight_limbs_with_no_animation_fold_by_the_way_that_the_feet_point() {
    let mut unanimated = DUMMY.to_vec();
    let key = unanimated.windows(10).position(|text| text == b"animations").unwrap();
    unanimated[key] = b'_';
    let files = [("a.toml", &b"format = 1\nmodel = [{ name = 'it', file = 'a.glb' }]"[..]), ("a.glb", &unanimated)];
    let mut world = World::new(load_embedded("a.toml", &files).unwrap().level);
    world.set_ragdoll(world.find("it").unwrap(), true).unwrap();
    assert_knees_fold_back_and_elbows_forward(&world);
}

#[track_caller]
fn assert_knees_fold_back_and_elbows_forward(world: &World) {
    // It faces -Z. Each hinge, by its height, with the way that its bone's end goes as it folds.
    let hinges = world.joints().map(|(_, it)| it.joint).filter(|joint| joint.kind == JointKind::Hinge);
    let folds = hinges.map(|joint| {
        let [least, most] = joint.limits.unwrap();
        assert!(least > -15.0 && most > 120.0, "{least} {most}");
        ((joint.at.y * 100.0).round(), joint.axis.cross(Vec3::NEG_Y).z.round())
    });
    let mut folds: Vec<_> = folds.collect();
    folds.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(folds, [(50.0, 1.0), (50.0, 1.0), (115.0, -1.0), (115.0, -1.0)]);
}

#[test]
fn it_takes_over_where_the_animation_is_and_at_its_speed() {
    let keys = "at = [1, 5, 2]\nrotate = [0, 70, 0]\nscale = 1.5\nbody = { kinematic = true, velocity = [3, 0, 0] }";
    let (mut world, id) = world_with(keys);
    world.gravity = Vec3::ZERO;
    run(&mut world, 0.45);
    let (mut animated, before) = (world.clone(), skin(&world));
    world.set_ragdoll(id, true).unwrap();
    assert!(farthest(&before, &skin(&world)) < 1e-3);

    // The entity goes 5 cm in a step, and a foot up to 10 more.
    world.step();
    animated.step();
    let carried: Vec<_> = before.iter().map(|&point| point + Vec3::X * 3.0 * STEP_SECONDS).collect();
    let (error, by_animation) = (farthest(&skin(&world), &skin(&animated)), farthest(&carried, &skin(&animated)));
    assert!(error < 0.3 * by_animation, "{error} of {by_animation}");
}

#[test]
fn an_entity_that_a_program_moves_keeps_that_speed() {
    let (mut world, id) = world_with("animation = false");
    for step in 1..4 {
        world.get_mut(id).unwrap().set_position(Vec3::Z * 0.1 * step as f32);
        world.step();
    }
    world.set_ragdoll(id, true).unwrap();
    assert!(world.ragdoll_velocity(id).unwrap().abs_diff_eq(Vec3::Z * 6.0, 0.01));
}

#[test]
fn it_falls_down_stairs_in_one_piece_and_sleeps() {
    let stairs = "[[box]]\nsize = [1, 0.3, 4]\nat = [0, 1.65, 0]\nrepeat = { count = 6, step = [0.35, -0.3, 0] }";
    let keys =
        "at = [0, 1.8, 0]\nrotate = [0, -90, 0]\nragdoll = 0.2\nbody = { kinematic = true, velocity = [2.5, 0, 0] }";
    let (mut world, id) = world_with(&format!("{keys}\n{stairs}"));
    run(&mut world, 0.1);
    assert!(world.bones(id).is_empty());
    run(&mut world, 0.2);
    settle(&mut world);
    for (joint, strain) in strains(&world) {
        let (lean, turn) = (strain.x_axis.angle_between(glam::Vec3A::X).to_degrees(), Quat::from_affine3a(&strain));
        let (twist, [least, most]) = (2.0 * (turn.x / turn.w).atan().to_degrees(), joint.limits.unwrap());
        assert!(strain.translation.length() < 0.005 && lean < joint.swing.unwrap_or(0.0) + 3.0, "{joint:?} {lean}");
        assert!((least - 3.0..most + 3.0).contains(&twist), "{joint:?} {twist}");
    }
    let (lying, at) = (Bounds::around(skin(&world)).unwrap(), world.get(id).unwrap().position());
    assert!(lying.min.y > -0.05 && lying.max.y < 1.6 && lying.min.x > 0.5, "{lying:?}");
    assert!(at.cmpge(lying.min).all() && at.cmple(lying.max).all(), "{at}");
    let hit = world.solids().ray(at + Vec3::Y * 5.0, Vec3::NEG_Y * 9.0).unwrap();
    assert!(world.bones(id).contains(&world.owner_of(hit.id).unwrap()));
}

#[test]
fn a_save_goes_on_in_a_new_world_and_it_is_removed_whole() {
    let (mut world, id) = world_with("at = [0, 3, 0]\nragdoll = 0.3");
    let through_a_file = |world: &World| {
        let (mut bytes, (mut other, _)) = (Vec::new(), world_with("at = [0, 3, 0]\nragdoll = 0.3"));
        world.snapshot().write(&mut bytes).unwrap();
        other.restore(&Snapshot::parse(&bytes).unwrap()).unwrap();
        other
    };
    run(&mut world, 0.2);
    let (early, mut waiting) = (world.snapshot(), through_a_file(&world));
    [&mut world, &mut waiting].into_iter().for_each(|world| run(world, 0.3));
    assert_eq!(skin(&world), skin(&waiting));

    let mut loaded = through_a_file(&world);
    assert!(loaded.snapshot() == world.snapshot() && skin(&loaded) == skin(&world));
    [&mut world, &mut loaded].into_iter().for_each(|world| run(world, 0.3));
    assert!(farthest(&skin(&loaded), &skin(&world)) < 0.01);

    world.remove(id);
    assert_eq!((world.entities().count(), skin(&world).len()), (0, 0));
    loaded.restore(&early).unwrap();
    assert!(loaded.bones(id).is_empty() && loaded.entities().count() == 1 && !skin(&loaded).is_empty());
}

#[test]
fn it_is_teleported_whole_and_gets_up_where_it_lies() {
    let (mut world, id) = world_with("ragdoll = true");
    run(&mut world, 1.0);
    let (by, before) = (vec3(5.0, 0.0, -3.0), skin(&world));
    world.teleport(id, Affine3A::from_translation(by) * world.world_transform(id).unwrap());
    assert!(farthest(&Vec::from_iter(before.iter().map(|&point| point + by)), &skin(&world)) < 1e-3);

    // A joint that has parted does not stretch the skin.
    let (hand, before) = (*world.bones(id).last().unwrap(), skin(&world));
    world.get_mut(hand).unwrap().transform.translation.y += 0.2;
    assert!(farthest(&before, &skin(&world)) < 1e-4);

    world.set_ragdoll(id, false).unwrap();
    world.step();
    let standing = Bounds::around(skin(&world)).unwrap();
    assert!(standing.size().y > 1.7 && standing.center().with_y(0.0).distance(by) < 1.0, "{standing:?}");
    assert!(world.entities().count() == 1 && world.get(id).unwrap().is_solid);
}

#[test]
fn figures_that_start_inside_each_other_settle() {
    let (mut world, _) = world_with("ragdoll = true\nrepeat = { count = 3 }");
    let mut fastest = 0_f32;
    for _ in 0..90 {
        world.step();
        let speeds = world.entities().filter_map(|(id, _)| Some(world.ragdoll_velocity(id)?.length()));
        fastest = speeds.fold(fastest, f32::max);
    }
    // To fall over is about 3.
    assert!(fastest < 5.0, "{fastest}");
    settle(&mut world);
    let heap = Bounds::around(skin(&world)).unwrap();
    assert!(heap.size().x.max(heap.size().z) < 6.0 && heap.max.y < 1.2 && heap.min.y > -0.06, "{heap:?}");

    let (mut crowd, _) = world_with("ragdoll = true\nrepeat = { count = 10 }");
    crowd.step();
    assert!(Bounds::around(skin(&crowd)).unwrap().max.y > 7.0 * 1.8);
    assert!(strains(&crowd).all(|(_, strain)| strain.translation.length() < 0.1));
}

#[test]
fn a_joint_holds_the_nearest_bone_in_a_level_whose_z_is_up() {
    let model = "[[model]]\nname = 'it'\nfile = 'dummy.glb'\nanimation = false\nragdoll = true";
    let joint = "[[joint]]\ntype = 'ball'\nbody = 'it'\nat = [0.125, 0, 0.05]";
    let mut world = World::new(level(&format!("up = 'z'\n{model}\n{joint}")).unwrap());
    run(&mut world, 4.0);
    let hanging = Bounds::around(skin(&world)).unwrap();
    assert!(hanging.max.y < 0.4 && (-2.3..-1.5).contains(&hanging.min.y), "{hanging:?}");
}

#[test]
fn short_bones_are_merged_and_a_part_on_a_bone_goes_with_it() {
    let mut world = World::new(level(&format!("{FLOOR}[[box]]\nsize = [0.3, 1, 2]\nat = [1, 0.5, 0]")).unwrap());
    world.add_prefab("chain", chain(300));
    let id = world.spawn(Entity::new("").with_prefab("chain").at(Vec3::Y * 1.2));
    world.set_rigid_body(id, Some(RigidBody::default())).unwrap();
    world.set_ragdoll(id, true).unwrap();
    assert!((8..=12).contains(&world.bones(id).len()), "{:?}", world.bones(id));
    run(&mut world, 0.7);

    let (points, ball) = (skin(&world), Vec3::from(drawn(&world)[1].transform.translation));
    let tip = points[points.len() - 4..].iter().sum::<Vec3>() / 4.0;
    assert!(tip.y < 0.8 && points[points.len() / 2].y > 1.0 && ball.distance(tip) < 1e-3, "{tip} {ball}");
}

#[test]
fn a_model_with_no_skin_is_refused() {
    for (text, place) in [
        ("[[model]]\nfile = 'flat.obj'\nragdoll = true", "a.toml:4:11"),
        ("[kinds.a]\nbox = {}\nragdoll = 2", "a.toml:4:11"),
        ("[kinds.a]\nbox = {}\n[[entity]]\nclass = 'a'\nragdoll = true", "a.toml:6:11"),
    ] {
        let error = level(text).unwrap_err().to_string();
        assert!(error.contains(place) && error.contains("a ragdoll needs a model with a skin"), "{error}");
    }
    assert!(level("[[model]]\nfile = 'dummy.glb'\nragdoll = -1").is_err());

    let (mut world, id) = world_with("[[box]]\nname = 'crate'");
    let error = world.set_ragdoll(world.find("crate").unwrap(), true).unwrap_err().to_string();
    assert_eq!(error, "\"crate\" cannot be a ragdoll: it has no model with a skin");
    for scale in [0.0, -1.0, f32::NAN] {
        world.get_mut(id).unwrap().transform = Affine3A::from_scale(Vec3::splat(scale));
        assert!(world.set_ragdoll(id, true).is_err() && world.entities().count() == 2);
    }
}
