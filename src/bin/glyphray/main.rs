//! The `glyphray` command: its arguments and its subcommands.

mod args;
mod bake;
mod bench;
mod check;
mod convert;
mod doctor;
mod info;
mod live;
mod manual;
mod new;
mod pack;
mod render;
mod schema;
mod together;

use std::io;
use std::process::ExitCode;

use glyphray::app::input::Inputs;
use glyphray::app::messages::{has_failed, report};
use glyphray::app::request::{Request, UsageError};
use glyphray::app::{Result, editor, games, hosting, input, loading};

use self::args::{Cli, Command};

fn main() -> ExitCode {
    tune_drivers();
    #[cfg(unix)]
    keep_ignoring_signals();
    match run(args::parse()) {
        Ok(()) if has_failed() => ExitCode::FAILURE,
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has seen enough.
        Err(error)
            if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) if error.is::<UsageError>() => args::usage_error(&error.to_string()),
        Err(error) => {
            report("error", &error);
            if error.downcast_ref().is_some_and(|error: &glyphray::LoadError| {
                error.path().extension().is_none()
                    && error.files().iter().any(|file| file == error.path() && !file.exists())
            }) {
                report(
                    "note",
                    format_args!(
                        "the built-in scenes are {}; the games are {}",
                        loading::SCENES.map(|(name, _)| name).join(", "),
                        games::NAMES.join(", ")
                    ),
                );
            }
            ExitCode::FAILURE
        }
    }
}

fn run(mut cli: Cli) -> Result {
    if let Some(path) = cli.input_mut() {
        *path = input::resolve(path)?;
    }
    match cli.command {
        Some(Command::Render { inputs, args }) => render::run_all(&Inputs::of(&inputs)?, &args),
        Some(Command::Logo { logo, args }) => render::run_logo(&logo, &args),
        Some(Command::Info(args)) => info::run(&Inputs::of(&args.inputs)?, args.json),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Doctor(args)) => doctor::run(&args),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man(),
        Some(Command::Edit(args)) => {
            let (options, live) = args.settings();
            editor::run(&args.file, &options, &live)
        }
        Some(Command::Host(args)) => hosting::host(&args.hosting, &args.options, &args.live),
        Some(Command::Join(args)) => hosting::join(&args.invitation, args.name.as_deref(), &args.options, &args.live),
        Some(Command::New { kind, folder }) => new::run(kind, &folder),
        Some(Command::Bake(args)) => bake::run(&args),
        Some(Command::Pack(args)) => pack::run(&args),
        Some(Command::Check { input }) => check::run(&input),
        Some(Command::Schema { input }) => schema::run(input.as_deref()),
        Some(Command::Convert(args)) => convert::run(&args),
        Some(Command::Play(args)) => live::run(
            Request { is_game: true, ..Request::new(Some(args.game.as_ref()), &args.options) },
            &args.live,
            &[],
        ),
        None => live::run_all(&Inputs::of(&cli.inputs)?, &cli.options, &cli.live),
    }
}

/// Mesa takes its settings from the environment alone.
fn tune_drivers() {
    if !cfg!(target_os = "linux") {
        return;
    }
    let is_unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    // SAFETY: no other thread has started.
    #[expect(unsafe_code)]
    let set = |name, value: &str| unsafe { std::env::set_var(name, value) };
    // The device-select layer complains on standard error where there is no session. We pick the adapter ourselves.
    if is_unset("XDG_RUNTIME_DIR") {
        set("NODEVICE_SELECT", "1");
    }
    // lavapipe gives each thread an equal share of a dispatch. With one a core, two that wake on the same core leave
    // another idle, which cost a quarter of a frame on two.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    if is_unset("LP_NUM_THREADS") && cores > 1 {
        set("LP_NUM_THREADS", &(cores + 2).to_string());
    }
}

/// A signal that is ignored at the start, as under `nohup`, is blocked, so that no handler of ours brings it back.
#[cfg(unix)]
fn keep_ignoring_signals() {
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGTSTP] {
        // SAFETY: both structs are plain data that may be zeros, and no other thread has started.
        #[expect(unsafe_code)]
        unsafe {
            let (mut action, mut set): (libc::sigaction, libc::sigset_t) = std::mem::zeroed();
            if libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN {
                libc::sigemptyset(&raw mut set);
                libc::sigaddset(&raw mut set, signal);
                libc::sigprocmask(libc::SIG_BLOCK, &raw const set, std::ptr::null_mut());
            }
        }
    }
}
