//! The stock first-person game. `docs/walker.md` has its keys, and the entities that it knows.

mod active_level;
mod menu;
mod sounds;
#[cfg(test)]
mod tests;
mod warnings;

use std::io;
use std::path::{Path, PathBuf};

pub use self::warnings::misspelt_classes;
pub use crate::level::triggers::{has_start, is_brush_map};

use self::active_level::ActiveLevel;
use self::menu::Choice;
use self::sounds::Sounds;
use crate::app::options::Options;
use crate::app::viewed_level::view_of;
use crate::app::watch::{Reloads, watch};
use crate::app::widgets::{ALARM, Menu, panel};
use crate::engine::{Game, Moment, Refusal, Step};
use crate::formats::Loaded;
use crate::grid::Grid;
use crate::input::{Actions, Event, Key};
use crate::level::{Entity, Level};
use crate::output::AtomicFile;
use crate::scene::{Camera, Fade, Scene, View};
use crate::world::{Command, Snapshot, Triggers, WorldEvent};

const HINT: &str = "wasd walks, arrows turn, click or drag looks, space jumps; Esc for the menu";
const PLAYTEST_HINT: &str = "wasd walks, arrows turn, space jumps, f flies; Esc goes back to the editor";
/// The fade from one level to the next, each way.
const TRANSITION_SECONDS: f32 = 0.6;
const ERROR_SECONDS: f32 = 10.0;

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
}

/// Text, and the seconds for which it still shows.
type Notice = Option<(String, f32)>;

enum Transition {
    /// With the seconds since it began, and the level that lies beyond.
    Out(f32, Option<PathBuf>),
    In(f32),
}

pub struct WalkerGame {
    settings: GameSettings,
    first_level: PathBuf,
    active: ActiveLevel,
    pub(super) sounds: Sounds,
    reloads: Option<Reloads>,
    /// This run's last save. A replay has no other.
    saved: Option<Snapshot>,
    /// The save that the level in the queue is for.
    restoring: Option<Snapshot>,
    menu: Option<Menu>,
    transition: Option<Transition>,
    caption: Notice,
    error: Notice,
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

fn write_save(save: &Snapshot, path: &Path) -> Result<(), String> {
    let write = || {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = AtomicFile::create(path)?;
        save.write(&mut file)?;
        file.commit()
    };
    write().map_err(|error: io::Error| format!("{} was not written: {error}", path.display()))
}

fn read_save(path: &Path) -> Result<Snapshot, String> {
    if !path.is_file() {
        return Err("nothing has been saved yet".to_owned());
    }
    Snapshot::load(path).map_err(|error| error.to_string())
}

impl WalkerGame {
    pub fn new(path: &Path, loaded: Loaded, settings: GameSettings) -> crate::app::Result<Self> {
        let active = ActiveLevel::new(path, loaded.level, &settings.options, None)?;
        let (reloads, saved, restoring, menu, transition, caption, error) = Default::default();
        let first_level = path.to_owned();
        let mut walker = Self {
            sounds: Sounds::new(settings.options.time),
            settings,
            first_level,
            active,
            reloads,
            saved,
            restoring,
            menu,
            transition,
            caption,
            error,
            is_stale: true,
            has_left: false,
        };
        walker.watch(loaded.files);
        if walker.settings.is_live || walker.settings.options.replay.is_some() {
            walker.say(
                &[HINT].into_iter().chain(loaded.warnings.first().map(String::as_str)).collect::<Vec<_>>().join("\n"),
            );
        }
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
        let is_flying = walker.active.drop_player(camera);
        walker.say(&format!("{}{PLAYTEST_HINT}", if is_flying { "There is no floor here, so you fly.\n" } else { "" }));
        Ok(walker)
    }

    /// Whether a playtest is over.
    pub fn has_left(&self) -> bool {
        self.has_left
    }

    fn watch(&mut self, files: Vec<PathBuf>) {
        crate::app::sources::add(&files);
        self.reloads = (self.settings.is_live && self.settings.embedded.is_empty())
            .then(|| watch(self.active.path.clone(), files));
    }

    /// Shows text for as long as it takes to read.
    fn say(&mut self, text: &str) {
        self.caption = Some((text.to_owned(), 2.0 + text.len().min(300) as f32 / 16.0));
    }

    fn complain(&mut self, error: impl ToString) {
        self.error = Some((error.to_string(), ERROR_SECONDS));
    }

