//! The stock first-person movement.

use std::path::Path;

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::assets::object_id;
use super::entity::{Entity, EntityId};
use super::error::WorldError;
use super::kinds::RADIUS;
use super::walker_state::{STEEPEST, WalkerState, angles_along, direction_of, facing};
use super::{STEP_SECONDS, World};
use crate::input::{Actions, Input, Key};
use crate::level::Level;
use crate::level::triggers::{PlayerStart, TALLNESS, USUAL_HEIGHT};
use crate::physics::{Body, Solids};
use crate::scene::Camera;

// Sizes, speeds and accelerations are in heights of the eye.
pub(super) const GRAVITY: f32 = 10.0;
const FASTEST_FALL: f32 = 20.0;
/// A player who is this far under the level has fallen out of it.
const KILL_DEPTH: f32 = 12.0;

/// Degrees a second, for keys.
const TURNING: Vec2 = Vec2::new(130.0, 80.0);
const RUNNING: f32 = 1.8;
const FLYING: f32 = 2.0;
/// The share of a change in speed, or of a step's jolt to the eye, that is made up each step.
const AGILITY: f32 = 0.25;
/// The share of a push that the ground takes away in each step.
const FRICTION: f32 = 0.12;
/// A jump still works for this many steps after the ground has gone: a terminal's frames come late.
const COYOTE_STEPS: u8 = 8;

/// What one player asks for in one step. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// To the right and ahead, each from -1 to 1.
    pub walk: Vec2,
    /// Up, from -1 to 1, while flying.
    pub rise: f32,
    /// To the right and up, each from -1 to 1, as keys turn.
    pub turn: Vec2,
    /// Degrees to the right and up, as a mouse turns.
    pub look: Vec2,
    /// Whether to go faster.
    pub runs: bool,
    /// Whether to start a jump.
    pub jumps: bool,
    /// Whether to take off or to land. A player who flies goes through anything.
    pub toggles_flight: bool,
    /// Whether the jump key is known to be up, which cuts a platformer's jump short.
    pub(crate) ends_jump: bool,
    /// Whether it comes from keys whose releases are not reported.
    pub(crate) guesses_releases: bool,
}

impl Command {
    /// The stock keys, for [`Game::actions`](crate::Game::actions).
    pub fn actions() -> Actions {
        Self::keys().fold(Actions::new(), |actions, (action, key)| actions.with(action, key))
    }

    pub(super) fn keys() -> impl Iterator<Item = (&'static str, Key)> {
        let letters = [
            ("ahead", 'w'),
            ("back", 's'),
            ("left", 'a'),
            ("right", 'd'),
            ("jump", ' '),
            ("sink", 'c'),
            ("fly", 'f'),
            ("turn left", 'j'),
            ("turn right", 'l'),
            ("look up", 'i'),
            ("look down", 'k'),
        ];
        let others = [
            ("ahead", Key::Up),
            ("back", Key::Down),
            ("turn left", Key::Left),
            ("turn right", Key::Right),
            ("look up", Key::PageUp),
            ("look down", Key::PageDown),
            ("run", Key::Shift),
        ];
        letters.map(|(action, letter)| (action, Key::Char(letter))).into_iter().chain(others)
    }

    /// What [those keys](Self::actions) and the mouse ask for.
    pub fn from_input(input: &Input) -> Self {
        Self {
            walk: Vec2::new(input.axis("left", "right"), input.axis("back", "ahead")),
            rise: input.axis("sink", "jump"),
            turn: Vec2::new(input.axis("turn left", "turn right"), input.axis("look down", "look up")),
            look: input.look() * Vec2::new(1.0, -1.0),
            runs: input.is_held("run"),
            jumps: input.was_pressed("jump"),
            toggles_flight: input.was_pressed("fly"),
            ..Self::default()
        }
    }

    /// No command moves anyone faster than the keys could.
    pub(super) fn clamped(self) -> Self {
        let finite = |vector: Vec2| if vector.is_finite() { vector } else { Vec2::ZERO };
        let axes = |vector: Vec2| finite(vector).clamp(Vec2::NEG_ONE, Vec2::ONE);
        Self {
            walk: axes(self.walk),
            rise: axes(Vec2::splat(self.rise)).x,
            turn: axes(self.turn),
            look: finite(self.look),
            ..self
        }
    }
}

/// The stock first-person movement, for any number of players: walking, jumping, flying, platforms and portals.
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
        let mut mover = Mover { walker: self, solids: world.solids(), eye, state };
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
        let mut mover = Mover { walker: self, solids: world.solids(), eye: before, state };
        if state.is_teleported {
            mover.state.is_flying ^= command.toggles_flight;
            mover.stand_up();
        } else {
            mover.state.earlier = Some((before - Vec3::Y * state.lag, state.angles));
            mover.step(command.clamped());
            if let Some(passage) = world.passage(before, mover.eye) {
                mover.pass(passage);
            }
        }
        let Mover { eye, state, .. } = mover;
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

