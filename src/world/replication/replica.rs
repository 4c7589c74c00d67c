//! A guest's world. Other entities are interpolated between tables, and its own player is predicted from its commands.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Mat3A, Vec3};

use super::motion::quantum;
use super::own_player::OwnPlayer;
use super::table::{Appearance, Description, Record, Table};
use crate::level::Level;
use crate::level::triggers::PLAYER;
use crate::world::entities::Node;
use crate::world::physics_state::ragdolls::Ragdoll;
use crate::world::{Command, Entity, EntityId, Players, Visibility, World};

/// With no newer table, things go on as they were going for so many ticks.
const LONGEST_GUESS: f32 = 9.0;
/// The share of a correction that is made up in each step. One of more metres than this is made at once.
const SMOOTHING: f32 = 0.12;
const LONGEST_SMOOTHED: f32 = 2.0;

pub(crate) struct Replica {
    pub world: World,
    pub player: EntityId,
    figure: EntityId,
    /// The table whose entities the world has.
    shown: Table,
    /// Where the player is predicted to be. They are drawn `offset` from there, so that a correction is no jolt.
    predicted: Vec3,
    offset: Vec3,
}

impl Replica {
    pub fn new(level: Level, players: &Players, own: &OwnPlayer) -> Self {
        let mut world = World::new(level);
        world.assets.kinds.give_players_a_look(&world.assets.level, &mut world.assets.prefabs);
        let (player, figure) = (own.player, if world.level().rules.is_some() { own.figure } else { own.player });
        let entity = |class| Entity { is_solid: false, ..Entity::new(class) };
        world.entities.put(figure, Some(Node::new(entity(PLAYER).with_prefab(PLAYER))));
        world.entities.put(player, Some(Node::new(entity("walker"))));
        // It fails if they are one.
        let _ = world.set_parent(figure, Some(player));
        world.add_player(player);
        players.respawn(&mut world, player);
        own.restore(&mut world, [player, figure]);
        let predicted = world.position_of(player).unwrap_or_default();
        Self { world, player, figure, shown: Table::default(), predicted, offset: Vec3::ZERO }
    }

    fn place_player(&mut self, at: Vec3) {
        if self.world.position_of(self.player) != Some(at) {
            self.world.get_mut(self.player).into_iter().for_each(|player| player.set_position(at));
        }
    }

    /// Carrying is left to the host, which has the rigid bodies.
    fn take_step(&mut self, players: &Players, command: Command) {
        players.step(&mut self.world, self.player, Command { grabs: false, throws: false, ..command });
    }

    /// Goes back to where the host has the player, and takes again the steps that it has not yet taken.
    pub fn reconcile(&mut self, players: &Players, own: &OwnPlayer, pending: impl Iterator<Item = Command>) {
        let (player, shown) = (self.player, self.predicted + self.offset);
        let (camera, boom) = (
            self.world.flat_players.get(&player).map(|it| it.camera),
            self.world.walkers.get(&player).map(|it| it.drawn_in),
        );
        // No time passes for the solids, so they carry nobody.
        self.world.update_solids(false);
        own.restore(&mut self.world, [player, self.figure]);
        pending.for_each(|command| self.take_step(players, command));
        self.predicted = self.world.position_of(player).unwrap_or_default();
        let offset = Some(shown - self.predicted).filter(|it| it.length() < LONGEST_SMOOTHED * self.world.unit());
        if let Some(state) = self.world.flat_players.get_mut(&player) {
            state.camera = offset.and(camera).flatten();
        }
        self.world.walkers.get_mut(&player).into_iter().zip(boom).for_each(|(state, boom)| state.drawn_in = boom);
        if offset.is_none() {
            self.world.forget_motion(self.figure);
        }
        self.offset = offset.unwrap_or_default();
        self.place_player(self.predicted + self.offset);
    }

