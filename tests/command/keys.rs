//! The odd things that keyboards send.

use std::time::Duration;

use crate::GLYPHRAY;
use crate::live::walker;
use crate::session::{RED, Session, command, count};

#[test]
fn an_unfinished_sequence_ends_at_a_pause_and_never_swallows_control_c() {
    for start in ["\x1b]", "\x1bP", "\x1b[", "\x1bO", "\x1b]0;a", "\x1b[1;", "\x1b[200~"] {
        let mut session = Session::start();
        session.type_in(start);
        // However late the pause is noticed, one of these comes after it.
        let shows_help = |_| {
            std::thread::sleep(Duration::from_millis(300));
            session.type_in("?");
            session.skim(Duration::from_secs(3), "reset")
        };
        assert!((0..10).any(shows_help), "{start:?}");
        session.type_in(&format!("{start}\x03\x03"));
        session.until_given_back();
    }
}

#[test]
fn neither_alt_with_an_arrow_nor_a_german_at_sign_quits() {
    for keys in ["\x1b\x1b[A", "\x1b[113;;64u\x1b[113;1:3u"] {
        let mut session = Session::start();
        session.type_in(keys);
        session.skim(Duration::from_millis(300), "reset");
        session.types("?", "reset");
        assert!(session.emulator.screen().alternate_screen());
    }
}

#[test]
fn on_a_cyrillic_layout_shortcuts_and_movement_go_by_the_base_layout() {
    // The keys for W and P, and then Ctrl with that for C.
    let mut session = walker();
    session.types("\x1b[?31u\x1b[1094::119;;1094u", "Warmer.");
    session.types("\x1b[1094::119;1:3u\x1b[1079::112;;1079u", "Quick load");
    session.type_in("\x1b[1089::99;5u");
    session.ends_cleanly();
}

#[test]
fn with_the_input_in_a_pipe_the_keys_come_from_the_terminal() {
    let mut pipeline = command("sh", "-c");
    pipeline.args([r#"cat ball.toml | "$0" - --glyphs half --colors true --samples 1"#, GLYPHRAY]);
    let mut session = Session::of(pipeline);
    session.until("the ball", |screen| count(screen, RED) > 50);
    session.types("?", "reset");
    // Only a wait that times out tells a lone Escape from the start of a sequence.
    session.type_in("?\x1b");
    session.ends_cleanly();
}
