//! All that a player's next step depends on, exactly, so that their guest can take the same steps.

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::world::actor::Footing;
use crate::world::flat_state::FlatState;
use crate::world::kinds::yaw_of;
use crate::world::walker_state::WalkerState;
use crate::world::{EntityId, World};

/// What varies in length comes last, so that a delta finds the rest where it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OwnPlayer {
    pub(super) player: EntityId,
    pub(super) figure: EntityId,
    position: Vec3,
    figure_yaw: f32,
    walking: Option<Walking>,
    flat: Option<(FlatState, Footing)>,
    /// Where the solid that is stood on is.
    ground: Option<Vec3>,
}

/// A save leaves out the fields of a `WalkerState` that have their defaults, which this format cannot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Walking {
    angles: Vec2,
    velocity: Vec3,
    push: Vec3,
    lag: f32,
    grace: u8,
    flags: [bool; 4],
    ground: Option<(usize, u32)>,
}

fn ground_of(world: &World, player: EntityId) -> Option<Vec3> {
    match world.walkers.get(&player) {
        Some(state) => Some(world.solids().bounds_of(state.ground?)?.center()),
        None => match world.actor(world.figure_of(player))?.footing {
            Footing::On(solid, _) => world.position_of(world.owner_of(solid)?),
            _ => None,
        },
    }
}

impl OwnPlayer {
    pub fn of(world: &World, player: EntityId) -> Self {
        let figure = world.figure_of(player);
        let walking = |state: &WalkerState| {
            let WalkerState { angles, velocity, push, lag, grace, ground, .. } = *state;
            let flags = [state.is_flying, state.is_teleported, state.is_wet, state.is_climbing_out];
            Walking { angles, velocity, push, lag, grace, flags, ground }
        };
        let flat = || {
            let state = world.flat_players.get(&player).copied().unwrap_or_default();
            (FlatState { camera: None, ..state }, world.actor(figure).map(|actor| actor.footing).unwrap_or_default())
        };
        Self {
            player,
            figure,
            position: world.position_of(player).unwrap_or_default(),
            figure_yaw: world.get(figure).map_or(0.0, |figure| yaw_of((-figure.transform.z_axis).into())),
            walking: world.walkers.get(&player).map(walking),
            flat: world.is_flat().then(flat),
            ground: ground_of(world, player),
        }
    }

    /// Whether a replica can take it. A host could send anything.
    pub fn is_sound(&self) -> bool {
        let is_tame = |vector: Vec3| vector.abs().cmple(Vec3::splat(1e18)).all();
        let walking = self.walking.iter().flat_map(|it| [it.angles.extend(it.lag), it.velocity, it.push]);
        let flat =
            self.flat.iter().flat_map(|(it, _)| [it.velocity.extend(it.drift.unwrap_or(0.0)), it.push.extend(0.0)]);
        let has_ids = [self.player, self.figure].iter().all(|id| id.index < super::codec::MOST_SLOTS);
        has_ids
            && [self.position, Vec3::X * self.figure_yaw]
                .into_iter()
                .chain(self.ground)
                .chain(walking)
                .chain(flat)
                .all(is_tame)
    }

    /// Puts a replica's player, who has these ids, in this state. Their camera stays as it is.
    pub(super) fn restore(&self, world: &mut World, [player, figure]: [EntityId; 2]) {
        let mut rotation = Quat::IDENTITY;
        if let Some(Walking { angles, velocity, push, lag, grace, flags, ground }) = self.walking {
            let (state, [is_flying, is_teleported, is_wet, is_climbing_out]) =
                (world.walkers.entry(player).or_default(), flags);
            *state = WalkerState {
                angles,
                velocity,
                push,
                lag,
                grace,
                ground,
                is_flying,
                is_teleported,
                is_wet,
                is_climbing_out,
                ..*state
            };
            rotation = Quat::from_rotation_y(-angles.x.to_radians());
            if let Some(entity) = world.get_mut(figure) {
                let turn = Quat::from_rotation_y(self.figure_yaw);
                entity.transform = Affine3A::from_rotation_translation(turn, entity.position());
            }
        }
        if let Some((state, footing)) = self.flat {
            let own = world.flat_players.entry(player).or_default();
            *own = FlatState { camera: own.camera, ..state };
            world.actor_mut(figure).into_iter().for_each(|actor| actor.footing = footing);
        }
        // A platform is shown a little in the past, and its rider has to be where it is shown.
        let shift = ground_of(world, player).zip(self.ground).map(|(shown, real)| shown - real);
        let shift = shift.filter(|shift| shift.length() < 4.0 * world.unit()).unwrap_or_default();
        world.set_world_transform(player, Affine3A::from_rotation_translation(rotation, self.position + shift));
    }
}
