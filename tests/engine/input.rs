//! Named actions and held keys, on keyboards that report releases and on those that do not.

use glyphray::glam::{Vec2, ivec2, uvec2};
use glyphray::{Actions, Button, Engine, Event, Game, Key, Modifiers, Moment, Mouse, Scene, Screen, Step, View};

use crate::key;

/// What the input said in each step.
#[derive(Default)]
struct Listener {
    axis: Vec<f32>,
    jumps: u32,
    look: Vec2,
}

impl Game for Listener {
    fn actions(&self) -> Actions {
        Actions::new()
            .with("left", 'a')
            .with("right", 'd')
            .with("right", '+')
            .with("jump", ' ')
            .with("jump", Button::Left)
    }

    fn step(&mut self, step: &mut Step<'_>) {
        self.axis.push(step.input.axis("left", "right"));
        self.jumps += u32::from(step.input.was_pressed("jump"));
        self.look += step.input.look();
    }

    fn draw(&self, _: &mut Scene, _: &Moment) {}

    fn view(&self, _: &Moment) -> View {
        View::flat()
    }
}

/// Four seconds in which each event comes at its time, with a frame every `frame` steps.
fn heard(events: &[(f64, Event)], frame: usize) -> Engine<Listener> {
    let mut engine = Engine::new(Listener::default(), Screen::of_pixels(200, 100));
    for end in (frame..=240).step_by(frame) {
        let is_due = |(time, _): &&(f64, Event)| (end - frame..end).contains(&((time * 60.0).round() as usize));
        engine.tick(events.iter().filter(is_due).map(|&(_, event)| event), end as f64 / 60.0);
    }
    engine
}

/// A key that is down from `start` to `end`, as a keyboard repeats it.
fn repeating(character: char, start: f64, delay: f64, end: f64) -> Vec<(f64, Event)> {
    let repeats = (0..).map(|count| start + delay + f64::from(count) / 30.0).take_while(|&time| time < end);
    [start].into_iter().chain(repeats).map(|time| (time, key(character))).collect()
}

#[test]
fn a_reported_key_is_held_from_press_to_release_in_either_case() {
    let mut events = vec![(0.0, Event::ReleasesAreReported), (2.0, Event::KeyUp(Key::Char('D')))];
    events.splice(1..1, repeating('d', 0.0, 0.9, 2.0));
    assert_eq!(heard(&events, 1).game().axis, [[1.0; 120], [0.0; 120]].concat());
}

#[test]
fn an_unreported_key_never_stops_while_it_repeats_and_soon_stops_after() {
    for (delay, frame) in [(0.25, 1), (0.5, 2), (0.66, 1), (0.5, 12)] {
        let engine = heard(&repeating('d', 0.0, delay, 2.0), frame);
        let axis = &engine.game().axis;
        assert!(axis[..110].iter().all(|&axis| axis > 0.0) && axis[72..110] == [1.0; 38], "{delay} {frame}: {axis:?}");
        assert!(axis[129 + frame..].iter().all(|&axis| axis == 0.0), "{delay} {frame}: {axis:?}");
    }
}

#[test]
fn an_unreported_tap_goes_a_short_way() {
    let seconds = heard(&[(0.0, key('a'))], 1).game().axis.iter().sum::<f32>() / -60.0;
    assert!((0.15..0.27).contains(&seconds), "{seconds}");
}

#[test]
fn a_key_that_another_silences_is_held_with_it_and_an_opposite_one_wins() {
    let engine = heard(&[repeating('d', 0.0, 0.3, 1.0), vec![(1.0, key(' '))]].concat(), 1);
    assert!(engine.game().axis[95] == 1.0 && engine.game().axis[105] == 0.0);
    let engine = heard(&[repeating('d', 0.0, 0.3, 1.0), repeating('a', 1.0, 0.3, 2.0)].concat(), 1);
    assert!(engine.game().axis[60..120].iter().all(|&axis| axis < 0.0) && engine.game().axis[130] == 0.0);
}

#[test]
fn no_key_sticks_when_focus_goes_or_shift_is_let_go_first() {
    for end in [Event::FocusLost, Event::KeyUp(Key::Char('='))] {
        let engine = heard(&[(0.0, Event::ReleasesAreReported), (0.0, key('+')), (1.0, end)], 1);
        assert_eq!(engine.game().axis[59..61], [1.0, 0.0]);
    }
}

#[test]
fn a_press_counts_once_whether_or_not_its_release_is_reported() {
    let up = Event::KeyUp(Key::Char(' '));
    let reported = [
        vec![(0.0, Event::ReleasesAreReported)],
        repeating(' ', 0.0, 0.3, 1.0),
        vec![(1.0, up), (2.0, key(' ')), (2.0, up)],
    ];
    assert_eq!(heard(&reported.concat(), 1).game().jumps, 2);
    let taps: Vec<_> = (0..9).map(|count| (f64::from(count) * 0.3, key(' '))).collect();
    assert_eq!(heard(&taps, 1).game().jumps, 9);
    // Only the first repeat can be taken for a tap.
    assert_eq!(heard(&repeating(' ', 0.0, 0.5, 3.0), 1).game().jumps, 2);
}

#[test]
fn the_mouse_looks_by_moving_or_by_dragging() {
    let mouse = |action, x| Event::mouse(action, uvec2(0, 0), uvec2(x, 50), Modifiers::default());
    let events =
        [mouse(Mouse::Press(Button::Left), 20), mouse(Mouse::Drag(Button::Left), 70), Event::MouseMoved(ivec2(0, 100))];
    let engine = heard(&events.map(|event| (0.0, event)), 1);
    assert!(engine.game().look.abs_diff_eq(Vec2::new(55.0, 15.0), 1e-3) && engine.game().jumps == 1);
}
