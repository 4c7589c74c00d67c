//! A level in play: entities that come, move and go, with events and snapshots. It needs no GPU.
//!
//! A [`Level`] is what was loaded, and never changes. A [`World`] starts from one, and holds all that does change.
//! [`Triggers`] and the `Walker` are the stock rules. A world calls neither, so a game uses those that it wants.
//!
//! ```
//! use glyphray::glam::{Vec3, vec3};
//! use glyphray::world::{Entity, World};
//! use glyphray::{Camera, Color, Level, Light, Object, Scene, Shape};
//!
//! let mut lamp = Level::new();
//! lamp.add_object(Object::new(Shape::Sphere).with_shadows(false), &[]);
//! lamp.add_light(Light::point(Vec3::ZERO, Color::WHITE, 4.0), &[]);
//!
//! let mut world = World::new(Level::new());
//! world.add_prefab("lamp", lamp);
//! let id = world.spawn(Entity::new("lamp").with_prefab("lamp").with_property("fuel", 3));
//! let saved = world.snapshot();
//!
//! world.get_mut(id).unwrap().set_position(vec3(0.0, 2.0, 0.0));
//! world.step();
//! let mut scene = Scene::new();
//! world.add_to(&mut scene, Camera::new(vec3(0.0, 1.0, 5.0), Vec3::ZERO), world.time());
//!
//! world.restore(&saved)?;
//! assert_eq!(world.get(id).unwrap().position(), Vec3::ZERO);
//! # Ok::<(), glyphray::world::WorldError>(())
//! ```

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "a game's rules are played by the command")
)]

mod actor;
#[cfg(feature = "collision")]
mod actors;
mod appearance;
mod assets;
#[cfg(feature = "collision")]
mod collision;
mod draw;
#[cfg(feature = "collision")]
mod dynamics;
mod entities;
mod entity;
mod error;
mod event;
mod flat_state;
mod kinds;
mod liquids;
#[cfg(feature = "collision")]
mod navigation;
#[cfg(feature = "collision")]
mod physics_state;
#[cfg(feature = "collision")]
mod players;
mod pools;
mod poses;
#[cfg(feature = "collision")]
mod ragdolls;
#[cfg(feature = "cli")]
pub(crate) mod replication;
#[cfg(feature = "cli")]
mod request;
#[cfg(feature = "collision")]
mod routes;
#[cfg(feature = "collision")]
mod simulation;
mod snapshot;
#[cfg(all(test, feature = "collision"))]
mod tests;
mod trigger_state;
mod triggers;
#[cfg(feature = "collision")]
mod walker;
mod walker_state;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

pub use entity::{AttachedJoint, Entity, EntityId, Visibility};
pub use error::WorldError;
pub use event::WorldEvent;
pub use snapshot::Snapshot;
pub use triggers::Triggers;
#[cfg(feature = "collision")]
pub use walker::{Command, Walker};

#[cfg(feature = "collision")]
pub(crate) use actors::Hit;
#[cfg(feature = "collision")]
pub(crate) use navigation::{Navigator, Progress, Target};
#[cfg(feature = "collision")]
pub(crate) use players::Players;
#[cfg(feature = "cli")]
pub(crate) use request::Request;
#[cfg(feature = "cli")]
pub(crate) use walker_state::{angles_along, direction_of};

use self::actor::Footing;
use self::appearance::Frame;
use self::assets::{Assets, FIRST_ENTITY_ID};
use self::draw::PristineBatch;
use self::entities::{Entities, Node};
use self::flat_state::FlatState;
use self::pools::Liquids;
use self::trigger_state::TriggerStates;
use self::walker_state::WalkerState;
use crate::level::{Level, Parts, Value};
use crate::scene::{Camera, Scene};

/// Steps a second, and the length of one.
pub(crate) const STEP_RATE: f64 = 60.0;
pub(crate) const STEP_SECONDS: f32 = 1.0 / STEP_RATE as f32;

