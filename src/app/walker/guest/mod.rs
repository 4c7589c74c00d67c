//! The stock game at a guest. It runs no script, and has no saves: it shows what the host says, and sends what its player does.

mod keys;
mod level;
mod timeline;

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;

use self::level::GuestLevel;
use super::interface::{self, Choice, Interface, Preferences};
use super::levels::Levels;
use super::played::Played;
use super::protocol::{Deed, Does, Notice};
use super::saves::GameFiles;
use super::sounds::Sounds;
use super::{DIMMED, TRANSITION_SECONDS};
use crate::app::lighting::LevelLightmap;
use crate::app::multiplayer::{Link, Origin, decode, encode};
use crate::app::options::Options;
use crate::app::viewed_level::ViewedLevel;
use crate::app::widgets::{Field, PLAIN, panel};
use crate::engine::{Game, Moment, Step};
use crate::grid::Grid;
use crate::level::schema::game::StockChoice;
use crate::net::Channel;
use crate::scene::{Color, Fade, Scene, View};
use crate::world::{Players, World};

/// A sound that has been on its way for more ticks than this is left out.
const STALE_SOUND: u32 = 30;
/// After so many steps with no snapshot, the player is told.
const SILENCE: u32 = 60;

/// How a guest was asked for.
#[derive(Clone)]
pub struct GuestSettings {
    /// One who has come by SSH has no sound, and nothing of theirs is read or written on this machine.
    pub origin: Origin,
    pub options: Options,
    pub samples: u32,
    /// Whether someone is at the keys.
    pub is_live: bool,
    /// For the menu: how others can join.
    pub invitation: String,
}

pub struct GuestGame {
    link: Link,
    levels: Arc<Levels>,
    settings: GuestSettings,
    level: Option<GuestLevel>,
    /// None until the first level shows.
    interface: Option<Interface>,
    /// Those that have come before their level's first snapshot, each with its tick. None once that has been shown.
    early_notices: Option<Vec<(u32, Notice)>>,
    lightmap: LevelLightmap,
    sounds: Option<Sounds>,
    options_file: Option<PathBuf>,
    chat: Option<Field>,
    /// The steps since the level began, and since a snapshot last came.
    steps: u32,
    silence: u32,
    overlay: Cell<Grid>,
    is_stale: bool,
}

impl GuestGame {
    pub fn new(link: Link, levels: Arc<Levels>, settings: GuestSettings) -> Self {
        let sounds = (settings.origin != Origin::Ssh).then(|| Sounds::new(0.0));
        let (level, interface, early_notices, lightmap, options_file, chat, overlay) = Default::default();
        Self {
            link,
            levels,
            settings,
            level,
            interface,
            early_notices,
            lightmap,
            sounds,
            options_file,
            chat,
            steps: 0,
            silence: 0,
            overlay,
            is_stale: true,
        }
    }

