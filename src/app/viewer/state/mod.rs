//! What the viewer shows, and how the user's input changes it.

mod files;
mod inspecting;
mod playback;
mod poking;
mod sharing;
mod simulating;
mod status;
mod steering;

use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2};

use super::controls::{orbit, pan};
use super::list::List;
use super::overlay;
use super::pointer::{Picked, Poke};
use super::printout::Printout;
use crate::app::options::Options;
use crate::app::options::values::{COLORS, GLYPHS, name_of};
use crate::app::request::Request;
use crate::app::scroller::Scroller;
use crate::app::session::live_samples;
use crate::app::simulation::Simulation;
use crate::app::viewed_level::ViewedLevel;
use crate::app::watch::{Reloads, watch};
use crate::engine::{Game, Moment, Screen, Step};
use crate::formats::Loaded;
use crate::grid::{Colors, Glyphs, Grid, GridFormat};
use crate::host::PlayOptions;
use crate::input::{Button, Event, Key, Modifiers};
use crate::level::schema::LIGHTINGS;
use crate::output::Graphics;
use crate::render::Adapter;
use crate::scene::{Camera, Scene, View};

const HINT: &str = "drag or use the arrows to look round; ? for help; q to quit";
const SIMULATED_HINT: &str = "drag or click things to move them, drag elsewhere to look round; ? for help; q to quit";
const FLAT_HINT: &str = "drag to scroll, + and - to zoom; ? for help; q to quit";
const NOTE_SECONDS: f32 = 4.0;
const DEGREES_A_KEY: f32 = 6.0;
const HEIGHTS_A_KEY: f32 = 0.04;
/// The speed at which `o` turns a level that has none of its own.
const USUAL_ORBIT: f64 = 20.0;

pub struct Viewer {
    /// A key changes what it shows.
    options: Options,
    /// What keys have chosen.
    style: Option<(Glyphs, Colors)>,
    adapter: Adapter,
    input: Option<PathBuf>,
    /// What errors call the input.
    path: PathBuf,
    is_live: bool,
    pub viewed: ViewedLevel,
    reloads: Option<Reloads>,
    /// Takes the place of the camera in a flat level.
    scroller: Option<Scroller>,
    screen: Screen,
    camera: Camera,
    /// Whether the user has placed the camera, so that neither a resize nor a reload may.
    is_steered: bool,
    is_turning: bool,
    is_paused: bool,
    shows_help: bool,
    /// Whether something other than time has changed since the last frame.
    is_stale: bool,
    /// Whether the help or a note has, which leaves the picture as it is.
    has_new_overlay: bool,
    time: f64,
    /// Of the level's time, but not of the orbit.
    speed: f64,
    grip: Option<Vec2>,
    /// The button that is down and its pixel, until the mouse moves.
    click: Option<(Button, UVec2)>,
    is_scrubbing: bool,
    /// The last two points that were clicked, and the node that keys act on.
    picked: Vec<Picked>,
    selected: Option<usize>,
    list: List,
    shows_status: bool,
    /// Whether a terminal's own pixels may be showing.
    may_have_pixels: bool,
    printout: Printout,
    poke: Option<Poke>,
    /// With the seconds that it has left.
    note: Option<(String, f32)>,
    error: Option<String>,
}

