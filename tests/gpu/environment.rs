//! Panoramas, the studio and the denoiser, against known answers.

use glyphray::glam::Vec3;
use glyphray::scene::{HdrPicture, Lighting};
use glyphray::{Camera, Color, Level, Material, Object, Scene, Shape, Sky, Studio, View};

use crate::{assert_near, darkness, facing_wall, pixels, plain_wall, renderer, srgb_byte};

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

/// The red radiance of each pixel.
fn radiance(scene: &Scene, view: View, size: u32) -> Vec<f32> {
    renderer().render_hdr(scene, &view, size, size).unwrap().pixels().iter().map(|pixel| pixel[0]).collect()
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

fn rms_error(values: &[f32], wanted: &[f32]) -> f32 {
    mean(&values.iter().zip(wanted).map(|(value, wanted)| (value - wanted).powi(2)).collect::<Vec<_>>()).sqrt()
}

#[test]
fn a_sun_in_a_panorama_is_found_by_few_samples() {
    // One pixel, 30 degrees above the horizon. Turned, it is 45 degrees round from the wall's normal.
    let (u, v, pi) = (256.5 / 512.0, 85.5 / 256.0, std::f32::consts::PI);
    let picture = panorama(512, 256, |x, y| [if (x, y) == (u, v) { 1e5 } else { 0.0 }; 3]);
    let scene = under(Sky::Panorama { picture, intensity: 1.0, rotation: 135.0 + 360.0 * (u - 0.5) });
    let solid_angle = (pi * v).sin() * (pi / 256.0).powi(2);
    let wanted = 1e5 * solid_angle * (pi * v).sin() * 0.5_f32.sqrt() / pi;

    let lit = radiance(&scene, facing_wall().with_samples(16), 16);
    assert!(wanted > 2.0 && (mean(&lit) / wanted - 1.0).abs() < 0.03, "{} for {wanted}", mean(&lit));
    assert!(rms_error(&lit, &[wanted; 256]) < 0.3 * wanted, "{}", rms_error(&lit, &[wanted; 256]));
}

/// A white ball in the studio, path-traced, and a view of it from so many degrees round.
fn in_studio(degrees: f32) -> (Scene, View) {
    let (mut level, mut scene) = (Level::new(), Scene::new());
    level.add_object(Object::new(Shape::Sphere).with_material(&Material::new(Color::WHITE)), &[]);
    (level.studio, level.environment.lighting) = (Studio::Lights, Lighting::Traced);
    let camera = Camera::new(Vec3::Z * 2.0, Vec3::ZERO).with_fov(20.0).orbited(degrees);
    level.add_to(&mut scene, camera, 0.0);
    (scene, View::new(camera))
}

#[test]
fn the_studio_lights_a_model_from_the_cameras_upper_left_wherever_that_is() {
    let [front, side] = [0.0, 110.0].map(in_studio).map(|(scene, view)| radiance(&scene, view.with_samples(512), 4));
    assert!(rms_error(&front, &side) < 0.03, "{front:?} {side:?}");
    assert!((0.6..1.0).contains(&front[0]) && front[0] > 2.0 * front[15], "{front:?}");
}

#[test]
fn the_denoiser_cuts_the_error_and_keeps_the_mean() {
    let (scene, view) = in_studio(0.0);
    let converged = radiance(&scene, view.with_samples(256), 48);
    for samples in [1, 8] {
        let [noisy, denoised] = [false, true].map(|denoises| {
            let mut view = view.with_samples(samples);
            view.denoises = denoises;
            radiance(&scene, view, 48)
        });
        let errors = [&noisy, &denoised].map(|picture| rms_error(picture, &converged));
        assert!(errors[1] < errors[0] / 2.5, "{samples}: {errors:?}");
        assert!((mean(&denoised) / mean(&converged) - 1.0).abs() < 0.05, "{} {}", mean(&denoised), mean(&converged));
    }
}
