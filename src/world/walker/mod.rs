//! The stock first-person movement.

mod command;
mod mover;
mod portals;
mod swimming;

use std::path::Path;

use glam::{Affine3A, Quat, Vec3};

pub use self::command::Command;
pub(super) use self::mover::GRAVITY;
use self::mover::{Mover, capsule};
use super::assets::object_id;
use super::entity::{Entity, EntityId};
use super::error::WorldError;
use super::walker_state::{WalkerState, angles_along, direction_of, facing};
use super::{World, WorldEvent};
use crate::level::Level;
use crate::level::triggers::{PlayerStart, USUAL_HEIGHT};
use crate::scene::Camera;

/// A player who is this many heights of the eye under the level has fallen out of it.
const KILL_DEPTH: f32 = 12.0;

/// The stock first-person movement, for any number of players: walking, jumping, swimming, flying, platforms and portals.
///
/// A player is an entity of the class `walker`. Its position is the eye, and it stays upright as it turns. It is not
/// solid, so players pass through each other. The rest of its state is kept in the world.
///
/// ```
/// use glyphray::world::{Command, Walker, World};
///
/// let text = "format = 1\n[[box]]\nsize = [40, 1, 40]\n[[entity]]\nclass = 'player'\nat = [0, 2.1, 0]";
/// let mut world = World::new(glyphray::parse_level(text, "yard.toml")?.level);
/// let walker = Walker::of_level(world.level(), "yard.toml")?;
/// let player = walker.spawn(&mut world);
///
/// let mut command = Command::default();
/// command.walk.y = 1.0;
/// for _ in 0..60 {
///     world.step();
///     walker.step(&mut world, player, command);
/// }
/// assert!(world.get(player).unwrap().position().z < -3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// Where a player's eye starts.
    pub start: Vec3,
    /// The direction in which they look at first.
    pub toward: Vec3,
    /// Of the eye, above the feet. Gravity and the body's size follow it.
    pub height: f32,
    /// Of a walk, in units a second.
    pub speed: f32,
    /// The height of a jump.
    pub jump: f32,
    /// The camera's vertical field of view, in degrees.
    pub fov: f32,
    /// The highest step, where it does not follow the height.
    step: Option<f32>,
    /// Likewise.
    gravity: Option<f32>,
    /// The level's lowest point.
    bottom: f32,
}

impl Walker {
    /// A person in metres, who starts with their eye at this point and looks along -Z.
    pub fn new(level: &Level, start: Vec3) -> Self {
        let (height, bottom) = (USUAL_HEIGHT, level.bounds().map_or(0.0, |bounds| level.up().to_world(bounds.min).y));
        Self {
            start,
            toward: Vec3::NEG_Z,
            height,
            speed: 2.5 * height,
            jump: 0.65 * height,
            fov: 60.0,
            step: None,
            gravity: level.rules.as_ref().and_then(|rules| rules.player.gravity),
            bottom,
        }
    }

    /// As the level's `player` entity says, or a Quake map's start. `path` is its file, for errors.
    pub fn of_level(level: &Level, path: impl AsRef<Path>) -> Result<Self, WorldError> {
        let PlayerStart { eye, toward, height, speed, jump, step, fov } =
            PlayerStart::read(level, path.as_ref()).map_err(WorldError::new)?;
        let (start, toward) = (level.up().to_world(eye), level.up().to_world(toward));
        Ok(Self { toward, height, speed, jump, fov, step, ..Self::new(level, start) })
    }

    /// Adds a [player](World::players) at the start.
    pub fn spawn(&self, world: &mut World) -> EntityId {
        let player = world.spawn(Entity { is_solid: false, ..Entity::new("walker") });
        world.add_player(player);
        self.respawn(world, player);
        player
    }

    /// Puts a player back at the start, at rest.
    pub fn respawn(&self, world: &mut World, player: EntityId) {
        self.put(world, player, self.start, self.toward);
    }

    pub(crate) fn put(&self, world: &mut World, player: EntityId, eye: Vec3, toward: Vec3) {
        let mut state = world.walkers.get(&player).copied().unwrap_or_default();
        state.teleport(facing(eye, toward));
        let mut mover = Mover { walker: self, world, eye, state };
        mover.stand_up();
        store(mover.eye, mover.state, world, player);
    }

