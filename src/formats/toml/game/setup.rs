//! The body and the behaviours that a kind or an entity asks for.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};

use super::context::Context;
use super::scripts::{self, Behaviours};
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::rigid::read_ragdoll;
use crate::level::keys::{Node, read_body};
use crate::level::rules::{Attachment, Behaviour, Setup};
use crate::level::schema::game::BODY;
use crate::level::triggers::PLAYER;
use crate::level::{RigidBody, Value};
use crate::scene::Bounds;

const MOST_BEHAVIOURS: usize = 64;

/// The keys of a kind, with those of each table that has been [laid over](Self::add) them.
#[derive(Clone, Default)]
pub(super) struct Draft<'a> {
    /// In the world's axes.
    pub size: Option<Vec3>,
    pub solid: Option<bool>,
    is_one_way: bool,
    pub toward: Option<Vec3>,
    pub rigid_body: Option<RigidBody>,
    /// The seconds after which it goes limp, and the key that says so.
    pub ragdoll: Option<(f32, Field<'a>)>,
    pub uses: Vec<Use<'a>>,
}

/// A behaviour, with the keys that it has been given so far.
#[derive(Clone)]
pub(super) struct Use<'a> {
    pub behaviour: Arc<Behaviour>,
    keys: Arc<BTreeMap<String, Value>>,
    /// Where it was last written of.
    field: Field<'a>,
}

impl<'a> Draft<'a> {
    /// Lays a table's body and behaviours over those that it has.
    pub fn add(&mut self, table: Table<'a>, known: &Behaviours, context: &mut Context<'_, '_>) -> Result<()> {
        let body = table.with_type(&BODY);
        self.size = body.get_with("size", |field| read_size(field, context))?.or(self.size);
        self.solid = body.get("solid")?.or(self.solid);
        self.is_one_way = body.get("one_way")?.unwrap_or(self.is_one_way);
        if let Some(field) = body.field("toward") {
            self.toward = Some(
                context.point(field)?.try_normalize().ok_or_else(|| field.expected("a direction, not all zeros"))?,
            );
        }
        if let Some(field) = body.field("body") {
            self.rigid_body = read_body(field, self.rigid_body)?;
            let is_player = table.field("class").is_some_and(|class| class.node.as_text() == Some(PLAYER));
            if self.rigid_body.is_some() && (is_player || context.level.background.is_some()) {
                return Err(field.error("neither a player nor anything in a flat level can be a rigid body"));
            }
        }
        if let Some(field) = body.field("ragdoll") {
            self.ragdoll = read_ragdoll(field)?.map(|seconds| (seconds, field));
        }
        self.add_behaviours(table, known, context)
    }

    pub fn add_behaviours(
        &mut self,
        table: Table<'a>,
        known: &Behaviours,
        context: &mut Context<'_, '_>,
    ) -> Result<()> {
        for field in table.in_file_order() {
            if field.key == "script" {
                for file in field.one_or_many()? {
                    let name = scripts::name_of(file)?;
                    if !table.has(name) {
                        self.attach(&known[name], file, BTreeMap::new(), context);
                    }
                }
            } else if let Some(behaviour) = known.get(field.key) {
                self.read_use(behaviour, field, context)?;
            }
            if self.uses.len() > MOST_BEHAVIOURS {
                return Err(field.error(format_args!("one thing may have up to {MOST_BEHAVIOURS} behaviours")));
            }
        }
        Ok(())
    }

