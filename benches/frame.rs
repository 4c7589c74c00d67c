//! Frame times at 200 x 60 cells, from filling the scene to the bytes for the terminal.
//!
//! Compare the cases of one run with each other: the milliseconds belong to the machine.

use std::f32::consts::{PI, TAU};
use std::time::Duration;

use criterion::Criterion;
use glyphray::glam::{Quat, Vec3};
use glyphray::{Encoder, Glyphs, GridFormat, Level, Mesh, Object, Renderer, Scene, Studio, Vertex, View};

/// A lumpy ball of about `triangles` triangles, as a bare model.
fn boulder(triangles: u32) -> Level {
    let side = (triangles / 2).isqrt();
    let mut builder = Mesh::builder();
    for (row, column) in (0..=side).flat_map(|row| (0..=side).map(move |column| (row, column))) {
        let (down, round) = (PI * row as f32 / side as f32, TAU * column as f32 / side as f32);
        let out = Quat::from_rotation_y(round) * Quat::from_rotation_x(down) * Vec3::Y;
        builder.add_vertex(Vertex::new(out * (1.0 + 0.2 * (out * 7.0).map(f32::sin).element_product())));
    }
    for corner in (0..side).flat_map(|row| (0..side).map(move |column| row * (side + 1) + column)) {
        builder.add_triangle([corner, corner + 1, corner + side + 1]);
        builder.add_triangle([corner + 1, corner + side + 2, corner + side + 1]);
    }
    let mut level = Level::new();
    level.add_object(Object::new(builder.build()), &[]);
    level.studio = Studio::LightsAndFloor;
    level
}

fn time_orbit(criterion: &mut Criterion, renderer: &mut Renderer, name: &str, level: &Level, glyphs: Glyphs) {
    let format = GridFormat::new(200, 60).with_glyphs(glyphs);
    let (mut scene, mut encoder, mut camera) = (Scene::new(), Encoder::new(), level.framing(format.aspect()));
    let mut time = 0.0;
    let mut submit = |renderer: &mut Renderer| {
        (camera, time) = (camera.orbited(1.0), time + 1.0 / 30.0);
        scene.clear();
        level.add_to(&mut scene, camera, time);
        renderer.submit(&scene, &View::new(camera), format, None).unwrap();
    };
    submit(renderer);
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| {
            submit(renderer);
            encoder.encode(&renderer.receive().unwrap().unwrap()).len()
        });
    });
    renderer.receive().unwrap();
}

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(2));
    let criterion = &mut criterion.measurement_time(Duration::from_secs(4)).configure_from_args();
    let renderer = &mut Renderer::new().unwrap();
    let scene = |name: &str| glyphray::load(format!("scenes/{name}.toml")).unwrap().level;

    for name in ["cornell", "showcase", "gallery", "lights"] {
        time_orbit(criterion, renderer, &format!("scene/{name}"), &scene(name), Glyphs::Octants);
    }
    for triangles in [10_000, 100_000, 1_000_000] {
        time_orbit(criterion, renderer, &format!("triangles/{triangles}"), &boulder(triangles), Glyphs::Octants);
    }
    for glyphs in [Glyphs::Blocks, Glyphs::Ascii] {
        time_orbit(criterion, renderer, &format!("cornell in/{glyphs:?}"), &scene("cornell"), glyphs);
    }
    criterion.final_summary();
}
