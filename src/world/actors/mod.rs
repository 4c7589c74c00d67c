//! What a game's scripts and players do with entities, in the world or on the canvas alike.

mod bodies;
mod posing;

use std::sync::Arc;

use glam::Vec3;

pub(crate) use self::bodies::Hit;
use super::actor::Actor;
use super::{Entity, EntityId, World};
use crate::level::rules::{PlayerView, Setup};
use crate::level::triggers::PLAYER;

/// A property, so that it goes with its player from level to level.
const PLAYER_NAME: &str = "[name]";

impl World {
    /// Whether it is a game on the canvas, where positions are pixels and Y is down.
    pub(crate) fn is_flat(&self) -> bool {
        self.assets.kinds.is_flat
    }

    pub(crate) fn player_view(&self) -> PlayerView {
        self.assets.kinds.view
    }

    /// What stands for a metre: the player's height over a person's, or on the canvas a tile.
    pub(crate) fn unit(&self) -> f32 {
        self.assets.kinds.unit
    }

    /// As the level places the entity, or else as its kind has it.
    pub(crate) fn setup_of(&self, id: EntityId) -> Option<&Arc<Setup>> {
        self.assets.setup_of(self.entities.get(id)?)
    }

    /// Adds an entity of a kind, with the middle of its base at a point. Players are spawned by [`Players`](super::Players).
    pub(crate) fn spawn_kind(&mut self, name: &str, at: Vec3) -> Option<EntityId> {
        let setup = self.assets.kinds.setups.get(name).filter(|_| name != PLAYER)?;
        let mut entity = Entity::new(name).with_prefab(name).at(at);
        self.assets.kinds.apply(setup, &mut entity);
        let body = setup.rigid_body.map(|body| body.turned(self.level().up().world_from_level().matrix3));
        let id = self.spawn(entity);
        self.entities.set_rigid_body(id, body);
        let since = self.time;
        self.schedule_ragdoll(id, since);
        *self.entities.actor_mut(id)? = Actor { since, ..Actor::default() };
        Some(id)
    }

    /// An entity's actor, to change. It then counts as changed itself, so that a snapshot holds it.
    pub(super) fn actor_mut(&mut self, id: EntityId) -> Option<&mut Actor> {
        if self.entities.get(id)?.is_pristine {
            self.entities.get_mut(id);
        }
        self.entities.actor_mut(id)
    }

    pub(super) fn actor(&self, id: EntityId) -> Option<&Actor> {
        self.entities.get(id)?.actor.as_deref()
    }

    /// The player whose figure this is, or who it is.
    pub(crate) fn player_of(&self, figure: EntityId) -> Option<EntityId> {
        let node = self.entities.get(figure)?;
        Some(node.parent.filter(|_| node.entity.class == PLAYER).unwrap_or(figure))
            .filter(|id| self.players.contains(id))
    }

    /// What scripts know as a player: a child that has the kind's look and behaviours, with its position at the feet.
    /// In a level with no rules, it is the player itself.
    pub(crate) fn figure_of(&self, player: EntityId) -> EntityId {
        self.children(player).find(|&id| self.get(id).is_some_and(|it| it.class == PLAYER)).unwrap_or(player)
    }

    /// Only the players of a hosted game have one.
    pub(crate) fn player_name(&self, player: EntityId) -> Option<&str> {
        self.get(player)?.properties.get(PLAYER_NAME)?.as_text()
    }

    pub(crate) fn set_player_name(&mut self, player: EntityId, name: &str) {
        self.get_mut(player).into_iter().for_each(|it| _ = it.properties.insert(PLAYER_NAME.to_owned(), name.into()));
    }

    /// In the world, whatever its parent.
    pub(crate) fn position_of(&self, id: EntityId) -> Option<Vec3> {
        Some(self.world_transform(id)?.translation.into())
    }

    /// Moves an entity through anything, with what stands on it. A figure takes its player.
    pub(crate) fn set_position(&mut self, id: EntityId, at: Vec3) -> Option<()> {
        let node = self.entities.get_mut(id)?;
        match node.parent {
            None => node.entity.set_position(at),
            Some(_) => self.shift(id, at - self.position_of(id)?),
        }
        Some(())
    }

    pub(crate) fn entity_count(&self) -> usize {
        self.entities.len()
    }

    /// Moves an entity through anything, and a figure with its player.
    pub(super) fn shift(&mut self, id: EntityId, by: Vec3) {
        let id = self.player_of(id).unwrap_or(id);
        if let Some(mut transform) = self.world_transform(id) {
            transform.translation += glam::Vec3A::from(by);
            self.set_world_transform(id, transform);
        }
    }

    /// Puts an entity's origin at a point, in one jump. A figure takes its player, who comes to rest and looks as before.
    pub(crate) fn place(&mut self, id: EntityId, feet: Vec3) {
        let (Some(at), id) = (self.position_of(id), self.player_of(id).unwrap_or(id)) else { return };
        let Some(mut transform) = self.world_transform(id).filter(|_| feet.is_finite()) else { return };
        // Not by `feet - at` alone: an entity that is nowhere has to come back, and to just this point.
        let offset = Some(Vec3::from(transform.translation) - at).filter(|offset| offset.is_finite());
        transform.translation = (feet + offset.unwrap_or_default()).into();
        let angles = self.walkers.get(&id).map(|state| state.angles);
        self.teleport(id, transform);
        if let Some((state, angles)) = self.walkers.get_mut(&id).zip(angles) {
            state.angles = angles;
        }
    }
}
