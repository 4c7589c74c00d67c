//! The stock game, which plays any level that has a player. `docs/walker.md` has its keys, and the entities that it knows.

mod active_level;
mod interface;
mod menu;
mod saves;
mod sounds;
#[cfg(test)]
mod tests;
mod warnings;

use std::cell::Cell;
use std::path::{Path, PathBuf};

pub use self::warnings::misspelt_classes;
pub use crate::level::triggers::{has_start, is_brush_map};

use self::active_level::ActiveLevel;
use self::interface::{Choice, Circumstances, Interface, Preferences, Purpose};
use self::saves::{GameFiles, NO_SAVE};
use self::sounds::Sounds;
use crate::app::messages::report;
use crate::app::options::Options;
use crate::app::viewed_level::view_of;
use crate::app::watch::{Reloads, watch};
use crate::engine::{Game, Moment, Refusal, Screen, Step};
use crate::formats::Loaded;
use crate::grid::Grid;
use crate::input::{Actions, Event, Input, Key};
use crate::level::schema::game::StockChoice;
use crate::level::{Entity, Level};
use crate::scene::{Camera, Fade, Scene, View};
use crate::script::HostFunctions;
use crate::world::{Request, Snapshot, Triggers, World, WorldEvent};

const HINT: &str = "wasd walks, arrows turn, click or drag looks, space jumps; Esc for the menu";
const PLAYTEST_HINT: &str = "wasd walks, arrows turn, space jumps, f flies; Esc goes back to the editor";
/// The fade from one level to the next, each way.
const TRANSITION_SECONDS: f32 = 0.6;
/// The level's brightness under a screen.
const DIMMED: f32 = 0.6;

/// How the game was asked for.
#[derive(Default)]
pub struct GameSettings {
    pub options: Options,
    pub samples: u32,
    /// Whether someone is at the keys.
    pub is_live: bool,
    pub save: Option<PathBuf>,
    /// The files of a built-in game.
    pub embedded: &'static [(&'static str, &'static [u8])],
    /// Whether it is played from the editor: saves last only until it is left, and quitting leaves the program running.
    pub is_playtest: bool,
    /// Whether the first step closes the title screen, since no key will.
    pub starts_itself: bool,
    pub functions: HostFunctions,
}

enum Transition {
    /// With the seconds since it began, and the level that lies beyond.
    Out(f32, Option<PathBuf>),
    In(f32),
}

pub struct WalkerGame {
    settings: GameSettings,
    files: GameFiles,
    active: ActiveLevel,
    interface: Interface,
    pub(super) sounds: Sounds,
    reloads: Option<Reloads>,
    /// This run's last save.
    saved: Option<Snapshot>,
    /// What "Try again" goes back to.
    checkpoint: Option<Snapshot>,
    /// The save that the level in the queue is for.
    restoring: Option<Snapshot>,
    transition: Option<Transition>,
    /// Where the user's options are kept. It is known once they have been read, which a replay puts off.
    options_file: Option<Result<PathBuf, String>>,
    has_new_actions: bool,
    /// From drawing a frame to its end.
    overlay: Cell<Grid>,
    is_stale: bool,
    has_left: bool,
}

fn give_start(level: &mut Level, camera: Camera) {
    if !has_start(level) {
        let mut player = Entity::new("player");
        player.properties.insert("at".to_owned(), level.up().to_level(camera.eye).into());
        level.entities.push(player);
    }
}

/// Refuses a level that has a player and could not be played.
pub fn check(level: &Level, path: &Path) -> Result<(), String> {
    if has_start(level) { Triggers::of_level(level, path).map(drop).map_err(|error| error.to_string()) } else { Ok(()) }
}

/// The scripts' errors, with nobody at the keys.
pub fn faults_in_first_second(level: Level, path: &Path) -> Vec<String> {
    let Ok(mut active) = ActiveLevel::new(path, level, &Options::default(), &HostFunctions::new(), None) else {
        return Vec::new();
    };
    let mut input = Input::default();
    input.set_actions(Interface::new(&mut active, Circumstances::default()).actions());
    for _ in 0..Step::RATE as u32 {
        active.step(&input, Screen::of_pixels(320, 180));
    }
    active.take_errors()
}

