//! What guests cost a host: 32 over UDP among 500 moving things, and eight by SSH in the arena.

mod shared {
    pub mod party;
    pub mod relay;
}

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use glyphray::{Event, Key};
use portable_pty::{CommandBuilder, PtySize};

use self::shared::party::{Party, position, write_crowd};
use self::shared::relay::Conditions;

const MOVERS: u32 = 500;
const STEPS: usize = 600;
/// Of UDP and IPv4.
const HEADERS: usize = 28;

fn bytes_of(datagrams: &[Vec<u8>]) -> usize {
    datagrams.iter().map(|datagram| datagram.len() + HEADERS).sum()
}

/// The bytes that it takes to tell a new guest of every mover.
fn whole_snapshot() -> usize {
    let folder = tempfile::tempdir().unwrap();
    let mut party = Party::new(&write_crowd(folder.path(), MOVERS));
    party.join("first", Conditions::default());
    party.run(1.0);
    party.join("late", Conditions::default());
    // A snapshot is cut off at some length, and the next goes on from there.
    party.run(0.5);
    bytes_of(&party.guests[1].relay.seen[1]) - bytes_of(party.guests[0].relay.seen[1].rchunks(10).next().unwrap())
}

/// Each guest walks in a circle of its own.
fn crowd(guests: usize, name: &str, conditions: Conditions, whole: usize) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let mut party = Party::new(&write_crowd(folder.path(), MOVERS));
    for index in 0..guests {
        party.join("guest", conditions);
        party.guests[index].events.extend(['w', 'l'].map(|key| Event::Key(Key::Char(key), Default::default())));
    }
    party.run(3.0);
    party.guests.iter_mut().for_each(|guest| guest.relay.seen = Default::default());
    let movers = Vec::from_iter(party.world().entities().filter(|(_, it)| it.class == "mover").map(|(id, _)| id));
    let (mut times, mut past, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for step in 0..STEPS {
        times.push(party.step().as_secs_f64() * 1e3);
        past.push((party.world().time(), Vec::from_iter(movers.iter().map(|&id| position(party.world(), id)))));
        let (shown, player) = (party.guests[0].world(), party.guests[0].player());
        if let Some(pair) =
            past.windows(2).find(|pair| step % 10 == 0 && (pair[0].0..pair[1].0).contains(&shown.time()))
        {
            let share = ((shown.time() - pair[0].0) * 60.0) as f32;
            let real = pair[0].1.iter().zip(&pair[1].1).map(|(a, b)| a.lerp(*b, share));
            let degrees = |(&id, real): (_, glyphray::glam::Vec3)| {
                (position(shown, id).distance(real) / real.distance(position(shown, player))).to_degrees()
            };
            errors.extend(movers.iter().zip(real).map(degrees));
        }
    }
    times.sort_by(f64::total_cmp);
    errors.sort_by(f32::total_cmp);
    let (mean, seconds) = (times.iter().sum::<f64>() / STEPS as f64, STEPS / 60);
    let [up, down] =
        [0, 1].map(|side| party.guests.iter().map(|it| bytes_of(&it.relay.seen[side])).max().unwrap() / seconds);
    println!(
        "{guests:2} guests, {name}: a step takes {mean:.2} ms, and {:.2} at the 95th percentile; {:.1} kB/s down and {:.1} up; \
         a delta is {:.2} of a whole snapshot; things are seen {:.2} degrees off, and {:.2} at the 99th percentile",
        times[STEPS * 95 / 100],
        down as f64 / 1e3,
        up as f64 / 1e3,
        down as f64 / 20.0 / whole as f64,
        errors[errors.len() / 2],
        errors[errors.len() * 99 / 100],
    );
    mean
}

/// Each guest is OpenSSH's client in a pseudo-terminal that answers as a terminal does. It holds keys to walk and to turn.
fn ssh(guests: usize) -> f64 {
    let data = tempfile::tempdir().unwrap();
    let mut host = Command::new(env!("CARGO_BIN_EXE_glyphray"));
    host.args(["host", "arena", "--headless", "--ssh", "127.0.0.1:0"]).env("XDG_DATA_HOME", data.path());
    let mut host = host.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let line = BufReader::new(host.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    let connect = |_| {
        let pair = portable_pty::native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new("ssh");
        command.args(
            "-F none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null"
                .split(' ')
                .chain(line.split(' ').skip(1)),
        );
        command.env("TERM", "xterm-256color");
        let (child, mut reader) = (pair.slave.spawn_command(command).unwrap(), pair.master.try_clone_reader().unwrap());
        let (keyboard, frames) =
            (Arc::new(Mutex::new(pair.master.take_writer().unwrap())), Arc::new(AtomicUsize::new(0)));
        let (replies, counter) = (keyboard.clone(), frames.clone());
        std::thread::spawn(move || {
            let (mut bytes, mut unread) = ([0; 16384], Vec::<u8>::new());
            while let Ok(length @ 1..) = reader.read(&mut bytes) {
                unread.extend(&bytes[..length]);
                for _ in unread.windows(3).filter(|sequence| sequence == b"\x1b[c") {
                    counter.fetch_add(1, Ordering::Relaxed);
                    let _ = replies.lock().unwrap().write_all(b"\x1b[?62c");
                }
                unread.drain(..unread.len().saturating_sub(2));
            }
        });
        (child, keyboard, frames, pair.master)
    };
    let mut clients: Vec<_> = (0..guests).map(connect).collect();
    let play = |seconds: usize| {
        for step in 0..20 * seconds {
            clients.iter().for_each(|it| it.1.lock().unwrap().write_all([b"w", b"l", b"x"][step / 7 % 3]).unwrap());
            std::thread::sleep(Duration::from_millis(50));
        }
    };
    // The first frames wait for kernels.
    while clients.iter().any(|it| it.2.load(Ordering::Relaxed) < 60) {
        play(1);
    }
    let (before, start) =
        (Vec::from_iter(clients.iter().map(|it| it.2.load(Ordering::Relaxed))), std::time::Instant::now());
    play(10);
    let rates = clients.iter().zip(before).map(|(it, before)| (it.2.load(Ordering::Relaxed) - before) as f64);
    let slowest = rates.fold(f64::MAX, f64::min) / start.elapsed().as_secs_f64();
    clients.iter_mut().for_each(|it| it.0.kill().unwrap());
    host.kill().and(host.wait()).unwrap();
    println!("{guests} by SSH at 80 x 24: the slowest gets {slowest:.1} frames a second");
    slowest
}

fn main() {
    let (whole, good) = (whole_snapshot(), Conditions::default());
    println!("A whole snapshot of {MOVERS} moving things takes {whole} bytes");
    let (one, many) = (crowd(1, "no delay", good, whole), crowd(32, "no delay", good, whole));
    println!("32 guests take {:.1} times as long as one", many / one);
    crowd(32, "a round trip of 50 ms", Conditions { delay: 0.025, ..good }, whole);
    crowd(32, "300 ms and 20% loss", Conditions { delay: 0.15, jitter: 0.04, loss: 0.2, repeats: 0.05 }, whole);
    let (one, many) = (ssh(1), ssh(8));
    println!("Eight get {:.2} of the frames that one gets", many / one);
}
