//! What the viewer shows, and how the user's input changes it.

use std::time::{Duration, Instant};

use glyphray::glam::{Vec2, vec2};
use glyphray::{Adapter, Button, Camera, GridFormat, Key, LoadError, Loaded, Modifiers, Mouse, Scene, View};

use super::controls::{orbit, pan, zoom};
use super::overlay::Overlay;
use crate::args::{COLORS, GLYPHS, Options, SHOWS, name_of};
use crate::subject::Subject;

const HINT: &str = "drag or use the arrows to look round; ? for help; q to quit";
const NOTE_TIME: Duration = Duration::from_secs(4);
const DEGREES_A_KEY: f32 = 6.0;
const HEIGHTS_A_KEY: f32 = 0.04;
/// The turn for a drag as long as the picture is high.
const DEGREES_A_HEIGHT: f32 = 150.0;
/// The speed at which `o` turns a level that has none of its own.
const USUAL_ORBIT: f64 = 20.0;

/// All that decides a frame. While it stays the same, nothing is drawn.
#[derive(Clone, PartialEq)]
pub struct Frame {
    pub format: GridFormat,
    pub view: View,
    pub overlay: Overlay,
    time: f64,
    version: u32,
}

pub struct State {
    /// Keys change some of these.
    options: Options,
    adapter: Adapter,
    subject: Subject,
    /// How many times the level has been reloaded.
    version: u32,
    format: GridFormat,
    camera: Camera,
    /// Whether the user has placed the camera, so that neither a resize nor a reload may.
    is_steered: bool,
    is_turning: bool,
    is_paused: bool,
    shows_help: bool,
    time: f64,
    grip: Option<Vec2>,
    note: Option<(String, Instant)>,
    error: Option<String>,
}

impl State {
    pub fn new(loaded: Loaded, options: &Options, adapter: &Adapter, screen: GridFormat) -> Self {
        let subject = Subject::new(loaded.level, options, screen.aspect());
        let mut state = Self {
            options: options.clone(),
            adapter: adapter.clone(),
            version: 0,
            format: screen,
            camera: subject.camera,
            is_steered: false,
            is_turning: subject.orbit != 0.0,
            is_paused: false,
            shows_help: false,
            time: options.time,
            grip: None,
            note: None,
            error: None,
            subject,
        };
        state.fit(screen);
        state.reset_camera();
        state.say(loaded.warnings.first().map_or(HINT.to_owned(), |warning| format!("warning: {warning}")));
        state
    }

    fn say(&mut self, note: impl Into<String>) {
        self.note = Some((note.into(), Instant::now()));
    }

    /// Takes the screen's size and abilities, where no flag or key says otherwise.
    pub fn fit(&mut self, screen: GridFormat) {
        let mut format = self.options.format(screen);
        (format.columns, format.rows) = (format.columns.min(screen.columns), format.rows.min(screen.rows));
        if format.aspect() != self.format.aspect() {
            self.follow_subject(|subject, options| subject.reframe(options, format.aspect()));
        }
        self.format = format;
    }

    /// Changes the subject. If that moves its camera, ours follows, unless the user has placed it.
    fn follow_subject(&mut self, change: impl FnOnce(&mut Subject, &Options)) {
        let before = self.subject.camera;
        change(&mut self.subject, &self.options);
        if !self.is_steered && self.subject.camera != before {
            self.reset_camera();
        }
    }

    fn reset_camera(&mut self) {
        self.camera = self.subject.camera.orbited((self.subject.orbit * self.time % 360.0) as f32);
        self.is_steered = false;
    }

    fn steer(&mut self, camera: Camera) {
        (self.camera, self.is_steered, self.is_turning) = (camera, true, false);
    }

