//! What an INPUT comes to: a game to play, or a level to look at.

use std::path::Path;

use glam::UVec2;

use crate::app::messages::report;
use crate::app::options::{Options, Subject, idle_flags};
use crate::app::pack::FIRST_LEVEL;
use crate::app::walker::{self, GameSettings, WalkerGame};
use crate::app::{Result, games, loading, session, sources, stdin, viewed_level};
use crate::engine::{Game, Recording};
use crate::formats::Loaded;
use crate::render::Renderer;

/// The most seconds that a game or a simulation runs with nobody at the keys: up to its `--time`, or for a cast of a replay.
pub const LONGEST_PLAY: f64 = 3600.0;

/// A fault in the arguments that shows only once the input is known.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(String);

pub enum Opened {
    /// With the cells that show all of it, if it is flat.
    Game(Box<dyn Game>, Option<UVec2>),
    Level(Box<Loaded>),
}

/// What is asked of an INPUT.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub input: Option<&'a Path>,
    /// Whether it is one of the built-in games, even if a file has that name.
    pub is_game: bool,
    pub options: &'a Options,
    /// Whether someone is at the keys, and where they save.
    pub is_live: bool,
    pub save: Option<&'a Path>,
    /// Whether it is only to be looked at, even if it has a player.
    pub is_turned: bool,
}

impl<'a> Request<'a> {
    pub fn new(input: Option<&'a Path>, options: &'a Options) -> Self {
        Self {
            input,
            is_game: input.is_some_and(games::is_named_by),
            options,
            is_live: false,
            save: None,
            is_turned: false,
        }
    }

    pub fn path(&self) -> &'a Path {
        self.input.map_or(
            Path::new("showcase"),
            |input| if stdin::is_named_by(input) { Path::new(stdin::NAME) } else { input },
        )
    }

    pub fn name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, "?")
    }

    /// For a window or a page. A game is known by its folder.
    pub fn title(&self) -> String {
        let folder = self.path().parent().filter(|_| self.name() == FIRST_LEVEL).and_then(Path::file_name);
        folder.map_or(self.name(), |folder| folder.to_string_lossy().replace(char::is_control, "?"))
    }

    /// What a recording is of.
    pub fn label(&self) -> String {
        format!("{} --seed {}", self.name(), self.options.seed)
    }

    pub fn replay(&self) -> Result<Option<Recording>> {
        let Some(path) = &self.options.replay else { return Ok(None) };
        let (recording, shortfall) = Recording::load_start(path)?;
        if shortfall.is_some() {
            let (path, seconds) = (path.display(), recording.seconds());
            report("warning", format_args!("{path} was cut short; its first {seconds:.2} seconds are played"));
        }
        sources::add([path]);
        if !recording.label.is_empty() && recording.label != self.label() {
            report(
                "warning",
                format_args!("{} is a recording of {:?}, not of {:?}", path.display(), recording.label, self.label()),
            );
        }
        Ok(Some(recording))
    }

    /// Whatever can fail does so here, before a screen is switched.
    pub fn open(&self) -> Result<(Opened, Renderer)> {
        let (opened, renderer) = match self.input.filter(|_| self.is_game) {
            Some(name) => {
                let mut renderer = self.options.renderer()?;
                let (game, cells) =
                    games::open(name, self.settings(session::live_samples(renderer.adapter())), &mut renderer)?;
                (Opened::Game(game, cells), renderer)
            }
            None => match loading::load_with_renderer(self.input, self.options)? {
                (loaded, mut renderer) if self.plays(&loaded.level) => {
                    let mut walker =
                        WalkerGame::new(self.path(), loaded, self.settings(session::live_samples(renderer.adapter())))?;
                    walker.lightmap.bake_now(&mut renderer)?;
                    (Opened::Game(Box::new(walker), None), renderer)
                }
                (loaded, renderer) => (Opened::Level(Box::new(loaded)), renderer),
            },
        };
        self.check(&opened)?;
        let subject = match &opened {
            Opened::Level(loaded) => Subject::LookedAt(&loaded.level),
            Opened::Game(_, cells) => Subject::Game { is_flat: cells.is_some() },
        };
        idle_flags(self.options, subject, &self.title()).into_iter().for_each(|warning| report("warning", warning));
        Ok((opened, renderer))
    }

    /// Whether a level is played, and not only looked at. With nobody to play it, one that has a fly-through shows that.
    fn plays(&self, level: &crate::level::Level) -> bool {
        let flies = level.flight.is_some() && !self.is_live && self.options.replay.is_none();
        walker::has_start(level) && !self.options.camera.are_placing() && !self.is_turned && !flies
    }

    /// Refuses flags that name what the input has not.
    pub fn check(&self, opened: &Opened) -> Result {
        if let Opened::Level(loaded) = opened {
            viewed_level::check_names(&loaded.level, self.options)
                .map_err(|cause| format!("{}: {cause}", self.name()))?;
        }
        let is_function_of_time = matches!(opened, Opened::Level(loaded) if !loaded.level.is_simulated());
        if !is_function_of_time || self.options.replay.is_some() {
            self.check_time()?;
        }
        Ok(())
    }

    /// The stock game, to be heard and not seen.
    pub fn open_walker(&self) -> Result<WalkerGame> {
        self.check_time()?;
        if self.is_game && self.path() == Path::new("arena") {
            return games::of_files(games::ARENA, self.settings(1));
        }
        let loaded = if self.is_game { None } else { Some(loading::load(self.input)?) };
        let loaded = loaded.filter(|loaded| walker::has_start(&loaded.level));
        let silent = || format!("{} has no sound: that takes a level with a player and [sounds]", self.name());
        WalkerGame::new(self.path(), loaded.ok_or_else(silent)?, self.settings(1))
    }

    fn check_time(&self) -> Result {
        if (0.0..=LONGEST_PLAY).contains(&self.options.time) {
            return Ok(());
        }
        Err(UsageError(format!("the --time of {} is from 0 to {LONGEST_PLAY} seconds", self.name())).into())
    }

    fn settings(&self, samples: u32) -> GameSettings {
        GameSettings {
            options: self.options.clone(),
            samples,
            is_live: self.is_live,
            save: self.save.map(Path::to_owned),
            embedded: stdin::embedded(),
            is_playtest: false,
            starts_itself: !self.is_live && self.options.replay.is_none(),
            functions: Default::default(),
        }
    }
}