impl Viewer {
    pub fn new(loaded: Loaded, request: Request<'_>, adapter: &Adapter, time: f64) -> Self {
        let (options, screen) = (request.options, Screen::of_pixels(1, 1));
        let watched = request.input.filter(|path| request.is_live && path.is_file());
        let mut viewed = ViewedLevel::new(loaded.level, options, screen.aspect());
        viewed.start(request.path(), options, screen.aspect());
        let mut viewer = Self {
            options: options.clone(),
            style: None,
            adapter: adapter.clone(),
            input: request.input.map(Path::to_owned),
            path: request.path().to_owned(),
            is_live: request.is_live,
            reloads: watched.map(|path| watch(path.to_owned(), loaded.files, options.hdri.clone())),
            scroller: scroller_for(&viewed, screen),
            screen,
            is_stale: true,
            has_new_overlay: false,
            camera: viewed.camera,
            is_steered: false,
            is_turning: viewed.orbit != 0.0,
            is_paused: false,
            shows_help: false,
            time,
            speed: 1.0,
            grip: None,
            click: None,
            is_scrubbing: false,
            picked: Vec::new(),
            selected: None,
            list: List::default(),
            shows_status: request.is_live && viewed.is_model(),
            may_have_pixels: false,
            printout: Printout::default(),
            poke: None,
            note: None,
            error: None,
            viewed,
        };
        viewer.reset_camera();
        viewer.viewed.suit(options, Screen::of_cells(GridFormat::new(80, 24)), viewer.camera);
        viewer.find_lightmap();
        let hint = match (&viewer.scroller, &viewer.viewed.simulation) {
            (Some(_), _) => FLAT_HINT,
            (_, Some(_)) => SIMULATED_HINT,
            _ => HINT,
        };
        viewer.say(loaded.warnings.first().map_or(hint.to_owned(), |warning| format!("warning: {warning}")));
        viewer
    }

    /// Has a terminal show it in its own pixels, if that suits it and the flags.
    pub fn ask_for_pixels(&mut self, play: &mut PlayOptions) {
        play.graphics = self.options.graphics(self.viewed.level.background.is_none());
        self.may_have_pixels = play.graphics != Graphics::Cells;
    }

    fn say(&mut self, note: impl Into<String>) {
        self.note = Some((note.into(), NOTE_SECONDS));
    }

    fn find_lightmap(&mut self) {
        self.viewed.level.environment.lighting = self.viewed.lighting;
        self.viewed.find_lightmap(self.input.as_deref(), &self.options);
    }

    fn fit(&mut self, screen: Screen) {
        if screen.aspect() != self.screen.aspect() {
            self.follow_subject(|viewed, options| viewed.reframe(options, screen.aspect()));
        }
        if screen.pixels != self.screen.pixels && !self.viewed.level.frames.is_empty() {
            self.scroller = scroller_for(&self.viewed, screen);
        }
        self.screen = screen;
    }

    /// Changes the subject. If that moves its camera, ours follows, unless the user has placed it.
    fn follow_subject(&mut self, change: impl FnOnce(&mut ViewedLevel, &Options)) {
        let before = self.viewed.camera;
        change(&mut self.viewed, &self.options);
        if !self.is_steered && self.viewed.camera != before {
            self.reset_camera();
        }
    }

    fn reset_camera(&mut self) {
        self.camera = self.viewed.camera_at(self.time);
        self.is_steered = false;
    }

    fn steer(&mut self, mut camera: Camera) {
        camera.roll = 0.0;
        (self.camera, self.is_steered, self.is_turning) = (camera, true, false);
    }