    /// Moves the player by a step, just after [`Self::show`]. With no command, the game stands still.
    pub fn predict(&mut self, players: &Players, command: Option<Command>) {
        self.place_player(self.predicted);
        command.into_iter().for_each(|command| self.take_step(players, command));
        self.predicted = self.world.position_of(self.player).unwrap_or_default();
        if let Some(state) = self.world.walkers.get_mut(&self.player) {
            state.earlier = command.and(state.earlier).map(|(eye, angles)| (eye + self.offset, angles));
        }
        self.offset =
            if self.offset.length() < 1e-3 * self.world.unit() { Vec3::ZERO } else { self.offset * (1.0 - SMOOTHING) };
        self.place_player(self.predicted + self.offset);
        self.world.follow(self.figure);
        self.world.pending.clear();
    }

    /// Takes a step to the moment that is so many `ticks` after a table, on the way to the `next`. Says whether an entity changed.
    pub fn show(&mut self, table: &Table, next: Option<&Table>, ticks: f32, time: f64) -> bool {
        let mut has_changed = table.tick != self.shown.tick && self.take_table(table);
        let (span, quantum) =
            (next.map_or(1.0, |next| next.tick.saturating_sub(table.tick).max(1) as f32), quantum(self.world.unit()));
        let mut find_later = next.map(Table::cursor);
        for (slot, record) in table.slots.iter().filter_map(|(slot, record)| Some((*slot, record.as_ref()?))) {
            let key = |record: &Record| (record.description.generation, record.appearance.jumps);
            let later =
                find_later.as_mut().and_then(|find| find(slot)?.as_ref()).filter(|later| key(later) == key(record));
            let (position, rotation) = match later.map(|later| later.motion.pose(0.0, quantum)) {
                None => record.motion.pose(ticks.min(LONGEST_GUESS), quantum),
                Some(later) => match record.motion.pose(0.0, quantum) {
                    pose if pose == later => pose,
                    pose => (pose.0.lerp(later.0, ticks / span), pose.1.slerp(later.1, ticks / span)),
                },
            };
            let matrix3 = Mat3A::from(Mat3::from_quat(rotation) * record.description.stretch.unwrap_or(Mat3::IDENTITY));
            let id = EntityId { index: slot, generation: record.description.generation };
            has_changed |= !self.is_own(slot) && self.move_to(id, Affine3A { matrix3, translation: position.into() });
        }
        self.hide_players_in_the_way(table);
        let has_passed = std::mem::replace(&mut self.world.time, time) < time;
        has_changed |= self.world.entities.has_dirty() || self.world.simulations.is_running();
        self.world.update_solids(true);
        if has_passed {
            self.world.note_simulations();
        }
        has_changed || has_passed && (self.world.assets.kinds.is_animated || self.world.level().is_animated())
    }

    /// Players pass through each other. Drawing leaves out a figure that the camera is in, but only in a level with rules.
    fn hide_players_in_the_way(&mut self, table: &Table) {
        let (height, has_rules) = (self.world.assets.kinds.height, self.world.level().rules.is_some());
        let records =
            table.slots.iter().take_while(|_| !has_rules).filter_map(|(slot, it)| Some((*slot, it.as_ref()?)));
        for (index, Record { description, .. }) in
            records.filter(|(slot, it)| it.description.class == PLAYER && *slot != self.player.index)
        {
            let (id, eye) =
                (EntityId { index, generation: description.generation }, self.predicted - Vec3::Y * height / 2.0);
            let is_near = self
                .world
                .position_of(id)
                .is_some_and(|feet| (eye - feet).abs().cmplt(Vec3::new(0.5, 1.0, 0.5) * height).all());
            let visibility = if is_near { Visibility::Hidden } else { Visibility::Visible };
            if self.world.get(id).is_some_and(|entity| entity.visibility != visibility) {
                self.world.get_mut(id).into_iter().for_each(|entity| entity.visibility = visibility);
            }
        }
    }

    fn is_own(&self, slot: u32) -> bool {
        slot == self.player.index || slot == self.figure.index
    }

