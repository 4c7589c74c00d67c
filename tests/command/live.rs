//! The live view and the games, played in a pseudo-terminal.

use std::time::{Duration, Instant};

use portable_pty::CommandBuilder;
use vt100::{Color, Screen};

use crate::session::{PATIENCE, RED, Session, background, cells, command, count};
use crate::{BALL, GLYPHRAY};

#[test]
fn every_way_out_leaves_the_terminal_as_it_was() {
    for keys in ["q", "\x03", "\x1c", "q\x1b[<32;5;5M\x1b[<32;6;5M"] {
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
fn keys_and_the_mouse_zoom_pan_and_reset() {
    let mut session = Session::start();
    let at_first = count(session.emulator.screen(), RED);
    let is_red = |screen: &Screen, column| background(screen, 12, column) == RED;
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
fn a_simulation_is_paused_stepped_and_started_again() {
    let folder = crate::offscreen::folder();
    crate::offscreen::write(&folder, "drop.toml", crate::offscreen::simulated::DROP);
    let mut line = command(GLYPHRAY, "--glyphs half --colors true --samples 1");
    line.arg(folder.path().join("drop.toml"));
    let mut session = Session::of(line);
    let is_red_at = |row| move |screen: &Screen| background(screen, row, 40) == RED;
    session.says("drag or click things");
    session.until("it land", is_red_at(22));
    session.type_in(",");
    session.until("it back at the top", is_red_at(13));
    session.types("...", "paused at --time 0.050");
    session.type_in(" ");
    session.until("it land again", is_red_at(22));
    session.type_in(" R");
    session.until("it at the top again", is_red_at(13));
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
    for (columns, rows) in [(1, 1), (0, 0), (500, 200), (7, 90), (120, 40)] {
        session.resize(columns, rows);
        std::thread::sleep(Duration::from_millis(80));
    }
    let painted = |screen: &Screen, row, column, color| background(screen, row, column) == color;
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

    std::fs::write(&path, format!("{BALL}[[box]]\nrepeat = {{ count = 1000, step = [1e18, 0, 0] }}")).unwrap();
    session.until("the limit over the ball", |screen| {
        screen.contents().contains("ball.toml:7") && screen.contents().contains("beyond") && count(screen, RED) > 50
    });

    // As editors save: a new file takes the old one's name.
    std::fs::write(path.with_extension("new"), BALL.replace("#ff0000", "#0000ff")).unwrap();
    std::fs::rename(path.with_extension("new"), path).unwrap();
    session.until("a blue ball", |screen| {
        count(screen, Color::Rgb(0, 0, 255)) > 50 && !screen.contents().contains("beyond")
    });
}

#[test]
fn the_meadow_is_played_with_keys() {
    let mut session = Session::of(command(GLYPHRAY, "play meadow --colors true"));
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

pub fn walker() -> Session {
    let arguments = "room.toml --glyphs half --colors true --samples 1 --save save.json --record run.rec";
    let mut session = Session::of(command(GLYPHRAY, arguments));
    session.until("the red wall and the hint", |screen| {
        count(screen, RED) > 500 && screen.contents().contains("Esc for the menu")
    });
    session
}

#[test]
fn the_walker_goes_while_a_key_repeats_and_its_recording_ends_at_the_same_wall() {
    let mut session = walker();
    let start = Instant::now();
    while !session.emulator.screen().contents().contains("Warmer.") && start.elapsed() < PATIENCE {
        session.type_in("w");
        std::thread::sleep(Duration::from_millis(30));
        session.output.try_iter().for_each(|bytes| session.emulator.process(&bytes));
    }
    session.type_in("\x1b[15~");
    session.until("the save", |screen| screen.contents().contains("saved"));
    session.type_in("p");
    session.until("the menu", |screen| screen.contents().contains("Quick load") && count(screen, RED) > 1200);
    let played = session.emulator.screen().contents();
    session.type_in("\x1b[A\r");
    session.until_given_back();
    assert!(session.child.wait().unwrap().success() && session.folder.path().join("save.json").exists());

    let mut command = std::process::Command::new(GLYPHRAY);
    let arguments =
        "render room.toml --replay run.rec --time 3600 --size 80x24 --glyphs half --colors true --samples 1";
    let output = command.args(arguments.split(' ')).current_dir(&session.folder).output().unwrap();
    let mut emulator = vt100::Parser::new(cells(25), cells(80), 0);
    emulator.process(String::from_utf8(output.stdout).unwrap().replace('\n', "\r\n").as_bytes());
    assert!(played.contains("saved") && count(emulator.screen(), RED) > 1200, "{}", emulator.screen().contents());
}

#[test]
fn with_kittys_protocol_one_press_is_held_until_its_release_and_the_protocol_is_put_back() {
    let mut session = walker();
    session.type_in("\x1b[?31u\x1b[119;;119u");
    session.until("the far wall", |screen| screen.contents().contains("Warmer."));
    session.type_in("\x1b[119;1:3u\x1b[113u\x1b[113;1:3u");
    session.until_given_back();
    let sent = session.sent();
    assert_eq!(["\x1b[>31u", "\x1b[<u", "\x1b[?1004h", "\x1b[?1004l"].map(|code| sent.matches(code).count()), [1; 4]);
    session.ends_cleanly();
}

#[test]
fn a_recording_or_a_save_never_replaces_a_file_of_another_kind() {
    for flag in ["--record", "--save"] {
        let mut session = Session::of(command(GLYPHRAY, &format!("room.toml {flag} ball.toml")));
        session.until_sent("ball.toml is not a");
        assert!(!session.child.wait().unwrap().success());
        assert_eq!(std::fs::read_to_string(session.folder.path().join("ball.toml")).unwrap(), BALL);
    }
}
