//! Physically based materials in `direct` lighting, against known answers. The BSDF itself is tested in the library.

use glyphray::glam::{Affine2, Quat, UVec2, Vec2, Vec3, vec3};
use glyphray::scene::MaterialMap;
use glyphray::{Camera, Color, Filter, Light, Material, Object, Picture, Scene, Shape, Sky, Texture, View};

use crate::{assert_alike, assert_near, darkness, facing_wall, pixels, plain_wall, renderer, srgb_byte};

/// Darkness, and out of sight some of all that these tests use, so that they share one pair of kernels.
fn stage() -> Scene {
    let layered =
        glass().with_clearcoat(1.0, 0.0).with_sheen(Color::WHITE, 0.5).with_map(MaterialMap::Normal, flat([0; 4]));
    let mut scene = darkness();
    scene.add(plain_wall(&layered).translated(Vec3::Y * 1e3));
    scene.add(Object::new(Shape::Box).translated(Vec3::Y * 1e3));
    scene.add_light(Light::sun(Vec3::Z, Color::WHITE, 0.0));
    scene
}

fn under_sky(light: f32) -> Scene {
    let mut scene = stage();
    scene.environment.sky = Sky::plain(Color::WHITE * light);
    (scene.environment.ambient_above, scene.environment.ambient_below) = (Color::WHITE * light, Color::WHITE * light);
    scene
}

fn flat(pixel: [u8; 4]) -> Texture {
    Texture::new(Picture::new(1, 1, vec![pixel]))
}

fn glass() -> Material {
    Material::new(Color::WHITE).with_transmission(1.0).with_roughness(0.0)
}

/// It reflects nothing, and so is Lambert's.
fn chalk() -> Material {
    Material::new(Color::WHITE).with_specular(0.0, Color::WHITE)
}

fn slab(material: &Material, thickness: f32) -> Object {
    Object::new(Shape::Box).with_material(material).scaled(vec3(3.0, 3.0, thickness))
}

fn seen(mut scene: Scene, objects: impl IntoIterator<Item = Object>) -> Picture {
    objects.into_iter().for_each(|object| scene.add(object));
    pixels(&scene, facing_wall(), 15, 15)
}

/// What the ray along -Z sees.
fn middle(scene: Scene, objects: impl IntoIterator<Item = Object>) -> [u8; 4] {
    seen(scene, objects).pixel(7, 7)
}

#[test]
fn white_materials_vanish_under_an_even_sky() {
    let white = Material::new(Color::WHITE);
    let sky = Picture::from_fn(15, 15, |_, _| [srgb_byte(0.5), srgb_byte(0.5), srgb_byte(0.5), 255]);
    for material in
        [white.clone().with_metallic(1.0), white.with_clearcoat(1.0, 0.2).with_sheen(Color::WHITE, 0.6), glass()]
    {
        for roughness in [0.0, 1.0] {
            let object = slab(&material.clone().with_roughness(roughness), 0.1).rotated(Quat::from_rotation_y(0.5));
            assert_alike(&seen(under_sky(0.5), [object]), &sky, 2, 0.0);
        }
    }
}

#[test]
fn a_metal_mirrors_in_its_colour_and_plastic_by_its_index() {
    let polished = |color| Material::new(color).with_roughness(0.0);
    for (material, wanted) in [
        (polished(Color::linear(1.0, 0.7, 0.3)).with_metallic(1.0), [1.0, 0.7, 0.3]),
        (polished(Color::BLACK).with_metallic(0.0), [0.04; 3]),
        (polished(Color::BLACK).with_ior(3.0), [0.25; 3]),
        (polished(Color::BLACK).with_ior(3.0).with_specular(0.5, Color::linear(1.0, 0.0, 8.0)), [0.125, 0.0, 0.5]),
        (polished(Color::BLACK).with_clearcoat(1.0, 0.0), [0.04 + 0.96 * 0.04; 3]),
    ] {
        assert_near(middle(under_sky(0.5), [plain_wall(&material)]), wanted.map(|share| srgb_byte(0.5 * share)), 1);
    }
}

