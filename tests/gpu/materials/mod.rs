//! How surfaces and skies look.

mod pbr;

use glyphray::glam::{Affine2, Quat, Vec2, Vec3, vec3};
use glyphray::{
    Camera, Color, Filter, Light, Material, Mesh, Object, Picture, Shape, Show, Sky, Texture, Vertex, View, Wrap,
};

use crate::{assert_alike, assert_near, darkness, facing_wall, pixels, plain_wall, poster, srgb_byte, wall};

const CORNERS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [250, 130, 3, 255]];

fn four_colors() -> Picture {
    Picture::new(2, 2, CORNERS.to_vec())
}

fn crisp(picture: Picture) -> Texture {
    Texture::new(picture).with_filter(Filter::Nearest)
}

/// `four_colors`, with each pixel `size` wide and as often as it fits in 16 x 16.
fn tiled_by(size: u32) -> Picture {
    Picture::from_fn(16, 16, |x, y| CORNERS[(y / size % 2 * 2 + x / size % 2) as usize])
}

#[test]
fn an_unlit_nearest_texture_shows_exactly_and_the_right_way_round() {
    assert_alike(&pixels(&poster(crisp(four_colors())), facing_wall(), 16, 16), &tiled_by(8), 1, 0.0);
    assert_alike(
        &pixels(
            &poster(crisp(four_colors()).with_transform(glyphray::glam::Affine2::from_scale(Vec2::splat(2.0)))),
            facing_wall(),
            16,
            16,
        ),
        &tiled_by(4),
        1,
        0.0,
    );
}

#[test]
fn each_side_of_a_box_shows_its_texture_upright_and_tiles_by_size() {
    let material = Material::new(Color::WHITE).with_texture(crisp(four_colors())).unlit();
    for quarter in 0..4 {
        for (material, size) in [(material.clone(), 8), (material.clone().with_tile_size(1.0), 4)] {
            let mut scene = darkness();
            let turn = Quat::from_rotation_y((quarter as f32 * 90.0).to_radians());
            scene.add(
                Object::new(Shape::Box)
                    .with_material(&material)
                    .scaled(Vec3::splat(2.0))
                    .rotated(turn)
                    .translated(Vec3::NEG_Z),
            );
            assert_alike(&pixels(&scene, facing_wall(), 16, 16), &tiled_by(size), 1, 0.0);
        }
    }
}

#[test]
fn wrapping_repeats_clamps_or_mirrors() {
    let stripes = Picture::new(2, 1, vec![[0, 0, 0, 255], [255; 4]]);
    for (wrap, wanted) in
        [(Wrap::Repeat, [0, 255, 0, 255]), (Wrap::Clamp, [0, 0, 0, 255]), (Wrap::Mirror, [255, 0, 0, 255])]
    {
        let shifted = Affine2::from_scale_angle_translation(Vec2::new(2.0, 1.0), 0.0, Vec2::NEG_X);
        let picture = pixels(
            &poster(crisp(stripes.clone()).with_wrap(wrap, wrap).with_transform(shifted)),
            facing_wall(),
            16,
            16,
        );
        assert_eq!([2, 6, 10, 14].map(|x| picture.pixel(x, 8)[0]), wanted, "{wrap:?}");
    }
}

#[test]
fn a_filtered_texture_blends_its_pixels() {
    let stripes = Picture::new(2, 1, vec![[0, 0, 0, 255], [255; 4]]);
    let picture = pixels(&poster(Texture::new(stripes)), facing_wall(), 33, 33);
    assert!((9..24).all(|x| picture.pixel(x, 0)[0] < picture.pixel(x + 1, 0)[0]));
    assert_near(picture.pixel(16, 0), [srgb_byte(0.5); 3], 8);
}