    /// A path that holds from any folder.
    fn lasting(&self, level: &Path) -> PathBuf {
        level.canonicalize().ok().filter(|_| self.settings.embedded.is_empty()).unwrap_or_else(|| level.to_owned())
    }

    fn save_path(&self) -> Result<PathBuf, String> {
        let usual = || {
            Some(crate::app::data::path_for("saves", &self.lasting(&self.first_level))?.with_added_extension("json"))
        };
        self.settings
            .save
            .clone()
            .or_else(usual)
            .ok_or_else(|| "there is no folder to save in: give --save FILE".to_owned())
    }

    fn choose(&mut self, choice: Choice, step: &mut Step<'_>) -> Result<(), String> {
        let is_over = matches!(self.transition, Some(Transition::Out(TRANSITION_SECONDS.., None)));
        self.menu = None;
        match choice {
            Choice::Resume if is_over => self.transition = Some(Transition::In(0.0)),
            Choice::Resume => {}
            Choice::Save => {
                let mut save = self.active.world.snapshot();
                save.level = self.lasting(&self.active.path);
                if !step.is_replay && !self.settings.is_playtest {
                    write_save(&save, &self.save_path()?)?;
                }
                (self.saved, self.error) = (Some(save), None);
                self.say("saved; F9 loads");
            }
            Choice::Load if self.settings.is_playtest && self.saved.is_none() => {
                return Err("nothing has been saved yet".to_owned());
            }
            Choice::Load => {
                let save = self.saved.clone().map_or_else(|| read_save(&self.save_path()?), Ok)?;
                step.change_level(&save.level);
                self.restoring = Some(save);
            }
            Choice::Restart => step.change_level(&self.first_level),
            Choice::Quit if self.settings.is_playtest => self.has_left = true,
            Choice::Quit => step.quit(),
        }
        Ok(())
    }

    fn choice_for(&mut self, event: Event, step: &Step<'_>) -> Option<Choice> {
        match (event, &mut self.menu) {
            (Event::Key(Key::Char('q' | 'Q'), _), _) => Some(Choice::Quit),
            (Event::Key(Key::Escape | Key::Char('p'), _), None) if self.settings.is_playtest => Some(Choice::Quit),
            (Event::Key(Key::Function(5), _), _) => Some(Choice::Save),
            (Event::Key(Key::Function(9), _), _) => Some(Choice::Load),
            (Event::Key(Key::Escape | Key::Char('p' | '?') | Key::Function(1), _), menu) => match menu {
                Some(_) => Some(Choice::Resume),
                None => {
                    *menu = Some(menu::new("Paused", Choice::Resume, self.settings.is_playtest));
                    None
                }
            },
            (_, menu) => menu.as_mut()?.take(event, step.screen.cells).map(menu::choice),
        }
    }

    /// Takes a new version of the level's file, and leaves the player where they are.
    fn reload(&mut self, loaded: Loaded) -> crate::app::Result {
        let mut active = ActiveLevel::new(&self.active.path, loaded.level, &self.settings.options, None)?;
        active.resume(&mut self.active)?;
        (self.active, self.error) = (active, None);
        self.say(&loaded.warnings.first().map_or("reloaded".to_owned(), |warning| format!("reloaded; {warning}")));
        Ok(())
    }

    fn is_dark(&self) -> bool {
        matches!(self.active.fade(), Some(Fade::Out(1.0..)))
    }

    fn follow_events(&mut self) {
        let is_leaving = matches!(self.transition, Some(Transition::Out(..)));
        for event in self.active.world.events().to_vec() {
            match event {
                WorldEvent::Say { text, .. } => self.say(&text),
                WorldEvent::Exit { level, .. } if !is_leaving => self.transition = Some(Transition::Out(0.0, level)),
                _ => {}
            }
        }
    }

    fn advance_transition(&mut self, step: &mut Step<'_>) {
        self.is_stale |= self.transition.is_some();
        match &mut self.transition {
            Some(
                Transition::Out(seconds @ ..TRANSITION_SECONDS, _) | Transition::In(seconds @ ..TRANSITION_SECONDS),
            ) => *seconds += Step::SECONDS,
            Some(Transition::Out(_, Some(next))) => step.change_level(next.clone()),
            Some(Transition::Out(_, None)) => {
                self.menu = Some(menu::new("The end", Choice::Quit, self.settings.is_playtest))
            }
            _ => self.transition = None,
        }
    }