impl WalkerGame {
    pub fn new(path: &Path, loaded: Loaded, settings: GameSettings) -> crate::app::Result<Self> {
        let mut active = ActiveLevel::new(path, loaded.level, &settings.options, &settings.functions, None)?;
        let rules = active.rules().cloned();
        let title = rules.as_ref().and_then(|rules| rules.title.clone());
        let has_title_screen = title.is_some() || rules.is_some_and(|it| it.interface.screens.contains_key("title"));
        active.may_fly = title.is_none() || settings.is_playtest;
        let files = GameFiles::new(path, title.as_deref(), settings.embedded, settings.save.clone());
        let circumstances = Circumstances { title, is_playtest: settings.is_playtest, ..Circumstances::default() };
        let mut walker = Self {
            interface: Interface::new(&mut active, circumstances),
            sounds: Sounds::new(settings.options.time),
            settings,
            files,
            active,
            reloads: None,
            saved: None,
            checkpoint: None,
            restoring: None,
            transition: None,
            options_file: None,
            has_new_actions: true,
            overlay: Cell::default(),
            is_stale: true,
            has_left: false,
        };
        walker.watch(loaded.files);
        walker.set_checkpoint();
        if has_title_screen && !walker.settings.is_playtest {
            walker.interface.open_screen("title", &mut walker.active);
        } else if walker.settings.is_live || walker.settings.options.replay.is_some() {
            let hint = if walker.interface.is_game { &walker.interface.circumstances.hint } else { HINT };
            let lines: Vec<_> = [hint].into_iter().chain(loaded.warnings.first().map(String::as_str)).collect();
            walker.interface.notices.say(&lines.join("\n"));
        }
        walker.show_script_errors();
        Ok(walker)
    }

    /// Starts at a camera, whether or not the level has a player.
    pub fn playtest(
        path: &Path,
        mut loaded: Loaded,
        settings: GameSettings,
        camera: Camera,
    ) -> crate::app::Result<Self> {
        give_start(&mut loaded.level, camera);
        let mut walker = Self::new(path, loaded, settings)?;
        let flying = if walker.active.drop_player(camera) { "There is no floor here, so you fly.\n" } else { "" };
        let hint = if walker.interface.is_game { &walker.interface.circumstances.hint } else { PLAYTEST_HINT };
        walker.interface.notices.say(&format!("{flying}{hint}"));
        Ok(walker)
    }

    /// Whether a playtest is over.
    pub fn has_left(&self) -> bool {
        self.has_left
    }

    pub fn world(&self) -> &World {
        &self.active.world
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.is_stale = true;
        &mut self.active.world
    }

    pub fn script_errors(&self) -> &[String] {
        &self.interface.notices.script_errors
    }

    fn watch(&mut self, files: Vec<PathBuf>) {
        crate::app::sources::add(&files);
        self.reloads = (self.settings.is_live && self.settings.embedded.is_empty())
            .then(|| watch(self.active.path.clone(), files));
    }

    fn is_finished_game(&self) -> bool {
        self.interface.circumstances.title.is_some() && !self.settings.is_playtest
    }

    fn is_dark(&self) -> bool {
        matches!(self.active.fade(), Some(Fade::Out(1.0..)))
    }

    /// How far a frame is from the step before to the last. It runs a step behind, to go smoothly between two that are known.
    fn share_of_step(&self, moment: &Moment) -> f32 {
        if self.interface.stops_play() { 1.0 } else { moment.since_step.min(Step::SECONDS) / Step::SECONDS }
    }

    fn with_own_fov(&self, camera: Camera) -> Camera {
        self.settings.options.fov.map_or(camera, |fov| camera.with_fov(fov as f32))
    }
}

