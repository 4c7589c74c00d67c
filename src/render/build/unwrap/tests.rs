//! Unwrapping, against the lookup that `lookup.wgsl` makes.

use glam::{Quat, Vec3Swizzles, vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::scene::{Group, Mesh, Vertex};

fn scene_of(objects: impl IntoIterator<Item = Object>) -> Scene {
    let mut scene = Scene::new();
    scene.add_group(&objects.into_iter().collect::<Group>());
    scene
}

/// Whether a point of a surface has a cell along each axis that the lookup takes.
fn is_covered(unwrapped: &Unwrapped, point: Vec3, normal: Vec3, is_back: bool) -> bool {
    let (cells, on_lattice) =
        (CellTable::new(&unwrapped.keys), (point - unwrapped.lattice.origin) / unwrapped.lattice.spacing);
    (0..3).filter(|&axis| normal[axis].abs() > 0.8 * normal.abs().max_element()).all(|axis| {
        let cell = [on_lattice.yzx(), on_lattice.zxy(), on_lattice][axis].as_uvec3();
        let side = raster::side_of(axis, normal[axis] < 0.0, is_back);
        cells.entries.iter().any(|entry| entry[..2] == [cell.x | cell.y << 16, cell.z | side << 16])
    })
}

fn vector() -> impl Strategy<Value = Vec3> {
    [-1.0..1.0_f32, -1.0..1.0, -1.0..1.0].prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_point_of_a_triangle_has_texels_on_both_sides(corners in [vector(), vector(), vector()], weights in vector(), scale in -6..6) {
        let corners @ [a, b, c] = corners.map(|corner| corner * 10_f32.powi(scale));
        let mut builder = Mesh::builder();
        let indices = corners.map(|corner| builder.add_vertex(Vertex::new(corner)));
        builder.add_triangle(indices);
        let scene = scene_of([Object::new(builder.build())]);
        let scenery = Scenery::of(&scene);
        let unwrapped = scenery.unwrap(4.0 * scenery.coarsest, 1.0, 8);
        let weights = weights.abs() / weights.abs().element_sum();
        let (point, normal) = (a * weights.x + b * weights.y + c * weights.z, (b - a).cross(c - a));
        prop_assert!(is_covered(&unwrapped, point, normal, false) && is_covered(&unwrapped, point, -normal, true));
    }

    #[test]
    fn every_point_of_a_stretched_ball_has_texels(toward in vector(), stretch in vector(), turn in vector()) {
        let ball = Object::new(Shape::Sphere).scaled(stretch.abs() + 0.3).rotated(Quat::from_scaled_axis(turn));
        let (scene, transform) = (scene_of([ball.clone()]), ball.transform);
        let unwrapped = Scenery::of(&scene).unwrap(0.1, 1.0, 8);
        let normal = transform.matrix3.inverse().transpose() * toward;
        prop_assert!(is_covered(&unwrapped, transform.transform_point3(toward.normalize() / 2.0), normal, false));
    }
}

#[test]
fn a_vast_ground_has_texels_only_near_what_stands_on_it() {
    let ground = |width: f32| Object::new(Shape::Box).scaled(vec3(width, 1.0, width)).translated(Vec3::NEG_Y);
    let [small, vast] =
        [20.0, 2e4].map(|width| Scenery::of(&scene_of([ground(width), Object::new(Shape::Box)])).coarsest);
    assert!(vast < 0.5 && (vast / small - 1.0).abs() < 0.01, "{small} and {vast}");
}
