//! All that shows over the level: the HUD, the windows and the notices. `docs/interface.md` describes them.

mod bindings;
mod held_keys;
mod hud;
mod lettering;
mod notices;
mod options;
mod preferences;
mod screens;
mod surface;
mod title;
mod window;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use glam::uvec2;

pub use self::bindings::{CHAT, action_names};
pub use self::hud::Readout;
pub use self::preferences::Preferences;
pub use self::screens::{Circumstances, hosts_screen, screen, screens_due, screens_seen};
pub use self::window::{Choice, Purpose, Window};

use self::bindings::Bindings;
use self::held_keys::{HeldKeys, Press};
use self::lettering::Lettering;
use self::notices::Notices;
use self::options::OptionsMenu;
use self::surface::{Metrics, Surface};
use super::active_level::ActiveLevel;
use super::played::{FIRE, Played};
use crate::app::widgets::{Answer, Area, CHOSEN, DIM, PLAIN, panel, shortened, width_of};
use crate::engine::{Screen, Step};
use crate::grid::Grid;
use crate::input::{Actions, Event, Key};
use crate::level::rules::Rules;
use crate::level::schema::game::StockChoice;
use crate::scene::Sprite;
use crate::script::USE;

/// For so long after a window interrupts play, nothing is chosen in it: the player may be tapping a key.
const GRACE_SECONDS: f32 = 0.4;
/// Less play than this between two windows is no interruption.
const BRIEF_PLAY: f32 = 0.1;

pub struct Interface {
    /// Whether any level so far has had rules. Until one has, there are only captions and the walker's menu.
    pub is_game: bool,
    pub circumstances: Circumstances,
    pub notices: Notices,
    pub preferences: Preferences,
    bindings: Bindings,
    rules: Option<Arc<Rules>>,
    lettering: Lettering,
    readout: Readout,
    is_guest: bool,
    /// The last is in front, and only it shows.
    windows: Vec<Window>,
    options: Option<OptionsMenu>,
    /// Those that the game has asked for, each of which opens when no other is.
    waiting: VecDeque<Window>,
    /// The screens whose `when` held in the last step.
    due_screens: BTreeSet<String>,
    sound: Option<String>,
    held_keys: HeldKeys,
    seconds_of_play: f32,
    grace_left: f32,
}

impl Interface {
    pub fn new(level: &mut ActiveLevel, circumstances: Circumstances) -> Self {
        let mut interface = Self::blank(level.played(), circumstances);
        interface.take_level(level);
        interface
    }

    /// The host works out all that needs scripts.
    pub fn of_guest(played: Played<'_>) -> Self {
        Self { is_game: true, is_guest: true, ..Self::blank(played, Circumstances::default()) }
    }

    fn blank(played: Played<'_>, circumstances: Circumstances) -> Self {
        Self {
            is_game: false,
            circumstances,
            notices: Notices::default(),
            preferences: Preferences::default(),
            bindings: Bindings::default(),
            rules: None,
            lettering: Lettering::new(&played.world.level().sheet.font),
            readout: Readout::default(),
            is_guest: false,
            windows: Vec::new(),
            options: None,
            waiting: VecDeque::new(),
            due_screens: BTreeSet::new(),
            sound: None,
            held_keys: HeldKeys::default(),
            seconds_of_play: 0.0,
            grace_left: 0.0,
        }
    }

    fn take_rules(&mut self, played: Played<'_>) {
        self.rules.clone_from(&played.world.level().rules);
        self.is_game |= self.rules.is_some();
        (self.lettering, self.notices) = (Lettering::new(&played.world.level().sheet.font), Notices::default());
    }

    /// Takes a new level, or a new version of one. Windows stay open.
    pub fn take_level(&mut self, level: &mut ActiveLevel) {
        self.take_rules(level.played());
        self.update(level);
        self.refresh(level);
    }

    /// Closes every window.
    pub fn start_guests_level(&mut self, played: Played<'_>) {
        (self.windows, self.waiting, self.options, self.readout) = Default::default();
        self.take_rules(played);
    }

    /// Follows a change in the level's controls or the user's.
    pub fn rebind(&mut self, played: Played<'_>) {
        self.bindings = Bindings::new(played, &self.preferences, self.is_guest);
        self.circumstances.hint = self.bindings.hint();
    }

