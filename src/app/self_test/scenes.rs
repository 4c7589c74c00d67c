//! The scenes that are checked. Each answer is worked out from the geometry, and owes nothing to any adapter.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, ivec2, uvec2, vec2, vec3};

use super::check::{Check, EYE, part_at, wall_from_picture};
use crate::scene::{
    Billboard, Color, Deformation, Filter, Light, Material, Mesh, MeshBuilder, Object, Palette, Picture, Scene, Shape,
    Sky, Sprite, Stencil, Texture, Vertex, Vista,
};

pub(super) type Named = (&'static str, fn() -> Check);

pub(super) const CHECKS: &[Named] = &[
    ("shapes", shapes),
    ("deep BVH", deep_bvh),
    ("shadows", shadows),
    ("100 lights", many_lights),
    ("textures, cut-outs", cut_out_texture),
    ("mirror, portal", vistas),
    ("blending", blending),
    ("billboards", billboard),
    ("skinning", skinning),
    ("sprites", sprites),
    ("glyph fitting", glyph_fitting),
    ("samples", || stripes(576, 2)),
    // Too many pixels for one tile of either family.
    ("tiles", || stripes(1536, 1)),
];

const RED: Color = Color(Vec3::X);
const GREEN: Color = Color(Vec3::Y);
const BLUE: Color = Color(Vec3::Z);
const FIGURE: [&str; 4] = ["rr.g", "r...", "rgg.", "r..g"];

fn darkness() -> Scene {
    let mut scene = Scene::new();
    scene.environment.sky = Sky::plain(Color::BLACK);
    (scene.environment.ambient_above, scene.environment.ambient_below) = (Color::BLACK, Color::BLACK);
    scene
}

fn unlit(color: Color) -> Material {
    Material::new(color).unlit()
}

/// Where the ray toward a point of the wall crosses the plane at `z`.
fn at_depth(point: Vec2, z: f32) -> Vec3 {
    (point * (1.0 - z / EYE.z)).extend(z)
}

fn is_within(point: Vec2, centre: Vec2, half_side: f32) -> bool {
    (point - centre).abs().max_element() < half_side
}

/// A colour that has nothing in common with its neighbours'.
fn color_of(place: UVec2) -> Color {
    Color::hex((place.y * 1000 + place.x + 1).wrapping_mul(0x9e37_79b9) >> 8)
}

/// `vertex` is given each corner, from (0, 0) to (1, 1).
fn add_quad(builder: &mut MeshBuilder, vertex: impl Fn(Vec2) -> Vertex) {
    let [a, b, c, d] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|corner| builder.add_vertex(vertex(corner)));
    builder.add_triangle([a, b, c]);
    builder.add_triangle([a, c, d]);
}

/// Two triangles that face the eye.
fn square(centre: Vec3, half_side: f32, material: &Material) -> Object {
    let mut builder = Mesh::builder();
    builder.set_material(material);
    add_quad(&mut builder, |uv| Vertex::new(centre + half_side * wall_from_picture(uv).extend(0.0)).with_uv(uv));
    Object::new(builder.build())
}

/// A tile for each of so many parts of the picture, each at a depth of its own, with a grey one behind it.
fn mosaic(parts: UVec2, color: fn(UVec2) -> Color) -> Check {
    let (mut scene, mut builder) = (darkness(), Mesh::builder());
    builder.set_material(&unlit(Color::WHITE));
    for part in (0..parts.element_product()).map(|index| uvec2(index % parts.x, index / parts.x)) {
        let z = -color_of(part).0.y;
        for (z, color) in [(z - 0.5, Color::WHITE * 0.5), (z, color(part))] {
            let point = |corner| wall_from_picture((part.as_vec2() + corner) / parts.as_vec2());
            add_quad(&mut builder, |corner| Vertex::new(at_depth(point(corner), z)).with_color(color));
        }
    }
    scene.add(Object::new(builder.build()));
    Check { size: parts, ..Check::new(scene, move |point| color(part_at(point, parts))) }
}

/// A sphere, a box, a disc and a frustum, under a sun behind the eye.
fn shapes() -> Check {
    let (ball, block, plate) = (vec3(-0.6, 0.6, 0.0), vec3(0.6, 0.6, 0.0), vec3(-0.6, -0.6, 0.0));
    let mut scene = darkness();
    let shape = |shape, color| {
        Object::new(shape)
            .with_material(&Material::new(color))
            .rotated(Quat::from_rotation_x(FRAC_PI_2))
            .scaled(Vec3::splat(0.6))
    };
    scene.add(shape(Shape::Sphere, RED).translated(ball));
    scene.add(shape(Shape::Box, GREEN).translated(block).with_material(&unlit(GREEN)));
    scene.add(shape(Shape::Disc, BLUE).translated(plate));
    scene.add(shape(Shape::Frustum { top: Vec2::splat(0.5) }, Color::WHITE).translated(Vec3::Z * -0.3));
    scene.add_light(Light::sun(Vec3::Z, Color::WHITE, 0.5).with_shadows(false));
    Check::new(scene, move |point| {
        let ray = (point.extend(0.0) - EYE).normalize();
        let nearest = EYE + ray * ray.dot(ball - EYE) - ball;
        let [a, b] = [-0.3, 0.3].map(|side| (block + side - EYE) / ray);
        if nearest.length() < 0.3 {
            RED * (0.5 * (nearest - ray * (0.09 - nearest.length_squared()).sqrt()).z.max(0.0) / 0.3)
        } else if a.min(b).max_element() < a.max(b).min_element() {
            GREEN
        } else if point.distance(plate.truncate()) < 0.3 {
            BLUE * 0.5
        } else if is_within(point, Vec2::ZERO, 0.15) {
            Color::WHITE * 0.5
        } else if is_within(at_depth(point, -0.6).truncate(), Vec2::ZERO, 0.3) {
            Color::WHITE * (0.5 * vec2(0.6, 0.15).normalize().y)
        } else {
            Color::BLACK
        }
    })
}