    fn played(&self) -> Option<Played<'_>> {
        self.level.as_ref()?.played()
    }

    pub fn world(&self) -> Option<&World> {
        self.played().map(|played| played.world)
    }

    fn receive(&mut self, now: f64) {
        self.silence += 1;
        for (channel, message) in self.link.receive(now) {
            if channel == Channel::Reliable {
                let (tick, notices): (u32, Vec<Notice>) = decode(&message).unwrap_or_default();
                notices.into_iter().for_each(|notice| self.take_notice(tick, notice));
            } else if let Some(has_changed) = self.level.as_mut().and_then(|level| level.take_snapshot(&message)) {
                self.is_stale |= has_changed || self.silence >= SILENCE;
                self.silence = 0;
            }
        }
    }

    fn take_notice(&mut self, tick: u32, notice: Notice) {
        if let Notice::Enter { epoch, level, actions, may_fly } = notice {
            return self.enter(epoch, &level, actions, may_fly).unwrap_or_else(|error| self.link.end(error));
        }
        if let Some(early) = &mut self.early_notices {
            return early.push((tick, notice));
        }
        let (Some(level), Some(interface)) = (&self.level, &mut self.interface) else { return };
        let Some(played) = level.played() else { return };
        match (notice, &mut self.sounds) {
            (Notice::Say(text), _) => interface.notices.add(&text),
            (Notice::Error(error), _) => interface.notices.add_script_error(error),
            (Notice::Sound { name, at, volume, pitch }, Some(sounds))
                if level.newest_tick().saturating_sub(tick) < STALE_SOUND =>
            {
                return sounds.play(played, &name, at, volume, pitch);
            }
            (Notice::Music(name), Some(sounds)) => sounds.music(name.as_deref()),
            (Notice::Dialogue { speaker, text, choices }, _) => {
                interface.ask_for_dialogue(speaker.as_deref(), &text, &choices)
            }
            (Notice::Screen { name, title, text, rows }, _) if !rows.is_empty() => {
                let choice = |(row, (label, does))| match does {
                    Does::AskHost => (label, Choice::Answer(row)),
                    Does::Options => (label, StockChoice::Options.into()),
                    Does::Quit => (label, Choice::Leave),
                };
                interface.ask_for(interface::hosts_screen(
                    &name,
                    played,
                    [title, text],
                    rows.into_iter().enumerate().map(choice),
                ));
            }
            _ => {}
        }
        self.is_stale = true;
    }

    fn enter(&mut self, epoch: u32, name: &str, actions: Vec<String>, may_fly: bool) -> Result<(), String> {
        let (path, options) = (self.levels.path_of(name), &self.settings.options);
        let level = ViewedLevel::new(self.levels.load(name)?, options, 1.0).level;
        let players = Players::of_level(&level, &path).map_err(|error| error.to_string())?;
        self.lightmap = LevelLightmap::of(&level, Some(&path), options);
        if self.level.is_none() && self.settings.origin != Origin::Ssh && self.settings.is_live {
            let title = level.rules.as_ref().and_then(|rules| rules.title.as_deref());
            self.options_file = GameFiles::new(&path, title, &[], None).options_path();
        }
        (self.level, self.early_notices) =
            (Some(GuestLevel::new(epoch, level, players, actions, may_fly)), Some(Vec::new()));
        Ok(())
    }

    /// Sets the interface and the sound up for a level whose first snapshot has come.
    fn start_level(&mut self, step: &mut Step<'_>) {
        let Some(played) = self.level.as_ref().and_then(GuestLevel::played) else { return };
        let Some(early) = self.early_notices.take() else { return };
        let is_first = self.interface.is_none();
        let interface = self.interface.get_or_insert_with(|| Interface::of_guest(played));
        interface.start_guests_level(played);
        if is_first {
            match self.options_file.as_deref().map(Preferences::load) {
                Some(Ok(preferences)) => interface.preferences = preferences,
                // It is not written over, since it may be of a later release.
                Some(Err(error)) => {
                    interface.notices.complain(error);
                    self.options_file = None;
                }
                None => {}
            }
        }
        self.sounds.iter_mut().for_each(|sounds| sounds.step(played, step.time));
        self.follow_preferences(step);
        if let Some(interface) = self.interface.as_mut().filter(|_| is_first) {
            interface.notices.say(&interface.circumstances.hint.clone());
            if !self.settings.invitation.is_empty() {
                interface.notices.add("The menu has the invitation for your friends.");
            }
        }
        early.into_iter().for_each(|(tick, notice)| self.take_notice(tick, notice));
        self.steps = 0;
    }

    fn follow_preferences(&mut self, step: &mut Step<'_>) {
        let (Some(played), Some(interface)) = (self.level.as_ref().and_then(GuestLevel::played), &mut self.interface)
        else {
            return;
        };
        let [sound, music] = interface.preferences.volumes();
        self.sounds.iter_mut().for_each(|sounds| sounds.set_volumes(sound, music));
        interface.rebind(played);
        step.input.set_actions(interface.actions());
    }

    fn send(&mut self, deed: &Deed) {
        self.link.send(Channel::Reliable, &encode(deed));
    }

    fn has_keys_elsewhere(&self) -> bool {
        self.chat.is_some() || self.interface.as_ref().is_none_or(Interface::stops_play)
    }

    fn play(&mut self, step: &mut Step<'_>, has_keys: bool) -> Option<()> {
        let (level, interface) = (self.level.as_mut()?, self.interface.as_mut()?);
        let look =
            |level: &GuestLevel| level.played().map(|it| [0.0, 1.0].map(|share| it.view(share, step.screen.pixels)));
        let before = look(level);
        let (intents, has_moved) = level.step(has_keys.then_some(step.input))?;
        self.link.send(Channel::Unreliable, &encode(&intents));
        self.steps = self.steps.saturating_add(1);
        let is_fading = self.steps as f32 * Step::SECONDS <= TRANSITION_SECONDS + Step::SECONDS;
        self.is_stale |= has_moved || is_fading || look(level) != before || self.silence == SILENCE;
        self.is_stale |= interface.show(level.status.readout.clone()) | interface.step() | interface.open_next();
        let (played, sounds) = (level.played()?, self.sounds.as_mut()?);
        sounds.step(played, step.time);
        interface.take_sound().map(|name| sounds.play(played, &name, None, 1.0, 1.0))
    }

    fn share_of_step(moment: &Moment) -> f32 {
        moment.since_step.min(Step::SECONDS) / Step::SECONDS
    }
}