fn capsule(eye: Vec3, height: f32) -> Body {
    Body::new(eye - Vec3::Y * height, TALLNESS * height, RADIUS * height)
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

/// One player, in the course of a step.
struct Mover<'a> {
    walker: &'a Walker,
    solids: &'a Solids,
    eye: Vec3,
    state: WalkerState,
}

impl Mover<'_> {
    /// Lifts the feet out of a floor that the eye is over.
    fn stand_up(&mut self) {
        if let Some(floor) = self.solids.ray(self.eye, Vec3::NEG_Y * self.walker.height) {
            self.eye.y = floor.point.y + 1.01 * self.walker.height;
        }
    }

    fn step(&mut self, command: Command) {
        let feet = self.eye - Vec3::Y * self.walker.height;
        let carried = self.state.ground.map_or(Vec3::ZERO, |ground| self.solids.carried_by_part(ground, feet));
        let angles = self.state.angles + command.turn * TURNING * STEP_SECONDS + command.look;
        let angles = Vec2::new(angles.x.rem_euclid(360.0), angles.y.clamp(-STEEPEST, STEEPEST));
        self.state.angles = angles;
        if command.toggles_flight {
            (self.state.is_flying, self.state.ground) = (!self.state.is_flying, None);
            self.stand_up();
        }
        let right = direction_of(Vec2::new(angles.x + 90.0, 0.0)) * command.walk.x;
        let ahead = direction_of(if self.state.is_flying { angles } else { angles.with_y(0.0) }) * command.walk.y;
        let speed = self.walker.speed * if command.runs { RUNNING } else { 1.0 };
        self.state.lag = self.eased(Vec3::splat(self.state.lag), Vec3::ZERO).x;
        if self.state.is_flying {
            let wanted = (right + ahead + Vec3::Y * command.rise).clamp_length_max(1.0) * speed * FLYING;
            self.state.velocity = self.eased(self.state.velocity, wanted);
            self.eye += self.state.velocity * STEP_SECONDS;
        } else {
            let level = self.eased(self.state.velocity.with_y(0.0), (right + ahead).clamp_length_max(1.0) * speed);
            self.state.velocity = level.with_y(self.state.velocity.y);
            self.walk(command.jumps, carried);
        }
    }

    fn walk(&mut self, jumps: bool, carried: Vec3) {
        let (state, height) = (&mut self.state, self.walker.height);
        let gravity = self.walker.gravity.unwrap_or(GRAVITY * height);
        state.grace = if state.ground.is_some() { COYOTE_STEPS } else { state.grace.saturating_sub(1) };
        if jumps && state.grace > 0 {
            (state.velocity.y, state.grace) = ((2.0 * gravity * self.walker.jump).sqrt(), 0);
        }
        let fall = gravity * STEP_SECONDS;
        let by = (state.velocity + state.push - Vec3::Y * fall / 2.0) * STEP_SECONDS;
        let mut body = capsule(self.eye, height);
        body.step_height = self.walker.step.unwrap_or(body.step_height);
        // What rises has come into the body already, so the body follows it without asking.
        body.feet.y += carried.y.max(0.0);
        let stride = self.solids.walk(&mut body, by + carried.with_y(0.0));
        self.eye = body.feet + Vec3::Y * height;

        let ground = stride.ground.map(|ground| (ground.id, ground.part));
        let was_standing = std::mem::replace(&mut state.ground, ground).is_some();
        let is_stopped = ground.is_some() || by.y > 0.0 && stride.moved.y < 0.1 * by.y;
        state.velocity.y = if is_stopped { 0.0 } else { (state.velocity.y - fall).max(-FASTEST_FALL * height) };
        if ground.is_some() {
            state.push = if state.push.length() < 0.01 * height { Vec3::ZERO } else { state.push * (1.0 - FRICTION) };
        }
        if was_standing && ground.is_some() && stride.moved.y.abs() > 1e-3 * height {
            state.lag = (state.lag + stride.moved.y - carried.y.min(0.0)).max(-body.step_height).min(body.step_height);
        }
    }

    /// Comes out of a portal, still upright.
    fn pass(&mut self, passage: Affine3A) {
        let turned = |vector: Vec3| passage.transform_vector3(vector).normalize_or_zero() * vector.length();
        let state = &mut self.state;
        self.eye = passage.transform_point3(self.eye);
        (state.angles, state.velocity) = (angles_along(turned(direction_of(state.angles))), turned(state.velocity));
        (state.ground, state.earlier) = (None, None);
        self.stand_up();
    }

    /// Nearer to `wanted`; and in the end just that, so that a player at rest needs no new frame.
    fn eased(&self, value: Vec3, wanted: Vec3) -> Vec3 {
        if value.abs_diff_eq(wanted, 1e-3 * self.walker.height) { wanted } else { value.lerp(wanted, AGILITY) }
    }
}
