//! Recording a run, and playing it again.

use glyphray::{Event, GridFormat, Recording, Screen};

use crate::{engine, key};

fn recorded() -> (Vec<Vec<Event>>, String) {
    let mut engine = engine().recorded();
    for (frame, character) in (1..).zip("abc".chars()) {
        engine.tick([key(character), Event::FocusLost], f64::from(frame) * 0.37);
        engine.set_screen(Screen::of_cells(GridFormat::new(frame, 9)));
    }
    let mut bytes = Vec::new();
    engine.recording().unwrap().write(&mut bytes).unwrap();
    (engine.game().0.clone(), String::from_utf8(bytes).unwrap())
}

fn load(text: &str) -> Result<Recording, glyphray::LoadError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Recording::load(&file)
}

#[test]
fn a_replay_gives_each_step_its_events_at_any_frame_rate_and_then_hands_over() {
    let (steps, text) = recorded();
    for fps in [1.0, 144.0] {
        let mut engine = engine().replaying(load(&text).unwrap());
        (0..=(1.1 * fps) as u32).for_each(|frame| engine.tick([key('x')], f64::from(frame) / fps));
        engine.tick([], 1.1);
        assert_eq!(engine.game().0, steps);
        engine.tick([key('q')], 2.0);
        assert!(engine.has_quit());
    }
}

#[test]
fn an_order_to_end_stops_a_replay() {
    let mut engine = engine().replaying(load(&recorded().1).unwrap());
    engine.tick([Event::Quit], 0.5);
    assert_eq!((engine.has_quit(), engine.game().0.len()), (true, 1));
}

#[test]
fn a_recording_that_is_cut_short_anywhere_or_garbled_is_refused_with_its_line() {
    let text = recorded().1;
    assert!((1..text.len() - 1).all(|end| load(&text[..end]).is_err_and(|error| error.line().is_some())));
    for (from, to, line) in [
        ("recording\":1", "recording\":3", 1),
        ("\"b\"", "7", 3),
        ("\"step\":44", "\"step\":1", 4),
        ("[2,18]", "[0,18]", 4),
    ] {
        assert_eq!(load(&text.replace(from, to)).unwrap_err().line(), Some(line), "{from}");
    }
}
