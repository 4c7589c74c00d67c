//! What the viewer shows, and how the user's input changes it.

use std::time::{Duration, Instant};

use glyphray::glam::{UVec2, Vec2, vec2};
use glyphray::{
    Adapter, Button, Camera, Event, Game, Grid, GridFormat, Key, LoadError, Loaded, Modifiers, Moment, Mouse, Scene,
    Step, View,
};

use super::controls::{orbit, pan, zoom};
use super::overlay;
use super::watch::Reloads;
use crate::args::{COLORS, GLYPHS, Options, SHOWS, name_of};
use crate::scroller::Scroller;
use crate::subject::Subject;

const HINT: &str = "drag or use the arrows to look round; ? for help; q to quit";
const NOTE_TIME: Duration = Duration::from_secs(4);
const DEGREES_A_KEY: f32 = 6.0;
const HEIGHTS_A_KEY: f32 = 0.04;
/// The turn for a drag as long as the picture is high.
const DEGREES_A_HEIGHT: f32 = 150.0;
/// The speed at which `o` turns a level that has none of its own.
const USUAL_ORBIT: f64 = 20.0;
/// The size of a flat level that does not say.
const USUAL_CANVAS: UVec2 = UVec2::new(160, 90);

pub struct Viewer {
    /// Keys change some of these.
    options: Options,
    adapter: Adapter,
    subject: Subject,
    reloads: Option<Reloads>,
    /// Takes the place of the camera in a flat level.
    scroller: Option<Scroller>,
    format: GridFormat,
    camera: Camera,
    /// Whether the user has placed the camera, so that neither a resize nor a reload may.
    is_steered: bool,
    is_turning: bool,
    is_paused: bool,
    shows_help: bool,
    /// Whether something other than time has changed since the last frame.
    is_stale: bool,
    time: f64,
    grip: Option<Vec2>,
    note: Option<(String, Instant)>,
    error: Option<String>,
}

