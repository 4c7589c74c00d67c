//! Users' shaders. Every scene here holds both of them, lit and unlit, so that the tests share their kernels.

mod noise;

use std::sync::LazyLock;

use glyphray::formats::parse_shader;
use glyphray::glam::{Affine3A, Vec3, vec3};
use glyphray::scene::{Lighting, Shader, ShaderValue};
use glyphray::{Camera, Color, Filter, Light, Material, Object, Picture, Scene, Texture, View};

use crate::{assert_alike, assert_near, darkness, facing_wall, pixels, plain_wall, srgb_byte};

static PROBE: LazyLock<Shader> = LazyLock::new(|| parse_shader(include_str!("probe.wgsl"), "probe.wgsl").unwrap());

/// It sets the rest of a surface.
static PAINT: LazyLock<Shader> = LazyLock::new(|| {
    let source = "/* keys
        glow_color = [0, 0, 0]
        tilt = [0, 0, 0]
        metal = 0
        */
        fn fetch(keys: Keys) -> vec3f { return keys.glow_color; }
        fn shade(point: Point, keys: Keys, base: Surface) -> Surface {
            var surface = base;
            surface.emission = fetch(keys);
            surface.normal += keys.tilt;
            surface.metallic = keys.metal;
            surface.roughness *= 1.0 - 0.5 * keys.metal;
            return surface;
        }";
    parse_shader(source, "paint.wgsl").unwrap()
});

fn with<const N: usize>(shader: &Shader, values: [(&str, ShaderValue); N]) -> Shader {
    values.into_iter().fold(shader.clone(), |shader, (key, value)| shader.with(key, value).unwrap())
}

fn probe<const N: usize>(shown: i32, values: [(&str, ShaderValue); N]) -> Material {
    Material::new(Color::linear(0.5, 0.5, 0.5)).unlit().with_shader(with(&PROBE, values).with("shown", shown).unwrap())
}

/// `sun` is the strength of one that shines straight at the wall.
fn scene_of(object: Object, sun: f32) -> Scene {
    let mut scene = darkness();
    for material in [probe(0, []), Material::default().with_shader(PAINT.clone())] {
        scene.add(plain_wall(&material).transformed(Affine3A::from_translation(Vec3::X * 1e4)));
    }
    scene.add(object);
    scene.add_light(Light::sun(Vec3::Z, Color::WHITE, sun));
    scene
}

fn wall_of(material: &Material, size: u32) -> Picture {
    pixels(&scene_of(plain_wall(material), 0.5), facing_wall(), size, size)
}

#[track_caller]
fn assert_light(pixel: [u8; 4], light: [f64; 3]) {
    assert_near(pixel, light.map(srgb_byte), 2);
}

#[test]
fn a_shader_gets_its_keys_and_the_materials_own_surface() {
    let keys = |is_on: bool| {
        let (tint, shift) = (Color::linear(1.0, 0.5, 0.0), Vec3::Z * 0.3);
        [("gain", 0.8_f32.into()), ("tint", tint.into()), ("shift", shift.into()), ("is_on", is_on.into())]
    };
    assert_light(wall_of(&probe(0, []), 1).pixel(0, 0), [0.5; 3]);
    assert_light(wall_of(&probe(0, keys(false)), 1).pixel(0, 0), [0.4, 0.2, 0.0]);
    assert_light(wall_of(&probe(0, keys(true)), 1).pixel(0, 0), [0.4, 0.2, 0.3]);

    let texture = |pixels| Texture::new(Picture::new(2, 1, pixels)).with_filter(Filter::Nearest).into();
    let (first, second) = (texture(vec![[188, 0, 0, 51]; 2]), texture(vec![[0; 4], [255; 4]]));
    let picture = wall_of(&probe(5, [("first", first), ("second", second)]), 2);
    assert_light(picture.pixel(0, 0), [0.5, 0.2, 0.0]);
    assert_light(picture.pixel(1, 0), [0.5, 0.2, 1.0]);
}

