//! `glyphray INPUT` and `glyphray play`.

use std::io::{self, IsTerminal};

use glyphray::Game;

use crate::args::{Live, Render};
use crate::input::{Opened, Request};
use crate::viewer::Viewer;
use crate::{Result, render};

/// With neither a terminal nor a window to play in, it prints one frame.
pub fn run(request: Request<'_>, live: &Live) -> Result {
    if !live.has_window() && !io::stdout().is_terminal() {
        if live.record.is_some() {
            return Err("--record needs a terminal or --window to play in".into());
        }
        return render::run(request, &Render { options: request.options.clone(), ..Default::default() });
    }
    let request = Request { is_live: true, save: live.save.as_deref(), ..request };
    let mut play = request.options.for_play(live, format!("{} - glyphray", request.name()));
    (play.replay, play.record) = (request.replay()?, live.record.clone().map(|path| (path, request.label())));
    let (opened, mut renderer) = request.open()?;
    let game: Box<dyn Game> = match opened {
        Opened::Game(game, _) => game,
        // A level is a function of time, so it can start at any.
        Opened::Level(loaded) if play.replay.is_none() && play.record.is_none() => {
            let viewer = Viewer::new(*loaded, request, renderer.adapter(), request.options.time);
            return Ok(glyphray::play(viewer, &mut renderer, &play).map(drop)?);
        }
        Opened::Level(loaded) => Box::new(Viewer::new(*loaded, request, renderer.adapter(), 0.0)),
    };
    play.start = request.options.time;
    Ok(glyphray::play(game, &mut renderer, &play).map(drop)?)
}