#[test]
fn a_texture_finer_than_the_pixels_does_not_shimmer() {
    let checks = Picture::from_fn(256, 256, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    for filter in [Filter::Linear, Filter::Nearest] {
        let scene = poster(Texture::new(checks.clone()).with_filter(filter));
        for nudge in [0.0, 0.003, 0.011] {
            let view = View::new(Camera::new(vec3(nudge, -0.3, 0.6), Vec3::X * nudge));
            pixels(&scene, view, 23, 23).pixels().iter().for_each(|&pixel| assert_near(pixel, [srgb_byte(0.5); 3], 2));
        }
    }
}

#[test]
fn vertex_colours_blend_in_linear_light() {
    let mut scene = darkness();
    let color = |x: f32| if x < 0.0 { Color::linear(1.0, 0.0, 0.0) } else { Color::linear(0.0, 0.0, 1.0) };
    scene.add(wall(&Material::new(Color::WHITE).unlit(), |vertex, at| vertex.with_color(color(at.x))));
    assert_near(pixels(&scene, facing_wall(), 2, 2).pixel(0, 1), [0.75, 0.0, 0.25].map(srgb_byte), 1);
}

#[test]
fn smooth_normals_blend_and_face_the_eye_from_either_side() {
    let mut scene = darkness();
    scene.add(wall(&Material::default(), |vertex, at| vertex.with_normal(vec3(at.x, 0.0, 1.0))));
    let byte = |x: f32| ((x * 0.5 + 0.5) * 255.0).round() as u8;
    let leaning = vec3(0.5, 0.0, 1.0).normalize();
    let [front, back] = [Vec3::Z, Vec3::NEG_Z]
        .map(|eye| View::new(Camera::new(eye, Vec3::ZERO).with_fov(90.0)).with_show(Show::Normals));
    assert_near(pixels(&scene, front, 2, 2).pixel(1, 0), leaning.to_array().map(byte), 1);
    assert_near(pixels(&scene, back, 2, 2).pixel(0, 0), (-leaning).to_array().map(byte), 1);
}

#[test]
fn a_coarse_smooth_cylinder_has_no_steps_where_its_light_ends() {
    let mut builder = Mesh::builder();
    builder.set_material(&Material::new(Color::WHITE));
    for side in 0..12 {
        let [a, b, c, d] = [(0, -9.0), (1, -9.0), (1, 9.0), (0, 9.0)].map(|(next, y)| {
            let out = Quat::from_rotation_y(((side + next) as f32 * 30.0 + 7.0).to_radians()) * Vec3::Z;
            builder.add_vertex(Vertex::new(out + Vec3::Y * y).with_normal(out))
        });
        builder.add_triangle([a, b, c]);
        builder.add_triangle([a, c, d]);
    }
    let mut scene = darkness();
    scene.add(Object::new(builder.build()));
    scene.add_light(Light::sun(Vec3::X, Color::WHITE, 0.5));
    let picture = pixels(&scene, View::new(Camera::new(Vec3::Z * 8.0, Vec3::ZERO).with_fov(0.05)), 256, 1);
    let row: Vec<_> = picture.pixels().iter().map(|pixel| pixel[0]).collect();
    assert!(row[255] > 150 && row.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 12), "{row:?}");
}

#[test]
fn a_highlight_is_where_the_light_is_mirrored() {
    let mut scene = darkness();
    scene.add(plain_wall(&Material::new(Color::BLACK).with_highlight(0.04, 0.4)));
    scene.add_light(Light::sun(vec3(0.4, 0.0, 1.0), Color::WHITE, 1.0));
    let picture = pixels(&scene, facing_wall(), 25, 25);
    assert_eq!((0..25).max_by_key(|&x| picture.pixel(x, 12)[0]), Some(17));
    assert!(picture.pixel(17, 12)[0] > 150 && picture.pixel(0, 12)[0] < 50);
}

#[test]
fn emission_needs_no_light_and_follows_its_texture() {
    let mut scene = darkness();
    scene.add(plain_wall(
        &Material::new(Color::WHITE).with_emission(Color::WHITE * 0.5).with_emission_texture(crisp(four_colors())),
    ));
    assert_near(pixels(&scene, facing_wall(), 8, 8).pixel(6, 1), [0, srgb_byte(0.5), 0], 1);
}

#[test]
fn a_cutout_has_the_same_holes_for_the_eye_and_for_light() {
    let half_clear = Picture::new(2, 1, vec![[255, 0, 0, 0], [255, 0, 0, 255]]);
    let material = Material::new(Color::WHITE)
        .with_texture(crisp(half_clear).with_wrap(Wrap::Clamp, Wrap::Clamp))
        .with_cutout(0.5)
        .unlit();
    let disc = Object::new(Shape::Disc)
        .with_material(&material)
        .scaled(Vec3::splat(9.0))
        .rotated(Quat::from_rotation_x(90_f32.to_radians()));
    for screen in [plain_wall(&material), disc] {
        let [in_view, behind_eye] = [0.5, 2.0].map(|z| {
            let mut scene = darkness();
            scene.add(plain_wall(&Material::new(Color::WHITE)));
            scene.add(screen.clone().translated(Vec3::Z * z));
            scene.add_light(Light::point(Vec3::Z * 4.0, Color::WHITE, 8.0));
            pixels(&scene, facing_wall(), 8, 8)
        });
        assert!(in_view.pixel(2, 4)[1] > 150 && behind_eye.pixel(2, 4)[1] > 150);
        assert_eq!([in_view.pixel(5, 4), behind_eye.pixel(5, 4)], [[255, 0, 0, 255], [0, 0, 0, 255]]);
    }
}

#[test]
fn a_gradient_sky_has_its_three_colours() {
    let mut scene = darkness();
    scene.environment.sky =
        Sky::Gradient { zenith: Color::hex(0x2040ff), horizon: Color::hex(0xffffff), ground: Color::hex(0x402000) };
    for (toward, wanted) in [(Vec3::Y, [0x20, 0x40, 0xff]), (Vec3::X, [0xff; 3]), (Vec3::NEG_Y, [0x40, 0x20, 0])] {
        assert_near(pixels(&scene, View::new(Camera::new(Vec3::ZERO, toward)), 1, 1).pixel(0, 0), wanted, 1);
    }
}

#[test]
fn each_picture_of_a_sky_is_on_its_side_and_the_right_way_round() {
    let faces: [_; 6] =
        std::array::from_fn(|face| Picture::from_fn(16, 16, |x, y| [x as u8 * 16, y as u8 * 16, face as u8 * 50, 255]));
    let mut scene = darkness();
    scene.environment.sky = Sky::Pictures(faces.clone());
    for (toward, face) in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z].into_iter().zip(&faces) {
        assert_alike(&pixels(&scene, View::new(Camera::new(Vec3::ZERO, toward).with_fov(90.0)), 16, 16), face, 2, 0.0);
    }
}
