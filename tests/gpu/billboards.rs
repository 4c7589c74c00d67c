//! Pixel art in the traced world.

use glyphray::glam::{Quat, Vec3, ivec2, vec3};
use glyphray::{Billboard, Camera, Color, Flame, Light, Material, Object, Pose, Shape, Sprite, Stencil, Storm, View};

use crate::*;

const KEY: [(char, u32); 3] = [('r', 0xff0000), ('g', 0x00ff00), ('#', 0xffffff)];
const SHAPE: [&str; 4] = ["rr.g", "r...", "rgx.", "r..g"];

/// It fills `facing_wall`.
fn shape() -> Billboard {
    Billboard::new(Sprite::new(&Stencil::new(SHAPE).unwrap(), &palette_of(&KEY)), Vec3::NEG_Y, 0.5)
}

fn floor(height: f32) -> Object {
    Object::new(Shape::Disc)
        .scaled(Vec3::splat(60.0))
        .translated(Vec3::Y * height)
        .with_material(&Material::new(Color::WHITE))
}

#[test]
fn a_billboard_shows_what_the_flat_sprite_does_from_any_side() {
    let (body, hat) = (Stencil::new(SHAPE).unwrap(), Stencil::new(["g#x#", "#x#g"]).unwrap());
    let pose = Pose::new([12, 12].into(), 1.0).with_frame([(&body, ivec2(3, 5)), (&hat, ivec2(2, 4))]);
    let figure =
        Sprite::posed(&pose, &palette_of(&KEY).with_hsl('r', 0.1, 0.7, 0.4)).with_hue(0.5).with_flip(true, false);
    for sprite in [figure, Sprite::flame(Flame::new(1.0).with_size([12, 12].into())).held_at(1)] {
        let mut scene = darkness();
        scene.add_billboard(Billboard::new(sprite.clone(), Vec3::NEG_Y, 1.0 / 6.0).with_lighting(false));
        for degrees in [0.0, 70.0, 200.0] {
            let view = View::new(facing_wall().camera.orbited(degrees));
            assert_alike(&pixels(&scene, view, 12, 12), &canvas(&on_black([sprite.clone()]), 12, 12), 1, 0.0);
        }
    }
}

#[test]
fn it_hides_and_is_hidden_and_its_holes_show_what_is_behind() {
    let white = Material::new(Color::WHITE).unlit();
    let mut scene = darkness();
    scene.add_billboard(shape().with_lighting(false));
    scene.add(plain_wall(&white).translated(vec3(1.0, 0.0, -0.01)));
    scene.add(plain_wall(&white).translated(vec3(0.0, -1.5, 0.01)));
    assert_eq!(spelt(&pixels(&scene, facing_wall(), 4, 4), &KEY), ["rr#g", "r.##", "rg##", "####"]);
}

#[test]
fn it_is_lit_from_all_round_and_never_shades_itself() {
    let red_under = |light: Option<Light>| {
        let mut scene = darkness();
        scene.add_billboard(Billboard::new(Sprite::rectangle([4, 4].into(), Color::WHITE), Vec3::NEG_Y, 0.5));
        light.into_iter().for_each(|light| scene.add_light(light));
        let reds: Vec<_> = pixels(&scene, facing_wall(), 16, 16).pixels().iter().map(|pixel| pixel[0]).collect();
        assert!(reds.iter().all(|red| red.abs_diff(reds[0]) <= 3), "{light:?}: {reds:?}");
        reds[0]
    };
    assert_eq!(red_under(None), 0);
    for (toward, share) in [(Vec3::Z, 0.9), (Vec3::X, 0.55), (vec3(-0.6, 0.0, 0.8), 0.83), (Vec3::NEG_Z, 0.2)] {
        for light in [Light::sun(toward, Color::WHITE, 0.5), Light::point(toward * 200.0, Color::WHITE, 20_000.0)] {
            assert!(red_under(Some(light)).abs_diff(srgb_byte(0.5 * share)) <= 3, "{light:?}");
        }
    }
}

