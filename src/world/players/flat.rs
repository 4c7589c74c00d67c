//! Movement on the canvas: the platformer, and top-down.

use glam::{BVec2, Vec2};

use crate::level::triggers::PlayerStart;
use crate::physics::Rect;
use crate::world::flat_state::FlatState;
use crate::world::{Command, EntityId, STEP_SECONDS, World};

/// In tiles a second.
const FASTEST_FALL: f32 = 22.0;
/// The steps from rest to full speed, and back.
const STEPS_ON_GROUND: f32 = 4.0;
const STEPS_IN_AIR: f32 = 6.0;
/// A terminal's frames come late, so these are generous.
const COYOTE_STEPS: u8 = 7;
const BUFFER_STEPS: u8 = 8;
/// A direction that comes this soon after a jump was meant to go with it.
const TAKEOFF_STEPS: u8 = 6;
/// The share of its upward speed that a jump keeps when the key is let go.
const CUT: f32 = 0.45;
/// The share of a push that is lost in each step.
const FRICTION: f32 = 0.15;
const DRAG: f32 = 0.04;
/// How far a player is eased round a corner, in tiles: by the head in a jump, and when seen from above.
const HEAD_ROOM: f32 = 0.3;
const ELBOW_ROOM: f32 = 0.55;

#[derive(Clone, Copy, Debug)]
pub(super) struct FlatMovement {
    pub start: PlayerStart,
    /// What the maps cover. The player stays between its sides.
    pub extent: Option<Rect>,
    /// Feet that are farther down have fallen out of the level.
    pub bottom: f32,
}

impl FlatMovement {
    /// Says whether the player is still in the level.
    pub fn step(&self, world: &mut World, figure: EntityId, state: &mut FlatState, command: Command) -> bool {
        let Some(body) = world.body(figure).map(Rect::from) else { return true };
        if world.has_gravity() {
            self.run(world, (figure, body), state, command);
        } else {
            self.roam(world, (figure, body), state, command);
        }
        let feet = world.position_of(figure).unwrap_or_default();
        feet.is_finite() && (feet.y <= self.bottom || !world.has_gravity())
    }

    fn run(&self, world: &mut World, (figure, body): (EntityId, Rect), state: &mut FlatState, command: Command) {
        let (gravity, tile) = (world.player_gravity().y, world.unit());
        let is_standing = world.is_on_ground(figure) && state.velocity.y >= 0.0;
        state.grace = if is_standing { COYOTE_STEPS } else { state.grace.saturating_sub(1) };
        state.buffer = if command.jumps { BUFFER_STEPS } else { state.buffer.saturating_sub(1) };
        state.rising = state.rising.filter(|_| state.velocity.y < 0.0).map(|steps| steps.saturating_add(1));
        state.drift = state.drift.filter(|_| !is_standing);
        if state.buffer > 0 && state.grace > 0 && self.start.jump > 0.0 {
            state.velocity.y = -(2.0 * gravity * self.start.jump).sqrt();
            (state.grace, state.buffer, state.rising) = (0, 0, Some(0));
        }
        if state.rising.take_if(|_| command.ends_jump).is_some() {
            state.velocity.y *= CUT;
        }

        let way = steering(state, command);
        let steps = if is_standing { STEPS_ON_GROUND } else { STEPS_IN_AIR };
        let most = self.start.speed / steps;
        state.velocity.x += (way * self.start.speed - state.velocity.x).clamp(-most, most);
        let fall = gravity * STEP_SECONDS;
        let mut by = (state.velocity + state.push + Vec2::Y * fall / 2.0) * STEP_SECONDS;
        if by.y < 0.0
            && let Some(aside) = way_round(world, body, 1, by.y, HEAD_ROOM * tile).filter(|aside| aside * way >= 0.0)
        {
            by.x = if aside.abs() > by.x.abs() { aside } else { by.x };
        }
        let is_stopped = self.move_by(world, (figure, body), by);
        state.velocity.y = (state.velocity.y + fall).min(FASTEST_FALL * tile);
        if is_stopped.y || by.y >= 0.0 && world.is_on_ground(figure) {
            state.velocity.y = 0.0;
        }
        if is_stopped.x {
            (state.velocity.x, state.push.x) = (0.0, 0.0);
        }
        state.push = faded(state.push, if is_standing { FRICTION } else { DRAG });
        world.face(figure, glam::Vec3::X * way);
    }

    fn roam(&self, world: &mut World, (figure, body): (EntityId, Rect), state: &mut FlatState, command: Command) {
        let way = (command.walk * Vec2::new(1.0, -1.0)).clamp_length_max(1.0);
        state.velocity = state.velocity.move_towards(way * self.start.speed, self.start.speed / STEPS_ON_GROUND);
        let mut by = (state.velocity + state.push) * STEP_SECONDS;
        let reach = ELBOW_ROOM * world.unit();
        let round = |axis: usize| {
            let aside = way_round(world, body, axis, by[axis], reach).filter(|_| way[axis] != 0.0)?;
            (aside * way[1 - axis] >= 0.0).then_some((1 - axis, aside.clamp(-by[axis].abs(), by[axis].abs())))
        };
        if let Some((axis, aside)) = round(0).or_else(|| round(1)) {
            // By itself, so that the move ahead starts from the gap.
            self.move_by(world, (figure, body), Vec2::AXES[axis] * aside);
            by[axis] = 0.0;
        }
        let is_stopped = self.move_by(world, (figure, body), by);
        state.push = Vec2::select(is_stopped, Vec2::ZERO, faded(state.push, FRICTION));
        world.face(figure, way.extend(0.0));
    }

    /// Says on which axes the move was cut short.
    fn move_by(&self, world: &mut World, (figure, body): (EntityId, Rect), by: Vec2) -> BVec2 {
        let within = |extent: Rect| {
            let within = by.min((extent.max - body.max).max(Vec2::ZERO)).max((extent.min - body.min).min(Vec2::ZERO));
            if world.has_gravity() { within.with_y(by.y) } else { within }
        };
        let moved = world.move_by(figure, self.extent.map_or(by, within).extend(0.0));
        (moved.by.truncate() - by).abs().cmpgt(Vec2::splat(1e-3))
    }
}

/// From -1 to 1.
///
/// A terminal that reports no releases stops repeating a held key when another is pressed. So there a jump that starts
/// with a direction keeps it until it lands, or until the opposite key or Down is pressed.
fn steering(state: &mut FlatState, command: Command) -> f32 {
    let way = command.walk.x;
    let is_taking_off = state.rising.is_some_and(|steps| steps <= TAKEOFF_STEPS);
    state.drift = match state.drift {
        _ if !command.guesses_releases => None,
        Some(drift) if drift * way < 0.0 => None,
        Some(_) if command.walk.y <= -1.0 => Some(0.0),
        None if is_taking_off && way != 0.0 => Some(way.signum()),
        drift => drift,
    };
    state.drift.unwrap_or(way)
}

fn way_round(world: &World, body: Rect, axis: usize, by: f32, reach: f32) -> Option<f32> {
    world.collision.flat.as_ref().filter(|_| by != 0.0)?.ignoring(&[]).way_round(body, axis, by, reach)
}

fn faded(push: Vec2, share: f32) -> Vec2 {
    if push.length_squared() < 1.0 { Vec2::ZERO } else { push * (1.0 - share) }
}
