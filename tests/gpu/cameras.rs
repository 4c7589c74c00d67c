//! Orthographic cameras.

use glyphray::glam::{UVec2, Vec3, uvec2, vec3};
use glyphray::{Camera, Color, Light, Material, Object, Picture, Scene, Shape, Texture, View, Vista};

use crate::{assert_alike, darkness, facing_wall, pixels, plain_wall, poster, renderer};

/// Sees what `facing_wall` does of the plane z = 0.
fn parallel_from(distance: f32) -> Camera {
    Camera::new(Vec3::Z * distance, Vec3::ZERO).with_orthographic(2.0)
}

fn checkerboard() -> Texture {
    let pixel =
        |index: u32| if (index % 64 / 3 + index / 64 / 5).is_multiple_of(2) { [255; 4] } else { [0, 0, 0, 255] };
    Texture::new(Picture::new(64, 64, (0..64 * 64).map(pixel).collect()))
}

#[test]
fn a_texture_is_as_large_and_as_sharp_from_any_distance() {
    let scene = poster(checkerboard());
    let wanted = pixels(&scene, facing_wall(), 24, 24);
    for distance in [0.01, 1000.0] {
        assert_alike(&pixels(&scene, View::new(parallel_from(distance)), 24, 24), &wanted, 2, 0.0);
    }
}

#[test]
fn a_screen_shows_what_its_orthographic_camera_sees() {
    let (mut scene, aside) = (darkness(), Vec3::X * 10.0);
    scene.add(plain_wall(&Material::new(Color::WHITE).with_texture(checkerboard()).unlit()).translated(aside));
    let camera = Camera::new(aside + Vec3::Z * 50.0, aside).with_orthographic(2.0);
    scene.add(plain_wall(&Material::new(Color::WHITE)).showing(Vista::Screen(camera)));
    let wanted = pixels(&poster(checkerboard()), facing_wall(), 24, 24);
    assert_alike(&pixels(&scene, facing_wall(), 24, 24), &wanted, 2, 0.0);
}

fn shiny_balls() -> Scene {
    let (mut scene, shiny) = (darkness(), Material::new(Color::hex(0x802020)).with_highlight(0.5, 0.4));
    for position in [vec3(-0.5, 0.0, 0.0), vec3(0.5, 0.0, -30.0)] {
        scene.add(Object::new(Shape::Sphere).scaled(Vec3::splat(0.8)).translated(position).with_material(&shiny));
        // Each lights its own ball. The nearer would be out of a narrow view in perspective.
        scene.add_light(Light::point(position + vec3(0.0, 1.5, 1.0), Color::WHITE, 2.0).with_range(2.5));
    }
    scene
}

#[test]
fn a_near_ball_and_a_far_one_look_the_same_and_are_picked_where_they_are() {
    let (scene, view) = (shiny_balls(), View::new(parallel_from(0.5).with_fov(1.0)));
    let picture = pixels(&scene, view, 32, 32);
    let [near, far] = [0, 16].map(|left| {
        Picture::new(16, 32, (0..16 * 32).map(|index| picture.pixel(left + index % 16, index / 16)).collect())
    });
    assert!(near.pixels().iter().any(|pixel| pixel[1] > 128), "there is no highlight");
    assert_alike(&near, &far, 2, 0.0);

    let found = renderer().pick(&scene, &view, UVec2::splat(34), 1.0, uvec2(25, 16)).unwrap().unwrap();
    assert!(found.point.abs_diff_eq(vec3(0.5, 1.0 / 34.0, -29.601), 1e-3), "{found:?}");
}

#[test]
fn a_height_of_nothing_is_refused() {
    let view = View::new(parallel_from(1.0).with_orthographic(0.0));
    let error = renderer().render_pixels(&darkness(), &view, 8, 8).unwrap_err();
    assert!(error.to_string().contains("an orthographic height of 0"), "{error}");
}
