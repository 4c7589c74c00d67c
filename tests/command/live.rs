//! The live view, in a pseudo-terminal that an independent emulator reads.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};
use vt100::{Color, MouseProtocolMode, Screen};

use crate::{BALL, GLYPHRAY};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const RED: Color = Color::Rgb(255, 0, 0);

struct Session {
    folder: tempfile::TempDir,
    pty: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    line_settings: String,
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, pixel_width: 0, pixel_height: 0 }
}

/// The emulator cannot be as small as the pseudo-terminal can.
fn cells(count: u16) -> std::num::NonZeroU16 {
    count.max(2).try_into().unwrap()
}

fn count(screen: &Screen, color: Color) -> usize {
    let (rows, columns) = (screen.size().0.get(), screen.size().1.get());
    (0..rows * columns)
        .filter(|index| screen.cell(index / columns, index % columns).unwrap().bgcolor() == color)
        .count()
}

impl Session {
    /// Starts on a red ball, and waits until it shows.
    fn start() -> Self {
        let mut command = CommandBuilder::new(GLYPHRAY);
        command.args(["ball.toml", "--glyphs", "half", "--colors", "true", "--samples", "1"]);
        let mut session = Self::of(command);
        session.until("the ball and the hint", |screen| {
            count(screen, RED) > 50 && screen.contents().contains("q to quit")
        });
        session
    }

    fn of(mut command: CommandBuilder) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("ball.toml"), BALL).unwrap();
        let pair = portable_pty::native_pty_system().openpty(size(80, 24)).unwrap();
        let line_settings = format!("{:?}", pair.master.get_termios());
        command.cwd(folder.path());
        let child = pair.slave.spawn_command(command).unwrap();

        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut bytes)
                && sender.send(bytes[..length].to_vec()).is_ok()
            {}
        });
        let (keyboard, emulator) = (pair.master.take_writer().unwrap(), vt100::Parser::new(cells(24), cells(80), 0));
        Self { folder, pty: pair.master, keyboard, child, output, emulator, line_settings }
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Screen) -> bool) {
        let start = Instant::now();
        while !holds(self.emulator.screen()) {
            let bytes = self.output.recv_timeout(PATIENCE.saturating_sub(start.elapsed()));
            self.emulator
                .process(&bytes.unwrap_or_else(|_| panic!("never saw {what}:\n{}", self.emulator.screen().contents())));
        }
    }

    fn type_in(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.screen_mut().set_size(cells(rows), cells(columns));
        self.pty.resize(size(columns, rows)).unwrap();
    }

    #[track_caller]
    fn until_given_back(&mut self) {
        self.until("the first screen", |screen| !screen.alternate_screen());
        let screen = self.emulator.screen();
        assert!(
            !screen.hide_cursor()
                && screen.mouse_protocol_mode() == MouseProtocolMode::None
                && screen.bgcolor() == Color::Default
        );
        assert_eq!(screen.contents().trim(), "");
    }

    #[track_caller]
    fn ends_cleanly(self) {
        self.ends(true);
    }

    #[track_caller]
    fn ends(mut self, in_success: bool) {
        self.until_given_back();
        assert_eq!(self.child.wait().unwrap().success(), in_success);
        assert_eq!(format!("{:?}", self.pty.get_termios()), self.line_settings);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal("KILL");
        }
    }
}

#[test]
fn every_way_out_leaves_the_terminal_as_it_was() {
    for keys in ["q", "\x03", "q\x1b[<32;5;5M\x1b[<32;6;5M"] {
        let mut session = Session::start();
        session.type_in(keys);
        session.ends_cleanly();
    }
    for signal in ["TERM", "HUP", "INT"] {
        let session = Session::start();
        session.signal(signal);
        session.ends(false);
    }
}

#[test]
fn control_z_gives_the_terminal_back_until_it_is_continued() {
    let mut session = Session::start();
    session.type_in("\x1a");
    session.until_given_back();
    // It stops a moment after the screen is back, and a signal before that would be lost.
    while !session.emulator.screen().alternate_screen() {
        session.signal("CONT");
        session.emulator.process(&session.output.recv_timeout(Duration::from_millis(100)).unwrap_or_default());
    }
    session.until("the ball again", |screen| count(screen, RED) > 50);
    session.type_in("q");
    session.ends_cleanly();
}

#[test]
fn keys_and_the_mouse_zoom_pan_and_reset() {
    let mut session = Session::start();
    let at_first = count(session.emulator.screen(), RED);
    let is_red = |screen: &Screen, column| screen.cell(12, column).unwrap().bgcolor() == RED;
    for (what, input) in [("keys", "+++"), ("the wheel", &"\x1b[<64;9;9M".repeat(3))] {
        session.type_in(input);
        session.until(what, |screen| count(screen, RED) > at_first * 3 / 2);
        session.type_in("r");
        session.until("the reset", |screen| count(screen, RED) < at_first * 5 / 4);
    }
    session.type_in("\x1b[<2;40;12M\x1b[<34;70;12M\x1b[<2;70;12m");
    session.until("the ball dragged right", |screen| is_red(screen, 70) && !is_red(screen, 40));
    session.type_in("?");
    session.until("the help", |screen| screen.contents().contains("reset"));
}

