//! Panoramas and the studio, against known answers.

use glyphray::glam::Vec3;
use glyphray::scene::HdrPicture;
use glyphray::{Camera, Color, Material, Scene, Sky, View};

use crate::{assert_near, darkness, facing_wall, pixels, plain_wall, srgb_byte};

/// The light of each pixel is given by its place, from 0 to 1.
fn panorama(width: u32, height: u32, light: impl Fn(f32, f32) -> [f32; 3]) -> HdrPicture {
    let at = |index: u32| {
        light(((index % width) as f32 + 0.5) / width as f32, ((index / width) as f32 + 0.5) / height as f32)
    };
    HdrPicture::new(width, height, (0..width * height).map(at).collect())
}

/// It has a white wall that faces +Z, so that every test has the same kernels.
fn under(sky: Sky) -> Scene {
    let mut scene = darkness();
    scene.environment.sky = sky;
    scene.add(plain_wall(&Material::new(Color::WHITE)));
    scene
}

fn sky_toward(scene: &Scene, toward: Vec3) -> [u8; 4] {
    let eye = Vec3::new(5.0, 5.0, 5.0);
    pixels(scene, View::new(Camera::new(eye, eye + toward).with_fov(0.1)), 1, 1).pixel(0, 0)
}

#[test]
fn a_panorama_has_the_front_in_its_middle_and_turns_anticlockwise() {
    let picture = panorama(300, 150, |u, v| [0.5 * u, 0.5 * v, 0.25]);
    let mut scene = under(Sky::panorama(picture.clone()));
    for (toward, u, v) in [(Vec3::NEG_Z, 0.5, 0.5), (Vec3::X, 0.75, 0.5), (Vec3::new(-1.0, 1.0, 0.0), 0.25, 0.25)] {
        assert_near(sky_toward(&scene, toward), [0.5 * u, 0.5 * v, 0.25].map(srgb_byte), 1);
    }
    scene.environment.sky = Sky::Panorama { picture, intensity: 0.5, rotation: 90.0 };
    assert_near(sky_toward(&scene, Vec3::NEG_X), [0.125; 3].map(srgb_byte), 1);
}

#[test]
fn a_panorama_is_exposed_and_tone_mapped() {
    let mut scene = under(Sky::panorama(panorama(1, 1, |_, _| [2.0; 3])));
    assert_near(sky_toward(&scene, Vec3::X), [srgb_byte(1.0 - 0.16 / 1.8); 3], 1);
    scene.environment.exposure = 0.1;
    assert_near(sky_toward(&scene, Vec3::X), [srgb_byte(0.2); 3], 1);
}

#[test]
fn a_panorama_is_ambient_light_by_the_cosine() {
    // Red is the half of the sky that the wall faces, green the upper half, and blue what is behind the wall.
    let is_behind = |u: f32| (0.25..0.75).contains(&u);
    let halves = |u, v| [!is_behind(u), v < 0.5, is_behind(u)].map(|is_lit| if is_lit { 0.5 } else { 0.0 });
    let [red, green, blue, _] = pixels(&under(Sky::panorama(panorama(4, 2, halves))), facing_wall(), 1, 1).pixel(0, 0);
    assert_near([red, green, 0, 0], [0.5, 0.25, 0.0].map(srgb_byte), 1);
    assert!(blue < srgb_byte(0.005), "{blue}");
}
