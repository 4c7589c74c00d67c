//! Animated models that a program builds.

mod dummy;

use glyphray::glam::{Affine3A, Quat, Vec3, vec3};
use glyphray::level::RigBuilder;
use glyphray::scene::{MorphDelta, Node, Track};
use glyphray::{Camera, Level, Mesh, Object, Scene, Shape, Show, Vertex, View};
use proptest::prelude::*;

use crate::{render, seeded};

const CORNERS: [Vec3; 3] = [Vec3::ZERO, Vec3::X, Vec3::Y];

fn triangle(corners: [Vec3; 3]) -> Mesh {
    let mut builder = Mesh::builder();
    let corners = corners.map(|at| builder.add_vertex(Vertex::new(at)));
    builder.add_triangle(corners);
    builder.build()
}

/// Whether the level at `time` has the outline of a still triangle.
fn looks_like(level: &Level, time: f64, corners: [Vec3; 3]) -> bool {
    let camera = Camera::new(vec3(1.03, 1.01, 7.0), vec3(1.03, 1.01, 0.0));
    let [posed, still] = [level.object_at(0, time), Object::new(triangle(corners))].map(|object| {
        let mut scene = Scene::new();
        scene.add(object);
        let picture = render(&scene, View::new(camera).with_show(Show::Depth), 32);
        Vec::from_iter(picture.pixels().iter().map(|pixel| pixel[0] > 0))
    });
    posed.contains(&true) && posed == still
}

#[test]
fn a_skin_moves_each_vertex_by_its_joints() {
    let mut rig = RigBuilder::new();
    // A child may come before its parent.
    let tip = rig.add_node(Node::new().with_parent(1).with_translation(Vec3::Y));
    let root = rig.add_node(Node::new());
    let skin = rig.add_skin([(root, Affine3A::IDENTITY), (tip, Affine3A::from_translation(Vec3::NEG_Y))]);
    let many = [(0, 1.0), (0, 1.0), (0, 1.0), (1, 1.0), (1, 2.0)];
    let mesh = triangle(CORNERS).with_joint_weights([&[(0, 1.0)][..], &many, &[(1, 9.0)]]).unwrap();
    rig.add_skinned_object(root, skin, Object::new(mesh));
    rig.add_clip("", [Track::translation(tip, [(0.0, Vec3::Y), (2.0, Vec3::Y * 5.0)])]);
    let level = rig.build().unwrap();
    assert_eq!((level.animations()[0].name.as_str(), level.animations()[0].seconds), ("1", 2.0));
    assert!(looks_like(&level, 0.0, CORNERS));
    assert!(looks_like(&level, 1.0, [Vec3::ZERO, vec3(1.0, 1.0, 0.0), Vec3::Y * 3.0]));
}

#[test]
fn morph_targets_blend_in_under_an_objects_own_transform() {
    let targets = [[Vec3::ZERO, Vec3::X, Vec3::ZERO], [Vec3::ZERO, Vec3::ZERO, Vec3::Y]];
    let mesh = triangle(CORNERS).with_morph_targets(targets.map(|target| target.map(MorphDelta::new))).unwrap();
    let mut rig = RigBuilder::new();
    let node = rig.add_node(Node::new());
    rig.add_object(node, Object::new(mesh).translated(Vec3::NEG_X));
    let keys = [(0.0, &[1.0][..]), (1.0, &[0.0, 2.0]), (2.0, &[])];
    rig.add_clip("grow", [Track::morph_weights(node, keys).stepped()]);
    let level = rig.build().unwrap();
    assert!(looks_like(&level, 0.5, [Vec3::NEG_X, Vec3::X, vec3(-1.0, 1.0, 0.0)]));
    assert!(looks_like(&level, 1.5, [Vec3::NEG_X, Vec3::ZERO, vec3(-1.0, 3.0, 0.0)]));
}