#[test]
fn a_still_scene_sends_nothing() {
    let mut session = Session::start();
    session.until("the hint go", |screen| !screen.contents().contains("quit"));
    let rest: Vec<_> =
        std::iter::from_fn(|| session.output.recv_timeout(Duration::from_millis(500)).ok()).take(9).flatten().collect();
    assert!(!String::from_utf8_lossy(&rest).contains("\x1b[?2026h"));
}

#[test]
fn it_follows_any_resize_with_frames_in_flight() {
    let mut session = Session::start();
    session.type_in("o");
    for (columns, rows) in [(1, 1), (0, 0), (300, 100), (7, 90), (120, 40)] {
        session.resize(columns, rows);
        std::thread::sleep(Duration::from_millis(80));
    }
    let painted = |screen: &Screen, row, column, color| screen.cell(row, column).unwrap().bgcolor() == color;
    session
        .until("the new size", |screen| painted(screen, 20, 60, RED) && painted(screen, 39, 119, Color::Rgb(0, 0, 0)));
    session.type_in("q");
    session.until("the first screen", |screen| !screen.alternate_screen());
    assert!(session.child.wait().unwrap().success());
}

#[test]
fn a_saved_level_reloads_and_a_broken_one_leaves_the_last_good_one_up() {
    let mut session = Session::start();
    let path = session.folder.path().join("ball.toml");
    std::fs::write(&path, BALL.replace("unlit", "unlti")).unwrap();
    session.until("the error over the ball", |screen| {
        screen.contents().contains("did you mean `unlit`?") && count(screen, RED) > 50
    });

    // As editors save: a new file takes the old one's name.
    std::fs::write(path.with_extension("new"), BALL.replace("#ff0000", "#0000ff")).unwrap();
    std::fs::rename(path.with_extension("new"), path).unwrap();
    session.until("a blue ball", |screen| {
        count(screen, Color::Rgb(0, 0, 255)) > 50 && !screen.contents().contains("unlit")
    });
}

#[test]
fn the_meadow_is_played_with_keys() {
    let mut command = CommandBuilder::new(GLYPHRAY);
    command.args(["play", "meadow", "--colors", "true"]);
    let mut session = Session::of(command);
    session.until("the grass", |screen| count(screen, Color::Rgb(0x58, 0xa0, 0x4c)) > 400);
    for (keys, text) in [("\t", "generation 1"), ("++", "x4"), ("?", "storm there")] {
        session.type_in(keys);
        session.until(text, |screen| screen.contents().contains(text));
    }
    session.type_in("q");
    session.ends_cleanly();
}

#[test]
fn a_flat_level_that_is_wider_than_the_screen_scrolls() {
    let level = "format = 1\ncanvas = { size = [160, 20], background = '#000' }\n\
                 sprite = [{ rectangle = [4, 20], color = '#f00', at = [156, 0] }]";
    let mut session = Session::start();
    std::fs::write(session.folder.path().join("ball.toml"), level).unwrap();
    session
        .until("the middle of the canvas", |screen| screen.contents().contains("reloaded") && count(screen, RED) == 0);
    session.type_in(&"\x1b[C".repeat(9));
    session.until("its right edge", |screen| count(screen, RED) == 4 * 10);
}

/// The test runs itself again in the pseudo-terminal, where it is the one that panics.
#[test]
fn a_panic_on_any_thread_gives_the_terminal_back_before_its_message() {
    const ROLE: &str = "GLYPHRAY_TEST_PANICS";
    if std::env::var_os(ROLE).is_some() {
        let mut terminal = glyphray::Terminal::open().unwrap();
        terminal.poll(PATIENCE).unwrap();
        std::thread::spawn(|| panic!("on purpose")).join().unwrap_err();
        assert!(terminal.draw(&glyphray::Grid::new(1, 1)).is_err());
        // Without running destructors.
        std::process::exit(0);
    }
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.args(["--nocapture", "a_panic_on_any_thread"]);
    command.env(ROLE, "1");
    command.env("RUST_BACKTRACE", "0");
    let mut session = Session::of(command);
    session.until("the screen taken", Screen::alternate_screen);
    session.type_in("x");
    session.until("the message", |screen| !screen.alternate_screen() && screen.contents().contains("on purpose"));
    assert!(session.child.wait().unwrap().success() && !session.emulator.screen().hide_cursor());
    assert_eq!(format!("{:?}", session.pty.get_termios()), session.line_settings);
}
