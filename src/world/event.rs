use std::path::PathBuf;

use glam::Vec3;

use super::entity::EntityId;
use crate::level::Value;

/// Something that happened in a [`World`](super::World): see [`World::events`](super::World::events).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldEvent {
    /// An entity was spawned. Those that the level starts with have no event.
    Spawned(EntityId),
    /// An entity was removed, by itself or with its parent.
    Removed(EntityId),
    /// A line of text is to be shown.
    Say {
        /// Who it is for; with `None`, everyone.
        player: Option<EntityId>,
        /// The line.
        text: String,
    },
    /// An exit was reached. The game is to change the level.
    Exit {
        /// Who reached it, if a player did.
        player: Option<EntityId>,
        /// The level that it leads to. With none, the game is over.
        level: Option<PathBuf>,
    },
    /// A dynamic body hit something, at 0.4 metres a second or more. Two bodies that hit have one event between them.
    #[doc(alias = "collision")]
    #[non_exhaustive]
    Contact {
        /// The body.
        entity: EntityId,
        /// What it hit; with `None`, scenery.
        other: Option<EntityId>,
        /// Where, in the world.
        point: Vec3,
        /// The direction in which the body was pushed.
        normal: Vec3,
        /// How hard: kilograms times the change in velocity.
        impulse: f32,
        /// How fast the two were closing.
        speed: f32,
    },
    /// A player or a rigid body has come into a liquid.
    #[non_exhaustive]
    Splash {
        /// Who or what it was.
        entity: EntityId,
        /// The liquid's entity, unless it is scenery.
        liquid: Option<EntityId>,
        /// Where it met the liquid.
        point: Vec3,
        /// How fast it was going.
        speed: f32,
    },
    /// An event of the game's own.
    Message {
        /// What happened.
        name: String,
        /// The entity that it is about, if there is one.
        entity: Option<EntityId>,
        /// Anything else. A table holds several things.
        value: Value,
    },
}
