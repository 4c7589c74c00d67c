//! `glyphray join`.

use std::io::{self, Cursor, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::download::Download;
use super::games::{Kind, usual_name};
use crate::app::multiplayer::{Link, Offer, Origin, PROTOCOL};
use crate::app::options::{Live, Options};
use crate::app::progress::Progress;
use crate::app::session::{live_samples, play_out};
use crate::app::walker::{GuestSettings, Levels};
use crate::app::{Result, data, pack};
use crate::engine::{Engine, Game, Screen, Step};
use crate::net::Client;
use crate::output::{detect_format, to_ansi};
use crate::render::Renderer;

/// With nowhere to play, a frame is printed after so many steps.
const GLIMPSE: u32 = 90;

/// All that can fail at once does so before the screen is switched.
pub fn join(invitation: &str, name: Option<&str>, options: &Options, live: &Live) -> Result {
    let (client, start) = (Client::connect(&invitation.parse()?, PROTOCOL)?, Instant::now());
    let (mut download, progress) =
        (Download::new(client, data::folder().map(|it| it.join("packs"))), Progress::new(true));
    while !download.poll(start.elapsed().as_secs_f64())? {
        if download.share() > 0.0 {
            progress.report("fetching the game", download.share())?;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    drop(progress);
    let kind = if download.offer == Some(Offer::Pong) {
        Kind::Pong
    } else {
        let root = download.path().unwrap_or("<pack>".into());
        let contents = pack::read_any(Cursor::new(std::mem::take(&mut download.pack)))
            .map_err(|cause| format!("the host's game: {cause}"))?;
        crate::formats::mount(root.clone(), contents);
        Kind::Levels(Arc::new(Levels::at(root)))
    };

    let (mut renderer, is_live) = (options.renderer()?, live.has_screen());
    let link = Link::over(download.client, &name.map_or_else(usual_name, str::to_owned), start.elapsed().as_secs_f64());
    let (ending, samples) = (link.ending(), live_samples(renderer.adapter()));
    let game = kind.guest(
        link,
        GuestSettings { origin: Origin::Udp, options: options.clone(), samples, is_live, invitation: String::new() },
    );
    if is_live {
        play_out(game, &mut renderer, &options.for_play(live, "glyphray".to_owned()))?;
    } else {
        print_frame(game, &mut renderer, options)?;
    }
    ending.get().map_or(Ok(()), |reason| Err(reason.clone().into()))
}

fn print_frame(game: impl Game, renderer: &mut Renderer, options: &Options) -> Result {
    let mut engine = Engine::new(game, Screen::of_cells(options.format(detect_format())));
    for step in 1..=GLIMPSE {
        engine.tick([], f64::from(step) / Step::RATE);
        std::thread::sleep(Duration::from_secs_f32(Step::SECONDS));
    }
    if !engine.has_quit() {
        let frame = engine.frame();
        renderer.submit(frame.scene, &frame.view, frame.screen.grid.expect("it has cells"), Some(frame.overlay))?;
        io::stdout().write_all(to_ansi(&renderer.receive()?.expect("a grid was submitted")).as_bytes())?;
    }
    Ok(())
}
