//! Our frame time against that of Embree and chafa together. `scripts/compare` builds the peer and runs this.
//!
//! Both draw a level's triangles in 200 x 60 octant cells with one shadowed light, while the eye orbits.

mod shared {
    pub mod orbit;
    #[expect(dead_code, reason = "only meshes can be compared")]
    pub mod scenes;
}

use std::io::Write;
use std::process::{Command, ExitCode};

use glyphray::glam::Vec3;
use glyphray::{Camera, Color, Level, Light, Renderer, Shape, Studio};

use self::orbit::{Orbit, octants, percentile};
use self::shared::{orbit, scenes};

const FRAMES: u32 = 90;
const TURNS: usize = 3;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The level's meshes alone, standing still, with the light that the peer will have.
fn plain(original: &Level) -> (Level, Camera, Vec3) {
    let (camera, mut level) = (original.framing(octants(200, 60).aspect()), Level::new());
    for object in (0..original.objects().len()).map(|index| original.object_at(index, 0.0)) {
        if object.is_visible && matches!(object.shape, Shape::Mesh(_)) {
            level.add_object(object.with_shadows(true), &[]);
        }
    }
    let ([right, up, _], distance) = (camera.axes(), camera.eye.distance(camera.look_at));
    let light = camera.eye + (up - right) * distance * 0.5;
    level.add_light(Light::point(light, Color::WHITE, light.distance_squared(camera.look_at)), &[]);
    (level.camera, level.studio) = (Some(camera), Studio::Off);
    (level, camera, light)
}

fn triangles_of(level: &Level) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    for object in level.objects() {
        if let Shape::Mesh(mesh) = &object.shape {
            triangles.extend(mesh.triangles().map(|corners| corners.map(|at| object.transform.transform_point3(at))));
        }
    }
    triangles
}

/// Prints a row, and returns its ratio.
fn compare(peer: &str, name: &str, original: &Level) -> Result<f64> {
    let (level, Camera { eye, look_at, fov, .. }, light) = plain(original);
    let (triangles, mut file) = (triangles_of(&level), tempfile::NamedTempFile::new()?);
    if triangles.is_empty() {
        return Err(format!("{name} has no triangles").into());
    }
    file.write_all(bytemuck::cast_slice(&triangles))?;
    let numbers = [eye, look_at, light].into_iter().flat_map(|point| point.to_array()).chain([fov, FRAMES as f32]);
    let mut command = Command::new(peer);
    command.arg(file.path()).args(numbers.map(|number| number.to_string())).env("OMP_WAIT_POLICY", "passive");

    let (mut orbit, mut best) = (Orbit::new(level, octants(200, 60)), [f64::MAX; 3]);
    for _ in 0..TURNS {
        let [embree, both]: [f64; 2] = serde_json::from_slice(&command.output()?.stdout)?;
        best = [best[0].min(percentile(&orbit.time(0..FRAMES), 50)), best[1].min(both), best[2].min(embree)];
    }
    let ([ours, both, embree], count) = (best, triangles.len());
    println!("{name:24} {count:>10} {ours:>6.1} ms {both:>11.1} ms {embree:>9.1} ms {:>6.2}", ours / both);
    Ok(ours / both)
}

fn compare_all(peer: &str) -> Result<()> {
    println!("{}", Renderer::new()?.adapter());
    println!("{:24}  triangles  glyphray  Embree + chafa  Embree alone  ratio", "");
    let mut ratios = Vec::new();
    for path in std::env::args().skip(1).filter(|word| word != "--bench") {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        ratios.push(compare(peer, name, &glyphray::load(&path)?.level)?);
    }
    if ratios.is_empty() {
        ratios.push(compare(peer, "boulder", &scenes::boulder(70_000))?);
        ratios.push(compare(peer, "hills", &scenes::hills(70_000))?);
        ratios.push(compare(peer, "field", &scenes::field(1000))?);
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("glyphray takes {mean:.2} of the time of Embree + chafa, as a geometric mean.");
    Ok(())
}

fn main() -> ExitCode {
    let Ok(peer) = std::env::var("GLYPHRAY_PEER") else {
        eprintln!("The comparison with Embree and chafa needs them installed: run scripts/compare.");
        return ExitCode::SUCCESS;
    };
    compare_all(&peer).map_or_else(|error| (eprintln!("error: {error}"), ExitCode::FAILURE).1, |()| ExitCode::SUCCESS)
}