    /// Moves a player by a step. Call it just after [`World::step`]. One who falls out of the level is respawned.
    pub fn step(&self, world: &mut World, player: EntityId, command: Command) {
        if !self.advance(world, player, command) {
            self.respawn(world, player);
        }
    }

    /// Says whether the player is still in the level.
    pub(super) fn advance(&self, world: &mut World, player: EntityId, command: Command) -> bool {
        let Some((before, state)) = load(world, player) else { return true };
        let mut mover = Mover { walker: self, world, eye: before, state };
        if state.is_teleported {
            mover.state.is_flying ^= command.toggles_flight;
            mover.stand_up();
        } else {
            mover.state.earlier = Some((before - Vec3::Y * state.lag, state.angles));
            mover.step(command.clamped());
            mover.pass_portals(before, state);
        }
        let immersion = mover.immersion();
        let Mover { eye, state: after, .. } = mover;
        if let Some(immersion) = immersion.filter(|_| !state.is_wet && !state.is_teleported) {
            let (point, speed) = (eye.with_y(immersion.surface), (state.velocity + state.push).length());
            world.send(WorldEvent::Splash { entity: player, liquid: immersion.owner, point, speed });
        }
        let state = WalkerState { is_wet: immersion.is_some(), ..after };
        store(eye, state, world, player);
        let is_finite = (eye + state.velocity + state.angles.extend(state.lag)).is_finite();
        is_finite && (state.is_flying || eye.y >= self.kill_height())
    }

    /// Whether a player is [flying](Command::toggles_flight).
    pub fn is_flying(&self, world: &World, player: EntityId) -> bool {
        world.walkers.get(&player).is_some_and(|state| state.is_flying)
    }

    pub(crate) fn kill_height(&self) -> f32 {
        self.bottom.min(self.start.y) - KILL_DEPTH * self.height
    }

    /// What a player sees, a `share` of the way from the step before to the last. For smooth motion at any frame rate,
    /// give it [`Moment::since_step`](crate::Moment::since_step) over [`Step::SECONDS`](crate::Step::SECONDS); for the
    /// latest, 1. A player who has been removed sees from the start.
    pub fn camera(&self, world: &World, player: EntityId, share: f32) -> Camera {
        let (position, angles, earlier) = match load(world, player) {
            Some((eye, state)) => (eye - Vec3::Y * state.lag, state.angles, state.earlier),
            None => (self.start, angles_along(self.toward), None),
        };
        let ((earlier_position, earlier_angles), share) =
            (earlier.unwrap_or((position, angles)), share.clamp(0.0, 1.0));
        let eye = earlier_position.lerp(position, share);
        let ahead = direction_of(earlier_angles).lerp(direction_of(angles), share);
        // Far ahead, so that rounding does not turn the view when the eye is far from the origin.
        Camera::new(eye, eye + ahead * (self.height * 8.0).max(eye.length() / 16.0)).with_fov(self.fov)
    }
}

impl World {
    /// Whether moving an entity by `by` would press a walker, whose eye is at this `height`, against another solid.
    pub(super) fn would_crush_walker(&self, id: EntityId, by: Vec3, height: f32) -> bool {
        let family = self.entities.with_descendants(id);
        let moves = |solid: usize| family.iter().any(|&id| object_id(id) as usize == solid);
        let on_foot = self.walkers.iter().filter(|(_, state)| !state.is_flying && by.is_finite());
        let mut eyes = on_foot.filter_map(|(&player, _)| self.world_transform(player));
        eyes.any(|eye| self.solids().would_crush(moves, by, capsule(eye.translation.into(), height)))
    }
}

/// An entity that has not walked before looks along its -Z.
fn load(world: &World, player: EntityId) -> Option<(Vec3, WalkerState)> {
    let transform = world.world_transform(player)?;
    let first = || WalkerState { angles: angles_along((-transform.z_axis).into()), ..WalkerState::default() };
    Some((transform.translation.into(), world.walkers.get(&player).copied().unwrap_or_else(first)))
}

fn store(eye: Vec3, state: WalkerState, world: &mut World, player: EntityId) {
    if world.get(player).is_some() {
        let yaw = Quat::from_rotation_y(-state.angles.x.to_radians());
        world.set_world_transform(player, Affine3A::from_rotation_translation(yaw, eye));
        world.walkers.insert(player, WalkerState { is_teleported: false, ..state });
    }
}