    /// Returns whether to go on.
    fn press(&mut self, key: Key, held: Modifiers, step: &mut Step<'_>) -> bool {
        if matches!(key, Key::PageUp | Key::PageDown) && self.turn_page(key == Key::PageUp) {
            return true;
        }
        if self.scroller.as_mut().is_some_and(|scroller| scroller.press(key, self.screen.pixels)) {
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
            Key::Escape if self.selected.is_some() || !self.picked.is_empty() => {
                (self.selected, self.picked) = (None, Vec::new())
            }
            Key::Escape | Key::Char('q' | 'Q') => return false,
            Key::Left | Key::Right | Key::Up | Key::Down if !held.shift => {
                self.steer(orbit(self.camera, -direction * DEGREES_A_KEY))
            }
            Key::Left | Key::Right | Key::Up | Key::Down | Key::Char('w' | 'a' | 's' | 'd') => {
                self.steer(pan(self.camera, -direction * HEIGHTS_A_KEY));
            }
            Key::Char('+' | '=') | Key::PageUp => self.zoom(1, None),
            Key::Char('-' | '_') | Key::PageDown => self.zoom(-1, None),
            Key::Char('r') | Key::Home => {
                self.scroller = scroller_for(&self.viewed, self.screen);
                self.reset_camera();
                self.is_turning = self.viewed.orbit != 0.0;
            }
            Key::Char('R') | Key::Backspace => self.start_again(),
            Key::Char('o') => self.is_turning ^= true,
            Key::Char(key @ (' ' | ',' | '.' | '[' | ']' | 'n' | 'N' | 'k')) => self.control_playback(key),
            Key::Char('?' | 'h') | Key::Function(1) => self.shows_help ^= true,
            Key::Char('l') if !self.viewed.is_flat() => self.cycle_lighting(),
            Key::Char(setting @ ('g' | 'c')) => self.cycle(setting),
            Key::Function(10) if self.may_have_pixels => self.style = self.style.xor(self.style()),
            Key::Char('i') => self.shows_status ^= true,
            Key::Char('p') => self.print_flags(),
            Key::Char('P') | Key::Function(12) => self.save_picture(step),
            _ if self.viewed.is_flat() => {}
            Key::Char(key @ ('1'..='9' | 'f')) => self.place_camera(key),
            _ => self.inspect(key, held),
        }
        true
    }

    fn cycle(&mut self, setting: char) {
        match (setting, self.style()) {
            ('g', Some((glyphs, colors))) => self.style = Some((after(GLYPHS, glyphs), colors)),
            ('c', Some((glyphs, colors))) => self.style = Some((glyphs, after(COLORS, colors))),
            _ => return self.say("F10 switches between pixels and glyphs"),
        }
        self.say(self.style_flags().join(" "));
    }

    fn cycle_lighting(&mut self) {
        let lighting = after(&LIGHTINGS, self.viewed.lighting);
        (self.options.lighting, self.viewed.lighting) = (Some(lighting), lighting);
        self.find_lightmap();
        self.say(format!("--lighting {}", name_of(&LIGHTINGS, &lighting)));
    }

    /// None for plain pixels.
    fn style(&self) -> Option<(Glyphs, Colors)> {
        self.screen.grid.map(|format| self.style.unwrap_or((format.glyphs, format.colors)))
    }

    /// The flags that would give these glyphs and colours.
    fn style_flags(&self) -> Vec<String> {
        let flags =
            |(glyphs, colors)| format!("--glyphs {} --colors {}", name_of(GLYPHS, &glyphs), name_of(COLORS, &colors));
        self.style().map(flags).into_iter().collect()
    }

    /// A key may have changed the glyphs since the screen was given.
    fn suit(&mut self) {
        let screen = self.screen.grid.map_or(self.screen, |offered| Screen::of_cells(self.format(offered)));
        self.viewed.suit(&self.options, screen, self.camera);
    }

    fn has_new_picture(&self) -> bool {
        let is_simulating = self.viewed.simulation.as_ref().is_some_and(Simulation::is_moving);
        let is_flying = self.viewed.flight_seconds().is_some() && !self.is_steered;
        self.is_stale
            || !self.is_paused && (self.is_turning || is_flying || is_simulating || self.viewed.level.is_animated())
    }

    /// The camera and the time, `seconds` on.
    fn ahead(&self, seconds: f32) -> (Camera, f64) {
        let seconds = if self.is_paused { 0.0 } else { f64::from(seconds) };
        let speed = if self.viewed.orbit == 0.0 { USUAL_ORBIT } else { self.viewed.orbit };
        let time = self.time + seconds * self.speed;
        if self.viewed.own_camera.is_some() && !self.is_steered && !self.is_turning {
            return (self.viewed.camera_at(time), time);
        }
        // What is held stays under the pointer.
        (self.camera.orbited(if self.is_turning && self.poke.is_none() { (speed * seconds) as f32 } else { 0.0 }), time)
    }
}