    pub fn reload(&mut self, result: Result<Loaded, LoadError>) {
        match result {
            Ok(loaded) => {
                let aspect = self.format.aspect();
                self.follow_subject(|subject, options| *subject = Subject::new(loaded.level, options, aspect));
                self.is_turning = self.subject.orbit != 0.0 && !self.is_steered;
                (self.error, self.version) = (None, self.version + 1);
                self.say(
                    loaded.warnings.first().map_or("reloaded".to_owned(), |warning| format!("reloaded; {warning}")),
                );
            }
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    pub fn advance(&mut self, seconds: f64) {
        self.note.take_if(|(_, since)| since.elapsed() > NOTE_TIME);
        if self.is_paused {
            return;
        }
        self.time += seconds;
        if self.is_turning {
            let speed = if self.subject.orbit == 0.0 { USUAL_ORBIT } else { self.subject.orbit };
            self.camera = self.camera.orbited((speed * seconds) as f32);
        }
    }

    /// Returns whether to go on.
    pub fn press(&mut self, key: Key, held: Modifiers) -> bool {
        let direction = match key {
            Key::Left | Key::Char('a') => Vec2::NEG_X,
            Key::Right | Key::Char('d') => Vec2::X,
            Key::Up | Key::Char('w') => Vec2::NEG_Y,
            _ => Vec2::Y,
        };
        match key {
            Key::Escape if self.shows_help => self.shows_help = false,
            Key::Escape | Key::Char('q' | 'Q') => return false,
            Key::Left | Key::Right | Key::Up | Key::Down if !held.shift => {
                self.steer(orbit(self.camera, -direction * DEGREES_A_KEY))
            }
            Key::Left | Key::Right | Key::Up | Key::Down | Key::Char('w' | 'a' | 's' | 'd') => {
                self.steer(pan(self.camera, -direction * HEIGHTS_A_KEY));
            }
            Key::Char('+' | '=') | Key::PageUp => self.steer(zoom(self.camera, 1.0)),
            Key::Char('-' | '_') | Key::PageDown => self.steer(zoom(self.camera, -1.0)),
            Key::Char('r') | Key::Home => {
                self.reset_camera();
                self.is_turning = self.subject.orbit != 0.0;
            }
            Key::Char('o') => self.is_turning ^= true,
            Key::Char(' ') => {
                self.is_paused ^= true;
                self.say(if self.is_paused { "paused" } else { "playing" });
            }
            Key::Char('?' | 'h') | Key::Function(1) => self.shows_help ^= true,
            Key::Char(setting @ ('g' | 'c' | 'v')) => self.cycle(setting),
            _ => {}
        }
        true
    }

    fn cycle(&mut self, setting: char) {
        match setting {
            'g' => self.format.glyphs = after(GLYPHS, self.format.glyphs),
            'c' => self.format.colors = after(COLORS, self.format.colors),
            _ => self.options.show = Some(after(SHOWS, self.options.show.unwrap_or_default())),
        }
        (self.options.glyphs, self.options.colors) = (Some(self.format.glyphs), Some(self.format.colors));
        self.say(self.flags());
    }

    /// The flags that would give these settings.
    fn flags(&self) -> String {
        let (glyphs, colors) = (name_of(GLYPHS, &self.format.glyphs), name_of(COLORS, &self.format.colors));
        format!("--glyphs {glyphs} --colors {colors} --show {}", name_of(SHOWS, &self.options.show.unwrap_or_default()))
    }

    pub fn point(&mut self, action: Mouse, column: u32, row: u32, held: Modifiers) {
        let at = vec2(column as f32 * self.format.cell_aspect, row as f32) / self.format.rows as f32;
        let moved = at - self.grip.replace(at).unwrap_or(at);
        match action {
            Mouse::Drag(Button::Left) if held == Modifiers::default() => {
                self.steer(orbit(self.camera, moved * DEGREES_A_HEIGHT))
            }
            Mouse::Drag(_) => self.steer(pan(self.camera, moved)),
            Mouse::ScrollUp => self.steer(zoom(self.camera, 1.0)),
            Mouse::ScrollDown => self.steer(zoom(self.camera, -1.0)),
            _ => {}
        }
    }

    pub fn frame(&self) -> Frame {
        let samples = self.options.samples.unwrap_or(if self.adapter.is_software { 1 } else { 4 });
        Frame {
            format: self.format,
            view: View::new(self.camera).with_show(self.options.show.unwrap_or_default()).with_samples(samples),
            overlay: Overlay {
                help: self.shows_help.then(|| vec![self.flags(), self.adapter.to_string()]),
                note: self.note.as_ref().map(|(note, _)| note.clone()),
                error: self.error.clone(),
            },
            time: if self.subject.is_animated() { self.time } else { 0.0 },
            version: self.version,
        }
    }

    pub fn scene(&mut self) -> &Scene {
        self.subject.suit(self.format);
        self.subject.scene(self.camera, self.time)
    }
}

/// The next value of a table, round and round.
fn after<T: Copy + PartialEq>(table: &[(&str, T)], value: T) -> T {
    let index = table.iter().position(|(_, known)| *known == value).unwrap_or(0);
    table[(index + 1) % table.len()].1
}