#[test]
fn its_shadow_is_its_whole_outline_whichever_way_the_light_comes() {
    for degrees in [0.0_f32, 50.0, -85.0] {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        let toward = turn * vec3(0.0, 1.0, 1.0);
        for light in [Light::sun(toward, Color::WHITE, 1.0), Light::point(toward * 500.0, Color::WHITE, 5e5)] {
            let mut scene = darkness();
            scene.add(floor(-1.0));
            scene.add_billboard(shape());
            scene.add_light(light);
            // At 45 degrees, each art pixel shades a square of the floor as large as itself.
            let is_shaded = |x: usize, y: usize| {
                let spot = turn * vec3(0.5 * x as f32 - 0.75, -1.0, 0.5 * y as f32 - 1.75);
                pixels(&scene, View::new(Camera::new(spot + vec3(0.0, 0.05, 0.01), spot)), 1, 1).pixel(0, 0)[0] == 0
            };
            let outline =
                [0, 1, 2, 3].map(|y| (0..4).map(|x| if is_shaded(x, y) { '#' } else { '.' }).collect::<String>());
            assert_eq!(outline, ["##.#", "#...", "##..", "#..#"], "{degrees} {light:?}");
        }
    }
}

#[test]
fn a_translucent_one_keeps_that_share_of_its_pixels() {
    let mut scene = darkness();
    let pane = Sprite::rectangle([8, 8].into(), Color::WHITE).with_opacity(0.25);
    scene.add_billboard(Billboard::new(pane, Vec3::NEG_Y, 0.25).with_lighting(false));
    assert_eq!(spelt(&pixels(&scene, facing_wall(), 8, 8), &KEY).concat().matches('#').count(), 16);
}

fn ground_beside(scene: &Scene) -> [u8; 4] {
    pixels(scene, View::new(Camera::new(vec3(3.0, 0.5, 0.1), vec3(3.0, 0.0, 0.0))), 1, 1).pixel(0, 0)
}

#[test]
fn a_flame_is_a_warm_light_that_flickers() {
    let mut scene = darkness();
    scene.add(floor(0.0));
    scene.add_billboard(Billboard::new(Sprite::flame(Flame::new(1.0)), Vec3::ZERO, 0.1));
    let reds = (0..12).map(|tenth| {
        scene.time = f64::from(tenth) / 10.0;
        let [red, green, blue, _] = ground_beside(&scene);
        assert!(red > green && green > blue && blue > 0);
        red
    });
    let (least, most) = reds.fold((255, 0), |(least, most), red| (red.min(least), red.max(most)));
    assert!((6..40).contains(&(most - least)), "{least} to {most}");
}

#[test]
fn a_flames_light_takes_after_its_palette() {
    let by_hue = "wyor".chars().fold(Palette::new(), |palette, role| palette.with_hsl(role, 0.0, 1.0, 0.5));
    for (palette, hue) in [(palette_of(&[('o', 0x0000ff)]), 0.0), (by_hue, 2.0 / 3.0)] {
        let mut scene = darkness();
        scene.add(floor(0.0));
        scene.add_billboard(Billboard::new(
            Sprite::flame(Flame::new(1.0)).with_palette(&palette).with_hue(hue),
            Vec3::ZERO,
            0.1,
        ));
        assert!(matches!(ground_beside(&scene), [0, 0, 60..=255, _]), "{:?}", ground_beside(&scene));
    }
}

#[test]
fn a_lying_one_is_clear_of_the_floor() {
    let mut scene = darkness();
    scene.add(floor(0.0));
    let rug = Sprite::rectangle([80, 80].into(), Color::hex(0xff0000));
    scene.add_billboard(Billboard::new(rug, Vec3::ZERO, 0.1).lying().with_lighting(false));
    let picture = pixels(&scene, View::new(Camera::new(vec3(1.0, 3.0, 2.0), Vec3::ZERO)), 16, 16);
    assert_eq!(spelt(&picture, &KEY).concat(), "r".repeat(256));
}

#[test]
fn a_bolt_lights_the_scene_for_as_long_as_it_lasts() {
    let blues = [-0.1, 0.01, 0.3, 0.41].map(|since| {
        let mut scene = darkness();
        scene.add(floor(0.0));
        Storm::new(since).add_to_world(&mut scene, Vec3::ZERO, 0.1);
        ground_beside(&scene)[2]
    });
    assert!(blues[0] == 0 && blues[1] > blues[2] && blues[2] > 50 && blues[3] == 0, "{blues:?}");
}

#[test]
fn billboards_that_are_not_finite_are_left_out() {
    let mut scene = darkness();
    let flame = || Sprite::flame(Flame::new(1.0));
    for (foot, pixel_size) in [(Vec3::NAN, 0.1), (Vec3::ZERO, 0.0), (Vec3::ZERO, f32::INFINITY), (Vec3::MAX, f32::NAN)]
    {
        scene.add_billboard(Billboard::new(flame(), foot, pixel_size));
    }
    scene.add_billboard(shape().with_lighting(false));
    assert_eq!(spelt(&pixels(&scene, facing_wall(), 4, 4), &KEY), SHAPE.map(|row| row.replace('x', ".")));
}
