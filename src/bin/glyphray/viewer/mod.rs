//! The live view of a level. To the engine it is a game like any other.

mod controls;
mod overlay;
mod state;
mod watch;

use std::path::Path;

use self::state::Viewer;
use crate::args::Options;
use crate::{Result, subject};

pub fn run(input: Option<&Path>, options: &Options) -> Result {
    // Whatever can fail does so before the screen is switched.
    let (loaded, mut renderer) = subject::load_with_renderer(input, options)?;
    let reloads = input.filter(|path| path.is_file()).map(|path| watch::watch(path.to_owned(), loaded.files.clone()));
    let viewer = Viewer::new(loaded, reloads, options, renderer.adapter(), glyphray::detect_format());
    glyphray::play(viewer, &mut renderer, options.fps())?;
    Ok(())
}
