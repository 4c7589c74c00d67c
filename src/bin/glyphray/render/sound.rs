//! `glyphray render -o FILE.wav`.

use std::path::Path;

use glyphray::app::progress::Progress;
use glyphray::app::request::Request;
use glyphray::app::soundtrack::Soundtrack;
use glyphray::app::{Result, sources};
use glyphray::{AtomicFile, GridFormat, Screen};

use super::target::USUAL_SIZE;
use super::timing::usual_frames;
use crate::args::{Render, render_usage_error};

pub fn is_named(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wav"))
}

/// It lasts as long as a film that has the same flags.
pub fn run(request: Request<'_>, args: &Render, path: &Path) -> Result {
    if args.raw || args.turntable || args.options.camera.are_placing() {
        render_usage_error("a .wav is what the player hears, so it takes no --raw, --turntable or camera");
    }
    let screen = match args.pixels {
        Some(size) => Screen::of_pixels(size.x, size.y),
        None => Screen::of_cells(args.options.format(GridFormat::new(USUAL_SIZE.x, USUAL_SIZE.y))),
    };
    let mut soundtrack = Soundtrack::new(request, screen)?;
    if let Err(refusal) = sources::protect(path) {
        render_usage_error(&refusal);
    }
    let (fps, progress) = (args.options.fps(), Progress::new(true));
    let frames = args.frames.unwrap_or_else(|| usual_frames(soundtrack.replay_seconds, fps));
    progress.catch_signals()?;
    let mut write = || -> Result {
        let mut file = AtomicFile::create(path)?;
        soundtrack.write(&mut file, f64::from(frames) / fps, &progress)?;
        // The game may have gone on to other levels.
        sources::protect(path)?;
        Ok(file.commit()?)
    };
    let outcome = write().map_err(|error| format!("{} was not written: {error}", path.display()).into());
    progress.end(outcome)
}
