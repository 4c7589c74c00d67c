//! How much light arrives.

mod lightmaps;
mod paths;

use glyphray::glam::{DVec3, Vec3, vec3};
use glyphray::{Camera, Color, Light, Material, Object, Scene, Shape, Sky, View};

use crate::reference::Twins;
use crate::{Random, assert_alike, assert_near, darkness, facing_wall, pixels, plain_wall, srgb_byte};

fn white_wall() -> Scene {
    let mut scene = darkness();
    scene.add(plain_wall(&Material::new(Color::WHITE)));
    scene
}

fn middle_under(light: Light) -> [u8; 4] {
    let mut scene = white_wall();
    scene.add_light(light);
    pixels(&scene, facing_wall(), 1, 1).pixel(0, 0)
}

#[test]
fn light_falls_with_the_square_of_distance_and_with_the_cosine() {
    let orange = Color::linear(1.0, 0.5, 0.0);
    assert_near(middle_under(Light::point(Vec3::Z * 2.0, orange, 2.0)), [0.5, 0.25, 0.0].map(srgb_byte), 1);
    assert_near(middle_under(Light::point(Vec3::Z * 4.0, orange, 2.0)), [0.125, 0.0625, 0.0].map(srgb_byte), 1);
    assert_near(
        middle_under(Light::sun(vec3(3_f32.sqrt(), 0.0, 1.0), orange, 1.0)),
        [0.5, 0.25, 0.0].map(srgb_byte),
        1,
    );
    assert_near(middle_under(Light::point(Vec3::NEG_Z, orange, 2.0).with_shadows(false)), [0; 3], 0);
}

#[test]
fn a_light_ends_at_its_range_and_outside_its_cone() {
    let lamp = Light::point(Vec3::Z * 2.0, Color::WHITE, 2.0);
    assert_near(middle_under(lamp.with_range(2.0)), [0; 3], 0);
    assert_near(middle_under(lamp.with_range(4.0)), [srgb_byte(0.5 * (15.0_f64 / 16.0).powi(2)); 3], 1);
    assert_near(middle_under(lamp.with_cone(Vec3::NEG_Z, 10.0, 20.0)), [srgb_byte(0.5); 3], 1);
    assert_near(middle_under(lamp.with_cone(vec3(0.5, 0.0, -1.0), 10.0, 20.0)), [0; 3], 0);
}

#[test]
fn a_light_shines_out_of_a_lamp_within_its_radius() {
    let mut scene = white_wall();
    scene.add(Object::new(Shape::Sphere).translated(Vec3::Z * 2.0));
    for (radius, light) in [(0.0, 0.0), (0.51, 0.5)] {
        let mut scene = scene.clone();
        scene.add_light(Light::point(Vec3::Z * 2.0, Color::WHITE, 2.0).with_radius(radius));
        assert_near(pixels(&scene, facing_wall(), 1, 1).pixel(0, 0), [srgb_byte(light); 3], 1);
    }
}

/// The share of a disc that lies on one side of a line, `offset` radii from its middle.
fn share_of_disc(offset: f64) -> f64 {
    let offset = offset.clamp(-1.0, 1.0);
    0.5 + (offset.asin() + offset * (1.0 - offset * offset).sqrt()) / std::f64::consts::PI
}