impl Game for GuestGame {
    fn step(&mut self, step: &mut Step<'_>) {
        self.receive(step.time);
        self.start_level(step);
        let mut has_keys = !self.has_keys_elsewhere();
        for &event in step.events {
            self.take(event, step);
            (self.is_stale, has_keys) = (true, has_keys && !self.has_keys_elsewhere());
        }
        if !has_keys {
            step.input.release_all();
        }
        // A bake would hold up every other guest who has come by SSH, so they have direct light until there is a file.
        if self.settings.origin != Origin::Ssh && self.lightmap.is_wanted() {
            self.lightmap.step(step, true);
            self.is_stale = true;
        }
        self.play(step, has_keys);
        self.link.flush();
        if self.link.has_ended() {
            step.quit();
        }
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        let (Some(played), Some(interface)) = (self.played(), &self.interface) else {
            self.overlay.set(Grid::new(moment.screen.cells.x, moment.screen.cells.y));
            return scene.background = Some(Color::BLACK);
        };
        played.add_to(scene, Self::share_of_step(moment), &self.settings.options);
        self.lightmap.add_to(scene);
        let overlay;
        (scene.interface, overlay) = interface.draw(moment.screen);
        self.overlay.set(overlay);
    }

    fn view(&self, moment: &Moment) -> View {
        let (Some(played), Some(level), Some(interface)) = (self.played(), &self.level, &self.interface) else {
            return View::flat();
        };
        let mut view =
            played.view_with(Self::share_of_step(moment), moment.screen, &self.settings.options, self.settings.samples);
        let arrival = Some(self.steps as f32 * Step::SECONDS / TRANSITION_SECONDS).filter(|&it| it < 1.0).map(Fade::In);
        view.fade = if interface.shows_screen() { Some(Fade::In(DIMMED)) } else { level.fade().or(arrival) };
        view
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        (*overlay, self.is_stale) = (self.overlay.take(), false);
        self.chat.iter().for_each(|chat| chat.draw_low(overlay));
        if self.settings.origin != Origin::Ssh {
            self.lightmap.draw_notice(overlay);
        }
        if self.played().is_none() || self.silence >= SILENCE {
            panel(overlay, &["Waiting for the host..."], PLAIN, |columns, rows| (columns / 2, rows / 3));
        }
    }

    fn has_changed(&self) -> bool {
        self.is_stale
    }

    fn captures_mouse(&self) -> bool {
        !self.has_keys_elsewhere() && self.world().is_some_and(|world| !world.is_flat())
    }
}
