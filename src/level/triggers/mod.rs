//! What a level's entities say: where the player starts, and what its triggers do. It is all in the level's coordinates.

mod keys;
mod quake;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::Vec3;

use self::keys::{Keys, Result, quoted};
pub use self::quake::is_brush_map;
use crate::level::{Entity, Level, Named};

const CLASSES: [&str; 4] = ["player", "trigger", "shake", "fade"];
const VERBS: [&str; 9] =
    ["move", "teleport", "hide", "start_shake", "stop_shake", "fade_in", "fade_out", "say", "exit"];

#[derive(Clone, Copy)]
pub struct PlayerStart {
    pub eye: Vec3,
    pub toward: Vec3,
    /// Of the eye, above the feet. The player's other sizes follow it.
    pub height: f32,
    pub speed: f32,
    pub jump: f32,
    /// The highest step, where it does not follow the height.
    pub step: Option<f32>,
    pub fov: f32,
}

pub struct TriggerSet {
    pub start: PlayerStart,
    pub triggers: Vec<Trigger>,
    /// What triggers move, hide or watch, each with its name.
    pub targets: Vec<(String, Named)>,
    /// The amplitude of each.
    pub shakes: Vec<f32>,
    pub fades: Vec<FadeTimes>,
}

#[derive(Clone, Copy)]
pub struct FadeTimes {
    /// The seconds of black before a fade in.
    pub hold: f32,
    pub seconds: f32,
}

pub struct Trigger {
    pub center: Vec3,
    pub size: Vec3,
    pub watch: Watch,
    pub is_once: bool,
    /// In the order of `VERBS`.
    pub actions: Vec<Action>,
}

pub enum Watch {
    Player,
    /// It fires while the player is not in it.
    PlayerOutside,
    Target(usize),
    Point(Vec3),
}

/// Each number is an index into the script's targets, shakes or fades.
pub enum Action {
    Move {
        target: usize,
        to: Vec3,
        speed: f32,
    },
    Teleport {
        target: usize,
        to: Vec3,
    },
    /// At a steady speed, until another slide takes over.
    Slide {
        target: usize,
        to: Vec3,
        speed: f32,
    },
    /// Puts the player somewhere else.
    Send {
        eye: Vec3,
        toward: Vec3,
    },
    Hide(usize),
    Shake(usize, bool),
    FadeIn(usize),
    FadeOut(usize),
    Say(String),
    /// With no level to go to, the game is over.
    Exit(Option<PathBuf>),
}

/// Whether there is somewhere for a player to start.
pub fn has_start(level: &Level) -> bool {
    if quake::is_brush_map(level) { quake::start(level).is_some() } else { player_of(level).is_some() }
}

fn player_of(level: &Level) -> Option<&Entity> {
    level.entities.iter().find(|entity| entity.class == "player")
}

/// Any class may be another game's, so one that is a letter away from ours earns only a warning.
pub fn misspelt_classes<'a>(level: &'a Level, path: &'a Path) -> impl Iterator<Item = String> {
    let strangers = level.entities.iter().filter(|entity| !CLASSES.contains(&entity.class.as_str()));
    let most = if quake::is_brush_map(level) { 0 } else { 3 };
    let warning = move |entity: &Entity| {
        let is_near =
            |class: &&str| entity.class.len() < 16 && strsim::osa_distance(class, &entity.class.to_lowercase()) <= 1;
        let (meant, line) = (CLASSES.into_iter().find(is_near)?, entity.line.unwrap_or(1));
        Some(format!(
            "{}:{line}: the walker has no class {}; did you mean `{meant}`?",
            path.display(),
            quoted(&entity.class)
        ))
    };
    strangers.filter_map(warning).take(most)
}

impl PlayerStart {
    pub fn read(level: &Level, path: &Path) -> Result<Self> {
        if let Some(start) = quake::start(level) {
            return Ok(start);
        }
        let player =
            player_of(level).ok_or_else(|| format!("{}: the level has no player to start from", path.display()))?;
        let keys = Keys::of(player, path).only(&["at", "toward", "height", "speed", "jump", "fov"])?;
        let height = keys.number_in("height", 0.01, 1000.0)?.unwrap_or(1.6);
        Ok(Self {
            eye: keys.require("at", Keys::vector)?,
            toward: keys.vector("toward")?.and_then(Vec3::try_normalize).unwrap_or(level.up().to_level(Vec3::NEG_Z)),
            height,
            speed: keys.number_in("speed", 0.0, 100.0 * height)?.unwrap_or(2.5 * height),
            jump: keys.number_in("jump", 0.0, 100.0 * height)?.unwrap_or(0.65 * height),
            step: None,
            fov: keys.number_in("fov", 1.0, 170.0)?.unwrap_or(60.0),
        })
    }
}

/// What a name stands for.
#[derive(Clone, Copy)]
enum Thing {
    Target(usize),
    Shake(usize),
    Fade(usize),
}

struct Reader<'a> {
    level: &'a Level,
    path: &'a Path,
    script: TriggerSet,
    things: HashMap<&'a str, Thing>,
}

