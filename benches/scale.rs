//! How a frame grows with triangles, instances, lights, cells and time. It fails if a figure is past its limit.
//!
//! Words after `--` choose among the checks.

mod shared {
    pub mod memory;
    pub mod orbit;
    pub mod scenes;
}

use std::process::{Command, ExitCode};
use std::time::Instant;

use glyphray::Level;

use self::memory::memory;
use self::orbit::{Orbit, octants, percentile};
use self::shared::{memory, orbit, scenes};

/// What was measured, its figure, and the most that it may be.
type Figure = (String, f64, f64);
type Check = fn() -> Vec<Figure>;

fn usual(level: Level) -> Orbit {
    Orbit::new(level, octants(200, 60))
}

fn showcase() -> Level {
    glyphray::load("scenes/showcase.toml").unwrap().level
}

/// The two take turns, so that a busy machine slows both.
fn ratio(what: &str, mut orbits: [Orbit; 2], limit: f64) -> Figure {
    let mut times = [Vec::new(), Vec::new()];
    for first in (0..90).step_by(15) {
        orbits.iter_mut().zip(&mut times).for_each(|(orbit, times)| times.extend(orbit.time(first..first + 15)));
    }
    let [small, large] = times.map(|times| percentile(&times, 50));
    (format!("{what}: {large:.1} ms over {small:.1}"), large / small, limit)
}

/// The large one comes first, since the peak is that of the whole process.
fn triangles() -> Vec<Figure> {
    let start = Instant::now();
    let large = usual(scenes::hills(10_000_000));
    let peak = (
        format!("peak bytes a triangle, built in {:.0} s", start.elapsed().as_secs_f64()),
        memory("VmHWM") / 1e7,
        150.0,
    );
    let hills = ratio("hills of 10,000,000 triangles over 100,000", [usual(scenes::hills(100_000)), large], 1.5);
    vec![peak, hills, ratio("a boulder of the same", [100_000, 10_000_000].map(scenes::boulder).map(usual), 1.5)]
}

fn loose() -> Vec<Figure> {
    vec![ratio("10,000,000 loose triangles over 100,000", [100_000, 10_000_000].map(scenes::confetti).map(usual), 3.0)]
}

fn forest() -> Vec<Figure> {
    let forests = |is_from_air| [1000, 1_000_000].map(|trees| usual(scenes::forest(trees, is_from_air)));
    let among = ratio("1,000,000 trees over 1,000, from among them", forests(false), 2.0);
    let peak = ("peak gigabytes with both".to_owned(), memory("VmHWM") / 1e9, 2.0);
    vec![among, peak, ratio("the same, each whole from the air", forests(true), 2.0)]
}

fn instances() -> Vec<Figure> {
    vec![ratio("100,000 instances over 1,000", [1000, 100_000].map(scenes::field).map(usual), 2.0)]
}

fn lights() -> Vec<Figure> {
    vec![ratio("a light in each of 64 rooms over one in all", [false, true].map(scenes::rooms).map(usual), 2.0)]
}

fn cells() -> Vec<Figure> {
    let orbits = [(200, 60), (632, 190)].map(|(columns, rows)| Orbit::new(showcase(), octants(columns, rows)));
    vec![ratio("120,000 cells of the showcase over 12,000", orbits, 10.0)]
}

fn steadiness() -> Vec<Figure> {
    let times = usual(showcase()).time(0..1000);
    let [median, slow] = [50, 99].map(|percent| percentile(&times, percent));
    vec![(format!("the showcase's 99th percentile over its median: {slow:.1} ms over {median:.1}"), slow / median, 2.0)]
}

fn endurance() -> Vec<Figure> {
    let mut orbit = Orbit::new(showcase(), octants(8, 4));
    let resident_after = |thousands: u32| {
        orbit.time(1000 * thousands..1000 * (thousands + 1));
        memory("VmRSS") / 1e6
    };
    let resident: Vec<_> = (0..100).map(resident_after).collect();
    let (early, late) = (resident[0], resident[99]);
    vec![(
        format!("memory after 100,000 frames over that after 1,000: {late:.1} MB over {early:.1}"),
        late / early,
        1.05,
    )]
}

fn start() -> Vec<Figure> {
    let run = |_| {
        let (start, arguments) = (Instant::now(), "render showcase --size 120x40 --glyphs octants --samples 1");
        assert!(
            Command::new(env!("CARGO_BIN_EXE_glyphray")).args(arguments.split(' ')).output().unwrap().status.success()
        );
        start.elapsed().as_secs_f64() * 1e3
    };
    let times: Vec<_> = (0..16).map(run).collect();
    vec![("milliseconds from a warm start to the showcase".to_owned(), percentile(&times[1..], 50), 200.0)]
}

fn main() -> ExitCode {
    let checks: [(&str, Check); 9] = [
        ("triangles", triangles),
        ("loose", loose),
        ("forest", forest),
        ("instances", instances),
        ("lights", lights),
        ("cells", cells),
        ("steadiness", steadiness),
        ("endurance", endurance),
        ("start", start),
    ];
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let chosen: Vec<_> =
        checks.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name)).collect();
    let mut holds = !chosen.is_empty();
    if let [(name, check)] = chosen[..] {
        for (what, figure, limit) in check() {
            println!("{name:10} {figure:6.2} {} {limit:<4} {what}", if figure <= limit { "<=" } else { " >" });
            // Memory is not known on every system.
            holds &= figure <= limit || figure.is_nan();
        }
    } else {
        // Each has a process of its own, with no memory left over from the last.
        for (name, _) in &chosen {
            holds &= Command::new(std::env::current_exe().unwrap()).arg(name).status().unwrap().success();
        }
    }
    if chosen.is_empty() {
        eprintln!("The checks are {}.", checks.map(|(name, _)| name).join(", "));
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
