//! `glyphray INPUT` and `glyphray play`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use glyphray::Game;
use glyphray::app::options::Live;
use glyphray::app::progress::Progress;
use glyphray::app::request::{Opened, Request};
use glyphray::app::session::play_out;
use glyphray::app::viewer::Viewer;
use glyphray::app::{Result, sources};

use crate::args::Render;
use crate::render;

/// With neither a terminal nor a window nor tabs to play in, it prints one frame.
pub fn run(request: Request<'_>, live: &Live) -> Result {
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
    let game: Box<dyn Game> = match opened {
        Opened::Game(game, _) => game,
        // A level can start at any time. One that is simulated is first taken there.
        Opened::Level(loaded) if play.replay.is_none() && play.record.is_none() => {
            let mut viewer = Viewer::new(*loaded, request, renderer.adapter(), request.options.time);
            viewer.viewed.prepare(&mut renderer, request.options)?;
            viewer.viewed.simulate_to(&mut renderer, request.options.time, &Progress::new(true))?;
            return play_out(viewer, &mut renderer, &play);
        }
        Opened::Level(loaded) => Box::new(Viewer::new(*loaded, request, renderer.adapter(), 0.0)),
    };
    play.start = request.options.time;
    play_out(game, &mut renderer, &play)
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
