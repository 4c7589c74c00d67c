//! The kernels, against plain-Rust references and known answers. With no adapter, these fail.

mod bandwidth;
mod billboards;
mod blends;
mod cameras;
mod console;
mod deformation;
mod effects;
#[path = "../shared/emulator.rs"]
mod emulator;
mod environment;
mod families;
mod geometry;
mod glyphs;
mod impostors;
mod lighting;
mod limits;
mod lods;
mod materials;
mod physics;
mod picking;
mod reference;
#[path = "../../benches/shared/rigged.rs"]
mod rigged;
mod shaders;
mod sprites;
mod vistas;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use glyphray::glam::{Vec2, Vec3, vec3};
use glyphray::{
    Camera, Color, Kernels, Material, Mesh, Object, Palette, Picture, Renderer, Scene, Sky, Sprite, Texture, Vertex,
    View,
};

/// The variable that names a family of kernels, in place of the one that suits the adapter.
const KERNELS: &str = "GLYPHRAY_TEST_KERNELS";

/// One renderer serves every test, so that each kernel is compiled once.
fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(new_renderer()));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_renderer() -> Renderer {
    let wanted = std::env::var("GLYPHRAY_TEST_ADAPTER");
    let renderer = wanted.map_or_else(|_| Renderer::new(), |wanted| Renderer::with_adapter(&wanted)).unwrap();
    match std::env::var(KERNELS).as_deref() {
        Ok("gpu") => renderer.with_kernels(Kernels::Gpu),
        Ok("cpu") => renderer.with_kernels(Kernels::Cpu),
        Ok(other) => panic!("{KERNELS} is {other}, and not gpu or cpu"),
        Err(_) => renderer,
    }
}

fn pixels(scene: &Scene, view: View, width: u32, height: u32) -> Picture {
    renderer().render_pixels(scene, &view, width, height).unwrap()
}

/// A flat scene's pixels.
fn canvas(scene: &Scene, width: u32, height: u32) -> Picture {
    pixels(scene, View::flat(), width, height)
}

fn on_black(sprites: impl IntoIterator<Item = Sprite>) -> Scene {
    let mut scene = Scene::flat(Color::BLACK);
    sprites.into_iter().for_each(|sprite| scene.add_sprite(sprite));
    scene
}

/// A picture as rows of the characters that `key` gives its colours, with `.` for black and `?` for any other.
fn spelt(picture: &Picture, key: &[(char, u32)]) -> Vec<String> {
    let character = |&[red, green, blue, _]: &[u8; 4]| {
        let rgb = u32::from_be_bytes([0, red, green, blue]);
        key.iter().chain(&[('.', 0)]).find(|entry| entry.1 == rgb).map_or('?', |entry| entry.0)
    };
    picture.pixels().chunks(picture.width() as usize).map(|row| row.iter().map(character).collect()).collect()
}

fn palette_of(key: &[(char, u32)]) -> Palette {
    key.iter().fold(Palette::new(), |palette, &(role, rgb)| palette.with_color(role, Color::hex(rgb)))
}

/// No sky and no ambient light.
fn darkness() -> Scene {
    let mut scene = Scene::new();
    scene.environment.sky = Sky::plain(Color::BLACK);
    (scene.environment.ambient_above, scene.environment.ambient_below) = (Color::BLACK, Color::BLACK);
    scene
}

/// Sees exactly the square from -1 to 1 of the plane z = 0, in a square picture.
fn facing_wall() -> View {
    View::new(Camera::new(Vec3::Z, Vec3::ZERO).with_fov(90.0))
}

/// The square that `facing_wall` sees, with texture coordinates from its top left.
fn wall(material: &Material, finish: impl Fn(Vertex, Vec3) -> Vertex) -> Object {
    let mut builder = Mesh::builder();
    builder.set_material(material);
    let [a, b, c, d] = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(u, v)| {
        let position = vec3(2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0);
        builder.add_vertex(finish(Vertex::new(position).with_uv(Vec2::new(u, v)), position))
    });
    builder.add_triangle([a, b, c]);
    builder.add_triangle([a, c, d]);
    Object::new(builder.build())
}

fn plain_wall(material: &Material) -> Object {
    wall(material, |vertex, _| vertex)
}

/// A scene in which `facing_wall` sees the texture as it is.
fn poster(texture: Texture) -> Scene {
    let mut scene = darkness();
    scene.add(plain_wall(&Material::new(Color::WHITE).with_texture(texture).unlit()));
    scene
}

fn srgb_byte(light: f64) -> u8 {
    let curved = if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (curved * 255.0).round() as u8
}

fn is_near(a: &[u8], b: &[u8], steps: u8) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) <= steps)
}

#[track_caller]
fn assert_near(pixel: [u8; 4], wanted: [u8; 3], steps: u8) {
    assert!(is_near(&pixel, &wanted, steps), "{pixel:?} is not within {steps} of {wanted:?}");
}

/// Asserts that at most `share` of the pixels are more than `steps` apart.
#[track_caller]
fn assert_alike(a: &Picture, b: &Picture, steps: u8, share: f64) {
    let apart = a.pixels().iter().zip(b.pixels()).filter(|(a, b)| !is_near(*a, *b, steps)).count();
    assert!(apart as f64 <= share * a.pixels().len() as f64, "{apart} of {} pixels differ", a.pixels().len());
}

/// Seeded numbers from -1 to 1.
struct Random(u64);

impl Random {
    fn number(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    fn below(&mut self, end: u32) -> u32 {
        ((self.number() + 1.0) / 2.0 * end as f32) as u32
    }

    fn vector(&mut self) -> Vec3 {
        vec3(self.number(), self.number(), self.number())
    }
}