    /// The camera and the level's time for a frame. They run a step behind, to go smoothly between two that are known.
    fn shown(&self, moment: &Moment) -> (Camera, f64) {
        let since_step = if self.menu.is_some() { Step::SECONDS } else { moment.since_step.min(Step::SECONDS) };
        let camera = self.active.camera(since_step / Step::SECONDS);
        let time = (self.active.world.time() - f64::from(Step::SECONDS - since_step)).max(0.0);
        (self.settings.options.fov.map_or(camera, |fov| camera.with_fov(fov as f32)), time)
    }
}

impl Game for WalkerGame {
    fn step(&mut self, step: &mut Step<'_>) {
        self.sounds.step(&self.active, step.time);
        let mut was_paused = self.menu.is_some();
        for &event in step.events {
            (self.is_stale, was_paused) = (true, was_paused || self.menu.is_some());
            if let Some(Err(error)) =
                self.choice_for(step.input.by_base_layout(event), step).map(|choice| self.choose(choice, step))
            {
                self.complain(error);
            }
        }
        if let Some(result) = self.reloads.as_ref().and_then(Reloads::newest) {
            self.is_stale = true;
            let outcome = result.map_err(Into::into).and_then(|loaded| self.reload(loaded));
            self.error =
                outcome.err().map(|error| (format!("{error}\nThis is the last version that loaded."), f32::MAX));
        }
        for notice in [&mut self.caption, &mut self.error] {
            if let Some((_, left)) = notice {
                *left -= Step::SECONDS;
            }
            self.is_stale |= notice.take_if(|(_, left)| *left < 0.0).is_some();
        }
        if was_paused || self.menu.is_some() {
            return step.input.release_all();
        }

        let was_dark = self.is_dark();
        self.is_stale |= self.active.step(step) && !was_dark;
        if step.input.was_pressed("fly") {
            self.say(if self.active.is_flying() { "flying: space goes up, c down, f lands" } else { "walking" });
        }
        if !was_dark && self.is_dark() && self.settings.is_live {
            self.caption = Some(("Esc for the menu".to_owned(), f32::MAX));
        }
        self.follow_events();
        self.advance_transition(step);
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        let (camera, time) = self.shown(moment);
        self.active.world.add_to(scene, camera, time);
    }

    fn view(&self, moment: &Moment) -> View {
        let mut view = view_of(
            self.active.world.level(),
            self.shown(moment).0,
            &self.settings.options,
            moment.screen,
            self.settings.samples.max(1),
        );
        let transition = self.transition.as_ref().map(|transition| match *transition {
            Transition::Out(seconds, _) => Fade::Out(seconds / TRANSITION_SECONDS),
            Transition::In(seconds) => Fade::In(seconds / TRANSITION_SECONDS),
        });
        view.fade = self.active.fade().or(transition);
        view
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        self.is_stale = false;
        if let Some((text, _)) = &self.caption {
            menu::caption(overlay, text);
        }
        if let Some(menu) = &self.menu {
            menu.draw(overlay);
        }
        if let Some((text, _)) = &self.error {
            panel(overlay, &text.lines().collect::<Vec<_>>(), ALARM, |_, _| (0, 0));
        }
    }

    fn has_changed(&self) -> bool {
        self.is_stale
    }

    fn actions(&self) -> Actions {
        Command::actions()
    }

    fn captures_mouse(&self) -> bool {
        self.menu.is_none()
    }

    fn load_level(&mut self, path: &Path) -> Result<Loaded, Refusal> {
        Ok(crate::formats::load_embedded(path, self.settings.embedded)?)
    }

    fn enter_level(&mut self, path: &Path, mut loaded: Loaded) -> Result<(), Refusal> {
        if self.settings.is_playtest {
            give_start(&mut loaded.level, self.active.camera(1.0));
        }
        let is_exit = matches!(self.transition, Some(Transition::Out(_, Some(_))));
        let from = is_exit.then(|| self.active.world.snapshot());
        let mut active = ActiveLevel::new(path, loaded.level, &self.settings.options, from.as_ref())?;
        if let Some(save) = self.restoring.take() {
            active.restore(&save)?;
        }
        (self.active, self.transition, self.caption, self.error) = (active, Some(Transition::In(0.0)), None, None);
        if let Some(warning) = loaded.warnings.first() {
            self.say(warning);
        }
        self.watch(loaded.files);
        self.is_stale = true;
        Ok(())
    }

    fn level_refused(&mut self, _: &Path, refusal: Refusal) {
        self.transition = self.transition.take().map(|_| Transition::In(0.0));
        (self.restoring, self.is_stale) = (None, true);
        self.complain(refusal);
    }
}
