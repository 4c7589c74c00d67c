//! `glyphray render`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glyphray::glam::UVec2;
use glyphray::{AtomicFile, Cast, Colors, Encoder, Glyphs, GridFormat, Screen};

use crate::Result;
use crate::args::{Render, render_usage_error};
use crate::input::{LONGEST_PLAY, Request};
use crate::job::Job;

const USUAL_CAST_SECONDS: f64 = 5.0;
const PAINTED_CELL_HEIGHT: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Ansi,
    Text,
    Png,
    Cast,
}

fn kind_of(args: &Render) -> Kind {
    let extension = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let kind = match args.output.as_deref().map(extension).as_deref() {
        None | Some("ans") => Kind::Ansi,
        Some("txt") => Kind::Text,
        Some("png") => Kind::Png,
        Some("cast") => Kind::Cast,
        Some(_) => render_usage_error("the output's name must end in .png, .cast, .ans or .txt"),
    };
    if args.pixels.is_some() && kind != Kind::Png {
        render_usage_error("--pixels needs a picture to write: add -o FILE.png");
    }
    if args.frames > Some(1) && matches!(kind, Kind::Text | Kind::Png) {
        render_usage_error("a .png or .txt holds one frame: choose it with --time, or write a .cast");
    }
    kind
}

/// A file is the same wherever it is made, and holds the `whole` of a flat input. Standard output suits the terminal.
fn format_of(args: &Render, kind: Kind, whole: Option<UVec2>) -> GridFormat {
    let size = whole.unwrap_or(UVec2::new(120, 36));
    let in_file = GridFormat::new(size.x.min(GridFormat::MAX_COLUMNS), size.y.min(GridFormat::MAX_ROWS));
    if kind == Kind::Text {
        return args.options.format(in_file.with_glyphs(Glyphs::Ascii)).with_colors(Colors::None);
    }
    if args.output.is_some() {
        return args.options.format(in_file);
    }
    let mut detected = glyphray::detect_format();
    if io::stdout().is_terminal() {
        // Leave room for the prompt.
        detected.rows = detected.rows.saturating_sub(2).max(1);
    }
    args.options.format(detected)
}

pub fn run(request: Request<'_>, args: &Render) -> Result {
    let kind = kind_of(args);
    let real = |path: Option<&Path>| path?.canonicalize().ok();
    if real(request.input).is_some_and(|input| Some(input) == real(args.output.as_deref())) {
        render_usage_error("the output would replace the input: give it another name");
    }
    let mut job = Job::new(request, |whole| match args.pixels {
        Some(size) => Screen::of_pixels(size.x, size.y),
        None => Screen::of_cells(format_of(args, kind, whole)),
    })?;
    // The first signal lets the output be tidied up; a second stops at once.
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS.iter().filter(|_| args.output.is_some() || args.frames > Some(1)) {
        signal_hook::flag::register_conditional_shutdown(signal, 1, is_interrupted.clone())?;
        signal_hook::flag::register(signal, is_interrupted.clone())?;
    }
    let Some(path) = &args.output else {
        let mut out = io::stdout().lock();
        write(&mut job, args, kind, &mut out, &is_interrupted)?;
        return Ok(out.flush()?);
    };
    let written = AtomicFile::create(path).map_err(Into::into).and_then(|mut file| {
        write(&mut job, args, kind, &mut file, &is_interrupted)?;
        Ok(file.commit()?)
    });
    written.map_err(|error: Box<dyn std::error::Error>| format!("{} was not written: {error}", path.display()).into())
}

fn write(job: &mut Job<'_>, args: &Render, kind: Kind, out: &mut impl Write, is_interrupted: &AtomicBool) -> Result {
    let go_on = || if is_interrupted.load(Ordering::Relaxed) { Err("interrupted") } else { Ok(()) };
    match (kind, args.frames, args.pixels) {
        (Kind::Cast, frames, _) => {
            let fps = args.options.fps();
            let seconds =
                job.replay_seconds.unwrap_or(if job.moves() { USUAL_CAST_SECONDS } else { 0.0 }).min(LONGEST_PLAY);
            let frames = frames.unwrap_or(((seconds * fps).ceil() as u32).max(1));
            let mut cast = Cast::new(out);
            job.animate(frames, |index, grid| {
                go_on()?;
                Ok(cast.add(f64::from(index) / fps, grid)?)
            })?;
            cast.finish()?;
        }
        (Kind::Ansi, Some(frames @ 2..), _) => {
            let mut encoder = Encoder::new();
            let outcome = job.animate(frames, |_, grid| {
                go_on()?;
                Ok(out.write_all(encoder.encode(grid).as_bytes())?)
            });
            // Leave the cursor under the picture.
            writeln!(out, "\x1b[{}H", job.format().rows)?;
            outcome?;
        }
        (Kind::Ansi, ..) => out.write_all(glyphray::to_ansi(&job.still()?).as_bytes())?,
        (Kind::Text, ..) => write!(out, "{}", job.still()?)?,
        (Kind::Png, _, Some(_)) => glyphray::write_png(out, &job.pixels()?)?,
        (Kind::Png, _, None) => {
            let (grid, cell_width) =
                (job.still()?, (PAINTED_CELL_HEIGHT as f32 * job.format().cell_aspect).round() as u32);
            glyphray::write_png(out, &job.renderer.paint(&grid, cell_width, PAINTED_CELL_HEIGHT)?)?;
        }
    }
    Ok(go_on()?)
}