    /// Follows a change in the level, the preferences or the circumstances.
    pub fn refresh(&mut self, level: &mut ActiveLevel) {
        self.rebind(level.played());
        for window in &mut self.windows {
            if let Some(name) = window.screen_name() {
                let mut new = screens::screen(name, level, &self.circumstances);
                new.menu.list.chosen = window.menu.list.chosen.min(new.menu.list.rows.len() - 1);
                *window = new;
            }
        }
    }

    pub fn actions(&self) -> Actions {
        self.bindings.actions()
    }

    /// Whether an action has the key, so that it cannot be a shortcut.
    pub fn is_bound(&self, key: Key) -> bool {
        self.is_game && self.bindings.uses(key.into())
    }

    /// Works out the HUD and the prompt, and says whether they have changed.
    pub fn update(&mut self, level: &mut ActiveLevel) -> bool {
        self.show(Readout::of(level))
    }

    /// Says whether it differs from the last.
    pub fn show(&mut self, mut readout: Readout) -> bool {
        readout.fit(self.rules.as_ref().map_or(&[], |rules| &rules.interface.hud));
        std::mem::replace(&mut self.readout, readout) != self.readout
    }

    pub fn is_key_of(&self, action: &str, key: Key) -> bool {
        self.bindings.keys(action).is_some_and(|keys| keys.contains(&key.into()))
    }

    /// Follows a step of play: asks for each screen whose `when` has become true.
    pub fn watch_screens(&mut self, level: &mut ActiveLevel) {
        self.seconds_of_play += Step::SECONDS;
        let due = screens_due(level);
        for name in due.difference(&std::mem::replace(&mut self.due_screens, due.clone())) {
            self.ask_for_screen(name, level);
        }
    }

    /// Closes every window. The game `goes_on` if it comes from a save or another level.
    pub fn start_level(&mut self, level: &mut ActiveLevel, goes_on: bool) {
        (self.windows, self.waiting, self.options, self.seconds_of_play) = Default::default();
        self.take_level(level);
        self.due_screens = if goes_on { screens_seen(level) } else { BTreeSet::new() };
    }

    pub fn ask_for_screen(&mut self, name: &str, level: &mut ActiveLevel) {
        if !self.windows.iter().chain(&self.waiting).any(|window| window.screen_name() == Some(name)) {
            self.waiting.push_back(screens::screen(name, level, &self.circumstances));
        }
    }

    pub fn ask_for(&mut self, window: Window) {
        self.waiting.push_back(window);
    }

    pub fn ask_for_dialogue(&mut self, speaker: Option<&str>, text: &str, choices: &[String]) {
        self.waiting.extend(screens::dialogue(speaker, text, choices));
    }

    /// Opens the next window that is waiting, and says whether its turn had come.
    pub fn open_next(&mut self) -> bool {
        let Some(window) = self.waiting.pop_front_if(|_| self.windows.is_empty()) else { return false };
        self.grace_left = if self.seconds_of_play > BRIEF_PLAY { GRACE_SECONDS } else { 0.0 };
        self.open(window);
        true
    }

    pub fn open(&mut self, window: Window) {
        (self.seconds_of_play, self.sound) = (0.0, window.sound.clone());
        self.windows.push(window);
    }

    /// That of a window which has just opened.
    pub fn take_sound(&mut self) -> Option<String> {
        self.sound.take()
    }

    pub fn open_screen(&mut self, name: &str, level: &mut ActiveLevel) {
        self.open(screens::screen(name, level, &self.circumstances));
    }

    pub fn open_options(&mut self) {
        self.options = Some(OptionsMenu::default());
    }

    pub fn ask_whether_to_quit(&mut self) {
        if self.purpose() != Some(Purpose::Question) {
            self.options = None;
            self.open(screens::quit_question());
        }
    }

    /// What closes the window in front, for a run that nobody is at the keys of.
    pub fn way_out(&self) -> Option<Choice> {
        self.windows.last().map(Window::way_out)
    }

    pub fn close(&mut self) {
        self.windows.pop();
    }

    /// That of the window in front.
    pub fn purpose(&self) -> Option<Purpose> {
        self.windows.last().map(|window| window.purpose)
    }

    pub fn stops_play(&self) -> bool {
        !self.windows.is_empty()
    }

    pub fn has_options_open(&self) -> bool {
        self.options.is_some()
    }

    /// Whether the game is between things that a save could not hold.
    pub fn may_save(&self) -> bool {
        !self.is_game || self.windows.iter().chain(&self.waiting).all(|window| window.purpose == Purpose::Pause)
    }

