//! Pictures as sprites, what adds or blends, and fades.

use glyphray::glam::{Vec2, Vec3, ivec2, uvec2};
use glyphray::{Billboard, Color, Fade, Filter, Light, Material, Picture, Scene, Sprite, View};

use crate::{assert_near, canvas, darkness, facing_wall, on_black, pixels, plain_wall, srgb_byte};

fn patch(rgb: u32) -> Sprite {
    Sprite::rectangle(uvec2(8, 8), Color::hex(rgb))
}

fn card(sprite: Sprite, z: f32) -> Billboard {
    Billboard::new(sprite, Vec3::Z * z, 1.0).with_size(Vec2::splat(2.0)).centered().with_lighting(false)
}

fn before_wall(light: f32, billboards: impl IntoIterator<Item = Billboard>) -> Picture {
    let mut scene = darkness();
    scene.add(plain_wall(&Material::new(Color::WHITE * light).unlit()).translated(Vec3::Z * -0.001));
    billboards.into_iter().for_each(|billboard| scene.add_billboard(billboard));
    pixels(&scene, facing_wall(), 16, 16)
}

#[test]
fn a_run_of_pictures_shows_each_exactly_in_its_turn() {
    let frames = [0, 100, 200].map(|blue| Picture::from_fn(5, 3, |x, y| [x as u8 * 50, y as u8 * 99, blue, 255]));
    let mut scene = on_black([Sprite::pictures(&frames, 0.25, Filter::Linear)]);
    for (time, frame) in [(0.0, 0), (0.25, 1), (0.6, 2), (0.75, 0)] {
        scene.time = time;
        assert_eq!(canvas(&scene, 5, 3), frames[frame]);
    }
}

#[test]
fn a_round_picture_stands_in_the_world_with_its_holes() {
    let picture = Picture::from_fn(4, 2, |x, y| {
        [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0; 4]][(y * 2 + x / 2) as usize]
    });
    let seen = before_wall(1.0, [card(Sprite::pictures(&[picture], 1.0, Filter::Nearest).rounded(), 0.0)]);
    for (x, y, wanted) in
        [(4, 4, [255, 0, 0]), (11, 4, [0, 255, 0]), (4, 11, [0, 0, 255]), (11, 11, [255; 3]), (1, 1, [255; 3])]
    {
        assert_near(seen.pixel(x, y), wanted, 1);
    }
}

#[test]
fn flat_additive_sprites_add_and_a_blur_thins_to_nothing() {
    let picture = canvas(
        &on_black([patch(0x804020), patch(0x10f030).additive(), patch(0x0000c8).additive().with_opacity(0.5)]),
        8,
        8,
    );
    assert_near(picture.pixel(3, 3), [0x90, 255, 0x50 + 100], 1);
    let picture = canvas(&on_black([Sprite::blur(33, Color::WHITE).at(ivec2(0, 0))]), 33, 33);
    assert!(
        picture.pixel(16, 16)[0] == 255
            && picture.pixel(0, 16)[0] == 0
            && (1..=16).all(|x| picture.pixel(x, 16) >= picture.pixel(x - 1, 16))
    );
}

#[test]
fn in_the_world_light_adds_only_in_front_and_smoke_blends() {
    let glow = || Sprite::rectangle(uvec2(8, 8), Color::linear(0.25, 0.0, 0.0)).additive();
    let picture = before_wall(0.1, [card(glow(), 0.2), card(glow(), 0.4), card(glow(), -0.5)]);
    assert_near(picture.pixel(8, 8), [0.6, 0.1, 0.1].map(srgb_byte), 1);
    let picture = before_wall(0.4, [card(patch(0x00ff00).with_opacity(0.25), 0.3).blended()]);
    assert_near(picture.pixel(8, 8), [0.3, 0.55, 0.3].map(srgb_byte), 1);
}

#[test]
fn a_limit_stops_a_light_from_growing_and_relief_darkens_only_a_slant() {
    let mut scene = darkness();
    scene.add(plain_wall(&Material::new(Color::WHITE)));
    scene.add_light(Light::point(Vec3::Z * 9.0, Color::WHITE, 1e7).with_limit(0.5));
    assert_near(pixels(&scene, facing_wall(), 15, 15).pixel(7, 7), [srgb_byte(0.5); 3], 1);

    let mut scene = darkness();
    scene.add(plain_wall(&Material::new(Color::WHITE).unlit().with_relief(1.0)));
    let picture = pixels(&scene, facing_wall(), 15, 15);
    assert!(picture.pixel(7, 7)[0] == 255 && picture.pixel(0, 0)[0] < 220);
}

#[test]
fn a_fade_scales_the_picture() {
    let scene = Scene::flat(Color::hex(0xc86428));
    for (fade, wanted) in [
        (Fade::In(0.25), [50, 25, 10]),
        (Fade::Out(0.25), [150, 75, 30]),
        (Fade::In(-1.0), [0; 3]),
        (Fade::In(2.0), [200, 100, 40]),
    ] {
        assert_near(pixels(&scene, View::flat().with_fade(fade), 3, 3).pixel(2, 2), wanted, 0);
    }
}