/// The user's options and saves. What is read of them goes through the step, so that a replay has the same.
impl WalkerGame {
    /// Reads the options and looks for a save in a game's first step, and again when a replay hands over.
    fn read_user_files(&mut self, step: &mut Step<'_>) {
        if !self.interface.is_game || self.options_file.is_some() {
            return;
        }
        let (files, interface, is_live) = (&self.files, &mut self.interface, self.settings.is_live);
        let file = (!step.is_replay).then(|| files.options_path()).flatten();
        let mut file = file.ok_or_else(|| "there is no folder for them".to_owned());
        let preferences = step.recorded("options", || {
            let stored = file.as_ref().ok().filter(|_| is_live).map(|path| Preferences::load(path))?;
            let stored = stored.unwrap_or_else(|error| {
                interface.notices.complain(&error);
                file = Err(error);
                Preferences::default()
            });
            (stored != interface.preferences).then_some(stored)
        });
        let has_save = step.recorded("has_save", || (is_live && files.has_save()).then_some(true));
        self.options_file = (!step.is_replay).then_some(file);
        if preferences.is_some() || has_save.is_some() {
            self.interface.preferences = preferences.unwrap_or_else(|| self.interface.preferences.clone());
            self.interface.circumstances.has_save |= has_save.is_some();
            self.follow_preferences();
        }
    }

    fn follow_preferences(&mut self) {
        let [sound, music] = self.interface.preferences.volumes();
        self.sounds.set_volumes(sound, music);
        self.interface.refresh(&mut self.active);
        (self.has_new_actions, self.is_stale) = (true, true);
    }

    fn write_preferences(&self) -> Result<(), String> {
        match self.options_file.as_ref().filter(|_| self.settings.is_live) {
            Some(Ok(path)) => self.interface.preferences.write(path),
            Some(Err(cause)) => Err(format!("the options last only for this run: {cause}")),
            None => Ok(()),
        }
    }

    fn snapshot(&mut self) -> Snapshot {
        let mut snapshot = self.active.snapshot();
        snapshot.level = self.files.lasting(&self.active.path);
        snapshot
    }

    fn set_checkpoint(&mut self) {
        if self.interface.is_game {
            let mut checkpoint = self.active.snapshot();
            checkpoint.level.clone_from(&self.active.path);
            self.checkpoint = Some(checkpoint);
        }
    }

    fn save(&mut self, step: &Step<'_>) -> Result<(), String> {
        if !self.interface.may_save() {
            return Err("the game cannot be saved just now".to_owned());
        }
        let save = self.snapshot();
        if !step.is_replay && !self.settings.is_playtest {
            self.files.write_save(&save)?;
        }
        (self.saved, self.interface.circumstances.has_save) = (Some(save), true);
        self.interface.notices.clear_error();
        self.interface.notices.say("saved; F9 loads");
        Ok(())
    }

    /// The save of an earlier run.
    fn stored_save(&self, step: &mut Step<'_>) -> Result<Snapshot, String> {
        let mut stored = Err(NO_SAVE.to_owned());
        let recorded: Option<String> = step.recorded("save", || {
            stored = self.files.read_save();
            let mut text = Vec::new();
            stored.as_ref().ok()?.write(&mut text).ok()?;
            String::from_utf8(text).ok()
        });
        match recorded {
            Some(text) if step.is_replay => Snapshot::parse(text.as_bytes()).map_err(|error| error.to_string()),
            // The first release's recordings hold no saves, and load the user's.
            None if step.is_replay && !self.interface.is_game => self.files.read_save(),
            _ => stored,
        }
    }

    fn load(&mut self, step: &mut Step<'_>) -> Result<(), String> {
        let save = match &self.saved {
            Some(save) => save.clone(),
            None if self.settings.is_playtest => return Err(NO_SAVE.to_owned()),
            None => self.stored_save(step)?,
        };
        step.change_level(if self.interface.is_game {
            let missing = || format!("the saved game is of {}, which this game does not have", save.level.display());
            self.files.find_level(&save.level).ok_or_else(missing)?
        } else {
            self.files.find_any_level(&save.level)
        });
        self.restoring = Some(save);
        Ok(())
    }

    fn retry(&mut self, step: &mut Step<'_>) {
        if let Some(checkpoint) = &self.checkpoint {
            step.change_level(&checkpoint.level);
            self.restoring = Some(checkpoint.clone());
        }
    }
}

/// The keys that are not the player's.
impl WalkerGame {
    fn take(&mut self, event: Event, step: &mut Step<'_>) -> Result<(), String> {
        if !self.interface.admits(event, step.time) {
            return Ok(());
        }
        if self.interface.has_options_open() {
            let before = self.interface.preferences.clone();
            self.interface.take(event, step.screen);
            if self.interface.preferences == before {
                return Ok(());
            }
            self.follow_preferences();
            return self.write_preferences();
        }
        self.choice_for(event, step).map_or(Ok(()), |choice| self.choose(choice, step))
    }