#[test]
fn a_rig_that_makes_no_sense_is_refused_with_the_place() {
    let refusal = |change: &dyn Fn(&mut RigBuilder) -> usize| {
        let mut rig = RigBuilder::new();
        rig.add_node(Node::new());
        rig.add_skin([(0, Affine3A::IDENTITY)]);
        change(&mut rig);
        rig.build().unwrap_err().to_string()
    };
    let ball = || Object::new(Shape::Sphere);
    let skinned = || Object::new(triangle(CORNERS).with_joint_weights([[(1, 1.0)]; 3]).unwrap());
    let clip =
        |rig: &mut RigBuilder, node, keys: &[(f32, Vec3)]| rig.add_clip("a", [Track::scale(node, keys.to_vec())]);
    for (message, wanted) in [
        (refusal(&|rig| rig.add_node(Node::new().with_parent(1))), "node 1: it is its own ancestor"),
        (refusal(&|rig| rig.add_node(Node::new().with_parent(7))), "node 1: there is no node 7"),
        (refusal(&|rig| rig.add_node(Node::new().with_rotation(Quat::NAN))), "node 1: its transform is not finite"),
        (refusal(&|rig| rig.add_skin([(3, Affine3A::IDENTITY)])), "skin 1, joint 0: there is no node 3"),
        (refusal(&|rig| clip(rig, 1, &[(0.0, Vec3::ONE)])), "clip 0, track 0: there is no node 1"),
        (refusal(&|rig| clip(rig, 0, &[])), "it has no keys"),
        (refusal(&|rig| clip(rig, 0, &[(1.0, Vec3::ONE), (0.0, Vec3::ONE)])), "its times do not rise"),
        (refusal(&|rig| rig.add_object(1, ball())), "object 0: there is no node 1"),
        (refusal(&|rig| rig.add_skinned_object(0, 1, skinned())), "object 0: there is no skin 1"),
        (refusal(&|rig| rig.add_skinned_object(0, 0, skinned())), "uses 2 joints, and skin 0 has 1"),
        (refusal(&|rig| rig.add_skinned_object(0, 0, ball())), "not a mesh with joint weights"),
    ] {
        assert!(message.contains(wanted), "{message}");
    }
}

#[test]
fn weights_and_targets_have_to_fit_the_mesh() {
    let weights = |each: &[(usize, f32)], count| triangle(CORNERS).with_joint_weights(vec![each; count]);
    let target = |delta, count| triangle(CORNERS).with_morph_targets([vec![MorphDelta::new(delta); count]]);
    for (outcome, wanted) in [
        (weights(&[(0, 1.0)], 2), "weights for 2"),
        (weights(&[(0, 1.0)], 4), "weights for more"),
        (weights(&[(0, 0.0)], 3), "vertex 0: 0 joints weigh on it"),
        (weights(&[(0, 1.0); 17], 3), "17 joints"),
        (weights(&[(0, -1.0)], 3), "a weight of -1"),
        (weights(&[(65_536, 1.0)], 3), "over the limit"),
        (target(Vec3::X, 2), "morph target 0: the mesh has 3 vertices"),
        (target(Vec3::NAN, 3), "not finite"),
    ] {
        assert!(outcome.as_ref().is_err_and(|error| error.to_string().contains(wanted)), "{outcome:?}");
    }
}

#[test]
fn a_chain_of_any_length_is_built() {
    let mut rig = RigBuilder::new();
    for parent in 1..100_000 {
        rig.add_node(Node::new().with_parent(parent));
    }
    rig.add_node(Node::new().with_translation(Vec3::X));
    rig.add_object(0, Object::new(Shape::Box));
    assert_eq!(rig.build().unwrap().object_at(0, 0.0).transform.translation.x, 1.0);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_indices_and_numbers_give_a_level_or_an_error(
        nodes in prop::collection::vec((prop::option::of(0..5_usize), prop::sample::select(&[0.0, 1.0, -1.0, 1e30][..])), 3..6),
        [moved, joint, holder] in [0..4_usize, 0..4_usize, 0..4_usize],
        times in prop::collection::vec(prop::sample::select(&[0.0, 1.0, 1e30, f32::NAN][..]), 0..3),
    ) {
        let mut rig = RigBuilder::new();
        for (parent, scale) in nodes {
            let node = Node::new().with_scale(Vec3::splat(scale));
            rig.add_node(parent.map_or(node.clone(), |parent| node.with_parent(parent)));
        }
        let skin = rig.add_skin([(joint, Affine3A::IDENTITY)]);
        rig.add_skinned_object(holder, skin, Object::new(triangle(CORNERS).with_joint_weights([[(0, 1.0)]; 3]).unwrap()));
        rig.add_clip("a", [Track::morph_weights(moved, times.into_iter().map(|time| (time, [time])))]);
        if let Ok(level) = rig.build() {
            level.add_to(&mut Scene::new(), level.framing(1.0), 0.5);
        }
    }
}
