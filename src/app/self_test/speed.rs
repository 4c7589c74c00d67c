//! The showcase's frame times, against the targets for a GPU.

use std::time::{Duration, Instant};

use glam::UVec2;

use crate::app::options::Options;
use crate::app::viewed_level::ViewedLevel;
use crate::app::{Result, loading};
use crate::grid::{Glyphs, GridFormat};
use crate::render::{RenderError, Renderer};
use crate::scene::{Scene, View};

const CELLS: UVec2 = UVec2::new(200, 60);
const PIXELS: UVec2 = UVec2::new(1920, 1080);
/// In milliseconds a grid, and in pictures a second.
const CELLS_TARGET: f64 = 1.0;
const PIXELS_TARGET: f64 = 240.0;
/// Each size is drawn again and again for this long.
const TRIAL: Duration = Duration::from_millis(500);
/// A picture has 22 times the rays of the grid, and is not tried if the grid took more milliseconds than this.
const HOPELESS: f64 = 100.0;

/// Lines of the report, each with its heading.
pub(super) fn measure(renderer: &mut Renderer) -> Result<[(&'static str, String); 3]> {
    let format = GridFormat::new(CELLS.x, CELLS.y).with_glyphs(Glyphs::Octants);
    let viewed = ViewedLevel::new(loading::read(None)?.level, &Options::default(), format.aspect());
    let (mut scene, camera) = (Scene::new(), viewed.camera_at(0.0));
    viewed.level.add_to(&mut scene, camera, 0.0);
    let view = View::new(camera);

    let start = Instant::now();
    renderer.render(&scene, &view, format)?;
    let first = start.elapsed().as_secs_f64();
    let grid = 1e3 * median_seconds(|| renderer.render(&scene, &view, format).map(drop))?;
    let is_software = renderer.adapter().is_software;
    let verdict = |is_met| match (is_software, is_met) {
        (true, _) => "for GPUs",
        (_, true) => "met",
        _ => "missed",
    };
    let cells =
        format!("{grid:.2} ms with the readback; the target of {CELLS_TARGET} ms is {}", verdict(grid < CELLS_TARGET));
    let pixels = if grid > HOPELESS {
        "not timed, since a frame would take seconds".to_owned()
    } else {
        let rate = median_seconds(|| renderer.draw_pixels(&scene, &view, PIXELS))?.recip();
        format!("{rate:.1} frames a second; the target of {PIXELS_TARGET} is {}", verdict(rate >= PIXELS_TARGET))
    };
    Ok([
        ("compiling", format!("{first:.2} s to the showcase's first frame")),
        ("200x60 cells", cells),
        ("1920x1080 pixels", pixels),
    ])
}

fn median_seconds(mut frame: impl FnMut() -> std::result::Result<(), RenderError>) -> Result<f64> {
    let (trial, mut times) = (Instant::now(), Vec::new());
    while times.is_empty() || trial.elapsed() < TRIAL {
        let start = Instant::now();
        frame()?;
        times.push(start.elapsed());
    }
    times.sort_unstable();
    Ok(times[(times.len() - 1) / 2].as_secs_f64())
}
