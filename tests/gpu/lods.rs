//! Meshes with more triangles than the picture has pixels: built in chunks, and traced as LODs from afar.

use std::f32::consts::TAU;

use glyphray::glam::{Affine3A, Quat, Vec3, vec3};
use glyphray::{
    Camera, Color, Light, Material, Mesh, MeshBuilder, Object, Picture, Scene, Shape, Show, Vertex, View, Vista,
};

use crate::{assert_alike, darkness, pixels, renderer};

/// Adds a grid of squares, through `place` of each point of the unit square.
fn add_sheet(builder: &mut MeshBuilder, [across, along]: [u32; 2], place: impl Fn(f32, f32) -> Vec3) {
    let points = (0..=along).flat_map(|row| (0..=across).map(move |column| (column, row)));
    let vertex = |(column, row)| Vertex::new(place(column as f32 / across as f32, row as f32 / along as f32));
    let corners: Vec<_> = points.map(|point| builder.add_vertex(vertex(point))).collect();
    for corner in (0..along).flat_map(|row| (0..across).map(move |column| (row * (across + 1) + column) as usize)) {
        let [a, b, c, d] = [0, 1, across + 1, across + 2].map(|offset| corners[corner + offset as usize]);
        builder.add_triangle([a, b, c]);
        builder.add_triangle([b, d, c]);
    }
}

fn hills(side: u32) -> Mesh {
    let mut builder = Mesh::builder();
    add_sheet(&mut builder, [side; 2], |u, v| {
        vec3(2.0 * u - 1.0, 0.1 * (9.0 * u).sin() * (8.0 * v).cos(), 2.0 * v - 1.0)
    });
    builder.build()
}

fn glowing(mesh: Mesh) -> Scene {
    let mut scene = darkness();
    scene.add(Object::new(mesh).with_material(&Material::new(Color::WHITE).unlit()));
    scene
}

/// With a vista anywhere, every triangle is traced.
fn in_full(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    scene.add(Object::new(Shape::Box).translated(Vec3::Y * 1e3).showing(Vista::Portal(Affine3A::IDENTITY)));
    scene
}

fn covered(picture: &Picture) -> usize {
    picture.pixels().iter().filter(|pixel| pixel[0] > 0).count()
}

/// Whether it is traced in less than full detail, by how bright `Show::Cost` is.
fn is_simplified(scene: &Scene, view: View) -> bool {
    let [own, full] = [scene, &in_full(scene)].map(|scene| {
        let picture = pixels(scene, view.with_show(Show::Cost), 48, 48);
        picture.pixels().iter().map(|pixel| f64::from(pixel[0]) + f64::from(pixel[1])).sum::<f64>()
    });
    own < 0.9 * full
}

#[test]
fn a_mesh_of_several_chunks_reports_its_progress_has_no_cracks_and_looks_as_it_does_in_full() {
    let mesh = hills(400);
    let (scene, mut shares) = (glowing(mesh.clone()), Vec::new());
    renderer().prepare(&scene, &View::flat(), |share| shares.push(share)).unwrap();
    assert!(shares.len() > 1 && shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");

    // From low over one side, so that neighbouring chunks are in different LODs.
    for (eye, side) in [(vec3(0.0, 1.0, 0.1), 64), (vec3(0.7, 0.5, 0.0), 150), (vec3(0.0, 0.5, 0.7), 90)] {
        let picture = pixels(&scene, View::new(Camera::new(eye, eye.with_y(0.0) * 0.5).with_fov(40.0)), side, side);
        assert_eq!(covered(&picture), picture.pixels().len());
    }

    let mut lit = darkness();
    lit.add(Object::new(mesh));
    lit.add_light(Light::point(vec3(1.5, 0.5, 0.0), Color::WHITE, 4.0));
    let view = View::new(Camera::new(vec3(0.0, 1.6, 1.8), Vec3::ZERO));
    assert_alike(&pixels(&lit, view, 96, 96), &pixels(&in_full(&lit), view, 96, 96), 16, 0.01);
    assert!(is_simplified(&lit, view));
}

/// The posts are a fifth of a pixel wide, and the wires a twentieth: in full, too, most rays pass them by.
#[test]
fn wires_and_railings_cover_what_they_do_in_full_as_the_eye_moves() {
    let mut builder = Mesh::builder();
    // Most of the triangles are in a ground that simplifies well, so that the chunk is sure to.
    add_sheet(&mut builder, [220; 2], |u, v| vec3(2.0 * u - 1.0, -1.0, 2.0 * v - 1.0));
    for index in 0..40 {
        let (radius, lean) = if index % 2 == 0 { (0.005, 0.05) } else { (0.001, 1.3) };
        let tube = |round: f32, along: f32| {
            let out = Quat::from_rotation_y(TAU * (round % 1.0)) * Vec3::X * radius;
            Quat::from_rotation_z(lean) * (out + Vec3::Y * (along - 0.5)) + vec3(0.04, 0.01, 0.0) * (index - 20) as f32
        };
        add_sheet(&mut builder, [5, 60], tube);
    }
    let scene = glowing(builder.build());
    let whole = in_full(&scene);
    for frame in 0..12 {
        let view = View::new(Camera::new(vec3(0.0, -1.0, 3.0), Vec3::ZERO).orbited(frame as f32 * 0.7));
        let [seen, wanted] = [&scene, &whole].map(|scene| pixels(scene, view, 48, 48));
        assert!(covered(&wanted) > 50);
        assert_alike(&seen, &wanted, 0, 0.002);
    }
    // Where a pixel is as large, the ground is simplified.
    let from_above = View::new(Camera::new(vec3(0.0, 20.0, 0.1), Vec3::NEG_Y).with_fov(5.0));
    assert!(is_simplified(&scene, from_above));
}
