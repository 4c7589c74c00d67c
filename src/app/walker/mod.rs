//! The stock game, which plays any level that has a player. `docs/walker.md` has its keys, and the entities that it knows.

mod active_level;
mod guest;
mod hosted;
mod interface;
mod keys;
mod levels;
mod menu;
mod played;
mod playing;
mod protocol;
mod saves;
mod sounds;
#[cfg(test)]
mod tests;
mod user_files;
mod warnings;

use std::cell::Cell;
use std::path::{Path, PathBuf};

pub use self::guest::{GuestGame, GuestSettings};
pub use self::hosted::HostedWalker;
pub use self::levels::Levels;
pub use self::warnings::misspelt_classes;
pub use crate::level::triggers::{has_start, is_brush_map};

use self::active_level::ActiveLevel;
use self::interface::{Circumstances, Interface, Purpose};
use self::saves::GameFiles;
use self::sounds::Sounds;
use crate::app::lighting::{LevelLightmap, preview};
use crate::app::options::Options;
use crate::app::watch::{Reloads, watch};
use crate::engine::{Game, Moment, Refusal, Screen, Step};
use crate::formats::Loaded;
use crate::grid::Grid;
use crate::input::{Actions, Input};
use crate::level::{Entity, Level};
use crate::scene::{Camera, Fade, Scene, View};
use crate::script::HostFunctions;
use crate::world::{Snapshot, Triggers, World};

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
    pub(crate) lightmap: LevelLightmap,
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
    /// Whether a notice has gone, which leaves the picture as it is.
    has_new_notices: bool,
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
            lightmap: LevelLightmap::None,
            reloads: None,
            saved: None,
            checkpoint: None,
            restoring: None,
            transition: None,
            options_file: None,
            has_new_actions: true,
            overlay: Cell::default(),
            is_stale: true,
            has_new_notices: false,
            has_left: false,
        };
        walker.watch(loaded.files);
        walker.find_lightmap();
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
            .then(|| watch(self.active.path.clone(), files, self.settings.options.hdri.clone()));
    }

    fn find_lightmap(&mut self) {
        // A playtest bakes nothing. It keeps what the editor gave it, while it stays in that level.
        self.lightmap = LevelLightmap::None;
        if !self.settings.is_playtest {
            let path = self.settings.embedded.is_empty().then_some(self.active.path.as_path());
            self.lightmap = LevelLightmap::of(self.active.world.level(), path, &self.settings.options);
        }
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
}

impl Game for WalkerGame {
    fn step(&mut self, step: &mut Step<'_>) {
        self.read_user_files(step);
        self.sounds.step(self.active.played(), step.time);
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
        self.is_stale |= self.lightmap.is_wanted();
        if let Some(outcome) = self.lightmap.step(step, self.settings.is_live) {
            self.interface.notices.add(&outcome);
        }
        if std::mem::take(&mut self.has_new_actions) {
            step.input.set_actions(self.interface.actions());
        }
        self.has_new_notices |= self.interface.step();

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
            self.sounds.play(self.active.played(), &name, None, 1.0, 1.0);
        }
        self.show_script_errors();
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        self.active.played().add_to(scene, self.share_of_step(moment), &self.settings.options);
        self.lightmap.add_to(scene);
        if self.settings.is_playtest && scene.environment.lightmap.is_none() {
            preview(scene);
        }
        let overlay;
        (scene.interface, overlay) = self.interface.draw(moment.screen);
        self.overlay.set(overlay);
    }

    fn view(&self, moment: &Moment) -> View {
        let (share, GameSettings { options, samples, .. }) = (self.share_of_step(moment), &self.settings);
        let mut view = self.active.played().view_with(share, moment.screen, options, *samples);
        let transition = self.transition.as_ref().map(|transition| match *transition {
            Transition::Out(seconds, _) => Fade::Out(seconds / TRANSITION_SECONDS),
            Transition::In(seconds) => Fade::In(seconds / TRANSITION_SECONDS),
        });
        view.fade = self.active.fade().or(transition);
        if self.interface.shows_screen() {
            view.fade = Some(Fade::In(DIMMED));
        }
        view.refines = self.has_new_notices && !self.is_stale;
        view
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        (*overlay, self.is_stale, self.has_new_notices) = (self.overlay.take(), false, false);
        if self.settings.is_live {
            self.lightmap.draw_notice(overlay);
        }
    }

    fn has_changed(&self) -> bool {
        self.is_stale || self.has_new_notices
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
            give_start(&mut loaded.level, self.active.played().camera(1.0));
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
        self.find_lightmap();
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