/// Head-on, GGX reflects F0 / (4 α²) of what a white surface would.
#[test]
fn a_highlight_has_the_peak_of_its_lobe() {
    let black = Material::new(Color::BLACK).with_roughness(0.5);
    for material in [black.clone().with_metallic(0.0), black.with_specular(0.0, Color::WHITE).with_clearcoat(1.0, 0.5)]
    {
        let mut scene = stage();
        scene.add_light(Light::sun(Vec3::Z, Color::WHITE, 1.0));
        assert_near(middle(scene, [plain_wall(&material)]), [srgb_byte(0.04 / (4.0 * 0.0625)); 3], 3);
    }
}

#[test]
fn maps_of_numbers_are_linear_from_near_and_far_and_those_of_colours_srgb() {
    let stripes = Texture::new(Picture::from_fn(512, 512, |x, _| [x as u8 % 2 * 255; 4]));
    let black = Material::new(Color::BLACK).with_roughness(0.0).with_ior(3.0);
    let metal = Material::new(Color::WHITE).with_specular(0.0, Color::WHITE).with_metallic(1.0);
    for (material, share) in [
        (chalk().with_map(MaterialMap::Occlusion, flat([51, 0, 0, 0])), 0.2),
        (chalk().with_map(MaterialMap::Occlusion, stripes), 0.5),
        (black.clone().with_map(MaterialMap::Specular, flat([0, 0, 0, 102])), 0.25 * 0.4),
        (black.with_map(MaterialMap::SpecularColor, flat([188, 188, 188, 255])), 0.25 * 0.5),
        (metal.with_map(MaterialMap::Occlusion, flat([102, 0, 255, 0])), 0.4),
    ] {
        assert_near(middle(under_sky(0.5), [plain_wall(&material)]), [srgb_byte(0.5 * share); 3], 1);
    }

    let packed = flat([102, 128, 0, 0]);
    let plastic = Material::new(Color::BLACK).with_metallic(1.0).with_roughness(1.0);
    let plastic =
        plastic.with_map(MaterialMap::MetallicRoughness, packed.clone()).with_map(MaterialMap::Occlusion, packed);
    let mut scene = stage();
    scene.add_light(Light::sun(Vec3::Z, Color::WHITE, 1.0));
    assert_near(middle(scene, [plain_wall(&plastic)]), [srgb_byte(0.04 / (4.0 * 0.0625)); 3], 3);
}

#[test]
fn a_normal_map_leans_with_its_picture_however_that_is_mirrored_or_turned() {
    let leaning =
        |transform| chalk().with_map(MaterialMap::Normal, flat([189, 174, 230, 255]).with_transform(transform));
    let upright = plain_wall(&leaning(Affine2::IDENTITY));
    let sun = vec3(0.2, 0.5, 0.8).normalize();
    for (object, lean) in [
        (upright.clone(), [0.48, 0.36]),
        (upright.clone().scaled(vec3(-1.0, 1.0, 1.0)), [-0.48, 0.36]),
        (upright.clone().scaled(vec3(1.0, -3.0, 1.0)), [0.48, -0.36]),
        (plain_wall(&leaning(Affine2::from_scale(Vec2::new(-1.0, 1.0)))), [-0.48, 0.36]),
        (upright.rotated(Quat::from_rotation_z(90_f32.to_radians())), [-0.36, 0.48]),
        (slab(&leaning(Affine2::IDENTITY), 0.1), [0.48, 0.36]),
    ] {
        // `plain_wall` runs clockwise, so it is its back that shows, where a bump is a dent.
        let side = if matches!(object.shape, Shape::Box) { 1.0 } else { -1.0 };
        let mut scene = stage();
        scene.add_light(Light::sun(sun, Color::WHITE, 0.5));
        let wanted = 0.5 * (Vec2::from(lean) * side).extend(0.8).dot(sun);
        assert_near(middle(scene, [object]), [srgb_byte(wanted.into()); 3], 1);
    }
}

