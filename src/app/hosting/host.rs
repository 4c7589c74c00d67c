//! `glyphray host`. The game is stepped on a thread of its own, so that no frame holds it up.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use clap::Args;

use super::games::{Kind, usual_name};
use super::package::Package;
use crate::app::Result;
use crate::app::messages::report;
use crate::app::multiplayer::{Door, HostedGame, Lobby, Origin, PROTOCOL};
use crate::app::options::{Live, Options};
use crate::app::session::{live_samples, play_then};
use crate::app::walker::{GuestSettings, Levels};
use crate::engine::Step;
use crate::net::Server;
use crate::output::{Signal, Signals, end_by};

const MOST_PLAYERS: i64 = 64;
/// Between looks at the socket.
const NAP: Duration = Duration::from_millis(2);
/// The steps that are made up after a stall. The game misses any more.
const LONGEST_STALL: u32 = 6;
/// As the main thread's, since levels are read and scripts run there too.
const STACK: usize = 8 << 20;

#[derive(Args)]
pub struct HostArguments {
    /// A game's folder or pack, a level that has a player, or a built-in game (arena, lighthouse, pong)
    pub input: PathBuf,
    /// Where to take guests, over UDP; 0.0.0.0:7777 is for other machines too
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:0", value_parser = address)]
    listen: String,
    /// Only host, with no player here. Without --ssh, it needs no GPU
    #[arg(long, conflicts_with_all = ["window", "fullscreen", "tabs"])]
    headless: bool,
    /// The most players at once, however they come
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=MOST_PLAYERS))]
    players: u8,
    /// What the other players see you as [default: your user name]
    #[arg(long)]
    name: Option<String>,
    /// Also take guests who have only ssh, at this TCP address
    #[arg(long, value_name = "ADDRESS:PORT", value_parser = address)]
    ssh: Option<String>,
    /// Let the owners of the public keys in this file in by ssh, without the secret
    #[arg(long, value_name = "FILE", requires = "ssh")]
    authorized_keys: Option<PathBuf>,
    /// Let anyone in by ssh
    #[arg(long, requires = "ssh")]
    public: bool,
}

fn address(text: &str) -> std::result::Result<String, &'static str> {
    let has_both = text.rsplit_once(':').is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok());
    has_both.then(|| text.to_owned()).ok_or("expected an address and a port, such as 0.0.0.0:7777")
}

/// The threads that serve guests. To drop it ends them, and the guests are told.
#[derive(Default)]
struct Threads {
    stop: Arc<AtomicBool>,
    all: Vec<JoinHandle<Result>>,
}

impl Threads {
    fn spawn(&mut self, work: impl FnOnce(&AtomicBool) -> Result + Send + 'static) -> io::Result<()> {
        let stop = self.stop.clone();
        thread::Builder::new().stack_size(STACK).spawn(move || work(&stop)).map(|thread| self.all.push(thread))
    }