    fn choice_for(&mut self, event: Event, step: &Step<'_>) -> Option<Choice> {
        let Event::Key(key, _) = event else { return self.interface.take(event, step.screen) };
        let purpose = self.interface.purpose();
        let choice = match (key, purpose) {
            (_, None | Some(Purpose::Dialogue)) if self.interface.is_bound(key) => None,
            (Key::Char('q' | 'Q'), _) if self.is_finished_game() => {
                self.interface.ask_whether_to_quit();
                return None;
            }
            (Key::Char('q' | 'Q'), _) => Some(StockChoice::Quit),
            (Key::Escape | Key::Char('p'), None) if self.settings.is_playtest => Some(StockChoice::Quit),
            (Key::Function(5), _) => Some(StockChoice::Save),
            (Key::Function(9), _) => Some(StockChoice::Load),
            (Key::Escape | Key::Char('p' | '?') | Key::Function(1), Some(Purpose::Pause)) => Some(StockChoice::Resume),
            (
                Key::Escape | Key::Char('p' | '?') | Key::Function(1),
                None | Some(Purpose::Dialogue | Purpose::Screen),
            ) => {
                self.pause();
                return None;
            }
            _ => None,
        };
        match choice {
            // F5 is not one of a screen's own choices, and must not close it.
            Some(StockChoice::Save) if !self.interface.may_save() => {
                self.interface.notices.complain("the game cannot be saved just now");
                None
            }
            Some(choice) => Some(choice.into()),
            None => self.interface.take(event, step.screen),
        }
    }

    fn pause(&mut self) {
        if self.interface.is_game {
            self.interface.open_screen("pause", &mut self.active);
        } else {
            self.interface.open(menu::paused(self.settings.is_playtest));
        }
    }

    fn choose(&mut self, choice: Choice, step: &mut Step<'_>) -> Result<(), String> {
        let purpose = self.interface.purpose();
        let choice = match choice {
            Choice::Stock(choice, actions) => {
                actions.inspect(|actions| self.active.run(actions));
                choice
            }
            Choice::Answer(index) => {
                self.active.answer(index);
                StockChoice::Resume
            }
            Choice::Leave => StockChoice::Quit,
        };
        // Any other window stays until a level has loaded, since that may fail.
        match choice {
            StockChoice::Options | StockChoice::Quit => {}
            StockChoice::Resume | StockChoice::Save => self.interface.close(),
            _ if purpose == Some(Purpose::Pause) => self.interface.close(),
            _ => {}
        }
        let has_play_to_lose = !matches!(purpose, Some(Purpose::Title | Purpose::End | Purpose::Question));
        match choice {
            StockChoice::Resume => {}
            StockChoice::Save => self.save(step)?,
            StockChoice::Load | StockChoice::Continue => self.load(step)?,
            StockChoice::Retry => self.retry(step),
            StockChoice::Restart => {
                step.change_level(&self.files.first_level);
                self.transition = None;
            }
            StockChoice::Options => self.interface.open_options(),
            StockChoice::Quit if self.settings.is_playtest => self.has_left = true,
            StockChoice::Quit if self.is_finished_game() && has_play_to_lose => self.interface.ask_whether_to_quit(),
            StockChoice::Quit => step.quit(),
        }
        self.interface.update(&mut self.active);
        self.is_stale = true;
        Ok(())
    }
}

/// What the level does.
impl WalkerGame {
    /// Takes a new version of the level's file, and leaves the player where they are.
    fn reload(&mut self, loaded: Loaded) -> crate::app::Result {
        if let Some(error) = loaded.level.rules.as_ref().and_then(|rules| crate::script::syntax_errors(rules).next()) {
            return Err(error.into());
        }
        let mut active =
            ActiveLevel::new(&self.active.path, loaded.level, &self.settings.options, &self.settings.functions, None)?;
        active.resume(&mut self.active)?;
        self.active = active;
        self.interface.take_level(&mut self.active);
        self.has_new_actions = true;
        let warning = loaded.warnings.first();
        self.interface.notices.say(&warning.map_or("reloaded".to_owned(), |warning| format!("reloaded; {warning}")));
        Ok(())
    }

