//! `glyphray bench`.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use glyphray::app::Result;
use glyphray::app::job::Job;
use glyphray::app::options::values::{COLORS, GLYPHS, KERNELS, name_of};
use glyphray::app::request::Request;
use glyphray::{Encoder, Glyphs, GridFormat, Profile, Screen};

use crate::args::Bench;

/// Frames that are left out, for compiling, uploading and the first whole screen.
const WARM_UP: u32 = 3;
/// The most frames whose passes are timed, spread over the run.
const PROFILED: u32 = 30;

pub fn run(args: &Bench) -> Result {
    let options = &args.options;
    let format = options.format(GridFormat::new(200, 60).with_glyphs(Glyphs::Octants));
    let request = Request::new(args.input.as_deref(), options);
    let (opened, mut renderer) = request.open()?;
    let mut job = Job::new(request, opened, &mut renderer, |_| Screen::of_cells(format))?;
    // A still picture sends nothing, which would flatter us.
    job.orbit_by_default(30.0);
    let (times, bytes) = time_frames(&mut job, args.frames)?;
    let profiles = profile_frames(&mut job, args.frames)?;
    glyphray::app::messages::report_on_driver(job.renderer);

    let mean = |count: fn(&Profile) -> u64| profiles.iter().map(count).sum::<u64>() / profiles.len() as u64;
    let (view_rays, shadow_rays) = (mean(|profile| profile.view_rays), mean(|profile| profile.shadow_rays));
    let (median, slowest) = (percentile(times.clone(), 50), percentile(times, 99));
    let rays_per_second = (view_rays + shadow_rays) as f64 / median * 1e3;
    let passes = median_passes(&profiles);
    let (adapter, glyphs, colors) =
        (job.renderer.adapter(), name_of(GLYPHS, &format.glyphs), name_of(COLORS, &format.colors));
    let kernels = name_of(KERNELS, &Some(job.renderer.kernels()));

    let mut out = io::stdout().lock();
    if args.json {
        let report = serde_json::json!({
            "adapter": { "name": adapter.name, "backend": adapter.backend, "driver": adapter.driver, "software": adapter.is_software },
            "kernels": kernels,
            "size": [format.columns, format.rows],
            "glyphs": glyphs,
            "colors": colors,
            "frames": args.frames,
            "median_ms": median,
            "p99_ms": slowest,
            "passes_ms": passes.iter().map(|&(name, time)| (name.to_owned(), time.into())).collect::<serde_json::Map<_, _>>(),
            "view_rays_per_frame": view_rays,
            "shadow_rays_per_frame": shadow_rays,
            "rays_per_second": rays_per_second.round(),
            "bytes_per_frame": bytes,
        });
        return Ok(writeln!(out, "{report}")?);
    }
    writeln!(out, "adapter    {adapter} ({})", adapter.driver)?;
    writeln!(out, "kernels    {kernels}")?;
    writeln!(
        out,
        "picture    {}x{} cells, {glyphs}, colors {colors}, {} frames",
        format.columns, format.rows, args.frames
    )?;
    writeln!(out, "frame      {median:.2} ms median ({:.0} a second), {slowest:.2} ms 99th percentile", 1e3 / median)?;
    for (name, time) in &passes {
        writeln!(out, "  {name:8} {time:.2} ms")?;
    }
    if passes.is_empty() {
        writeln!(out, "  (the passes could not be timed)")?;
    }
    writeln!(
        out,
        "rays       {:.1} million a second ({view_rays} view and {shadow_rays} shadow a frame)",
        rays_per_second / 1e6
    )?;
    Ok(writeln!(out, "bytes      {bytes} a frame")?)
}

/// The time from each frame's bytes to the next one's, and their mean number.
fn time_frames(job: &mut Job<'_>, frames: u32) -> Result<(Vec<Duration>, usize)> {
    let (mut encoder, mut last) = (Encoder::new(), Instant::now());
    let (mut times, mut bytes) = (Vec::new(), 0);
    // The very last frame has the machine to itself, so it is left out too.
    job.animate(frames.saturating_add(WARM_UP + 1), 1, |_, index, grid| {
        let length = encoder.encode(grid).len();
        let time = std::mem::replace(&mut last, Instant::now()).elapsed();
        if index >= WARM_UP && times.len() < frames as usize {
            times.push(time);
            bytes += length;
        }
        Ok(())
    })?;
    Ok((times, bytes / frames as usize))
}

fn profile_frames(job: &mut Job<'_>, frames: u32) -> Result<Vec<Profile>> {
    (0..frames).step_by(frames.div_ceil(PROFILED) as usize).map(|index| job.profile(WARM_UP + index)).collect()
}

fn median_passes(profiles: &[Profile]) -> Vec<(&'static str, f64)> {
    let times_of = |name| {
        profiles.iter().flat_map(|profile| &profile.passes).filter(move |pass| pass.0 == name).map(|pass| pass.1)
    };
    profiles[0].passes.iter().map(|&(name, _)| (name, percentile(times_of(name).collect(), 50))).collect()
}

/// In milliseconds, by nearest rank.
fn percentile(mut times: Vec<Duration>, percent: usize) -> f64 {
    times.sort_unstable();
    times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3
}
