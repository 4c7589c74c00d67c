//! A player's speed and aim, for scripts.

use glam::Vec3;

use crate::level::rules::PlayerView;
use crate::world::walker::GRAVITY;
use crate::world::walker_state::direction_of;
use crate::world::{EntityId, World};

/// In tiles a second, each second. The usual jump then lasts three quarters of a second.
const FLAT_GRAVITY: f32 = 46.0;
/// No push is faster, in metres a second.
const FASTEST: f32 = 1000.0;

impl World {
    /// The acceleration with which the player falls.
    pub(crate) fn player_gravity(&self) -> Vec3 {
        let usual = if self.is_flat() { FLAT_GRAVITY * self.unit() } else { GRAVITY * self.assets.kinds.height };
        let own = self.level().rules.as_ref().and_then(|rules| rules.player.gravity);
        if self.has_gravity() { -self.up() * own.unwrap_or(usual) } else { Vec3::ZERO }
    }

    /// That of a player, by their figure.
    pub(crate) fn velocity(&self, figure: EntityId) -> Option<Vec3> {
        let player = self.player_of(figure)?;
        let on_canvas = || self.flat_players.get(&player).map(|state| (state.velocity + state.push).extend(0.0));
        Some(self.walkers.get(&player).map(|state| state.velocity + state.push).or_else(on_canvas).unwrap_or_default())
    }

    /// Pushes or bounces a player. What goes along the ground is added to their own walk, and wears off.
    pub(crate) fn set_velocity(&mut self, figure: EntityId, velocity: Vec3) {
        let Some(player) = self.player_of(figure).filter(|_| velocity.length_squared().is_finite()) else { return };
        let (velocity, has_gravity) = (velocity.clamp_length_max(FASTEST * self.unit()), self.has_gravity());
        if self.is_flat() {
            let state = self.flat_players.entry(player).or_default();
            if has_gravity && velocity.y != state.velocity.y {
                (state.velocity.y, state.rising, state.grace) = (velocity.y, None, 0);
            }
            state.push = velocity.truncate() - state.velocity;
        } else if let Some(state) = self.walkers.get_mut(&player) {
            if velocity.y > state.velocity.y.max(0.0) {
                (state.ground, state.grace) = (None, 0);
            }
            state.velocity.y = velocity.y;
            state.push = velocity - state.velocity;
        }
    }

    /// The way that something would shoot: where a first-person player looks, and else the way that it faces.
    pub(crate) fn aim(&self, figure: EntityId) -> Vec3 {
        let walker = self.player_of(figure).and_then(|player| self.walkers.get(&player));
        let looking = walker.filter(|_| self.player_view() == PlayerView::FirstPerson);
        looking.map_or_else(|| self.facing(figure), |state| direction_of(state.angles))
    }
}
