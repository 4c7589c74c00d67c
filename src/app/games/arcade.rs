//! What Pong and Snake share: pausing, quitting, a line of text, and a field that fills any screen.

use glam::{IVec2, UVec2, Vec2};

use crate::app::widgets::{PLAIN, panel};
use crate::engine::{Game, Moment, Screen, Step};
use crate::grid::Grid;
use crate::input::{Actions, Event, Key};
use crate::scene::{Color, Font, Scene, Sprite, Stencil, View};

const HINT_SECONDS: f64 = 6.0;

/// Three pixels by five, row by row. The font's own have slashes and slants, which are ugly when large.
const DIGITS: [&str; 10] = [
    "### #.# #.# #.# ###",
    ".#. ##. .#. .#. ###",
    "### ..# ### #.. ###",
    "### ..# ### ..# ###",
    "#.# #.# ### ..# ..#",
    "### #.. ### ..# ###",
    "### #.. ### #.# ###",
    "### ..# ..# ..# ..#",
    "### #.# ### #.# ###",
    "### #.# ### ..# ###",
];

pub trait Rules {
    /// Its own keys, for the hint.
    const KEYS: &str;
    const MAY_PAUSE: bool = true;

    fn step(&mut self, step: &Step<'_>);
    /// `ahead` is the seconds since the last step.
    fn draw(&self, scene: &mut Scene, field: &Field<'_>, ahead: f32);
    /// What to say in place of the hint.
    fn status(&self) -> Option<String>;
    fn is_moving(&self) -> bool;
    /// Whether to quit.
    fn is_over(&self) -> bool {
        false
    }
}

pub struct Arcade<R> {
    pub rules: R,
    font: Font,
    is_paused: bool,
    shows_hint: bool,
    is_stale: bool,
}

impl<R> Arcade<R> {
    pub fn new(rules: R) -> Self {
        let stencil =
            |rows: &str| Stencil::new(rows.split(' ').map(|row| format!(".{row}."))).expect("the rows are alike");
        let font =
            ('0'..).zip(DIGITS).fold(Font::default(), |font, (digit, rows)| font.with_glyph(digit, stencil(rows)));
        Self { rules, font, is_paused: false, shows_hint: true, is_stale: true }
    }
}

impl<R: Rules> Game for Arcade<R> {
    fn actions(&self) -> Actions {
        let keys = [
            ("up", Key::Up, 'w'),
            ("down", Key::Down, 's'),
            ("left", Key::Left, 'a'),
            ("right", Key::Right, 'd'),
            ("go", Key::Enter, ' '),
        ];
        // Two players at one keyboard have the letters and the arrows apart.
        let apart = Actions::new()
            .with("w", 'w')
            .with("s", 's')
            .with("up arrow", Key::Up)
            .with("down arrow", Key::Down)
            .with("2", '2');
        keys.into_iter().fold(apart, |actions, (name, key, letter)| actions.with(name, key).with(name, letter))
    }

    fn step(&mut self, step: &mut Step<'_>) {
        for &event in step.events {
            match step.input.by_base_layout(event) {
                Event::Key(Key::Char('q' | 'Q') | Key::Escape, _) => step.quit(),
                Event::Key(Key::Char('p' | 'P'), _) => self.is_paused ^= R::MAY_PAUSE,
                _ => {}
            }
        }
        let (showed_hint, was_moving) =
            (std::mem::replace(&mut self.shows_hint, step.time < HINT_SECONDS), self.rules.is_moving());
        self.is_stale |= !step.events.is_empty() || showed_hint != self.shows_hint || was_moving && !self.is_paused;
        if !self.is_paused {
            self.rules.step(step);
        }
        if self.rules.is_over() {
            step.quit();
        }
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        let field = Field { screen: moment.screen, font: &self.font };
        self.rules.draw(scene, &field, if self.is_paused { 0.0 } else { moment.since_step.min(Step::SECONDS) });
    }

    fn view(&self, _: &Moment) -> View {
        View::flat()
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        self.is_stale = false;
        let hint = || format!("{}; {}q quits", R::KEYS, if R::MAY_PAUSE { "p pauses, " } else { "" });
        let line = if self.is_paused {
            Some("Paused. p goes on, q quits".to_owned())
        } else {
            self.rules.status().or(self.shows_hint.then(hint))
        };
        if let Some(line) = line {
            panel(overlay, &Vec::from_iter(line.lines()), PLAIN, |columns, rows| (columns / 2, rows));
        }
    }

    fn has_changed(&self) -> bool {
        self.is_stale || !self.is_paused && self.rules.is_moving()
    }
}

/// Turns the places and lengths of a game, which are in heights of the screen as it is seen, into its pixels.
pub struct Field<'a> {
    pub screen: Screen,
    font: &'a Font,
}

impl Field<'_> {
    fn pixel(&self, place: Vec2) -> IVec2 {
        (place / self.screen.pixel_extent()).round().as_ivec2()
    }

    /// A rectangle or an ellipse, which is the same size wherever it is.
    pub fn shape(&self, shape: fn(UVec2, Color) -> Sprite, center: Vec2, size: Vec2, color: Color) -> Sprite {
        let size = self.pixel(size).max(IVec2::ONE).as_uvec2();
        shape(size, color).at(self.pixel(center - size.as_vec2() * self.screen.pixel_extent() / 2.0))
    }

    /// A round spot of light.
    pub fn glow(&self, center: Vec2, diameter: f32, color: Color) -> Sprite {
        Sprite::blur(self.pixel(Vec2::splat(diameter)).y.max(1) as u32, color)
            .centered_at(self.pixel(center))
            .additive()
    }

    /// As near to a height as a whole scale comes.
    pub fn text(&self, text: &str, center: Vec2, height: f32, color: Color) -> Sprite {
        let sprite = Sprite::text(text, self.font, color);
        let scale = (height * self.screen.pixels.y as f32 / sprite.size().y as f32).round() as u32;
        sprite.with_scale(scale.clamp(1, Sprite::MAX_SCALE)).centered_at(self.pixel(center))
    }
}

#[cfg(test)]
pub mod testing {
    use crate::engine::Engine;
    use crate::grid::GridFormat;
    use crate::input::Modifiers;

    use super::*;

    /// Plays by the keys, a step at a time.
    pub struct Bot<R> {
        pub engine: Engine<Arcade<R>>,
        steps: u32,
    }

    impl<R: Rules> Bot<R> {
        pub fn new(rules: R) -> Self {
            let mut bot =
                Self { engine: Engine::new(Arcade::new(rules), Screen::of_cells(GridFormat::new(120, 36))), steps: 0 };
            bot.send([Event::ReleasesAreReported]);
            bot
        }

        fn send(&mut self, events: impl IntoIterator<Item = Event>) {
            self.steps += 1;
            self.engine.tick(events, f64::from(self.steps) / 60.0);
        }

        /// Takes one step, in which these keys are tapped.
        pub fn tap(&mut self, keys: &[Key]) -> &R {
            self.send(keys.iter().flat_map(|&key| [Event::Key(key, Modifiers::default()), Event::KeyUp(key)]));
            self.rules()
        }

        pub fn rules(&self) -> &R {
            &self.engine.game().rules
        }
    }
}