#[cfg(feature = "collision")]
type OwnSolver = Arc<dyn Fn(&mut World) + Send + Sync>;

/// A level in play. The [module](self) has an example.
///
/// Positions are in the world's coordinates, where Y is up, whichever axis is up in the level's file.
#[derive(Clone)]
pub struct World {
    /// Whatever the game wants to keep that belongs to no entity. It goes [from level to level](Self::carry_over).
    pub properties: BTreeMap<String, Value>,
    /// The acceleration with which rigid bodies, cloth and fluid fall. Players have their own.
    pub gravity: Vec3,
    assets: Assets,
    entities: Entities,
    players: Vec<EntityId>,
    time: f64,
    /// Those that the last step published, and those that the next will.
    events: Vec<WorldEvent>,
    pending: Vec<WorldEvent>,
    /// The slots that have been teleported or filled since the last step.
    teleported: BTreeSet<u32>,
    /// The stock rules' state is here so that a snapshot holds it.
    pub(crate) walkers: BTreeMap<EntityId, WalkerState>,
    flat_players: BTreeMap<EntityId, FlatState>,
    pub(crate) triggers: Option<TriggerStates>,
    /// What the scripts keep, in a form of their own.
    pub(crate) script_state: Option<serde_json::Value>,
    #[cfg(feature = "collision")]
    routes: routes::Routes,
    #[cfg(feature = "collision")]
    simulations: physics_state::simulation::Simulations,
    #[cfg(feature = "collision")]
    simulation_settings: physics_state::simulation::SimulationSettings,
    batch: PristineBatch,
    liquids: Liquids,
    #[cfg(feature = "collision")]
    collision: collision::Collision,
    #[cfg(feature = "collision")]
    dynamics: physics_state::dynamics::Dynamics,
    #[cfg(feature = "collision")]
    own_solver: Option<OwnSolver>,
    #[cfg(feature = "collision")]
    ragdolls: physics_state::ragdolls::Ragdolls,
}

impl World {
    /// A level at time 0, with no players.
    ///
    /// The things that share a [name](Level::names) become an entity with that name, and a prefab too. Each of the
    /// level's [own entities](Level::entities) becomes one with its class and its properties, at its `at`; if its `name`
    /// is that of some things, it is their entity. All else is scenery, which never changes.
    pub fn new(level: impl Into<Arc<Level>>) -> Self {
        let (assets, mut entities) = (Assets::new(level.into()), Entities::default());
        for (_, node) in &assets.originals {
            entities.insert(node.clone());
        }
        let mut world = Self {
            #[cfg(feature = "collision")]
            collision: collision::Collision::new(&assets, &entities),
            #[cfg(feature = "collision")]
            simulations: physics_state::simulation::Simulations::new(&assets),
            #[cfg(feature = "collision")]
            simulation_settings: physics_state::simulation::SimulationSettings::default(),
            liquids: Liquids::new(&assets, &entities),
            properties: assets.level.rules.as_ref().map(|rules| rules.variables.clone()).unwrap_or_default(),
            gravity: assets.gravity(),
            #[cfg(feature = "collision")]
            dynamics: physics_state::dynamics::Dynamics::default(),
            #[cfg(feature = "collision")]
            own_solver: None,
            #[cfg(feature = "collision")]
            ragdolls: physics_state::ragdolls::Ragdolls::default(),
            assets,
            entities,
            players: Vec::new(),
            time: 0.0,
            events: Vec::new(),
            pending: Vec::new(),
            teleported: BTreeSet::new(),
            walkers: BTreeMap::new(),
            flat_players: BTreeMap::new(),
            triggers: None,
            script_state: None,
            #[cfg(feature = "collision")]
            routes: routes::Routes::default(),
            batch: PristineBatch::default(),
        };
        world.update_solids(false);
        #[cfg(feature = "collision")]
        world.schedule_ragdolls();
        world
    }