impl Game for Viewer {
    fn step(&mut self, step: &mut Step<'_>) {
        self.fit(step.screen);
        for &event in step.events {
            let event = step.input.by_base_layout(event);
            match event {
                Event::Key(Key::Char('?' | 'h' | 'i' | 'p') | Key::Function(1), _) => self.has_new_overlay = true,
                Event::KeyUp(_) | Event::FocusLost => {}
                _ => self.is_stale = true,
            }
            match event {
                Event::Key(key, held) if !self.press(key, held, step) => step.quit(),
                Event::Mouse { action, pixel, modifiers, .. } if !self.poke(action, pixel, modifiers, step) => {
                    self.point(action, pixel, modifiers, step)
                }
                _ => {}
            }
        }
        self.take_files();
        self.is_stale |= self.viewed.lightmap.is_wanted();
        if let Some(outcome) = self.viewed.lightmap.step(step, self.is_live) {
            self.say(outcome);
        }
        if let Some((_, left)) = &mut self.note {
            *left -= Step::SECONDS;
        }
        self.has_new_overlay |= self.note.take_if(|(_, left)| *left < 0.0).is_some();
        (self.camera, self.time) = self.ahead(Step::SECONDS);
        self.simulate();
        self.suit();
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        let (camera, time) = self.ahead(moment.since_step);
        // A simulation is drawn a step behind, to go smoothly between two that are known.
        let is_behind = self.viewed.simulation.is_some() && !self.is_paused;
        self.viewed.add_to(scene, camera, if is_behind { time - self.speed / Step::RATE } else { time });
        self.mark_picked(scene, camera);
    }

    fn view(&self, moment: &Moment) -> View {
        let samples = live_samples(&self.adapter);
        let mut view = self.viewed.view(self.ahead(moment.since_step).0, &self.options, moment.screen, samples);
        view.wants_cells = self.style.is_some();
        view.refines = self.has_new_overlay && !self.has_new_picture();
        self.scroller.as_ref().map_or(view, |scroller| scroller.apply(view, moment.screen.pixels))
    }

    fn end_frame(&mut self, grid: &mut Grid) {
        (self.is_stale, self.has_new_overlay) = (false, false);
        if self.options.inspection.axis && !self.viewed.is_flat() {
            self.viewed.label_axes(grid, self.camera, self.screen);
        }
        let status_rows = self.draw_status(grid);
        if let Some((note, _)) = &self.note {
            overlay::note(grid, note, status_rows);
        }
        if self.shows_help {
            let extras = overlay::Extras { has_list: self.list.len() > 1, may_have_pixels: self.may_have_pixels };
            overlay::help(grid, &self.viewed, extras, &[&self.style_flags().join(" "), &self.adapter.to_string()]);
        }
        self.viewed.lightmap.draw_notice(grid);
        if let Some(error) = &self.error {
            overlay::error(grid, error);
        }
    }

    fn has_changed(&self) -> bool {
        self.has_new_overlay || self.has_new_picture()
    }

    fn format(&self, offered: GridFormat) -> GridFormat {
        self.style.map_or(offered, |(glyphs, colors)| offered.with_glyphs(glyphs).with_colors(colors))
    }
}

/// A picture's canvas is the screen.
fn scroller_for(viewed: &ViewedLevel, screen: Screen) -> Option<Scroller> {
    let flat = viewed.level.background.map(|_| viewed.level.canvas.unwrap_or(Scroller::USUAL_CANVAS));
    viewed.level.frames.first().map(|_| screen.pixels).or(flat).map(Scroller::new)
}

/// The next value of a table, round and round.
fn after<T: Copy + PartialEq>(table: &[(&str, T)], value: T) -> T {
    let index = table.iter().position(|(_, known)| *known == value).unwrap_or(0);
    table[(index + 1) % table.len()].1
}
