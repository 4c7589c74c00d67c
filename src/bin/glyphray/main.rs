//! The `glyphray` command. It uses only the library's public API.

mod args;
mod bench;
mod games;
mod info;
mod job;
mod panel;
mod render;
mod scroller;
mod subject;
mod viewer;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use self::args::Command;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    quieten_drivers();
    let cli = args::parse();
    let outcome = match cli.command {
        Some(Command::Render(args)) => render::run(&args),
        Some(Command::Info(args)) => info::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Play(args)) => games::play(args.game.as_ref(), &args.options),
        None if let Some(name) = cli.input.as_deref().filter(|input| games::is_named_by(input)) => {
            games::play(name, &cli.options)
        }
        None if io::stdout().is_terminal() => viewer::run(cli.input.as_deref(), &cli.options),
        None => render::run(&args::Render { input: cli.input, options: cli.options, ..Default::default() }),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has seen enough.
        Err(error)
            if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            report("error", &error);
            if error
                .downcast_ref()
                .is_some_and(|error: &glyphray::LoadError| error.path().extension().is_none() && !error.path().exists())
            {
                report(
                    "note",
                    format_args!(
                        "the built-in scenes are {}; the games are {}",
                        subject::SCENES.map(|(name, _)| name).join(", "),
                        games::NAMES.join(", ")
                    ),
                );
            }
            ExitCode::FAILURE
        }
    }
}

/// `eprintln!` would panic where standard error is closed.
fn report(kind: &str, message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}

/// Mesa's device-select layer looks for a Wayland display, and complains on standard error where
/// there is no session. We pick the adapter ourselves, so the layer can stay out.
fn quieten_drivers() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none_or(|folder| folder.is_empty()) {
        // SAFETY: no other thread has started.
        #[expect(unsafe_code)]
        unsafe {
            std::env::set_var("NODEVICE_SELECT", "1");
        }
    }
}