    /// Whether the level should be dimmed.
    pub fn shows_screen(&self) -> bool {
        self.windows.iter().any(|window| window.screen.is_some())
    }

    /// Says whether that changed the picture.
    pub fn step(&mut self) -> bool {
        self.grace_left -= Step::SECONDS;
        self.seconds_of_play += if self.is_guest && !self.stops_play() { Step::SECONDS } else { 0.0 };
        self.notices.step()
    }

    /// Follows every event, and says whether it is meant for the windows and the shortcuts.
    pub fn admits(&mut self, event: Event, now: f64) -> bool {
        let press = self.held_keys.take(event, now, !self.stops_play());
        match event {
            _ if !self.is_game => true,
            Event::Key(Key::Escape | Key::Function(_), _) => press == Press::New || !self.held_keys.is_sure(),
            _ if self.stops_play() && self.grace_left > 0.0 => false,
            _ if self.options.as_ref().is_some_and(OptionsMenu::is_waiting) => press == Press::New,
            // Only the keys that move through a list may repeat.
            Event::Key(Key::Up | Key::Down | Key::Left | Key::Right | Key::Char('w' | 'a' | 's' | 'd'), _) => {
                press != Press::FromPlay
            }
            _ => press == Press::New,
        }
    }

    /// Gives an event to the window in front.
    pub fn take(&mut self, event: Event, screen: Screen) -> Option<Choice> {
        let metrics = Metrics::new(screen, &self.lettering, self.is_game);
        if let Some(options) = &mut self.options {
            if !options.take(event, &metrics, &self.bindings, &mut self.preferences) {
                self.options = None;
            }
            return None;
        }
        let event = match event {
            Event::Key(key, held) if self.purpose() == Some(Purpose::Dialogue) && self.is_key_of(USE, key) => {
                Event::Key(Key::Enter, held)
            }
            _ => event,
        };
        let window = self.windows.last_mut()?;
        match window.take(event, &metrics)? {
            Answer::Given(choice) => Some(choice),
            Answer::Cancelled => {
                matches!(window.purpose, Purpose::Pause | Purpose::Question).then(|| StockChoice::Resume.into())
            }
        }
    }

    /// The sprites that go over the picture, and the overlay.
    pub fn draw(&self, screen: Screen) -> (Vec<Sprite>, Grid) {
        let mut surface = Surface::new(Metrics::new(screen, &self.lettering, self.is_game));
        if self.windows.first().is_none_or(|window| window.purpose != Purpose::Title) {
            let items = self.rules.as_ref().map_or(&[][..], |rules| &rules.interface.hud);
            let rows_taken =
                hud::draw(items, &self.readout.lines, self.purpose() != Some(Purpose::Dialogue), &mut surface);
            self.notices.draw_captions(&mut surface.grid, rows_taken);
        } else if self.options.is_none() {
            let hint: Vec<_> = self.circumstances.hint.lines().collect();
            panel(&mut surface.grid, &hint, DIM, |columns, rows| (columns / 2, rows));
        }
        match (&self.options, self.windows.last()) {
            (Some(options), _) => options.draw(&mut surface, &self.bindings, &self.preferences),
            (_, Some(window)) => window.draw(&mut surface),
            _ => self.draw_prompts(&mut surface.grid),
        }
        self.notices.draw_errors(&mut surface.grid);
        surface.finish()
    }

    /// Each key, and what it would do, a little under the middle.
    fn draw_prompts(&self, grid: &mut Grid) {
        let cells = uvec2(grid.columns(), grid.rows());
        let prompts = [(USE, self.readout.prompt.as_deref()), (FIRE, self.readout.is_carrying.then_some("Throw"))];
        let keyed = prompts.into_iter().filter_map(|(action, text)| Some((self.bindings.key_name(action)?, text?)));
        for ((key, text), row) in keyed.zip(cells.y * 2 / 3..cells.y) {
            let key = format!(" {key} ");
            let text = format!(" {} ", shortened(text, (cells.x as usize).saturating_sub(width_of(&key) + 2)));
            let mut area = Area::of(cells).middle(uvec2((width_of(&key) + width_of(&text)) as u32, 1));
            area.corner.y = row;
            area.write(grid, uvec2(0, 0), &key, CHOSEN);
            area.write(grid, uvec2(width_of(&key) as u32, 0), &text, PLAIN);
        }
    }
}