impl TriggerSet {
    /// Entities of other classes are left to other games.
    pub fn read(level: &Level, path: &Path) -> Result<Self> {
        let (triggers, targets, shakes, fades) = Default::default();
        let mut script = Self { start: PlayerStart::read(level, path)?, triggers, targets, shakes, fades };
        if quake::is_brush_map(level) {
            quake::add_triggers(level, path, &mut script);
            return Ok(script);
        }
        let mut reader = Reader { level, path, script, things: HashMap::new() };
        level.entities.iter().try_for_each(|entity| reader.add_effect(entity))?;
        for entity in level.entities.iter().filter(|entity| entity.class == "trigger") {
            let trigger = reader.trigger(Keys::of(entity, path))?;
            reader.script.triggers.push(trigger);
        }
        Ok(reader.script)
    }
}

impl<'a> Reader<'a> {
    fn add_effect(&mut self, entity: &'a Entity) -> Result<()> {
        let (keys, TriggerSet { start, shakes, fades, .. }) = (Keys::of(entity, self.path), &mut self.script);
        let thing = match entity.class.as_str() {
            "shake" => {
                shakes
                    .push(keys.only(&["name", "at", "amplitude"])?.number("amplitude")?.unwrap_or(start.height / 32.0));
                Thing::Shake(shakes.len() - 1)
            }
            "fade" => {
                let keys = keys.only(&["name", "at", "hold", "seconds"])?;
                let (hold, seconds) = (keys.number_in("hold", 0.0, 1e6)?, keys.number_in("seconds", 0.01, 1e6)?);
                fades.push(FadeTimes { hold: hold.unwrap_or(1.0), seconds: seconds.unwrap_or(2.55) });
                Thing::Fade(fades.len() - 1)
            }
            _ => return Ok(()),
        };
        match keys.text("name")? {
            Some(name) if self.level.names.contains_key(name) || self.things.insert(name, thing).is_some() => {
                Err(keys.fault(format_args!("something else is called {} already", quoted(name))))
            }
            _ => Ok(()),
        }
    }

    fn thing(&mut self, name: &'a str, keys: &Keys<'_>) -> Result<Thing> {
        if !self.things.contains_key(name) {
            let named = self
                .level
                .names
                .get(name)
                .ok_or_else(|| keys.fault(format_args!("nothing is called {}", quoted(name))))?;
            self.things.insert(name, Thing::Target(self.script.targets.len()));
            self.script.targets.push((name.to_owned(), named.clone()));
        }
        Ok(self.things[name])
    }

    fn trigger(&mut self, keys: Keys<'a>) -> Result<Trigger> {
        let keys = keys.only(&["name", "at", "size", "watch", "once", "actions"])?;
        let watch = match keys.get("watch", "an object's name, or a point", |value| {
            value.as_text().map(Ok).or(value.as_vector().map(Err))
        })? {
            None => Watch::Player,
            Some(Err(point)) => Watch::Point(point),
            Some(Ok(name)) => match self.thing(name, &keys)? {
                Thing::Target(target) => Watch::Target(target),
                _ => return Err(keys.fault("only an object can be watched")),
            },
        };
        let mut actions = Vec::new();
        for action in keys.tables("actions")? {
            let verb = action.require("do", Keys::text)?;
            let unknown = || {
                action.fault(format_args!("{} is not an action; expected one of {}", quoted(verb), VERBS.join(", ")))
            };
            let rank = VERBS.iter().position(|known| *known == verb).ok_or_else(unknown)?;
            actions.extend(self.action(verb, action)?.map(|action| (rank, action)));
        }
        actions.sort_by_key(|&(rank, _)| rank);
        let size =
            keys.get("size", "one number, or three", |value| value.as_vector().or(value.as_number().map(Vec3::splat)))?;
        Ok(Trigger {
            center: keys.require("at", Keys::vector)?,
            size: size.unwrap_or(Vec3::ONE).abs(),
            watch,
            is_once: keys.flag("once")?.unwrap_or(false),
            actions: actions.into_iter().map(|(_, action)| action).collect(),
        })
    }

    /// An action on the wrong kind of target does nothing, as in console maps.
    fn action(&mut self, verb: &str, keys: Keys<'a>) -> Result<Option<Action>> {
        let keys = keys.only(match verb {
            "move" => &["do", "target", "to", "speed"],
            "teleport" => &["do", "target", "to"],
            "say" => &["do", "text"],
            "exit" => &["do", "to"],
            _ => &["do", "target"],
        })?;
        match verb {
            "say" => return Ok(Some(Action::Say(keys.require("text", Keys::text)?.to_owned()))),
            "exit" => return Ok(Some(Action::Exit(keys.text("to")?.map(|to| self.path.with_file_name(to))))),
            _ => {}
        }
        let to = || keys.require("to", Keys::vector);
        Ok(Some(match (verb, self.thing(keys.require("target", Keys::text)?, &keys)?) {
            ("move", Thing::Target(target)) => {
                Action::Move { target, to: to()?, speed: keys.number("speed")?.unwrap_or(1.0) }
            }
            ("teleport", Thing::Target(target)) => Action::Teleport { target, to: to()? },
            ("hide", Thing::Target(target)) => Action::Hide(target),
            ("start_shake" | "stop_shake", Thing::Shake(shake)) => Action::Shake(shake, verb == "start_shake"),
            ("fade_in", Thing::Fade(fade)) => Action::FadeIn(fade),
            ("fade_out", Thing::Fade(fade)) => Action::FadeOut(fade),
            _ => return Ok(None),
        }))
    }
}
