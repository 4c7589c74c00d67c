//! Reads the player's start and the triggers from a level's entities, by the classes of the schema.

use std::collections::HashMap;
use std::path::Path;

use glam::Vec3;

use super::{Action, FadeTimes, PlayerStart, Trigger, TriggerSet, USUAL_HEIGHT, Watch, quake, start};
use crate::level::keys::{self, ValueNode, printable, quoted};
use crate::level::schema::{ENTITY, Interval};
use crate::level::{Entity, Level};

type Result<T> = std::result::Result<T, String>;
type Field<'a> = keys::Field<'a, ValueNode<'a>>;
type Table<'a> = keys::Table<'a, ValueNode<'a>>;

/// Whether there is somewhere for a player to start.
pub fn has_start(level: &Level) -> bool {
    if quake::is_brush_map(level) { quake::start(level).is_some() } else { player_of(level).is_some() }
}

fn player_of(level: &Level) -> Option<&Entity> {
    level.entities.iter().find(|entity| entity.class == start::PLAYER)
}

/// With escapes for whatever a terminal would obey.
pub fn escaped(text: &str) -> String {
    let escape = |character: char| match character.to_string() {
        plain if printable(character) == plain => plain,
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(escape).collect()
}

/// Checks an entity's keys against its class, and hands them to `read`. An error gets the entity's place.
fn read_entity<'a, T>(entity: &'a Entity, path: &Path, read: impl FnOnce(Table<'a>) -> Result<T>) -> Result<T> {
    let table = Field::untyped(ValueNode::Properties(&entity.properties), &entity.class).unchecked_table()?;
    let class = ENTITY.variant(&entity.class).unwrap_or(&ENTITY);
    table.checked_as(class).and_then(read).map_err(|cause| {
        let line = entity.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}: in this {}, {}", path.display(), entity.class, escaped(&cause))
    })
}

impl PlayerStart {
    pub fn read(level: &Level, path: &Path) -> Result<Self> {
        if let Some(start) = quake::start(level) {
            return Ok(start);
        }
        let player =
            player_of(level).ok_or_else(|| format!("{}: the level has no player to start from", path.display()))?;
        let merged = level.rules.as_ref().map(|rules| start::with_defaults(player, level, rules));
        read_entity(merged.as_ref().unwrap_or(player), path, |table| {
            let height: f32 = table.value("height")?;
            // A map gives the feet. Any other start is the eye, but one on the floor must be found to be over it.
            let raised = match merged.is_some() && level.background.is_none() {
                true if player.properties.contains_key("cell") => height,
                true => 0.01 * height,
                false => 0.0,
            };
            let limits = Interval::closed(0.0, f64::from(100.0 * height));
            let in_heights =
                |key, default: f32| table.field(key).map_or(Ok(default * height), |it| it.number_in(limits));
            Ok(Self {
                eye: table.value::<Vec3>("at")? + level.up().axis() * raised,
                toward: table.get("toward")?.and_then(Vec3::try_normalize).unwrap_or(level.up().to_level(Vec3::NEG_Z)),
                height,
                speed: in_heights("speed", 2.5)?,
                jump: in_heights("jump", 0.65)?,
                step: None,
                fov: table.value("fov")?,
            })
        })
    }
}

impl TriggerSet {
    /// Entities of other classes are left to other games.
    pub fn read(level: &Level, path: &Path) -> Result<Self> {
        let (triggers, targets, shakes, fades) = Default::default();
        let height = if has_start(level) { PlayerStart::read(level, path)?.height } else { USUAL_HEIGHT };
        let mut set = Self { height, triggers, targets, shakes, fades };
        if quake::is_brush_map(level) {
            quake::add_triggers(level, path, &mut set);
            return Ok(set);
        }
        let mut reader = Reader { level, path, set, referents: HashMap::new() };
        // A trigger may name an effect that comes after it.
        for entity in &level.entities {
            match entity.class.as_str() {
                "shake" => read_entity(entity, path, |table| reader.add_shake(table))?,
                "fade" => read_entity(entity, path, |table| reader.add_fade(table))?,
                _ => {}
            }
        }
        // A `[[trigger]]` has this class too, but is a script's to run.
        let is_scripted = |index| level.rules.as_ref().is_some_and(|rules| rules.placed.contains_key(&index));
        for (_, entity) in
            level.entities.iter().enumerate().filter(|&(index, it)| it.class == "trigger" && !is_scripted(index))
        {
            read_entity(entity, path, |table| reader.add_trigger(table))?;
        }
        Ok(reader.set)
    }
}

