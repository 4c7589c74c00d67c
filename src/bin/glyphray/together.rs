//! The arguments of `glyphray host` and `glyphray join`.

use clap::{Arg, Args};
use glyphray::app::hosting::HostArguments;
use glyphray::app::options::{Live, Options};

#[derive(Args)]
#[command(mut_args = hide_if_for_one_player)]
pub struct Host {
    #[command(flatten)]
    pub hosting: HostArguments,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub live: Live,
}

#[derive(Args)]
#[command(mut_args = hide_if_for_one_player)]
pub struct Join {
    /// What the host printed, as HOST:PORT/SECRET
    pub invitation: String,
    /// What the other players see you as [default: your user name]
    #[arg(long)]
    pub name: Option<String>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub live: Live,
}

/// The flags that would make one player's game differ from the others', or that need its files.
const FOR_ONE_PLAYER: [&str; 20] = [
    "up",
    "eye",
    "look_at",
    "camera",
    "view",
    "azimuth",
    "elevation",
    "zoom",
    "orthographic",
    "orbit",
    "section",
    "grid",
    "axis",
    "hide",
    "isolate",
    "animation",
    "time",
    "replay",
    "record",
    "save",
];

fn hide_if_for_one_player(argument: Arg) -> Arg {
    let is_hidden = FOR_ONE_PLAYER.contains(&argument.get_id().as_str());
    argument.hide(is_hidden)
}

pub fn conflict(options: &Options, live: &Live) -> Option<&'static str> {
    if options.replay.is_some() || live.record.is_some() || live.save.is_some() || options.time != 0.0 {
        Some("a hosted game cannot be recorded, replayed, saved or started at a --time")
    } else if options.camera.are_placing() || options.camera.up.is_some() || options.inspection.animation.is_some() {
        Some(
            "a hosted game takes no --eye, --look-at, --camera, --orbit, --up or --animation, nor any other flag that places the camera",
        )
    } else {
        None
    }
}