    /// The level that it began as.
    pub fn level(&self) -> &Arc<Level> {
        &self.assets.level
    }

    /// The seconds that its steps come to.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Advances the time by [`Step::SECONDS`](crate::Step::SECONDS), moves the rigid bodies, brings the solids to where the entities now are,
    /// and publishes the [events](Self::events). Call it once in each step of the game.
    pub fn step(&mut self) {
        #[cfg(feature = "collision")]
        self.prepare_ragdolls();
        self.time += f64::from(STEP_SECONDS);
        #[cfg(feature = "collision")]
        self.step_bodies();
        #[cfg(feature = "collision")]
        self.follow_ragdolls();
        self.update_solids(true);
        #[cfg(feature = "collision")]
        self.wake_floaters();
        #[cfg(feature = "collision")]
        self.note_simulations();
        self.events.clear();
        std::mem::swap(&mut self.events, &mut self.pending);
    }

    /// If time has `passed`, the solids carry what stands on them.
    fn update_solids(&mut self, passed: bool) {
        let (dirty, teleported) = (self.entities.take_dirty(), std::mem::take(&mut self.teleported));
        let carries = |slot: Option<u32>| passed && slot.is_none_or(|slot| !teleported.contains(&slot));
        self.liquids.update((&self.assets, &self.entities), &dirty, self.time, passed);
        #[cfg(feature = "collision")]
        {
            self.collision.update((&self.assets, &self.entities), dirty, self.time, carries);
            self.dynamics.has_missed_changes |= !passed;
        }
        #[cfg(not(feature = "collision"))]
        let _ = (dirty, carries);
    }

    /// The scenery's solids stay in their BVH.
    fn replace_entities(&mut self, mut entities: Entities, time: f64) {
        entities.mark_all_dirty();
        #[cfg(feature = "collision")]
        self.collision.truncate(entities.slot_count());
        #[cfg(feature = "collision")]
        self.simulations.restart();
        (self.entities, self.time) = (entities, time);
        self.update_solids(false);
    }

    /// Adds the world to a scene, as [`Level::add_to`] adds a level. Motions, animations and flames are shown as they
    /// are at `time`, which is [`Self::time`] or near it.
    pub fn add_to(&self, scene: &mut Scene, camera: Camera, time: f64) {
        let lag = ((self.time - time) as f32 / STEP_SECONDS).clamp(0.0, 1.0);
        #[cfg(feature = "collision")]
        let first = scene.objects.len();
        draw::add_to(scene, &Frame { assets: &self.assets, entities: &self.entities, camera, time, lag }, &self.batch);
        #[cfg(feature = "collision")]
        self.add_bodies_at_exits(scene, first, time);
        #[cfg(feature = "collision")]
        self.add_ragdolls_to(scene, time, lag);
        #[cfg(feature = "collision")]
        self.add_steps_to(scene);
    }

    /// Gives a name to a look that entities can [have](Entity::prefab), in place of any with that name.
    ///
    /// A prefab is a level: a model that was loaded, or one that was put together in code. Its objects, lights and pixel
    /// art go where the entity's transform puts its origin, and keep their motions and animations. Pixel art keeps its
    /// size. A snapshot holds only the name, so add the same prefabs in each run.
    pub fn add_prefab(&mut self, name: &str, level: impl Into<Arc<Level>>) {
        let users = self.entities.iter().filter(|(_, node)| node.entity.prefab.as_deref() == Some(name));
        for index in users.map(|(id, _)| id.index).collect::<Vec<_>>() {
            self.entities.mark_dirty(index);
            self.batch = PristineBatch::default();
        }
        self.assets.kinds.poses.remove(name);
        #[cfg(feature = "collision")]
        self.forget_skeleton(name);
        let parts = Parts::all(&level.into());
        #[cfg(feature = "collision")]
        self.simulations.expect(&parts);
        self.liquids.may_change |= !parts.liquids.is_empty();
        if self.assets.prefabs.insert(name.into(), parts).is_some() {
            self.assets.edition = Arc::default();
        }
    }

