//! `glyphray INPUT` and `glyphray play`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use glyphray::LoadError;
use glyphray::app::input::Inputs;
use glyphray::app::messages::report;
use glyphray::app::options::{Live, Options};
use glyphray::app::progress::Progress;
use glyphray::app::request::{Opened, Request};
use glyphray::app::session::{play_out, play_then};
use glyphray::app::viewer::Viewer;
use glyphray::app::{Result, loading, sources};

use crate::args::Render;
use crate::render;

/// Of several, it starts at the first that opens.
pub fn run_all(inputs: &Inputs, options: &Options, live: &Live) -> Result {
    if !inputs.is_list {
        return run(Request::new(inputs.single(), options), live, &[]);
    }
    if !live.has_screen() {
        return render::run_all(inputs, &Render::plain(options));
    }
    if let Some(missing) = inputs.paths.iter().find(|path| !path.exists()) {
        loading::read(Some(missing))?;
    }
    let mut outcome = Ok(());
    for path in &inputs.paths {
        outcome.unwrap_or_else(|error| report("warning", error));
        outcome =
            run(Request { is_turned: true, is_game: false, ..Request::new(Some(path), options) }, live, &inputs.paths);
        if !outcome.as_ref().is_err_and(|error| error.is::<LoadError>()) {
            break;
        }
    }
    outcome
}

/// With neither a terminal nor a window nor tabs to play in, it prints one frame. `list` has the files that keys can go on to.
pub fn run(request: Request<'_>, live: &Live, list: &[PathBuf]) -> Result {
    if !live.has_screen() {
        if live.record.is_some() {
            return Err("--record needs a terminal or --window to play in".into());
        }
        return render::run(request, &Render::plain(request.options));
    }
    if let Some(path) = &live.record {
        may_replace(path, "recording")?;
    }
    if let Some(path) = &live.save {
        may_replace(path, "save")?;
    }
    if live.record.is_some() && live.record == live.save {
        return Err("the recording would replace the save: give them two names".into());
    }
    let request = Request { is_live: true, save: live.save.as_deref(), ..request };
    let mut play = request.options.for_play(live, format!("{} - glyphray", request.title()));
    (play.replay, play.record, play.record_label) = (request.replay()?, live.record.clone(), request.label());
    let (opened, mut renderer) = request.open()?;
    live.record.iter().chain(&live.save).try_for_each(|path| sources::protect(path))?;
    let loaded = match opened {
        Opened::Game(game, _) => {
            play.start = request.options.time;
            return play_out(game, &mut renderer, &play);
        }
        Opened::Level(loaded) => *loaded,
    };
    // A level can start at any time, unless its steps are to be counted. One that is simulated is first taken there.
    let (options, is_counted) = (request.options, play.replay.is_some() || play.record.is_some());
    let mut viewer = Viewer::new(loaded, request, renderer.adapter(), if is_counted { 0.0 } else { options.time });
    viewer.set_list(list);
    viewer.ask_for_pixels(&mut play);
    if is_counted {
        play.start = options.time;
    } else {
        viewer.viewed.prepare(&mut renderer, options, true)?;
        viewer.viewed.simulate_to(&mut renderer, options.time, &Progress::new(true))?;
    }
    let printout = viewer.printout();
    play_then(viewer, &mut renderer, &play, || Ok(printout.print()?))
}

/// A slip of the tab key must not cost a level: only a file of the same `kind` is replaced.
fn may_replace(path: &Path, kind: &str) -> Result {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)
            .and_then(|file| file.take(256).read_to_end(&mut start))
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }
    if start.is_empty() || String::from_utf8_lossy(&start).contains(&format!("\"glyphray_{kind}\"")) {
        return Ok(());
    }
    Err(format!("{} is not a {kind}, so it will not be replaced by one: choose another name", path.display()).into())
}