    fn play(&mut self, step: &mut Step<'_>) {
        let was_dark = self.is_dark();
        self.is_stale |= self.active.step(step.input, step.screen) && !was_dark;
        if self.active.may_fly && step.input.has_action("fly") && step.input.was_pressed("fly") {
            let is_flying = self.active.is_flying();
            self.interface.notices.say(if is_flying { "flying: space goes up, c down, f lands" } else { "walking" });
        }
        if !was_dark && self.is_dark() && self.settings.is_live {
            self.interface.notices.say_for_good("Esc for the menu");
        }
        self.is_stale |= self.interface.update(&mut self.active);
        self.follow_requests(step);
        self.follow_events();
        self.interface.watch_screens(&mut self.active);
        self.advance_transition(step);
    }

    fn follow_events(&mut self) {
        let (is_leaving, is_game) = (matches!(self.transition, Some(Transition::Out(..))), self.interface.is_game);
        // Where there are no rules, what is said in a step replaces what was said before.
        let mut replaces = !is_game;
        for event in self.active.world.events().to_vec() {
            match event {
                WorldEvent::Say { text, .. } if std::mem::take(&mut replaces) => self.interface.notices.say(&text),
                WorldEvent::Say { text, .. } => self.interface.notices.add(&text),
                WorldEvent::Exit { level: None, .. } if is_game => {
                    self.interface.ask_for_screen("won", &mut self.active)
                }
                WorldEvent::Exit { level, .. } if !is_leaving => self.transition = Some(Transition::Out(0.0, level)),
                _ => continue,
            }
            self.is_stale = true;
        }
    }

    fn follow_requests(&mut self, step: &mut Step<'_>) {
        for request in self.active.take_requests() {
            match request {
                Request::Sound { name, at, volume, pitch } => self.sounds.play(&self.active, &name, at, volume, pitch),
                Request::Music(name) => self.sounds.music(name.as_deref()),
                Request::Screen(name) => self.interface.ask_for_screen(&name, &mut self.active),
                Request::Dialogue { speaker, text, choices } => {
                    self.interface.ask_for_dialogue(speaker.as_deref(), &text, &choices);
                }
                Request::Checkpoint => self.set_checkpoint(),
                Request::Restart if self.restoring.is_none() => self.retry(step),
                Request::Restart => {}
            }
        }
    }

    fn show_script_errors(&mut self) {
        for error in self.active.take_errors() {
            if !self.settings.is_live && !self.settings.is_playtest {
                report("error", &error);
            }
            self.interface.notices.add_script_error(error);
            self.is_stale = true;
        }
    }

    fn advance_transition(&mut self, step: &mut Step<'_>) {
        self.is_stale |= self.transition.is_some();
        match &mut self.transition {
            Some(
                Transition::Out(seconds @ ..TRANSITION_SECONDS, _) | Transition::In(seconds @ ..TRANSITION_SECONDS),
            ) => *seconds += Step::SECONDS,
            Some(Transition::Out(_, Some(next))) if self.restoring.is_none() => step.change_level(next.clone()),
            Some(Transition::Out(_, Some(_))) => {}
            Some(Transition::Out(_, None)) => self.interface.open(menu::the_end(self.settings.is_playtest)),
            _ => self.transition = None,
        }
    }
}

