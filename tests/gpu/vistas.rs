//! A view within a view is the picture that a camera in the right place would take.

use glyphray::glam::{Affine3A, Quat, Vec3, vec3};
use glyphray::{
    Billboard, Camera, Color, Light, Material, Object, Picture, Scene, Shape, Sprite, Texture, View, Vista,
};

use crate::{assert_alike, assert_near, darkness, facing_wall, pixels, srgb_byte};

/// Matt things, a shadow and a texture, round a point.
fn diorama(at: Vec3) -> Scene {
    let mut scene = Scene::new();
    let checks = Texture::new(Picture::from_fn(2, 2, |x, y| [255, 90 + 160 * (x ^ y) as u8, 60, 255]));
    let [floor, ball] = [Material::new(Color::WHITE).with_texture(checks), Material::new(Color::hex(0x40a0ff))];
    scene.add(Object::new(Shape::Box).scaled(vec3(4.0, 0.2, 2.0)).translated(at - Vec3::Y).with_material(&floor));
    scene.add(Object::new(Shape::Sphere).translated(at + vec3(0.6, -0.3, 0.0)).with_material(&ball));
    scene.add_light(Light::point(at + vec3(1.0, 2.0, 0.0), Color::WHITE, 6.0).with_range(5.0));
    scene
}

fn pane(vista: Vista) -> Object {
    Object::new(Shape::Box).scaled(vec3(2.0, 2.0, 0.0)).showing(vista).with_shadows(false)
}

fn through(mut scene: Scene, object: Object) -> Picture {
    scene.add(object);
    pixels(&scene, facing_wall(), 64, 64)
}

fn from(scene: &Scene, eye: Vec3, ahead: Vec3) -> Picture {
    pixels(scene, View::new(Camera::new(eye, eye + ahead).with_fov(90.0)), 64, 64)
}

#[test]
fn a_mirror_shows_what_a_camera_behind_it_would_see_flipped() {
    let scene = diorama(Vec3::Z * 3.0);
    let direct = from(&scene, Vec3::NEG_Z, Vec3::Z);
    assert_alike(
        &through(scene, pane(Vista::Mirror)),
        &Picture::from_fn(64, 64, |x, y| direct.pixel(63 - x, y)),
        3,
        0.005,
    );
}

#[test]
fn a_portal_a_screen_and_a_window_show_a_far_place_with_its_own_light() {
    let (far, ahead) = (vec3(100.0, 0.0, 50.0), Vec3::NEG_X);
    let (scene, eye) = (diorama(far + ahead * 4.0), far - ahead);
    let exit = Affine3A::from_scale_rotation_translation(
        vec3(2.0, 2.0, 0.0),
        Quat::from_rotation_y(std::f32::consts::FRAC_PI_2),
        far,
    );
    let screen = Vista::Screen(Camera::new(eye, far).with_fov(90.0));
    for vista in [Vista::Portal(exit), screen] {
        assert_alike(&through(scene.clone(), pane(vista)), &from(&scene, eye, ahead), 3, 0.005);
    }
    let eye = far + vec3(-4.0, 0.0, 3.0);
    let mut with_window = scene.clone();
    with_window.add(
        Object::new(Shape::Box).translated(eye - Vec3::Z).showing(Vista::Miniature(Vec3::ZERO)).with_shadows(false),
    );
    assert_alike(&through(with_window, pane(Vista::Miniature(eye))), &from(&scene, eye, Vec3::NEG_Z), 3, 0.005);
}

#[test]
fn facing_mirrors_reflect_each_other_to_the_stated_depth() {
    let glass = Material::new(Color::WHITE * 0.8).with_emission(Color::WHITE * 0.05);
    let mut scene = darkness();
    let mirror = Object::new(Shape::Box).scaled(vec3(200.0, 200.0, 0.1)).with_material(&glass).showing(Vista::Mirror);
    scene.add(mirror.clone().translated(Vec3::Z * 2.0));
    let sum: f64 = (0..=Vista::MAX_DEPTH as i32).map(|depth| 0.05 * 0.8_f64.powi(depth)).sum();
    through(scene, mirror).pixels().iter().for_each(|&pixel| assert_near(pixel, [srgb_byte(sum); 3], 0));
}

#[test]
fn the_sky_vista_erases_what_is_behind_it_and_from_inside_everything() {
    let sky = pixels(&Scene::new(), facing_wall(), 64, 64);
    for eraser in [pane(Vista::Sky), Object::new(Shape::Box).scaled(Vec3::splat(50.0)).showing(Vista::Sky)] {
        assert_alike(&through(diorama(Vec3::Z * -3.0), eraser), &sky, 1, 0.0);
    }
}

#[test]
fn a_billboard_turns_to_face_a_mirror_at_its_side() {
    let mut scene = darkness();
    let sprite = Sprite::rectangle(glyphray::glam::uvec2(4, 4), Color::WHITE);
    scene.add_billboard(Billboard::new(sprite, vec3(3.0, -1.0, 0.0), 0.5).with_lighting(false).with_shadows(false));
    let picture = through(scene, pane(Vista::Mirror).rotated(Quat::from_rotation_y(std::f32::consts::FRAC_PI_4)));
    assert!((26..38).all(|x| picture.pixel(x, 32) == [255; 4]) && picture.pixel(20, 32) == [0, 0, 0, 255]);
}

#[test]
fn a_hidden_object_may_still_cast_its_shadow() {
    let (mut scene, mut ghost) =
        (darkness(), Object::new(Shape::Box).scaled(Vec3::splat(0.3)).translated(Vec3::Z * 0.5));
    scene.add(crate::plain_wall(&Material::new(Color::WHITE)));
    scene.add_light(Light::sun(Vec3::Z, Color::WHITE, 0.5));
    ghost.is_visible = false;
    let picture = through(scene, ghost);
    assert_eq!([32, 40].map(|x| picture.pixel(x, 32)[0]), [0, srgb_byte(0.5)]);
}
