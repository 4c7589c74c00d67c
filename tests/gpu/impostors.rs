//! Far instances and far clusters of them, against the same scene with every triangle traced.

use std::f32::consts::PI;

use glyphray::glam::{Quat, UVec2, Vec3, vec3};
use glyphray::{Camera, Color, Group, Light, Material, Mesh, Object, Picture, Scene, Shape, Vertex, View};

use crate::lods::{brightness, covered, in_full, is_simplified};
use crate::{Random, assert_alike, darkness, pixels, renderer};

fn mesh_of(path: &str, bytes: &[u8]) -> Mesh {
    let level = glyphray::load_embedded(path, &[(path, bytes)]).unwrap().level;
    let Shape::Mesh(mesh) = &level.objects().next().unwrap().shape else { unreachable!() };
    mesh.clone()
}

/// About a unit tall.
fn fir() -> Object {
    Object::new(mesh_of("fir.ply", include_bytes!("../../scenes/forest/fir.ply"))).scaled(Vec3::splat(1.0 / 12_000.0))
}

/// A squashed ball of 1,152 triangles.
fn pebble() -> Object {
    let mut builder = Mesh::builder();
    for (ring, spoke) in (0..=24_u8).flat_map(|ring| (0..=24_u8).map(move |spoke| (ring, spoke))) {
        let turn =
            Quat::from_rotation_y(PI * f32::from(spoke) / 12.0) * Quat::from_rotation_x(PI * f32::from(ring) / 24.0);
        builder.add_vertex(Vertex::new(turn * Vec3::Y).with_normal(turn * Vec3::Y));
    }
    for corner in (0..24).flat_map(|ring| (0..24).map(move |spoke| ring * 25 + spoke)) {
        builder.add_triangle([corner, corner + 25, corner + 1]);
        builder.add_triangle([corner + 1, corner + 25, corner + 26]);
    }
    Object::new(builder.build()).scaled(vec3(0.4, 0.25, 0.3)).translated(Vec3::Y * 0.25)
}

/// A square of copies, a unit apart, each turned its own way. Their ids count from 1.
fn field(object: &Object, side: u32) -> Scene {
    let (mut scene, mut random) = (darkness(), Random(3));
    let copy = |index: u32| {
        let place = vec3((index % side) as f32, 0.0, (index / side) as f32) - vec3(0.5, 0.0, 0.5) * side as f32;
        let turned = object.clone().rotated(Quat::from_rotation_y(PI * random.number()));
        let mut copy = turned.translated(place + random.vector().with_y(0.0) * 0.2);
        copy.id = index + 1;
        copy
    };
    scene.add_group(&Group::from_iter((0..side * side).map(copy)));
    scene
}

fn on_ground(mut scene: Scene, light: Light) -> Scene {
    scene.add(Object::new(Shape::Box).scaled(vec3(400.0, 1.0, 400.0)).translated(Vec3::NEG_Y * 0.5));
    scene.add_light(light);
    scene
}

fn both(scene: &Scene, view: View, side: u32) -> [Picture; 2] {
    [scene, &in_full(scene)].map(|scene| pixels(scene, view, side, side))
}

fn views_from(eye: Vec3) -> impl Iterator<Item = View> {
    [0.0, 77.0, 200.0].into_iter().map(move |degrees| View::new(Camera::new(eye, Vec3::ZERO).orbited(degrees)))
}

fn lights(distance: f32) -> [Light; 2] {
    let toward = vec3(1.0, 0.7, 0.4);
    [Light::sun(toward, Color::WHITE, 1.0), Light::point(toward * distance, Color::WHITE, 1.6 * distance * distance)]
}

#[test]
fn a_far_solid_keeps_its_outline_its_shading_and_its_shadow() {
    for light in lights(30.0) {
        let scene = on_ground(field(&pebble(), 24), light);
        for view in views_from(vec3(0.0, 9.0, 9.0)) {
            let [seen, wanted] = both(&scene, view, 128);
            assert!(seen.pixels() != wanted.pixels());
            assert_alike(&seen, &wanted, 40, 0.06);
        }
    }
}

#[test]
fn far_foliage_is_as_dense_and_as_bright() {
    let glowing = field(&fir().with_material(&Material::new(Color::WHITE).unlit()), 16);
    for view in views_from(vec3(0.0, 8.0, 12.0)) {
        let [seen, wanted] = both(&glowing, view, 128).each_ref().map(covered).map(|count| count as f64);
        assert!((seen / wanted - 1.0).abs() < 0.03, "{seen} for {wanted}");
        assert!(is_simplified(&glowing, view));
    }
    for scene in lights(30.0).map(|light| on_ground(field(&fir(), 16), light)) {
        for view in views_from(vec3(0.0, 8.0, 12.0)) {
            let [seen, wanted] = both(&scene, view, 128).each_ref().map(brightness);
            assert!((seen / wanted - 1.0).abs() < 0.04, "{seen} for {wanted}");
        }
    }
}

#[test]
fn near_instances_are_traced_in_full() {
    let scene = on_ground(field(&fir(), 12), lights(1.0)[0]);
    let [seen, wanted] = both(&scene, View::new(Camera::new(vec3(0.0, 9.0, 1.0), Vec3::ZERO).with_fov(10.0)), 96);
    assert!(seen.pixels() == wanted.pixels());
}

#[test]
fn far_clusters_are_about_as_bright_and_a_pick_finds_an_object_in_one() {
    let scene = on_ground(field(&pebble(), 260), lights(1.0)[0]);
    for view in views_from(vec3(0.0, 150.0, 150.0)) {
        let [seen, wanted] = both(&scene, view, 128).each_ref().map(brightness);
        assert!((seen / wanted - 1.0).abs() < 0.15, "{seen} for {wanted}");
        assert!(is_simplified(&scene, view));
    }
    let view = View::new(Camera::new(vec3(0.0, 250.0, 1.0), Vec3::ZERO));
    // The twin is stored at other addresses, which must not show.
    let twin = on_ground(field(&pebble(), 260), lights(1.0)[0]);
    assert!(pixels(&twin, view, 128, 128).pixels() == pixels(&scene, view, 128, 128).pixels());
    let picks =
        (20..44).filter_map(|x| renderer().pick(&scene, &view, UVec2::splat(64), 1.0, UVec2::new(x, 30)).unwrap());
    let of_pebbles: Vec<_> = picks.filter(|pick| pick.id != 0).collect();
    assert!(of_pebbles.len() > 2);
    for pick in of_pebbles {
        let place = vec3(((pick.id - 1) % 260) as f32, 0.0, ((pick.id - 1) / 260) as f32) - vec3(130.0, 0.0, 130.0);
        assert!(place.distance(pick.point) < 3.0, "{pick:?} is not near {place}");
    }
}
