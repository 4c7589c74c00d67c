//! Saves of format 1, which hold one walker and a level's triggers. They are migrated once the level is at hand.

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::state::{Fit, State};
use crate::world::World;
use crate::world::assets::object_id;
use crate::world::entity::{Entity, Visibility};
use crate::world::error::WorldError;
use crate::world::trigger_state::{TargetState, TriggerState, TriggerStates};
use crate::world::walker_state::WalkerState;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Save {
    player: Player,
    progress: Progress,
}

/// In the world's coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Player {
    eye: Vec3,
    gaze: Vec2,
    is_flying: bool,
    /// The index of an object in the level.
    ground: Option<usize>,
    velocity: Vec3,
    grace: u8,
    lag: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Progress {
    time: f64,
    triggers: Vec<TriggerState>,
    targets: Vec<Target>,
    shakes: Vec<bool>,
    fades: Vec<[Option<f64>; 2]>,
}

/// In the level's coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Target {
    name: String,
    at: Vec3,
    velocity: Vec3,
    is_hidden: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    slide: Option<(Vec3, f32)>,
}

impl Save {
    /// `world` is as its level starts.
    pub fn migrate(&self, mut world: World, fit: Fit) -> Result<State, WorldError> {
        let Progress { time, mut triggers, targets, shakes, fades } = self.progress.clone();
        let level = world.level().clone();
        for target in &targets {
            let entity = world.find(&target.name).and_then(|id| world.get_mut(id));
            let entity = match entity {
                Some(entity) => entity,
                None if fit == Fit::Lenient => continue,
                None => return Err(WorldError::new(format!("the level has no {:?}", target.name))),
            };
            entity.set_position(level.up().to_world(target.at));
            entity.visibility = if target.is_hidden { Visibility::ShadowOnly } else { Visibility::Visible };
        }

        let Player { eye, gaze, is_flying, ground, velocity, grace, lag } = self.player;
        let transform = Affine3A::from_rotation_translation(Quat::from_rotation_y(-gaze.x.to_radians()), eye);
        let player = world.spawn(Entity { transform, is_solid: false, ..Entity::new("walker") });
        world.add_player(player);
        let ground = ground.map(|index| {
            let owner = level.names.iter().find(|(_, named)| named.objects.contains(&index));
            let of_entity = owner.and_then(|(name, named)| Some((world.find(name)?, index - named.objects.start)));
            of_entity.map_or((index, 0), |(id, part)| (object_id(id) as usize, part as u32))
        });
        let walker = WalkerState { angles: gaze, is_flying, velocity, ground, grace, lag, ..WalkerState::default() };
        world.walkers.insert(player, walker);

        for trigger in triggers.iter_mut().filter(|trigger| trigger.was_firing) {
            trigger.players = vec![player];
        }
        let targets = targets.into_iter().map(|Target { name, velocity, slide, .. }| TargetState {
            name,
            velocity,
            slide,
            goal: None,
        });
        world.triggers =
            Some(TriggerStates { triggers, targets: targets.collect(), shakes, fades, centers: Vec::new() });
        world.time = time;
        world.pending.clear();
        Ok(State::of(&world))
    }
}