/// 36,864 triangles.
fn deep_bvh() -> Check {
    Check { size: UVec2::splat(192), ..mosaic(UVec2::splat(96), color_of) }
}

/// A white wall with a black card before it, under lamps of these places and powers.
fn lit_by(lamps: Vec<(Vec3, Color)>) -> Check {
    let (mut scene, card) = (darkness(), vec3(0.2, 0.1, 0.5));
    scene.add(square(Vec3::ZERO, 1.1, &Material::new(Color::WHITE)));
    scene.add(square(card, 0.25, &Material::new(Color::BLACK)));
    lamps.iter().for_each(|&(place, power)| scene.add_light(Light::point(place, power, 1.0)));
    Check::new(scene, move |point| {
        let sees = |place: Vec3| !is_within(point.lerp(place.truncate(), card.z / place.z), card.truncate(), 0.25);
        let light = |&(place, power): &(Vec3, Color)| power.0 * place.z / place.distance(point.extend(0.0)).powi(3);
        Color(lamps.iter().filter(|(place, _)| sees(EYE) && sees(*place)).map(light).sum())
    })
}

fn shadows() -> Check {
    lit_by(vec![(vec3(-1.0, 1.1, 2.0), Color::linear(2.0, 1.0, 0.0)), (vec3(1.3, 0.3, 1.5), BLUE)])
}

/// More than go in one batch.
fn many_lights() -> Check {
    let lamp = |index: u32| {
        let place = uvec2(index % 10, index / 10);
        ((place.as_vec2() * 0.31 - 1.4).extend(1.5), Color(color_of(place).0 * 0.03 + 0.005))
    };
    lit_by((0..100).map(lamp).collect())
}

fn cut_out_texture() -> Check {
    let texel = |place: UVec2| Some(color_of(place)).filter(|_| !(place.x + 2 * place.y).is_multiple_of(3));
    let picture = Picture::from_fn(8, 8, |x, y| {
        texel(uvec2(x, y)).map(Color::to_srgb8).map_or([0; 4], |[red, green, blue]| [red, green, blue, 255])
    });
    let (mut scene, texture) = (darkness(), Texture::new(picture).with_filter(Filter::Nearest));
    scene.add(square(Vec3::ZERO, 1.0, &unlit(Color::WHITE).with_texture(texture).with_cutout(0.5)));
    scene.add(square(Vec3::NEG_Z, 2.0, &unlit(BLUE)));
    Check::new(scene, move |point| texel(part_at(point, UVec2::splat(8))).unwrap_or(BLUE))
}

/// The left half is a mirror, and the right a portal to a far place.
fn vistas() -> Check {
    let (mut scene, far) = (darkness(), Vec3::X * 100.0);
    let (behind, beyond) = (vec3(-1.0, 0.5, 5.0), vec3(0.7, -0.4, -2.0));
    let pane = |x: f32| Object::new(Shape::Box).scaled(vec3(1.0, 2.0, 0.0)).translated(Vec3::X * x);
    scene.add(pane(-0.5).showing(Vista::Mirror));
    scene.add(pane(0.5).showing(Vista::Portal(pane(0.5).translated(far).transform)));
    scene.add(square(behind, 0.8, &unlit(RED)));
    scene.add(square(far + beyond, 0.5, &unlit(GREEN)));
    Check::new(scene, move |point| match point.x < 0.0 {
        true if is_within(at_depth(point, -behind.z).truncate(), behind.truncate(), 0.8) => RED,
        false if is_within(at_depth(point, beyond.z).truncate(), beyond.truncate(), 0.5) => GREEN,
        _ => Color::BLACK,
    })
}

/// A pane of green glass before a wall, and a red one that the wall hides.
fn blending() -> Check {
    let (mut scene, pane, wall) = (darkness(), vec3(0.2, 0.1, 0.0), Color::WHITE * 0.4);
    let glass = |color| unlit(color).with_opacity(0.25).blended(1.0);
    scene.add(square(Vec3::NEG_Z, 2.0, &unlit(wall)));
    scene.add(square(pane, 0.5, &glass(GREEN)));
    scene.add(square(Vec3::Z * -2.0, 1.0, &glass(RED)));
    Check::new(scene, move |point| {
        Color(wall.0.lerp(GREEN.0, if is_within(point, pane.truncate(), 0.5) { 0.25 } else { 0.0 }))
    })
}

