//! Meshes with more triangles than the picture has pixels: built in chunks, and traced as LODs from afar.

use std::f32::consts::TAU;

use glyphray::glam::{Affine3A, Quat, Vec3, vec3};
use glyphray::level::RigBuilder;
use glyphray::scene::{Node, Track};
use glyphray::{
    Camera, Color, Light, Material, Mesh, MeshBuilder, Object, Picture, Scene, Shape, Show, Vertex, View, Vista,
};

use crate::{Random, assert_alike, darkness, is_near, pixels, renderer};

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

/// With a screen whose camera magnifies without end, every triangle is traced.
pub fn in_full(scene: &Scene) -> Scene {
    with_far_box(scene, Vista::Screen(Camera::new(Vec3::Z, Vec3::ZERO).with_orthographic(1e-12)))
}

fn with_far_box(scene: &Scene, vista: Vista) -> Scene {
    let mut scene = scene.clone();
    scene.add(Object::new(Shape::Box).translated(Vec3::NEG_Y * 1e4).showing(vista));
    scene
}

/// The mean of the red, green and blue bytes.
pub fn brightness(picture: &Picture) -> f64 {
    let sum: f64 = picture.pixels().iter().flat_map(|pixel| &pixel[..3]).copied().map(f64::from).sum();
    sum / (3 * picture.pixels().len()) as f64
}

pub fn covered(picture: &Picture) -> usize {
    picture.pixels().iter().filter(|pixel| pixel[0] > 0).count()
}

