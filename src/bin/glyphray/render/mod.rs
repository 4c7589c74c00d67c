//! `glyphray render` and `glyphray logo`.

mod batch;
mod export;
mod numbering;
mod output;
mod sheet;
mod sound;
mod target;
mod timing;

use std::path::Path;

use glyphray::app::Result;
use glyphray::app::input::Inputs;
use glyphray::app::logo::Logo;
use glyphray::app::request::{Opened, Request};

use self::output::Output;
use self::target::Kind;
use crate::args::{Render, render_usage_error};

/// Several INPUTs each get a file, if the output's name is a pattern, and otherwise share a contact sheet.
pub fn run_all(inputs: &Inputs, args: &Render) -> Result {
    let pattern = args.file().and_then(batch::Pattern::of);
    match (inputs.single(), pattern) {
        (Some(input), None) => run(Request::new(Some(input), &args.options), args),
        _ if args.file().is_some_and(sound::is_named) => render_usage_error("a .wav is the sound of one game"),
        (_, Some(pattern)) => batch::run(&inputs.paths, &pattern, args),
        (None, None) => sheet::run(&inputs.paths, args),
    }
}

pub fn run(request: Request<'_>, args: &Render) -> Result {
    if let Some(path) = args.file().filter(|path| sound::is_named(path)) {
        return sound::run(request, args, path);
    }
    let output = Output::new(args);
    let request = Request { is_turned: args.turntable, options: &output.args.options, ..request };
    let (opened, mut renderer) = request.open()?;
    output.write(request, opened, &mut renderer, None)
}

pub fn run_logo(logo: &Logo, args: &Render) -> Result {
    let options = Logo::options(&args.options, Kind::of(args).may_be_clear(), args.pixels.is_none());
    let output = Output::new(&Render { options, ..args.clone() }).cropped();
    let opened = Opened::Level(Box::new(logo.load(args.options.font.as_deref())?));
    let request = Request::new(Some(Path::new(&logo.text)), &output.args.options);
    request.check(&opened)?;
    output.write(request, opened, &mut request.options.renderer()?, None)
}