impl Viewer {
    pub fn new(
        loaded: Loaded,
        reloads: Option<Reloads>,
        options: &Options,
        adapter: &Adapter,
        screen: GridFormat,
    ) -> Self {
        let format = options.format_within(screen);
        let subject = Subject::new(loaded.level, options, format.aspect());
        let mut viewer = Self {
            options: options.clone(),
            adapter: adapter.clone(),
            reloads,
            scroller: scroller_for(&subject),
            format,
            is_stale: true,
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
        viewer.subject.suit(format);
        viewer.reset_camera();
        viewer.say(loaded.warnings.first().map_or(HINT.to_owned(), |warning| format!("warning: {warning}")));
        viewer
    }

    fn say(&mut self, note: impl Into<String>) {
        self.note = Some((note.into(), Instant::now()));
    }

    fn fit(&mut self, format: GridFormat) {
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
        self.camera = self.subject.camera_at(self.time);
        self.is_steered = false;
    }

    fn steer(&mut self, camera: Camera) {
        (self.camera, self.is_steered, self.is_turning) = (camera, true, false);
    }

    fn reload(&mut self, result: Result<Loaded, LoadError>) {
        self.is_stale = true;
        match result {
            Ok(loaded) => {
                let is_same_canvas = (loaded.level.canvas, loaded.level.background.is_some())
                    == (self.subject.level.canvas, self.scroller.is_some());
                let aspect = self.format.aspect();
                self.follow_subject(|subject, options| *subject = Subject::new(loaded.level, options, aspect));
                self.is_turning = self.subject.orbit != 0.0 && !self.is_steered;
                self.error = None;
                if !is_same_canvas {
                    self.scroller = scroller_for(&self.subject);
                }
                self.say(
                    loaded.warnings.first().map_or("reloaded".to_owned(), |warning| format!("reloaded; {warning}")),
                );
            }
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    /// Returns whether to go on.
    fn press(&mut self, key: Key, held: Modifiers) -> bool {
        if self.scroller.as_mut().is_some_and(|scroller| scroller.press(key, self.format.pixels())) {
            return true;
        }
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
            Key::Char('+' | '=') | Key::PageUp => self.zoom(1),
            Key::Char('-' | '_') | Key::PageDown => self.zoom(-1),
            Key::Char('r') | Key::Home => {
                self.scroller = scroller_for(&self.subject);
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

    fn zoom(&mut self, steps: i32) {
        match &mut self.scroller {
            Some(scroller) => scroller.zoom(steps),
            None => self.steer(zoom(self.camera, steps as f32)),
        }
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

    fn point(&mut self, action: Mouse, column: u32, row: u32, held: Modifiers) {
        if let Some(scroller) = &mut self.scroller {
            scroller.point(column, row, matches!(action, Mouse::Drag(_)), self.format.pixels());
        }
        let at = vec2(column as f32 * self.format.cell_aspect, row as f32) / self.format.rows as f32;
        let moved = at - self.grip.replace(at).unwrap_or(at);
        match action {
            Mouse::Drag(Button::Left) if held == Modifiers::default() => {
                self.steer(orbit(self.camera, moved * DEGREES_A_HEIGHT))
            }
            Mouse::Drag(_) => self.steer(pan(self.camera, moved)),
            Mouse::ScrollUp => self.zoom(1),
            Mouse::ScrollDown => self.zoom(-1),
            _ => {}
        }
    }

    /// The camera and the time, `seconds` on.
    fn ahead(&self, seconds: f32) -> (Camera, f64) {
        let seconds = if self.is_paused { 0.0 } else { f64::from(seconds) };
        let speed = if self.subject.orbit == 0.0 { USUAL_ORBIT } else { self.subject.orbit };
        (self.camera.orbited(if self.is_turning { (speed * seconds) as f32 } else { 0.0 }), self.time + seconds)
    }
}

impl Game for Viewer {
    fn step(&mut self, step: &mut Step<'_>) {
        step.screen.grid.into_iter().for_each(|format| self.fit(format));
        for &event in step.events {
            self.is_stale = true;
            match event {
                Event::Key(key, held) if !self.press(key, held) => step.quit(),
                Event::Mouse { action, column, row, modifiers } => self.point(action, column, row, modifiers),
                _ => {}
            }
        }
        while let Some(result) = self.reloads.as_ref().and_then(|reloads| reloads.try_recv().ok()) {
            self.reload(result);
        }
        self.is_stale |= self.note.take_if(|(_, since)| since.elapsed() > NOTE_TIME).is_some();
        self.subject.suit(self.format);
        (self.camera, self.time) = self.ahead(Step::SECONDS);
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        let (camera, time) = self.ahead(moment.since_step);
        self.subject.level.add_to(scene, camera, time);
    }

    fn view(&self, moment: &Moment) -> View {
        let samples = if self.adapter.is_software { 1 } else { 4 };
        let view = self.subject.view(self.ahead(moment.since_step).0, &self.options, moment.screen, samples);
        self.scroller.as_ref().map_or(view, |scroller| scroller.apply(view, moment.screen.pixels))
    }

    fn end_frame(&mut self, grid: &mut Grid) {
        self.is_stale = false;
        if let Some((note, _)) = &self.note {
            overlay::note(grid, note);
        }
        if self.shows_help {
            overlay::help(grid, self.scroller.is_some(), &[&self.flags(), &self.adapter.to_string()]);
        }
        if let Some(error) = &self.error {
            overlay::error(grid, error);
        }
    }

    fn has_changed(&self) -> bool {
        self.is_stale || !self.is_paused && (self.is_turning || self.subject.is_animated())
    }

    fn format(&self, offered: GridFormat) -> GridFormat {
        self.options.format_within(offered)
    }
}

fn scroller_for(subject: &Subject) -> Option<Scroller> {
    subject.level.background.map(|_| Scroller::new(subject.level.canvas.unwrap_or(USUAL_CANVAS)))
}

/// The next value of a table, round and round.
fn after<T: Copy + PartialEq>(table: &[(&str, T)], value: T) -> T {
    let index = table.iter().position(|(_, known)| *known == value).unwrap_or(0);
    table[(index + 1) % table.len()].1
}