/// Whether it is traced in less than full detail, by how bright `Show::Cost` is. Both scenes have one TLAS, so without
/// LODs they would be equally bright.
pub fn is_simplified(scene: &Scene, view: View) -> bool {
    let [own, full] = [with_far_box(scene, Vista::Sky), in_full(scene)].map(|scene| {
        let picture = pixels(&scene, view.with_show(Show::Cost), 48, 48);
        picture.pixels().iter().map(|pixel| f64::from(pixel[0]) + f64::from(pixel[1])).sum::<f64>()
    });
    own < 0.99 * full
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

/// Hills far below the eye, and a wall straight ahead of it.
fn hills_and_wall(vista: Vista) -> (Scene, View) {
    let mut scene = darkness();
    scene.add(Object::new(hills(150)).translated(Vec3::NEG_Y * 30.0));
    scene.add_light(Light::sun(vec3(1.0, 0.4, 0.0), Color::WHITE, 1.0));
    scene.add(Object::new(Shape::Box).scaled(vec3(2.0, 2.0, 0.01)).translated(Vec3::NEG_Z).showing(vista));
    (scene, View::new(Camera::new(Vec3::ZERO, Vec3::NEG_Z)))
}

#[test]
fn what_is_far_from_the_eye_is_in_full_detail_through_a_vista_that_is_near_it() {
    let (over_hills, down) = (Vec3::NEG_Y * 29.5, Quat::from_rotation_x(-TAU / 4.0));
    for vista in [
        Vista::Portal(Affine3A::from_scale_rotation_translation(vec3(0.2, 0.2, 0.001), down, over_hills)),
        Vista::Screen(Camera::new(over_hills, vec3(0.0, -30.0, 0.1))),
        Vista::Screen(Camera::new(Vec3::NEG_Y * 2.0, vec3(0.0, -30.0, 0.1)).with_fov(1.0)),
        Vista::Miniature(vec3(0.0, -29.88, 0.3)),
    ] {
        let (scene, view) = hills_and_wall(vista);
        let (seen, wanted) = (pixels(&scene, view, 128, 128), pixels(&in_full(&scene), view, 128, 128));
        assert!(covered(&wanted) > 1000, "{vista:?}");
        assert_alike(&seen, &wanted, 8, 0.005);
    }
}

#[test]
fn a_mirror_or_a_portal_leaves_far_meshes_simplified() {
    let far_above = Affine3A::from_scale_rotation_translation(vec3(2.0, 2.0, 0.01), Quat::IDENTITY, Vec3::Y * 9.0);
    // The wall is out of view. A hole to the sky has no bearing on LODs.
    let at_hills = View::new(Camera::new(Vec3::Z, Vec3::NEG_Y * 30.0).with_fov(3.5));
    let (plain, _) = hills_and_wall(Vista::Sky);
    let [simplified, full] = [&plain, &in_full(&plain)].map(|scene| pixels(scene, at_hills, 48, 48));
    assert!(simplified.pixels().iter().zip(full.pixels()).filter(|(a, b)| !is_near(*a, *b, 1)).count() > 200);
    for vista in [Vista::Mirror, Vista::Portal(far_above)] {
        assert_alike(&pixels(&hills_and_wall(vista).0, at_hills, 48, 48), &simplified, 1, 0.002);
    }
}

#[test]
fn loose_triangles_and_points_are_thinned_and_cover_as_much() {
    let (mut random, mut builder) = (Random(5), Mesh::builder());
    let mut ply = "ply\nformat ascii 1.0\nelement vertex 90000\n".to_owned();
    ply += "property float x\nproperty float y\nproperty float z\nend_header\n";
    for index in 0..90_000 {
        let middle = random.vector();
        let corners = [(); 3].map(|()| builder.add_vertex(Vertex::new(middle + random.vector() * 0.006)));
        builder.add_triangle(corners);
        ply += &format!("{} {} 0\n", (index % 300) as f32 / 150.0 - 1.0, (index / 300) as f32 / 150.0 - 1.0);
    }
    let cloud = glyphray::load_embedded("a.ply", &[("a.ply", ply.as_bytes())]).unwrap().level;
    let Shape::Mesh(points) = cloud.objects().next().unwrap().shape.clone() else { unreachable!() };
    for mesh in [builder.build(), points] {
        let scene = glowing(mesh);
        let view = |degrees: u8| View::new(Camera::new(vec3(0.0, 0.5, 4.0), Vec3::ZERO).orbited(degrees.into()));
        let [seen, wanted] = [&scene, &in_full(&scene)]
            .map(|scene| (0..8).map(|degrees| covered(&pixels(scene, view(degrees), 48, 48))).sum::<usize>() as f64);
        assert!(wanted > 1000.0 && (seen / wanted - 1.0).abs() < 0.08, "{seen} for {wanted}");
        // An unlit picture is exact, so only thinning can change it. In a small flat cloud, that saves one ray no steps.
        assert!(seen != wanted);
    }
}

#[test]
fn a_far_skinned_mesh_is_simplified_and_bends_as_it_does_in_full() {
    let weights = (0..101 * 101).map(|vertex| (vertex % 101) as f32 / 100.0).map(|u| [(0, 1.0 - u), (1, u)]);
    let (mesh, mut rig) = (hills(100).with_joint_weights(weights).unwrap(), RigBuilder::new());
    let joints = [(); 2].map(|()| rig.add_node(Node::new()));
    let skin = rig.add_skin(joints.map(|joint| (joint, Affine3A::IDENTITY)));
    rig.add_skinned_object(joints[0], skin, Object::new(mesh));
    rig.add_clip("twist", [Track::rotation(joints[1], [(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_x(1.0))])]);
    let (level, view) = (rig.build().unwrap(), View::new(Camera::new(vec3(0.0, 3.0, 4.0), Vec3::ZERO)));
    let scenes = [0.0, 0.9].map(|time| {
        let mut scene = darkness();
        scene.add(level.object_at(0, time).with_material(&Material::new(Color::WHITE).unlit()));
        scene
    });
    let [at_rest, bent] = scenes.each_ref().map(|scene| pixels(scene, view, 48, 48));
    assert!(covered(&at_rest).abs_diff(covered(&bent)) > 20);
    assert_alike(&bent, &pixels(&in_full(&scenes[1]), view, 48, 48), 0, 0.003);
    assert!(is_simplified(&scenes[1], view));
}
