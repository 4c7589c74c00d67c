//! Generated levels, each at any size.

use std::f32::consts::{PI, TAU};

use glyphray::glam::{Quat, Vec2, Vec3, vec2, vec3};
use glyphray::{Camera, Color, Level, Light, Mesh, Motion, Object, Shape, Studio, Vertex};

/// A smooth sheet of about `triangles` triangles, through `place` of each point of the unit square.
fn sheet(triangles: u32, place: impl Fn(Vec2) -> Vec3) -> Mesh {
    let (side, mut builder) = ((triangles / 2).isqrt() + 1, Mesh::builder());
    for (row, column) in (0..=side).flat_map(|row| (0..=side).map(move |column| (row, column))) {
        let at = vec2(column as f32, row as f32) / side as f32;
        let [across, along] = [Vec2::X, Vec2::Y].map(|axis| place(at + axis * 1e-3) - place(at - axis * 1e-3));
        builder.add_vertex(Vertex::new(place(at)).with_normal(along.cross(across)));
    }
    for corner in (0..side).flat_map(|row| (0..side).map(move |column| row * (side + 1) + column)) {
        builder.add_triangle([corner, corner + side + 1, corner + 1]);
        builder.add_triangle([corner + 1, corner + side + 1, corner + side + 2]);
    }
    builder.build()
}

fn lumpy_ball(triangles: u32) -> Mesh {
    sheet(triangles, |at| {
        let out = Quat::from_rotation_y(TAU * at.x) * Quat::from_rotation_x(PI * at.y) * Vec3::Y;
        out * (1.0 + 0.2 * (out * 7.0).map(f32::sin).element_product())
    })
}

fn seen_from(eye: Vec3, look_at: Vec3) -> Level {
    let mut level = Level::new();
    level.camera = Some(Camera::new(eye, look_at).with_fov(60.0));
    level
}

/// A bare model, in the studio.
pub fn boulder(triangles: u32) -> Level {
    let mut level = Level::new();
    level.add_object(Object::new(lumpy_ball(triangles)), &[]);
    level.studio = Studio::LightsAndFloor;
    level
}

/// A landscape that fills the view, under a low light.
pub fn hills(triangles: u32) -> Level {
    let ground = sheet(triangles, |at| {
        let Vec2 { x, y: z } = at * 2.0 - 1.0;
        vec3(x, 0.12 * (7.0 * x).sin() * (6.0 * z).cos() + 0.03 * (31.0 * x + 17.0 * z).sin(), z)
    });
    let mut level = seen_from(vec3(0.0, 0.8, 0.9), Vec3::ZERO);
    level.add_object(Object::new(ground), &[]);
    level.add_light(Light::point(vec3(1.0, 1.0, 0.5), Color::WHITE, 2.5), &[]);
    level
}

/// A field of about `count` copies of one small rock. Every hundredth spins.
pub fn field(count: u32) -> Level {
    let (rock, side, mut level) =
        (Object::new(lumpy_ball(32)), count.isqrt(), seen_from(vec3(0.0, 0.8, 0.9), Vec3::ZERO));
    for index in 0..count {
        let center = vec3((index % side) as f32, 0.0, (index / side) as f32) * 2.0 / side as f32 - vec3(1.0, 0.0, 1.0);
        let spin = (index % 100 == 0).then_some(Motion::Turn { center, axis: Vec3::Y, speed: 90.0 });
        level.add_object(rock.clone().scaled(Vec3::splat(0.7 / side as f32)).translated(center), spin.as_slice());
    }
    level.add_light(Light::point(vec3(1.0, 1.0, 0.5), Color::WHITE, 2.5), &[]);
    level
}

/// 8 x 8 rooms with doors between them and a rock in each, from inside one. Each has a light that reaches about a room;
/// or else there is one light in all.
pub fn rooms(is_each_lit: bool) -> Level {
    const WIDTH: f32 = 6.0;
    let (rock, mut level) = (Object::new(lumpy_ball(800)), seen_from(vec3(-1.5, 1.7, 2.2), Vec3::Y * 1.4));
    let block = |size: Vec3, at: Vec3| Object::new(Shape::Box).scaled(size).translated(at);
    for height in [-0.1, 3.1] {
        level.add_object(block(vec3(9.0 * WIDTH, 0.2, 9.0 * WIDTH), Vec3::Y * height), &[]);
    }
    for room in (0..64).map(|index| vec3((index % 8 - 4) as f32, 0.0, (index / 8 - 4) as f32) * WIDTH) {
        for (turn, side) in [0.0, PI / 2.0].into_iter().flat_map(|turn| [(turn, -1.8), (turn, 1.8)]) {
            let wall = block(vec3(0.2, 3.0, 2.4), vec3(WIDTH / 2.0, 1.5, side));
            level.add_object(wall.rotated(Quat::from_rotation_y(turn)).translated(room), &[]);
        }
        level.add_object(rock.clone().scaled(Vec3::splat(0.5)).translated(room + vec3(1.0, 0.5, -1.0)), &[]);
        let lamp = Light::point(room + Vec3::Y * 2.6, Color::WHITE, 6.0);
        if is_each_lit {
            level.add_light(lamp.with_range(WIDTH), &[]);
        } else if room == Vec3::ZERO {
            level.add_light(lamp, &[]);
        }
    }
    level
}

/// The `forest` scene with about `trees` trees, as closely set. It is seen from among them, or else whole from the air.
pub fn forest(trees: u32, is_from_air: bool) -> Level {
    let (share, text) = (f64::from(trees) / 1e6, include_str!("../../scenes/forest.toml"));
    let side = 7000.0 * share.sqrt();
    let fewer =
        |text: String, count: u32| text.replace(&count.to_string(), &format!("{:.0}", f64::from(count) * share));
    let text = [400_000, 350_000, 249_999].into_iter().fold(text.to_owned(), fewer);
    let text = text.replace("scatter = [7000, 0, 7000]", &format!("scatter = [{side}, 0, {side}]"));
    let files: [(_, &[u8]); 3] = [
        ("forest.toml", text.as_bytes()),
        ("forest/birch.ply", include_bytes!("../../scenes/forest/birch.ply")),
        ("forest/fir.ply", include_bytes!("../../scenes/forest/fir.ply")),
    ];
    let mut level = glyphray::load_embedded("forest.toml", &files).unwrap().level;
    if is_from_air {
        level.camera = seen_from(vec3(0.0, 0.4, 0.45) * side as f32, Vec3::ZERO).camera;
    }
    level
}

/// A cube of triangles that share no corners. However many there are, they hide as much.
pub fn confetti(triangles: u32) -> Level {
    let (mut builder, size) = (Mesh::builder(), 6.0 / (triangles as f32).sqrt());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut random = || Vec3::from([(); 3].map(|()| 2.0 * rng.f32() - 1.0));
    for _ in 0..triangles {
        let middle = random();
        let corners = [(); 3].map(|()| builder.add_vertex(Vertex::new(middle + random() * size / 2.0)));
        builder.add_triangle(corners);
    }
    let mut level = seen_from(vec3(0.0, 1.6, 3.0), Vec3::ZERO);
    level.add_object(Object::new(builder.build()), &[]);
    level.add_light(Light::point(vec3(3.0, 3.0, 2.0), Color::WHITE, 20.0), &[]);
    level
}
