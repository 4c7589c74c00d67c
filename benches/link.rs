//! How soon a key is answered when the orbiting showcase, at 200 x 60 cells, goes down a link of 1 Mbit/s.
//!
//! The link is a pseudo-terminal that is read at that rate. The key is `?`, and its answer is the help on the screen.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{CommandBuilder, PtySize};

const BYTES_A_SECOND: f64 = 125_000.0;
const KEYS: usize = 60;

/// The answers' milliseconds from the least to the most, the frames a second, and the share of the link that was used.
fn run(answers: bool, flags: &[&str]) -> (Vec<f64>, f64, f64) {
    let pair = portable_pty::native_pty_system()
        .openpty(PtySize { rows: 60, cols: 200, pixel_width: 0, pixel_height: 0 })
        .unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_glyphray"));
    command.args([&["showcase", "--orbit", "30", "--glyphs", "octants", "--colors", "true"], flags].concat());
    command.env("TERM", "xterm-256color");
    let mut child = pair.slave.spawn_command(command).unwrap();
    let (mut reader, keyboard) =
        (pair.master.try_clone_reader().unwrap(), Arc::new(Mutex::new(pair.master.take_writer().unwrap())));
    let emulator = vt100::Parser::new(60.try_into().unwrap(), 200.try_into().unwrap(), 0);
    let seen = Arc::new(Mutex::new((emulator, 0, 0)));

    let (shared, replies) = (seen.clone(), keyboard.clone());
    std::thread::spawn(move || {
        let (mut bytes, mut tail, mut free_at) = ([0; 512], Vec::new(), Instant::now());
        while let Ok(length @ 1..) = reader.read(&mut bytes) {
            free_at = free_at.max(Instant::now() - Duration::from_millis(4))
                + Duration::from_secs_f64(length as f64 / BYTES_A_SECOND);
            std::thread::sleep(free_at.saturating_duration_since(Instant::now()));
            let (emulator, frames, total) = &mut *shared.lock().unwrap();
            emulator.process(&bytes[..length]);
            *total += length;
            for &byte in &bytes[..length] {
                if byte == 0x1b {
                    tail.clear();
                }
                tail.push(byte);
                *frames += usize::from(tail == b"\x1b[?2026l");
                if answers && tail == b"\x1b[c" {
                    replies.lock().unwrap().write_all(b"\x1b[?62c").unwrap();
                }
            }
        }
    });

    let shows_help =
        || seen.lock().unwrap().0.screen().rows(70, 60).skip(20).take(20).any(|row| row.contains("help, quit"));
    let counts = || seen.lock().map(|seen| [seen.1, seen.2].map(|count| count as f64)).unwrap();
    std::thread::sleep(Duration::from_secs(5));
    let (start, before) = (Instant::now(), counts());
    let press = |index: usize| {
        let (start, was_shown) = (Instant::now(), shows_help());
        keyboard.lock().unwrap().write_all(b"?").unwrap();
        while shows_help() == was_shown {
            std::thread::sleep(Duration::from_millis(3));
        }
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        std::thread::sleep(Duration::from_millis(200 + index as u64 * 37 % 100));
        milliseconds
    };
    let mut times: Vec<_> = (0..KEYS).map(press).collect();
    times.sort_by(f64::total_cmp);
    let [frames, bytes] = [0, 1].map(|index| (counts()[index] - before[index]) / start.elapsed().as_secs_f64());
    keyboard.lock().unwrap().write_all(b"q").unwrap();
    assert!(child.wait().unwrap().success());
    (times, frames, bytes / BYTES_A_SECOND)
}

fn main() {
    for (name, answers, flags) in [
        ("it answers", true, &[][..]),
        ("it is silent", false, &[]),
        ("--bandwidth 1Mbit", false, &["--bandwidth", "1Mbit"]),
    ] {
        let (times, frames, used) = run(answers, flags);
        let (median, most) = (times[KEYS / 2], times[KEYS - 1]);
        println!(
            "{name:18} median {median:3.0} ms, slowest {most:3.0} ms; {frames:.0} frames a second in {:.0}% of the link",
            100.0 * used
        );
    }
}