fn figure() -> Sprite {
    let palette = Palette::new().with_color('r', RED).with_color('g', GREEN);
    Sprite::new(&Stencil::new(FIGURE).expect("it is a rectangle of ASCII"), &palette)
}

/// The figure as it fills the wall, on blue.
fn figure_at(point: Vec2) -> Color {
    let place = part_at(point, UVec2::splat(4));
    match FIGURE[place.y as usize].as_bytes()[place.x as usize] {
        b'r' => RED,
        b'g' => GREEN,
        _ => BLUE,
    }
}

fn billboard() -> Check {
    let mut scene = darkness();
    scene.add_billboard(Billboard::new(figure(), Vec3::NEG_Y, 0.5).with_lighting(false));
    scene.add(square(Vec3::NEG_Z, 2.0, &unlit(BLUE)));
    Check::new(scene, figure_at)
}

/// A bar whose ends follow two joints, which shear it out of the bounds that it had at rest.
fn skinning() -> Check {
    const SEGMENTS: u32 = 32;
    let (mut scene, mut builder) = (darkness(), Mesh::builder());
    builder.set_material(&unlit(GREEN));
    let mut weights = Vec::new();
    for segment in 0..SEGMENTS {
        let along = |across: f32| (segment as f32 + across) / SEGMENTS as f32;
        add_quad(&mut builder, |corner| Vertex::new(vec3(1.5 * along(corner.x) - 0.75, 0.2 - 0.4 * corner.y, 0.0)));
        weights.extend([0.0, 0.0, 1.0, 1.0].map(along).map(|share| [(0, 1.0 - share), (1, share)]));
    }
    let mut bar = Object::new(builder.build().with_joint_weights(weights).expect("each vertex has its weights"));
    let joints = [-0.6, 0.6].map(|y| Affine3A::from_translation(Vec3::Y * y)).to_vec();
    bar.deformation = Some(Arc::new(Deformation { joints, weights: Vec::new() }));
    scene.add(bar);
    Check::new(
        scene,
        |point| if point.x.abs() < 0.75 && (point.y - 0.8 * point.x).abs() < 0.2 { GREEN } else { Color::BLACK },
    )
}

/// The figure, enlarged, under a bar that adds to it.
fn sprites() -> Check {
    let mut scene = Scene::flat(BLUE);
    scene.add_sprite(figure().with_scale(24));
    scene.add_sprite(Sprite::rectangle(uvec2(96, 7), RED).at(ivec2(0, 45)).additive());
    Check::new(scene, |point| {
        let is_under_bar = (45..52).contains(&part_at(point, UVec2::splat(96)).y);
        if is_under_bar { Color(figure_at(point).0.with_x(1.0)) } else { figure_at(point) }
    })
}

/// Each of the 256 patterns of octants, in a cell of its own.
fn glyph_fitting() -> Check {
    let color = |part: UVec2| {
        let pattern = part.y / 4 * 16 + part.x / 2;
        Color::hex(if pattern >> (part.y % 4 * 2 + part.x % 2) & 1 == 1 { 0xffd040 } else { 0x203080 })
    };
    Check { is_of_cells: true, ..mosaic(uvec2(32, 64), color) }
}

/// White stripes, which step aside from band to band. With two samples, they half cover their first and last pixels.
fn stripes(side: u32, samples: u32) -> Check {
    const PERIOD: u32 = 96;
    const WIDTH: u32 = 40;
    let (mut scene, mut builder, offset) = (darkness(), Mesh::builder(), if samples == 2 { 0.5 } else { 0.0 });
    builder.set_material(&unlit(Color::WHITE));
    for (band, stripe) in (0..side / PERIOD).flat_map(|band| (0..side / PERIOD).map(move |stripe| (band, stripe))) {
        let first = uvec2(stripe * PERIOD + 3 * band, band * PERIOD).as_vec2() + Vec2::X * offset;
        let pixel = |corner| first + corner * uvec2(WIDTH, PERIOD).as_vec2();
        add_quad(&mut builder, |corner| Vertex::new(wall_from_picture(pixel(corner) / side as f32).extend(0.0)));
    }
    scene.add(Object::new(builder.build()));
    let answer = move |point| {
        let pixel = part_at(point, UVec2::splat(side));
        let coverage = match (pixel.x % PERIOD).checked_sub(3 * (pixel.y / PERIOD)) {
            Some(0) => 1.0 - offset,
            Some(1..WIDTH) => 1.0,
            Some(WIDTH) => offset,
            _ => 0.0,
        };
        Color::WHITE * coverage
    };
    Check { size: UVec2::splat(side), samples, ..Check::new(scene, answer) }
}