    fn end(&mut self) -> Result {
        self.stop.store(true, Ordering::Relaxed);
        let outcomes = self.all.drain(..).map(|thread| thread.join().unwrap_or(Err("the host has failed".into())));
        outcomes.fold(Ok(()), std::result::Result::and)
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

pub fn host(arguments: &HostArguments, options: &Options, live: &Live) -> Result {
    let (kind, pack, first) = open(arguments)?;
    let is_played = !arguments.headless && live.has_screen();
    let renderer = is_played.then(|| options.renderer()).transpose()?;
    let most_players = if pack.is_some() { arguments.players } else { arguments.players.min(2) }.into();
    let server =
        Server::bind(&*arguments.listen, PROTOCOL, most_players).map_err(|error| format!("--listen {error}"))?;
    let invitation = server.invitation();

    let (mut threads, (started, start), (game, seed)) =
        (Threads::default(), mpsc::channel(), (kind.clone(), options.seed));
    threads.spawn(move |stop| {
        let mut lobby = Lobby::new(game.hosted(&first, seed)?, server, pack, most_players);
        let _ = started.send(lobby.door());
        run(&mut lobby, stop, !is_played);
        Ok(())
    })?;
    let Ok(door) = start.recv() else { return threads.end() };

    #[cfg_attr(not(feature = "ssh"), expect(unused_mut))]
    let mut commands = format!("glyphray join {invitation}");
    let mut notes = Vec::new();
    #[cfg(feature = "ssh")]
    if let Some(address) = &arguments.ssh {
        let service = super::ssh::Service::new(
            address,
            &invitation,
            arguments.authorized_keys.as_deref(),
            arguments.public,
            options,
        )?;
        commands += &format!("\n{}", service.command);
        notes.push(format!("the host key's fingerprint is {}", service.fingerprint));
        if service.is_loopback() {
            notes.push("only this machine can use the ssh command; for others, give --ssh 0.0.0.0:2222".to_owned());
        }
        let (kind, door) = (kind.clone(), door.clone());
        threads.spawn(move |stop| service.run(&kind, &door, stop))?;
    }
    if invitation.is_loopback() {
        notes.push("only this machine can use the invitation; for others, give --listen 0.0.0.0:7777".to_owned());
    }
    let signals = renderer.is_none().then(Signals::catch).transpose()?;
    // Whoever reads only the first line still wants the game to go on.
    let _ = writeln!(io::stdout(), "{commands}");
    notes.iter().for_each(|note| report("note", note));

    match (renderer, signals) {
        (Some(renderer), _) => play(arguments, (options, live), renderer, (&kind, &door, commands), threads),
        (None, signals) => wait(signals.expect("they were caught"), threads),
    }
}

/// Gives the pack, unless it is Pong; and the name of the first level.
fn open(arguments: &HostArguments) -> Result<(Kind, Option<Vec<u8>>, String)> {
    if cfg!(not(feature = "ssh")) && arguments.ssh.is_some() {
        return Err("--ssh: this glyphray was built without the `ssh` feature".into());
    }
    if arguments.input.as_os_str() == "pong"
        && !arguments.input.is_file()
        && !arguments.input.join("game.toml").exists()
    {
        return Ok((Kind::Pong, None, String::new()));
    }
    let package = Package::of(&arguments.input)?;
    let pack = package.packed()?;
    crate::formats::mount(package.root.clone(), package.contents);
    Ok((Kind::Levels(Arc::new(Levels::at(package.root))), Some(pack), package.first))
}

/// Steps by the real clock.
fn run(lobby: &mut Lobby<dyn HostedGame>, stop: &AtomicBool, is_logged: bool) {
    let (start, step) = (Instant::now(), Duration::from_secs_f64(1.0 / Step::RATE));
    let mut due = start;
    while !stop.load(Ordering::Relaxed) {
        let now = Instant::now();
        if now >= due {
            lobby.step((now - start).as_secs_f64());
            due = (due + step).max(now.checked_sub(step * LONGEST_STALL).unwrap_or(now));
        } else {
            lobby.receive((now - start).as_secs_f64());
            thread::sleep(NAP.min(due - now));
        }
        lobby.take_log().into_iter().filter(|_| is_logged).for_each(|(kind, line)| report(kind, line));
    }
}

fn play(
    arguments: &HostArguments,
    (options, live): (&Options, &Live),
    mut renderer: crate::render::Renderer,
    (kind, door, invitation): (&Kind, &Door, String),
    mut threads: Threads,
) -> Result {
    let link = door.enter(&arguments.name.clone().unwrap_or_else(usual_name), Origin::Owner);
    let (ending, samples) = (link.ending(), live_samples(renderer.adapter()));
    let game = kind.guest(
        link,
        GuestSettings { origin: Origin::Owner, options: options.clone(), samples, is_live: true, invitation },
    );
    play_then(game, &mut renderer, &options.for_play(live, "glyphray".to_owned()), || threads.end())?;
    ending.get().map_or(Ok(()), |reason| Err(reason.clone().into()))
}

/// Until a signal says to end, or a thread fails.
fn wait(mut signals: Signals, mut threads: Threads) -> Result {
    while !threads.all.iter().any(JoinHandle::is_finished) {
        match signals.take() {
            Some(Signal::End(number)) => return threads.end().and_then(|()| Ok(end_by(number)?)),
            Some(Signal::Suspend) => signals.stop(crate::output::Stop::Process)?,
            _ => thread::sleep(Duration::from_millis(25)),
        }
    }
    threads.end()
}
