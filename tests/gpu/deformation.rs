//! A mesh that the kernels deform and refit looks as one does that was built in that shape.

use glyphray::glam::{Vec3, vec3};
use glyphray::{Camera, Color, Group, Level, Light, Mesh, Object, Picture, Scene, Shape, Show, Vertex, View};

use crate::rigged::Glb;
use crate::{assert_alike, pixels};

fn load(glb: &Glb) -> Level {
    glyphray::load_embedded("worm.glb", &[("worm.glb", &glb.bytes())]).unwrap().level
}

fn built(glb: &Glb, time: f32) -> Object {
    let mut builder = Mesh::builder();
    for corners in glb.corners_at(0, time).as_chunks::<3>().0 {
        let corners = corners.map(|(position, normal)| builder.add_vertex(Vertex::new(position).with_normal(normal)));
        builder.add_triangle(corners);
    }
    Object::new(builder.build())
}

fn shown(objects: impl IntoIterator<Item = Object>, show: Show) -> Picture {
    let mut scene = Scene::new();
    scene.add_group(&Group::from_iter(objects));
    scene.add(Object::new(Shape::Box).scaled(vec3(12.0, 0.1, 12.0)).translated(Vec3::NEG_Y * 0.2));
    scene.add_light(Light::point(vec3(1.0, 7.0, 4.0), Color::WHITE, 50.0));
    pixels(&scene, View::new(Camera::new(vec3(0.5, 3.0, 7.0), Vec3::Y)).with_show(show), 160, 120)
}

#[test]
fn a_deformed_mesh_has_the_normals_and_the_shadow_of_the_reference() {
    let glb = Glb::parse(&Glb::worm().bytes());
    let level = load(&glb);
    for (time, show) in [0.0, 0.6, 1.0, 1.9].into_iter().flat_map(|time| [(time, Show::Normals), (time, Show::Shadows)])
    {
        assert_alike(&shown([level.object_at(0, time.into())], show), &shown([built(&glb, time)], show), 2, 0.001);
    }
}

#[test]
fn copies_of_one_mesh_are_deformed_each_its_own_way() {
    let glb = Glb::worm();
    let (level, copies) = (load(&glb), [(0.2, -2.0), (1.0, 0.5), (1.7, 2.0)]);
    let deformed = copies.map(|(time, x)| level.object_at(0, time.into()).translated(Vec3::X * x));
    let wanted = copies.map(|(time, x)| built(&glb, time).translated(Vec3::X * x));
    assert_alike(&shown(deformed, Show::Color), &shown(wanted, Show::Color), 2, 0.002);
}