#[test]
fn a_penumbra_has_the_share_of_the_light_that_clears_the_edge() {
    // The edge of a board lies over x = 0, ten units from the wall. From there, both lights are 0.05 radians in radius.
    let board = Object::new(Shape::Box).scaled(vec3(20.0, 20.0, 0.001)).translated(vec3(-10.0, 0.0, 10.0));
    let sun = Light::sun(Vec3::Z, Color::linear(1.0, 0.0, 0.0), 0.5).with_size(0.1_f32.to_degrees());
    let lamp = Light::point(Vec3::Z * 1000.0, Color::linear(0.0, 1.0, 0.0), 0.5e6).with_size(100.0);
    let mut scene = white_wall();
    scene.add(board);
    scene.add_light(sun);
    scene.add_light(lamp);

    let [hard, soft] = [1, 64].map(|samples| pixels(&scene, facing_wall().with_samples(samples), 16, 16));
    for column in 0..16 {
        let x = (f64::from(column) + 0.5) / 8.0 - 1.0;
        let [red, green] = [0.5, 0.505].map(|radius| 0.5 * share_of_disc(x / radius));
        let shown = soft.pixel(column, 8).map(|byte| ((f64::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4));
        assert!((shown[0] - red).abs() < 0.025 && (shown[1] - green).abs() < 0.025, "{x}: {shown:?}");
        let lit = srgb_byte(if x > 0.0 { 0.5 } else { 0.0 });
        assert_near(hard.pixel(column, 8), [lit, lit, 0], 1);
    }
}

#[test]
fn a_hundred_coloured_lights_and_a_sun_agree_with_the_reference() {
    let (twins, mut random) = (Twins::jumble(7, 1.0, Vec3::ZERO), Random(8));
    let (sun, mut scene) = (vec3(1.0, 2.0, 0.5).normalize(), twins.scene());
    // Dim enough to stay below the tone map's knee. Some are out of view, and many out of range.
    let lamps: Vec<_> = (0..100)
        .map(|_| (random.vector() * vec3(9.0, 1.0, 9.0) + Vec3::Y * 3.5, random.vector().abs() * 0.7))
        .collect();
    for &(position, power) in &lamps {
        scene.add_light(Light::point(position, Color::linear(power.x, power.y, power.z), 1.0).with_range(7.0));
    }
    scene.add_light(Light::sun(sun, Color::WHITE, 0.1));
    (scene.environment.ambient_above, scene.environment.exposure) = (Color::WHITE * 0.04, 0.5);

    let camera = Camera::new(vec3(3.0, 4.0, 7.0), Vec3::ZERO);
    let wanted = twins.picture(camera, 48, 30, |hit| {
        let arriving =
            |toward: DVec3, distance| if twins.sees(hit, toward, distance) { hit.normal.dot(toward) } else { 0.0 };
        let mut light = DVec3::splat(0.04 * (hit.normal.y + 1.0) / 2.0 + 0.1 * arriving(sun.as_dvec3(), f64::MAX));
        for (position, power) in &lamps {
            let (toward, distance) = (position.as_dvec3() - hit.point).normalize_and_length();
            if distance < 7.0 {
                light += power.as_dvec3()
                    * arriving(toward, distance)
                    * ((1.0 - (distance / 7.0).powi(4)) / distance).powi(2);
            }
        }
        (light * 0.5).to_array().map(srgb_byte)
    });
    assert_alike(&pixels(&scene, View::new(camera), 48, 30), &wanted, 1, 0.003);
}

#[test]
fn lights_that_cannot_matter_get_no_shadow_ray() {
    let mut scene = white_wall();
    scene.add_light(Light::point(Vec3::Z, Color::WHITE, 1.0));
    scene.add_light(Light::point(Vec3::NEG_Z, Color::WHITE, 1.0));
    scene.add_light(Light::point(Vec3::Z * 0.9, Color::WHITE, 1.0).with_range(0.5));
    scene.add_light(Light::point(Vec3::Z * 1e4, Color::WHITE, 1.0));
    let profile = crate::renderer().profile(&scene, &facing_wall(), glyphray::GridFormat::new(16, 8)).unwrap();
    assert_eq!([profile.view_rays, profile.shadow_rays], [32 * 32; 2]);
}

#[test]
fn too_much_light_rolls_off_toward_white_and_keeps_its_hue() {
    let shown = [0.6, 1.0, 2.0, 8.0, 1e4]
        .map(|strength| middle_under(Light::sun(Vec3::Z, Color::linear(1.0, 0.3, 0.05), strength)));
    assert!(shown.is_sorted_by(|a, b| a[0] < b[0] && a[2] < b[2]), "{shown:?}");
    assert!(shown[..4].iter().all(|pixel| pixel[0] > pixel[1] && pixel[1] > pixel[2]), "{shown:?}");
    assert_near(shown[4], [255; 3], 1);
}

#[test]
fn fog_takes_a_surface_halfway_to_the_sky_at_its_distance() {
    let mut scene = white_wall();
    scene.add_light(Light::sun(Vec3::Z, Color::linear(0.4, 0.0, 0.0), 1.0));
    (scene.environment.sky, scene.environment.fog) = (Sky::plain(Color::linear(0.0, 0.0, 0.6)), Some(1.0));
    assert_near(pixels(&scene, facing_wall(), 1, 1).pixel(0, 0), [0.2, 0.0, 0.3].map(srgb_byte), 1);
}

#[test]
fn samples_average_in_linear_light() {
    let mut scene = darkness();
    scene.add(plain_wall(&Material::new(Color::WHITE).unlit()).translated(Vec3::X).scaled(Vec3::splat(3.0)));
    assert_near(pixels(&scene, facing_wall().with_samples(16), 1, 1).pixel(0, 0), [srgb_byte(0.5); 3], 1);
}
