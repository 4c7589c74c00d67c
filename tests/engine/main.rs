//! The game loop, with no GPU and no terminal.

mod input;
mod levels;
mod replay;

use glyphray::{
    Color, Engine, Event, Game, Glyphs, Grid, GridFormat, Key, Modifiers, Moment, Scene, Screen, Step, View,
};

/// It notes the events of each step, and quits at `q`.
#[derive(Default)]
struct Diary(Vec<Vec<Event>>);

fn key(character: char) -> Event {
    Event::Key(Key::Char(character), Modifiers::default())
}

impl Game for Diary {
    fn step(&mut self, step: &mut Step<'_>) {
        assert_eq!((step.time * 60.0).round() as usize, self.0.len());
        self.0.push(step.events.to_vec());
        if step.events.contains(&key('q')) {
            step.quit();
        }
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        assert!(scene.background.replace(Color::BLACK).is_none() && scene.environment.exposure == 1.0);
        scene.environment.exposure = moment.since_step;
    }

    fn view(&self, _: &Moment) -> View {
        View::flat()
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        overlay.write(0, 0, &self.0.len().to_string(), Default::default(), Default::default());
    }

    fn format(&self, offered: GridFormat) -> GridFormat {
        offered.with_glyphs(Glyphs::Braille)
    }
}

fn engine() -> Engine<Diary> {
    Engine::new(Diary::default(), Screen::of_cells(GridFormat::new(4, 1)))
}

#[test]
fn steps_follow_the_clock_at_any_frame_rate() {
    for fps in [1, 7, 30, 60, 144] {
        let mut engine = engine();
        (0..=3 * fps).for_each(|frame| engine.tick([], f64::from(frame) / f64::from(fps)));
        assert_eq!(engine.game().0.len(), 180, "{fps}");
    }
    let mut engine = engine();
    [1.0, 0.5, f64::NAN, f64::INFINITY].into_iter().for_each(|now| engine.tick([], now));
    assert_eq!(engine.game().0.len(), 60);
}

#[test]
fn each_event_goes_to_one_step_and_waits_for_it() {
    let mut engine = engine();
    engine.tick([key('a')], 0.001);
    engine.tick([key('b')], 0.04);
    assert_eq!(engine.game().0, [vec![key('a'), key('b')], vec![]]);
}

#[test]
fn a_game_that_quits_or_is_told_to_takes_no_more_steps() {
    for (event, now) in [(key('q'), 1.0), (Event::Quit, 0.0), (Event::Signal(15), 1.0)] {
        let mut engine = engine();
        engine.tick([event], now);
        engine.tick([], 2.0);
        assert!(engine.has_quit() && engine.game().0 == [[event]], "{event:?}");
    }
}

#[test]
fn a_frame_has_the_games_format_and_text_and_the_time_since_its_step() {
    let mut engine = engine();
    engine.tick([], 0.21);
    let frame = engine.frame();
    assert_eq!((frame.scene.time, frame.overlay.to_string().as_str()), (0.21, "12  \n"));
    assert!((frame.scene.environment.exposure - 0.01).abs() < 1e-6);
    assert_eq!(frame.screen.grid.map(|format| format.glyphs), Some(Glyphs::Braille));

    engine.set_screen(Screen::of_pixels(30, 20));
    assert_eq!((engine.frame().screen.aspect(), engine.frame().overlay.cells().len()), (1.5, 0));
}
