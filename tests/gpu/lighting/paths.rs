//! The path tracer, against answers that are known in closed form.

use std::f32::consts::PI;

use glyphray::glam::{Quat, Vec3, vec3};
use glyphray::scene::Lighting;
use glyphray::{Camera, Color, Light, Material, Object, Picture, Scene, Shape, Sky, Texture, View};

use crate::{assert_alike, darkness, pixels, plain_wall, renderer};

/// A scene that has one of each thing that these tests use, out of the way, so that they share one kernel.
pub fn stage() -> Scene {
    let (mut scene, glowing) = (darkness(), glowing(1e-6).with_emission_texture(white()));
    let things = [Shape::Box, Shape::Sphere, Shape::Disc, plain_wall(&glowing).shape].map(Object::new);
    for thing in things.into_iter().chain([Object::new(Shape::Box).with_material(&self::glowing(1e-6))]) {
        let thing = if thing.material.is_none() { thing.with_material(&glowing) } else { thing };
        scene.add(thing.scaled(Vec3::splat(1e-3)).translated(vec3(0.0, -0.5, 0.0)));
    }
    scene.add_light(Light::sun(Vec3::NEG_Y, Color::WHITE, 1e-9));
    scene.add_light(Light::point(Vec3::NEG_Y, Color::WHITE, 1e-9));
    scene
}

pub fn grey(albedo: f32) -> Material {
    Material::new(Color::linear(albedo, albedo, albedo))
}

pub fn glowing(radiance: f32) -> Material {
    grey(0.0).with_emission(Color::WHITE * radiance)
}

fn white() -> Texture {
    Texture::new(Picture::from_fn(1, 1, |_, _| [255; 4]))
}

pub fn block(center: Vec3, size: Vec3, material: &Material) -> Object {
    Object::new(Shape::Box).with_material(material).scaled(size).translated(center)
}

/// The six walls, 10 cm thick, of a room whose floor has its middle at `base`.
pub fn room(base: Vec3, size: Vec3, material: &Material) -> Vec<Object> {
    let wall = |axis: Vec3, side: f32| {
        let center = base + Vec3::Y * size.y / 2.0 + axis * side * (size + 0.1) / 2.0;
        block(center, (size + 0.2) * (1.0 - axis) + 0.1 * axis, material)
    };
    Vec3::AXES.into_iter().flat_map(|axis| [wall(axis, 1.0), wall(axis, -1.0)]).collect()
}

/// The mean radiance of a picture.
fn radiance(scene: &Scene, camera: Camera) -> f32 {
    let picture = renderer().render_hdr(scene, &View::new(camera).with_samples(256), 8, 8).unwrap();
    picture.pixels().iter().map(|pixel| pixel[1]).sum::<f32>() / 64.0
}

#[track_caller]
fn assert_within(share: f32, found: f32, wanted: f32, what: &str) {
    assert!((found / wanted - 1.0).abs() < share, "{what}: {found}, and not {wanted}");
}

#[test]
fn a_room_that_glows_all_over_has_the_sum_of_every_bounce() {
    for albedo in [0.3, 0.85] {
        let mut scene = stage();
        let material = grey(albedo).with_emission(Color::WHITE);
        room(Vec3::ZERO, vec3(3.0, 2.0, 4.0), &material).into_iter().for_each(|wall| scene.add(wall));
        scene.add(Object::new(Shape::Sphere).with_material(&material).translated(vec3(0.5, 0.6, -1.0)));
        let found = radiance(&scene, Camera::new(Vec3::Y, Vec3::NEG_Z).with_fov(100.0));
        assert_within(0.02, found, 1.0 / (1.0 - albedo), &format!("albedo {albedo}"));
    }
}

#[test]
fn a_white_thing_under_a_white_sky_is_as_bright_as_the_sky() {
    let mut scene = stage();
    scene.environment.sky = Sky::plain(Color::WHITE);
    room(Vec3::ZERO, Vec3::ONE, &grey(1.0)).into_iter().skip(1).for_each(|wall| scene.add(wall));
    assert_within(0.02, radiance(&scene, Camera::new(vec3(1.0, 0.5, 0.0), Vec3::Y * 0.5)), 1.0, "an open box");
}

#[test]
fn each_kind_of_emitter_gives_the_light_of_its_form_factor() {
    // Each is 1 wide, and its underside or its centre is 1 above the point that is looked at.
    let diagonal = 0.5 / 1.25_f32.sqrt();
    let square = 4.0 / PI * diagonal * diagonal.atan();
    let lamp = glowing(3.0);
    let quad =
        |material: &Material| plain_wall(material).scaled(Vec3::splat(0.5)).rotated(Quat::from_rotation_x(PI / 2.0));
    for (name, emitter, form_factor) in [
        ("box", block(Vec3::Y * 0.2, vec3(1.0, 0.4, 1.0), &lamp), square),
        ("triangles", quad(&lamp), square),
        ("textured triangles, which are not sampled", quad(&lamp.clone().with_emission_texture(white())), square),
        ("disc", Object::new(Shape::Disc).with_material(&lamp), 0.2),
        ("sphere", Object::new(Shape::Sphere).with_material(&lamp), 0.25),
    ] {
        let mut scene = stage();
        scene.add(block(Vec3::Y * -0.05, vec3(9.0, 0.1, 9.0), &grey(0.5)));
        scene.add(emitter.translated(Vec3::Y));
        let found = radiance(&scene, Camera::new(vec3(0.0, 0.3, 1.0), Vec3::ZERO).with_fov(0.1));
        assert_within(0.02, found, 0.5 * 3.0 * form_factor, name);
    }
}

#[test]
fn where_nothing_bounces_it_draws_what_direct_lighting_does() {
    let mut scene = stage();
    scene.add(block(Vec3::Y * -0.05, vec3(9.0, 0.1, 9.0), &grey(0.5)));
    scene.add(Object::new(Shape::Sphere).with_material(&grey(0.0)).translated(Vec3::Y));
    scene.add_light(Light::sun(vec3(1.0, 1.0, 0.0), Color::WHITE, 0.4));
    scene.add_light(Light::point(vec3(-1.0, 2.0, 0.0), Color::WHITE, 2.0).with_range(4.0).with_cone(
        Vec3::NEG_Y,
        20.0,
        60.0,
    ));
    let view = View::new(Camera::new(vec3(0.0, 4.0, 3.0), Vec3::ZERO)).with_samples(256);
    let direct = pixels(&scene, view.with_samples(64), 24, 24);
    scene.environment.lighting = Lighting::Traced;
    assert_alike(&pixels(&scene, view, 24, 24), &direct, 6, 0.01);
}