impl Game for WalkerGame {
    fn step(&mut self, step: &mut Step<'_>) {
        self.read_user_files(step);
        self.sounds.step(&self.active, step.time);
        if std::mem::take(&mut self.settings.starts_itself)
            && let Some(Err(error)) = self.interface.way_out().map(|play| self.choose(play, step))
        {
            self.interface.notices.complain(error);
        }
        let mut was_paused = self.interface.stops_play();
        for &event in step.events {
            (self.is_stale, was_paused) = (true, was_paused || self.interface.stops_play());
            if let Err(error) = self.take(step.input.by_base_layout(event), step) {
                self.interface.notices.complain(error);
            }
        }
        if let Some(result) = self.reloads.as_ref().and_then(Reloads::newest) {
            self.is_stale = true;
            if let Err(error) = result.map_err(Into::into).and_then(|loaded| self.reload(loaded)) {
                self.interface.notices.complain_for_good(format!("{error}\nThis is the last version that loaded."));
            }
        }
        if std::mem::take(&mut self.has_new_actions) {
            step.input.set_actions(self.interface.actions());
        }
        self.is_stale |= self.interface.step();

        if was_paused || self.interface.stops_play() {
            step.input.release_all();
        } else {
            self.play(step);
        }
        // What the scripts ask for as a level starts waits for Play.
        if self.interface.purpose() != Some(Purpose::Title) {
            self.follow_requests(step);
        }
        self.is_stale |= self.interface.open_next();
        if let Some(name) = self.interface.take_sound() {
            self.sounds.play(&self.active, &name, None, 1.0, 1.0);
        }
        self.show_script_errors();
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        let share = self.share_of_step(moment);
        let time = (self.active.world.time() - f64::from(Step::SECONDS * (1.0 - share))).max(0.0);
        self.active.world.add_to(scene, self.with_own_fov(self.active.camera(share)), time);
        let overlay;
        (scene.interface, overlay) = self.interface.draw(moment.screen);
        self.overlay.set(overlay);
    }

    fn view(&self, moment: &Moment) -> View {
        let (own, level) = (self.active.view(self.share_of_step(moment), moment.screen), self.active.world.level());
        let (camera, samples) = (self.with_own_fov(own.camera), self.settings.samples.max(1));
        let mut view = view_of(level, camera, &self.settings.options, moment.screen, samples);
        if self.active.world.is_flat() && self.active.rules().is_some() {
            (view.scroll, view.zoom) = (own.scroll, own.zoom);
        }
        let transition = self.transition.as_ref().map(|transition| match *transition {
            Transition::Out(seconds, _) => Fade::Out(seconds / TRANSITION_SECONDS),
            Transition::In(seconds) => Fade::In(seconds / TRANSITION_SECONDS),
        });
        view.fade = self.active.fade().or(transition);
        if self.interface.shows_screen() {
            view.fade = Some(Fade::In(DIMMED));
        }
        view
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        (*overlay, self.is_stale) = (self.overlay.take(), false);
    }

    fn has_changed(&self) -> bool {
        self.is_stale
    }

    fn actions(&self) -> Actions {
        self.interface.actions()
    }

    fn captures_mouse(&self) -> bool {
        !self.interface.stops_play() && !self.active.world.is_flat()
    }

    fn may_leave_for(&mut self, path: &Path) -> Result<(), Refusal> {
        if self.interface.is_game && path != self.files.first_level && !self.files.contains(path) {
            return Err(format!("{} is outside the game's folder, so no exit leads there", path.display()).into());
        }
        Ok(())
    }

    fn load_level(&mut self, path: &Path) -> Result<Loaded, Refusal> {
        Ok(crate::formats::load_embedded(path, self.settings.embedded)?)
    }

    fn enter_level(&mut self, path: &Path, mut loaded: Loaded) -> Result<(), Refusal> {
        if self.settings.is_playtest {
            give_start(&mut loaded.level, self.active.camera(1.0));
        }
        let save = self.restoring.take();
        let is_exit = save.is_none() && matches!(self.transition, Some(Transition::Out(_, Some(_))));
        let from = is_exit.then(|| self.active.snapshot());
        let mut active =
            ActiveLevel::new(path, loaded.level, &self.settings.options, &self.settings.functions, from.as_ref())?;
        active.may_fly = self.active.may_fly;
        if let Some(save) = &save {
            active.restore(save)?;
        }
        (self.active, self.transition) = (active, Some(Transition::In(0.0)));
        self.interface.start_level(&mut self.active, is_exit || save.is_some());
        self.set_checkpoint();
        if let Some(warning) = loaded.warnings.first() {
            self.interface.notices.say(warning);
        }
        self.watch(loaded.files);
        (self.has_new_actions, self.is_stale) = (true, true);
        Ok(())
    }

    fn level_refused(&mut self, _: &Path, refusal: Refusal) {
        // A game that has ended stays so.
        if !matches!(self.transition, Some(Transition::Out(_, None))) {
            self.transition = self.transition.take().map(|_| Transition::In(0.0));
        }
        (self.restoring, self.is_stale) = (None, true);
        self.interface.notices.complain(refusal);
    }
}