#[test]
fn a_shader_gets_its_place_in_the_world_and_on_the_object_and_the_time() {
    let place = vec3(100.0, 200.0, 300.0);
    let top_right_of = |material: Material| {
        let turned = Affine3A::from_translation(place) * Affine3A::from_rotation_z(90_f32.to_radians());
        let mut scene = scene_of(plain_wall(&material).scaled(Vec3::splat(2.0)).transformed(turned), 0.5);
        scene.time = 0.125;
        pixels(&scene, View::new(Camera::new(place + Vec3::Z, place).with_fov(90.0)), 4, 4).pixel(3, 1)
    };
    assert_light(top_right_of(probe(1, [("shift", (Vec3::Z * 0.5 - place).into())])), [0.75, 0.25, 0.5]);
    assert_light(top_right_of(probe(2, [("shift", Vec3::Y.into())])), [0.25, 0.25, 0.0]);
    assert_light(top_right_of(probe(3, [])), [0.5625, 0.6875, 0.125]);
    // The pixel is half a unit wide. The wall's front is the side that the eye does not see.
    let cosine = vec3(0.75, 0.25, 1.0).length_recip();
    assert_light(top_right_of(probe(4, [])), [0.5 / f64::from(cosine).sqrt(), 0.125, 0.0]);
}

#[test]
fn a_shaders_surface_is_lit_as_a_material_with_the_same_values_is() {
    let orange = Material::new(Color::linear(0.8, 0.4, 0.1)).with_roughness(0.8);
    let glow = vec3(0.0, 0.1, 0.2);
    let shaded = orange.clone().with_shader(with(&PAINT, [("metal", 1_f32.into()), ("glow_color", glow.into())]));
    let plain = orange.clone().with_metallic(1.0).with_roughness(0.4).with_emission(Color::linear(0.0, 0.1, 0.2));
    assert_alike(&wall_of(&shaded, 8), &wall_of(&plain, 8), 1, 0.0);

    let matt = Material::new(Color::WHITE).with_specular(0.0, Color::WHITE);
    let tilted = matt.with_shader(with(&PAINT, [("tilt", (Vec3::X * 3_f32.sqrt()).into())]));
    assert_light(wall_of(&tilted, 1).pixel(0, 0), [0.25; 3]);
}

#[test]
fn what_is_not_a_number_or_is_out_of_range_spoils_nothing() {
    let wanted = wall_of(&Material::default().with_shader(PAINT.clone()), 4);
    let [nan, endless] = [f32::NAN, f32::INFINITY].map(|number| ShaderValue::from(Vec3::splat(number)));
    for values in [
        [("glow_color", nan.clone()), ("tilt", nan.clone()), ("metal", f32::NAN.into())],
        [("glow_color", Vec3::NEG_INFINITY.into()), ("tilt", Vec3::Z.into()), ("metal", 0_f32.into())],
    ] {
        assert_alike(&wall_of(&Material::default().with_shader(with(&PAINT, values)), 4), &wanted, 0, 0.0);
    }
    let blinding = Material::default().with_shader(with(&PAINT, [("glow_color", endless.clone()), ("tilt", endless)]));
    assert_light(wall_of(&blinding, 1).pixel(0, 0), [1.0; 3]);
    assert_light(wall_of(&probe(1, [("shift", nan)]), 1).pixel(0, 0), [0.5; 3]);
    assert_light(wall_of(&probe(5, [("gain", f32::NAN.into())]), 1).pixel(0, 0), [1.0; 3]);
}

#[test]
fn a_shaders_emission_lights_a_wall_when_paths_are_traced() {
    // It is so wide that it is all that the wall can see. Its material's own emission is replaced.
    let lamp = Material::new(Color::BLACK).with_specular(0.0, Color::WHITE).with_emission(Color::WHITE);
    let lamp = lamp.with_shader(with(&PAINT, [("glow_color", vec3(0.8, 0.4, 0.0).into())]));
    let mut scene = scene_of(plain_wall(&Material::new(Color::linear(0.5, 0.5, 0.5))), 0.0);
    scene.add(plain_wall(&lamp).scaled(Vec3::splat(1000.0)).translated(Vec3::Z * 2.0));
    scene.environment.lighting = Lighting::Traced;
    assert_light(pixels(&scene, facing_wall().with_samples(64), 1, 1).pixel(0, 0), [0.4, 0.2, 0.0]);
}