/// A slab of thickness t, at 45 degrees, moves a ray aside by t sin(45° - r) / cos r, where r is its angle inside.
#[test]
fn a_slab_moves_what_is_behind_it_by_snells_law_and_a_thin_wall_does_not() {
    let ruler = Texture::new(Picture::from_fn(200, 1, |x, _| [x as u8, 255, 0, 255])).with_filter(Filter::Nearest);
    let ruler = plain_wall(&Material::new(Color::WHITE).with_texture(ruler).unlit()).translated(Vec3::Z * -3.0);
    let clear = glass().with_specular(0.0, Color::WHITE);
    for (material, ior) in [(clear.clone(), 1.5_f32), (clear.clone().with_ior(2.42), 2.42), (clear.thin_walled(), 1.0)]
    {
        let mut scene = stage();
        scene.add(ruler.clone());
        scene.add(slab(&material, 1.0).rotated(Quat::from_rotation_y(45_f32.to_radians())));
        let view = View::new(Camera::new(Vec3::Z * 4.0, Vec3::ZERO).with_fov(1.0));
        let inside = (45_f32.to_radians().sin() / ior).asin();
        let shift = (45_f32.to_radians() - inside).sin() / inside.cos();
        assert_near(pixels(&scene, view, 15, 15).pixel(7, 7), [(100.0 - 100.0 * shift) as u8, 255, 0], 1);
    }
}

#[test]
fn glass_absorbs_by_its_thickness_and_casts_no_shadow() {
    let green = glass().with_attenuation(Color::linear(0.25, 1.0, 0.5), 0.5);
    for (material, thickness, wanted) in [
        (green.clone(), 0.5, [0.25, 1.0, 0.5].map(|left| 0.96 * left)),
        (green.clone(), 1.0, [0.0625, 1.0, 0.25].map(|left| 0.96 * left)),
        (green.thin_walled(), 1.0, [0.96 * 0.96; 3]),
    ] {
        let mut scene = stage();
        scene.add_light(Light::sun(vec3(0.6, 0.0, 0.8), Color::WHITE, 0.5));
        let objects = [slab(&material, thickness), plain_wall(&Material::new(Color::WHITE)).translated(Vec3::NEG_Z)];
        assert_near(middle(scene, objects), wanted.map(|share| srgb_byte(0.4 * share)), 1);
    }
}

#[test]
fn rough_glass_blurs_an_edge_across_samples() {
    let beside_edge = |roughness| {
        let mut scene = stage();
        scene.add(plain_wall(&glass().thin_walled().with_roughness(roughness)));
        let lamp = Material::new(Color::WHITE * 0.5).unlit();
        scene.add(plain_wall(&lamp).scaled(Vec3::splat(20.0)).translated(vec3(20.5, 0.0, -2.0)));
        pixels(&scene, facing_wall().with_samples(16), 15, 15).pixel(7, 7)[0]
    };
    let [smooth, rough] = [0.0, 0.6].map(beside_edge);
    assert!(smooth == 0 && (srgb_byte(0.05)..srgb_byte(0.25)).contains(&rough), "{smooth}, {rough}");
}

#[test]
fn a_pick_stops_at_glass() {
    let mut scene = stage();
    let mut object = slab(&glass(), 1.0);
    object.id = 7;
    scene.add(object);
    let pick = renderer().pick(&scene, &facing_wall(), UVec2::splat(15), 1.0, UVec2::splat(7)).unwrap().unwrap();
    assert!(pick.id == 7 && (pick.point.z - 0.5).abs() < 1e-4, "{pick:?}");
}

#[test]
fn values_that_make_no_sense_are_clamped() {
    let odd = Material::new(Color::WHITE).with_roughness(f32::NAN).with_metallic(-1.0).with_ior(f32::INFINITY);
    let odd = odd.with_transmission(9.0).with_clearcoat(f32::NAN, 5.0).with_attenuation(Color::WHITE * 2.0, -1.0);
    assert_near(middle(under_sky(0.5), [slab(&odd, 1.0)]), [srgb_byte(0.5); 3], 2);
}