/// What a name stands for: an index into the set's targets, shakes or fades.
#[derive(Clone, Copy)]
enum Referent {
    Target(usize),
    Shake(usize),
    Fade(usize),
}

struct Reader<'a> {
    level: &'a Level,
    path: &'a Path,
    set: TriggerSet,
    referents: HashMap<&'a str, Referent>,
}

impl<'a> Reader<'a> {
    fn add_shake(&mut self, table: Table<'a>) -> Result<()> {
        self.set.shakes.push(table.get("amplitude")?.unwrap_or(self.set.height / 32.0));
        self.define(table, Referent::Shake(self.set.shakes.len() - 1))
    }

    fn add_fade(&mut self, table: Table<'a>) -> Result<()> {
        self.set.fades.push(FadeTimes { hold: table.value("hold")?, seconds: table.value("seconds")? });
        self.define(table, Referent::Fade(self.set.fades.len() - 1))
    }

    fn define(&mut self, table: Table<'a>, referent: Referent) -> Result<()> {
        match table.get::<&str>("name")? {
            Some(name) if self.level.names.contains_key(name) || self.referents.insert(name, referent).is_some() => {
                Err(format!("something else is called {} already", quoted(name)))
            }
            _ => Ok(()),
        }
    }

    /// One of the level's names becomes a target when it is first used.
    fn resolve(&mut self, name: &'a str) -> Result<Referent> {
        if !self.referents.contains_key(name) {
            let named = self.level.names.get(name).ok_or_else(|| format!("nothing is called {}", quoted(name)))?;
            self.referents.insert(name, Referent::Target(self.set.targets.len()));
            self.set.targets.push((name.to_owned(), named.clone()));
        }
        Ok(self.referents[name])
    }

    fn add_trigger(&mut self, table: Table<'a>) -> Result<()> {
        let watch = table.field("watch").map_or(Ok(Watch::Player), |field| self.watch(field))?;
        let actions = table.get_with("actions", |field| self.actions(field))?.unwrap_or_default();
        let (size, center) = (table.value::<Vec3>("size")?.abs(), table.value("at")?);
        self.set.triggers.push(Trigger { center, size, watch, is_once: table.value("once")?, actions });
        Ok(())
    }

    fn watch(&mut self, field: Field<'a>) -> Result<Watch> {
        if !field.is_text() {
            return field.read().map(Watch::Point).map_err(|_| field.expected("an object's name, or a point"));
        }
        match self.resolve(field.text()?)? {
            Referent::Target(target) => Ok(Watch::Target(target)),
            _ => Err("only an object can be watched".to_owned()),
        }
    }

    fn actions(&mut self, list: Field<'a>) -> Result<Vec<Action>> {
        let mut ranked = Vec::new();
        for item in list.items().ok_or_else(|| list.expected("a list of tables"))? {
            let table = item.unchecked_table().map_err(|_| list.expected("a list of tables"))?;
            let (verb, variants): (&str, _) = (table.value("do")?, table.ty.map_or(&[][..], |ty| &ty.variants));
            let Some(rank) = variants.iter().position(|variant| variant.name == verb) else {
                let verbs: Vec<_> = variants.iter().map(|variant| variant.name.as_str()).collect();
                return Err(format!("{} is not an action; expected one of {}", quoted(verb), verbs.join(", ")));
            };
            if let Some(action) = self.action(verb, table.checked_as(&variants[rank])?)? {
                ranked.push((rank, action));
            }
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        Ok(ranked.into_iter().map(|(_, action)| action).collect())
    }

    /// An action on the wrong kind of target does nothing, as in console maps.
    fn action(&mut self, verb: &str, table: Table<'a>) -> Result<Option<Action>> {
        match verb {
            "say" => return Ok(Some(Action::Say(table.value::<&str>("text")?.to_owned()))),
            "exit" => return Ok(Some(Action::Exit(table.get::<&str>("to")?.map(|to| self.path.with_file_name(to))))),
            _ => {}
        }
        Ok(Some(match (verb, self.resolve(table.value("target")?)?) {
            ("move", Referent::Target(target)) => {
                Action::Move { target, to: table.value("to")?, speed: table.value("speed")? }
            }
            ("teleport", Referent::Target(target)) => Action::Teleport { target, to: table.value("to")? },
            ("hide", Referent::Target(target)) => Action::Hide(target),
            ("start_shake" | "stop_shake", Referent::Shake(shake)) => Action::Shake(shake, verb == "start_shake"),
            ("fade_in", Referent::Fade(fade)) => Action::FadeIn(fade),
            ("fade_out", Referent::Fade(fade)) => Action::FadeOut(fade),
            _ => return Ok(None),
        }))
    }
}