    fn read_use(&mut self, behaviour: &Arc<Behaviour>, field: Field<'a>, context: &mut Context<'_, '_>) -> Result<()> {
        let keys_in = |item: Field<'_>, context: &mut Context<'_, '_>| {
            if !item.is_table() {
                return Err(item.expected("a table of that behaviour's keys, a list of such tables, true or false"));
            }
            let table = Field::untyped(item.node, item.key).unchecked_table()?;
            if let Some(key) = table.fields().next().filter(|_| behaviour.keys.keys.is_empty()) {
                let file = behaviour.source.path.display();
                return Err(key.error(format_args!("{file} declares no keys: it needs a comment `--[[ keys`")));
            }
            context.given_keys(table.checked_as(&behaviour.keys)?)
        };
        let flag = field.node.as_flag();
        if flag == Some(false) || field.is_list() {
            self.uses.retain(|known| known.behaviour.name != behaviour.name);
        }
        match flag {
            Some(false) => {}
            Some(true) => self.attach(behaviour, field, BTreeMap::new(), context),
            None if field.is_list() => {
                for item in field.list()? {
                    let keys = keys_in(item, context)?;
                    self.push(behaviour, item, keys, context);
                }
            }
            None => {
                let keys = keys_in(field, context)?;
                self.attach(behaviour, field, keys, context);
            }
        }
        Ok(())
    }

    /// Lays the keys over those of each use that it has of the behaviour, if it has any.
    fn attach(
        &mut self,
        behaviour: &Arc<Behaviour>,
        field: Field<'a>,
        keys: BTreeMap<String, Value>,
        context: &mut Context<'_, '_>,
    ) {
        let mut earlier = self.uses.iter_mut().filter(|known| known.behaviour.name == behaviour.name).peekable();
        if earlier.peek().is_none() {
            return self.push(behaviour, field, keys, context);
        }
        for known in earlier {
            Arc::make_mut(&mut known.keys).extend(keys.clone());
            known.field = field;
        }
    }

    pub fn push(
        &mut self,
        behaviour: &Arc<Behaviour>,
        field: Field<'a>,
        keys: BTreeMap<String, Value>,
        context: &mut Context<'_, '_>,
    ) {
        context.rules.behaviours.entry(behaviour.name.clone()).or_insert_with(|| behaviour.clone());
        self.uses.push(Use { behaviour: behaviour.clone(), keys: Arc::new(keys), field });
    }

    /// Whether it says that it is solid, or is a rigid body, or one of its behaviours is solid.
    pub fn asks_to_be_solid(&self) -> bool {
        self.solid.unwrap_or(
            self.is_one_way || self.rigid_body.is_some() || self.uses.iter().any(|known| known.behaviour.is_solid),
        )
    }

    /// `body` is for one that gives no `size`. If it `is_wall`, it is solid unless it says not.
    pub fn without_behaviours(&self, body: Option<Bounds>, is_wall: bool, is_flat: bool) -> Setup {
        Setup {
            body: self.size.map(|size| standing_box(size, is_flat)).or(body),
            is_solid: self.solid.unwrap_or(is_wall || self.asks_to_be_solid()),
            is_one_way: self.is_one_way,
            toward: self.toward,
            rigid_body: self.rigid_body,
            ragdoll: self.ragdoll.map(|(seconds, _)| seconds),
            behaviours: Vec::new(),
        }
    }

    /// Each is an error if it lacks a key that it requires.
    pub fn attachments(&self, context: &Context<'_, '_>) -> impl Iterator<Item = Result<Attachment>> {
        self.uses.iter().map(|Use { behaviour, keys, field }| {
            let keys = context.with_defaults(BTreeMap::clone(keys), &behaviour.keys, *field)?;
            Ok(Attachment { behaviour: behaviour.name.clone(), keys })
        })
    }
}

/// Whether a key of an entity is its body's or a behaviour's.
pub(super) fn is_setup_key(key: &str, known: &Behaviours) -> bool {
    BODY.declared(key).is_some() || known.contains_key(key)
}

/// One number, or one for each axis. It comes back in the world's axes.
pub(super) fn read_size(field: Field<'_>, context: &Context<'_, '_>) -> Result<Vec3> {
    match (context.level.background.is_some(), field.item_count()) {
        (true, None | Some(2)) => Ok(field.read::<Vec2>()?.extend(1.0)),
        (false, None | Some(3)) => Ok(context.level.up().to_world(field.read()?).abs()),
        (true, _) => Err(field.expected("one number, or in a flat level a list of 2")),
        (false, _) => Err(field.expected("one number, or a list of 3")),
    }
}

/// A box whose origin is the middle of its base.
pub(super) fn standing_box(size: Vec3, is_flat: bool) -> Bounds {
    if is_flat {
        // As a sprite of that size stands.
        let left = -(size.x / 2.0).floor();
        return Bounds { min: vec3(left, -size.y, -0.5), max: vec3(left + size.x, 0.0, 0.5) };
    }
    Bounds { min: size * vec3(-0.5, 0.0, -0.5), max: size * vec3(0.5, 1.0, 0.5) }
}

pub(super) fn centered_box(size: Vec3) -> Bounds {
    Bounds { min: -size / 2.0, max: size / 2.0 }
}
