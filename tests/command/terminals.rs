//! Terminals of every kind: those that answer, those that do not, slow ones, and tmux.

use std::time::{Duration, Instant};

use portable_pty::PtySize;
use vt100::{Color, Screen};

use crate::GLYPHRAY;
use crate::session::{PATIENCE, RED, Session, background, command, count};

const LAST_QUESTION: &str = "\x1b[c";
const KITTYS_ANSWERS: &str =
    "\x1bP>|kitty(0.42.1)\x1b\\\x1bP1$r0;48:2:17:34:51m\x1b\\\x1b[?2026;2$y\x1b[6;24;10t\x1b[?31u\x1b[?62;c";

fn ball_with(environment: &[(&str, &str)]) -> Session {
    let mut command = command(GLYPHRAY, "ball.toml");
    environment.iter().for_each(|(name, value)| command.env(name, value));
    Session::of(command)
}

fn shows_ball(screen: &Screen) -> bool {
    count(screen, RED) > 50
}

fn shows_help(screen: &Screen) -> bool {
    screen.contents().contains("reset")
}

/// The red cells' extent across, over their extent down.
fn spread(screen: &Screen) -> f32 {
    let (rows, columns) = (0..screen.size().0.get(), 0..screen.size().1.get());
    let is_red = |row, column| background(screen, row, column) == RED;
    let across = columns.clone().filter(|&column| rows.clone().any(|row| is_red(row, column))).count();
    across as f32 / rows.filter(|&row| columns.clone().any(|column| is_red(row, column))).count() as f32
}

#[test]
fn a_silent_terminal_gets_a_safe_picture_and_loses_no_key() {
    let mut session = ball_with(&[]);
    session.until_sent(LAST_QUESTION);
    session.type_in("?");
    session.until("the help", shows_help);
    session.type_in("?");
    session.until("the ball alone", |screen| shows_ball(screen) && !shows_help(screen));
    let sent = session.sent();
    let frames = &sent[sent.find("\x1b[?2026h").unwrap()..];
    assert!(frames.chars().all(|character| character <= '\u{ffff}') && !frames.contains("8;2;"));
    assert!(!frames.contains(['\n', '\r']) && !frames.contains("\x1b[2J"), "a frame could scroll or flicker");
    session.type_in("q");
    session.ends_cleanly();
}

#[test]
fn answers_that_come_after_the_first_frame_are_used_and_are_not_keys() {
    let mut session = ball_with(&[]);
    session.until("the ball", shows_ball);
    session.bytes.clear();
    // As keys, these would quit, pan, and show the help.
    session.type_in(KITTYS_ANSWERS);
    session.until_sent(LAST_QUESTION);
    session.type_in("\x1b[?62;c");
    assert!(session.sent().chars().any(|character| character > '\u{ffff}'), "no octants");
    assert!(shows_ball(session.emulator.screen()) && !shows_help(session.emulator.screen()));
    session.type_in("q");
    session.ends_cleanly();
}

#[test]
fn a_ball_is_round_whatever_size_the_cells_are_said_to_be() {
    let mut session = Session::of(command(GLYPHRAY, "ball.toml --glyphs half"));
    session.until("the ball", shows_ball);
    for (width, height, wanted) in [(10, 28, 2.8), (8, 16, 2.0), (10, 24, 2.4), (0, 0, 2.0)] {
        session.emulator.screen_mut().set_size(50.try_into().unwrap(), 160.try_into().unwrap());
        let size = PtySize { rows: 50, cols: 160, pixel_width: 160 * width, pixel_height: 50 * height };
        session.pty.resize(size).unwrap();
        session.until("a round ball", |screen| {
            background(screen, 49, 159) != Color::Default && (spread(screen) / wanted - 1.0).abs() < 0.06
        });
    }
}

#[test]
fn the_environment_rules_out_what_would_not_show() {
    let has_no_24_bits = |sent: &str| !sent.contains("8;2;") && !sent.contains(LAST_QUESTION);
    let is_colorless = |sent: &str| sent.is_ascii() && !sent.contains("8;5;");
    for (environment, holds) in [
        (
            &[("COLORTERM", "truecolor"), ("TERM", "screen-256color"), ("STY", "1.a")][..],
            has_no_24_bits as fn(&str) -> bool,
        ),
        (&[("LANG", "C")], str::is_ascii),
        (&[("NO_COLOR", "1")], is_colorless),
    ] {
        let mut session = ball_with(environment);
        session.until_sent("\x1b[?2026l");
        let screen = session.emulator.screen();
        assert!(background(screen, 12, 40) == RED || screen.contents().contains('|'), "{environment:?}");
        assert!(holds(&session.sent()), "{environment:?}");
    }
}

#[test]
fn a_terminal_that_takes_no_bytes_does_not_stop_the_game() {
    let mut session = Session::of(command(GLYPHRAY, "room.toml --save save.json --colors true --thrift 0"));
    session.until("the wall", shows_ball);
    // Nothing is read meanwhile, and one frame of this size fills any buffer.
    session.resize(500, 200);
    let start = Instant::now();
    for _ in 0..10 {
        session.type_in("\x0c\x1b[C");
        std::thread::sleep(Duration::from_millis(100));
    }
    session.type_in("\x1b[15~");
    while !session.folder.path().join("save.json").exists() {
        assert!(start.elapsed() < PATIENCE, "the key was never heard");
        std::thread::sleep(Duration::from_millis(20));
    }
    session.type_in("q");
    session.ends_cleanly();
}

#[test]
fn a_given_bandwidth_is_kept_to() {
    let mut session = Session::of(command(GLYPHRAY, "cornell --orbit 60 --colors true --bandwidth 10kB"));
    session.until_sent("\x1b[?2026l");
    session.bytes.clear();
    let first = Instant::now();
    while session.bytes.len() < 25_000 {
        session.bytes.extend(session.output.recv_timeout(PATIENCE).unwrap());
    }
    // A slow machine can only send less.
    assert!(first.elapsed() > Duration::from_secs(2));
}

#[test]
fn the_doctor_reports_the_answers_and_gives_the_terminal_back() {
    let mut session = Session::of(command(GLYPHRAY, "doctor"));
    session.until_sent(LAST_QUESTION);
    session.type_in(KITTYS_ANSWERS);
    session.until_sent("are not round");
    let sent = session.sent();
    for finding in ["adapters", "kitty(0.42.1)", "10x24 pixels", "--glyphs octants --colors true --cell-aspect 0.42"] {
        assert!(sent.contains(finding), "no {finding} in {sent}");
    }
    assert!(session.child.wait().unwrap().success() && !session.emulator.screen().alternate_screen());
    assert_eq!(format!("{:?}", session.pty.get_termios()), session.line_settings);
}

#[test]
fn tmux_with_its_defaults_shows_the_picture_and_passes_keys_on() {
    // Its server has a socket of its own, and ends with the program.
    let mut tmux = command("tmux", "-S socket -f /dev/null -u new-session");
    tmux.args([GLYPHRAY, "ball.toml"]);
    let mut session = Session::of(tmux);
    session.until("a round ball", |screen| shows_ball(screen) && (spread(screen) - 2.0).abs() < 0.3);
    let at_first = count(session.emulator.screen(), RED);
    session.type_in("+++");
    session.until("a larger one", |screen| count(screen, RED) > at_first * 3 / 2);
    session.type_in("q");
    session.until_sent("[exited]");
}