    /// Adds an entity. It is drawn at once, and solid from the next [step](Self::step).
    pub fn spawn(&mut self, mut entity: Entity) -> EntityId {
        // One copy of a name stays in the CPU's cache, where one for each entity would not.
        if let Some((name, _)) = entity.prefab.as_ref().and_then(|name| self.assets.prefabs.get_key_value(name)) {
            entity.prefab = Some(name.clone());
        }
        let id = self.entities.insert(Node::new(entity));
        self.teleported.insert(id.index);
        self.send(WorldEvent::Spawned(id));
        id
    }

    /// Removes an entity and its descendants. Says whether there was one.
    pub fn remove(&mut self, id: EntityId) -> bool {
        let removed = self.entities.remove(id);
        for &id in &removed {
            self.players.retain(|&player| player != id);
            self.walkers.remove(&id);
            self.flat_players.remove(&id);
            self.send(WorldEvent::Removed(id));
            #[cfg(feature = "collision")]
            self.end_ragdoll(id);
        }
        !removed.is_empty()
    }

    /// An entity, unless it has been removed.
    pub fn get(&self, id: EntityId) -> Option<&Entity> {
        Some(&self.entities.get(id)?.entity)
    }

    /// An entity, to move, hide or change in any way. If it is solid, it carries what stands on it.
    pub fn get_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        Some(&mut self.entities.get_mut(id)?.entity)
    }

    /// Every entity, in the order of their ids.
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.entities.iter().map(|(id, node)| (id, &node.entity))
    }

    /// The entity with this name. Of several, it is the one with the lowest id.
    pub fn find(&self, name: &str) -> Option<EntityId> {
        self.entities.find(name)
    }

    /// An entity's name.
    pub fn name(&self, id: EntityId) -> Option<&str> {
        self.entities.get(id)?.name.as_deref()
    }

    /// Names an entity, or takes its name away.
    pub fn set_name(&mut self, id: EntityId, name: Option<&str>) {
        self.entities.set_name(id, name);
    }

    /// An entity's parent.
    pub fn parent(&self, id: EntityId) -> Option<EntityId> {
        self.entities.get(id)?.parent
    }

    /// An entity's children, in the order of their ids.
    pub fn children(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        self.entities.get(id).into_iter().flat_map(|node| node.children.iter().copied())
    }

    /// Makes an entity move, hide and be removed with another, or with none. Its transform is left as it is, and now
    /// counts from the parent.
    ///
    /// It fails if either has been removed, or if an entity would be its own ancestor or have more than 256.
    pub fn set_parent(&mut self, id: EntityId, parent: Option<EntityId>) -> Result<(), WorldError> {
        self.entities.set_parent(id, parent)
    }

    /// From an entity's own space to the world's, through its ancestors.
    pub fn world_transform(&self, id: EntityId) -> Option<Affine3A> {
        Some(self.entities.resolve(self.entities.get(id)?).transform)
    }

    /// Leaves alone an entity that is there already.
    fn set_world_transform(&mut self, id: EntityId, transform: Affine3A) {
        if self.world_transform(id) == Some(transform) {
            return;
        }
        let parent_from_world = self.parent(id).and_then(|parent| self.world_transform(parent)).map(|it| it.inverse());
        if let Some(entity) = self.get_mut(id) {
            entity.transform = parent_from_world.map_or(transform, |parent_from_world| parent_from_world * transform);
        }
    }

    /// Gives an entity a transform in the world, in one jump: what stands on it is left behind. A dynamic body comes to
    /// rest. A player of the stock walker comes to rest, looking along the transform's -Z.
    pub fn teleport(&mut self, id: EntityId, transform: Affine3A) {
        #[cfg(feature = "collision")]
        self.teleport_bones(id, transform);
        self.set_world_transform(id, transform);
        self.note_jump(id);
        for id in self.entities.with_descendants(id) {
            if let Some(rigid) = self.entities.get_mut(id).and_then(|node| node.rigid.as_mut()) {
                rigid.earlier = None;
                if !rigid.body.is_kinematic {
                    (rigid.body.velocity, rigid.body.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
                }
            }
        }
        self.flat_players.remove(&id);
        if let Some(walker) = self.walkers.get_mut(&id) {
            walker.teleport(transform);
        }
    }

    fn note_jump(&mut self, id: EntityId) {
        for id in self.entities.with_descendants(id) {
            self.teleported.insert(id.index);
            self.forget_motion(id);
        }
    }

    /// An entity has jumped to where it is, so it is not drawn on the way there, and rides on nothing.
    fn forget_motion(&mut self, id: EntityId) {
        if let Some(actor) = self.entities.existing_actor_mut(id) {
            (actor.at, actor.moved, actor.footing) = (None, Vec3::ZERO, Footing::Unknown);
        }
    }

    /// The entity that a `Contact` or a [`Pick`](crate::Pick) is of, given its `id`. Scenery has none.
    ///
    /// An entity's objects and sprites have ids of 2³⁰ and above, in place of their own.
    pub fn owner_of(&self, id: usize) -> Option<EntityId> {
        let index = u32::try_from(id).ok()?.checked_sub(FIRST_ENTITY_ID)?;
        Some(self.entities.at_index(index)?.0)
    }

    /// Makes an entity a player: [`Triggers`] watch its position, and it goes [from level to level](Self::carry_over).
    /// It stays one until it is removed.
    pub fn add_player(&mut self, id: EntityId) {
        if self.get_mut(id).is_some() && !self.players.contains(&id) {
            self.players.push(id);
        }
    }

    /// The players, in the order in which they joined.
    pub fn players(&self) -> &[EntityId] {
        &self.players
    }

    /// Queues an event for the next [step](Self::step) to publish.
    pub fn send(&mut self, event: WorldEvent) {
        self.pending.push(event);
    }

    /// What the last [step](Self::step) published: all that was sent since the step before, in order. Any number of
    /// readers can go through them, and the next step drops them.
    pub fn events(&self) -> &[WorldEvent] {
        &self.events
    }

    /// Jumps to another time.
    #[cfg(feature = "cli")]
    pub(crate) fn set_time(&mut self, time: f64) {
        self.time = time;
        self.update_solids(false);
    }

    #[cfg(feature = "cli")]
    pub(crate) fn has_prefab(&self, name: &str) -> bool {
        self.assets.prefabs.contains_key(name)
    }

    /// Whether an entity may have changed since the last step, or may in the next. Cloth and fluid always may.
    #[cfg(feature = "cli")]
    pub(crate) fn has_changes(&self) -> bool {
        let moves = |(_, body): (_, &crate::level::RigidBody)| match body.is_kinematic {
            true => (body.velocity, body.angular_velocity) != (Vec3::ZERO, Vec3::ZERO),
            false => !body.is_asleep,
        };
        self.entities.has_dirty() || self.simulations.is_running() || self.rigid_bodies().any(moves)
    }
}

#[cfg(feature = "collision")]
impl World {
    /// The scenery and the entities as they were at the last [step](Self::step), for collision queries.
    /// [`Self::owner_of`] says whose a solid is; one of the scenery has its object's index in the level as its id.
    pub fn solids(&self) -> &crate::physics::Solids {
        &self.collision.solids
    }

    /// If a point that moves from `from` to `to` goes into a portal, the transform that takes it out of the exit.
    pub fn passage(&self, from: Vec3, to: Vec3) -> Option<Affine3A> {
        self.collision.portals((&self.assets, &self.entities), self.time).find_map(|portal| portal.passage(from, to))
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "World({} entities at {} s)", self.entities.len(), self.time)
    }
}
