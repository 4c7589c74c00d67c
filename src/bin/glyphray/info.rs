//! `glyphray info`.

use std::io::{self, Write};

use glyphray::glam::Vec3;

use crate::args::{Info, UPS, name_of};
use crate::{Result, games, subject, walker};

pub fn run(args: &Info) -> Result {
    if games::is_named_by(&args.input) {
        return Err(
            format!("{0} is a game, with nothing to count: try `glyphray play {0}`", args.input.display()).into()
        );
    }
    let level = subject::load(Some(&args.input))?.level;
    walker::check(&level, &args.input)?;
    if let Some((picture, _)) = level.frames.first() {
        let (width, height, frames) = (picture.width(), picture.height(), level.frames.len());
        let seconds: f32 = if frames > 1 { level.frames.iter().map(|(_, seconds)| seconds).sum() } else { 0.0 };
        let text = match args.json {
            true => format!("{{\"pixels\": [{width}, {height}], \"frames\": {frames}, \"seconds\": {seconds:.3}}}"),
            false => format!("pixels     {width}x{height}\nframes     {frames}\nseconds    {seconds:.3}"),
        };
        return Ok(writeln!(io::stdout(), "{text}")?);
    }
    let (bounds, up) = (level.bounds(), name_of(UPS, &level.up()));
    let counts = [
        ("triangles", level.triangle_count()),
        ("objects", level.objects().len() as u64),
        ("lights", level.lights().len() as u64),
        ("artworks", level.artworks().len() as u64),
        ("entities", level.entities.len() as u64),
        ("triggers", level.entities.iter().filter(|entity| entity.class.starts_with("trigger")).count() as u64),
    ];
    // Adding zero turns -0 into 0.
    let numbers = |point: Vec3| format!("{},{},{}", point.x + 0.0, point.y + 0.0, point.z + 0.0);

    let mut out = io::stdout().lock();
    if args.json {
        let counts: String = counts.iter().map(|(name, count)| format!("\"{name}\": {count}, ")).collect();
        let finite = bounds.filter(|bounds| bounds.size().is_finite());
        let bounds = finite
            .map_or("null".to_owned(), |bounds| format!("[[{}], [{}]]", numbers(bounds.min), numbers(bounds.max)));
        writeln!(out, "{{{counts}\"bounds\": {bounds}, \"up\": \"{up}\"}}")?;
        return Ok(());
    }
    for (name, count) in counts {
        writeln!(out, "{name:10} {count}")?;
    }
    if let Some(bounds) = bounds {
        writeln!(out, "bounds     {} to {}", numbers(bounds.min), numbers(bounds.max))?;
        writeln!(out, "size       {}", numbers(bounds.size()))?;
    }
    Ok(writeln!(out, "up         {up}")?)
}