    /// Says whether it is drawn elsewhere than before.
    fn move_to(&mut self, id: EntityId, transform: Affine3A) -> bool {
        if transform.is_finite() && self.world.get(id).is_some_and(|entity| entity.transform != transform) {
            self.world.get_mut(id).into_iter().for_each(|entity| entity.transform = transform);
        }
        let (Some(actor), at) = (self.world.entities.actor_mut(id), Vec3::from(transform.translation)) else {
            return false;
        };
        let moved = at - actor.at.replace(at).unwrap_or(at);
        std::mem::replace(&mut actor.moved, moved) != Vec3::ZERO
    }

    /// Spawns, removes and changes entities to suit a table, and says whether any needed it.
    fn take_table(&mut self, table: &Table) -> bool {
        let (earlier, mut has_changed) = (std::mem::replace(&mut self.shown, table.clone()), false);
        let (mut find_old, mut find_new) = (earlier.cursor(), table.cursor());
        for &(slot, _) in earlier.slots.iter().filter(|(slot, _)| find_new(*slot).is_none()) {
            let original = self.world.assets.originals.get(slot as usize).map(|(_, node)| node.clone());
            self.replace(EntityId { index: slot, generation: 0 }, original);
        }
        for (slot, record) in &table.slots {
            let (old, id) = (
                find_old(*slot),
                EntityId { index: *slot, generation: record.as_ref().map_or(0, |it| it.description.generation) },
            );
            let Some(Record { description, appearance, .. }) = record else {
                if !matches!(old, Some(None)) {
                    self.replace(id, None);
                }
                continue;
            };
            let old = old.and_then(Option::as_ref).filter(|old| is_same(&old.description, description));
            if old.is_none() {
                self.spawn(id, description);
            }
            if old.is_none_or(|old| !is_same(&old.appearance, appearance)) {
                if old.is_some_and(|old| old.appearance.jumps != appearance.jumps) && !self.is_own(*slot) {
                    self.world.note_jump(id);
                }
                self.dress(id, appearance);
                has_changed = true;
            }
        }
        has_changed
    }

    fn replace(&mut self, id: EntityId, node: Option<Node>) {
        if !self.is_own(id.index) {
            self.world.ragdolls.limp.retain(|limp, _| limp.index != id.index);
            self.world.entities.put(id, node);
            self.world.teleported.insert(id.index);
        }
    }

    fn spawn(&mut self, id: EntityId, description: &Description) {
        let Description { origin, class, prefab, name, joint, ragdoll, .. } = description.clone();
        let original = origin.and_then(|origin| self.world.assets.originals.get(origin as usize));
        let properties = original.map(|(_, node)| node.entity.properties.clone()).unwrap_or_default();
        let entity = Entity { prefab: prefab.as_deref().map(Into::into), properties, ..Entity::new(class) };
        let (origin, joint) = (original.and(origin), joint.map(|joint| Box::new(joint.attached())));
        self.replace(id, Some(Node { name, origin, joint, is_limp: ragdoll.is_some(), ..Node::new(entity) }));
        if let Some(((bones, moment), prefab)) = ragdoll.zip(prefab)
            && self.world.skeleton_of(&prefab).is_ok()
        {
            let (was_solid, was_dynamic, resting, tangled) = Default::default();
            self.world
                .ragdolls
                .limp
                .insert(id, Ragdoll { prefab, bones, moment, was_solid, was_dynamic, resting, tangled });
        }
    }

    /// What the player's own figure does is predicted.
    fn dress(&mut self, id: EntityId, appearance: &Appearance) {
        let is_own = self.is_own(id.index);
        if let Some(entity) = self.world.get_mut(id) {
            (entity.visibility, entity.is_solid) = (appearance.visibility, appearance.is_solid && !is_own);
        }
        let Some(actor) = self.world.entities.actor_mut(id) else { return };
        (actor.played, actor.state) = (appearance.played.clone().map(|name| (name, None)), appearance.state.clone());
        if !is_own || actor.played.is_some() {
            actor.since = appearance.since.max(0.0).into();
        }
        if !is_own {
            (actor.activity, actor.footing) = (appearance.activity, appearance.footing);
            (actor.facing, actor.faces_left) = (appearance.facing(), appearance.faces_left);
        }
    }
}

fn is_same<T: PartialEq>(a: &Arc<T>, b: &Arc<T>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}
