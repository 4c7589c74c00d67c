//! The player's body, in the world's coordinates.

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::engine::Step;
use crate::input::{Actions, Input, Key};
use crate::level::triggers::PlayerStart;
use crate::physics::{Body, Solids};

// Sizes, speeds and accelerations are in heights of the eye.
const TALLNESS: f32 = 1.08;
const RADIUS: f32 = 0.18;
const GRAVITY: f32 = 10.0;
const FASTEST_FALL: f32 = 20.0;

const STEEPEST: f32 = 85.0;
/// Degrees a second, for keys.
const TURNING: Vec2 = Vec2::new(130.0, 80.0);
const RUNNING: f32 = 1.8;
const FLYING: f32 = 2.0;
/// The share of a change in speed, or of a step's jolt to the eye, that is made up each step.
const AGILITY: f32 = 0.25;
/// A jump still works for this many steps after the ground has gone: a terminal's frames come late.
const GRACE: u8 = 8;

pub fn actions() -> Actions {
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
    let all = letters.map(|(action, letter)| (action, Key::Char(letter))).into_iter().chain(others);
    all.fold(Actions::new(), |actions, (action, key)| actions.with(action, key))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub eye: Vec3,
    /// Degrees to the right of -Z, and up from the horizon.
    pub gaze: Vec2,
    pub is_flying: bool,
    /// The index of the object that is stood on.
    pub ground: Option<usize>,
    velocity: Vec3,
    grace: u8,
    /// How far the view is below the eye, after a step up.
    lag: f32,
}

pub fn gaze_along(direction: Vec3) -> Vec2 {
    let rise = direction.normalize_or_zero().y.asin().to_degrees();
    Vec2::new(direction.x.atan2(-direction.z).to_degrees(), rise.clamp(-STEEPEST, STEEPEST))
}

pub fn direction_of(gaze: Vec2) -> Vec3 {
    Quat::from_rotation_y(-gaze.x.to_radians()) * Quat::from_rotation_x(gaze.y.to_radians()) * Vec3::NEG_Z
}

impl Player {
    pub fn new(eye: Vec3, toward: Vec3) -> Self {
        Self { eye, gaze: gaze_along(toward), is_flying: false, ground: None, velocity: Vec3::ZERO, grace: 0, lag: 0.0 }
    }

    pub fn is_sound(&self) -> bool {
        (self.eye + self.velocity + self.gaze.extend(self.lag)).is_finite()
    }

    /// Where the picture is taken from.
    pub fn viewpoint(&self) -> Vec3 {
        self.eye - Vec3::Y * self.lag
    }

    /// Lifts the feet out of a floor that the eye is over.
    pub fn stand_up(&mut self, start: &PlayerStart, solids: &Solids) {
        if let Some(floor) = solids.ray(self.eye, Vec3::NEG_Y * start.height) {
            self.eye.y = floor.point.y + 1.01 * start.height;
        }
    }

    pub fn step(&mut self, input: &Input, start: &PlayerStart, solids: &Solids, carried: Vec3) {
        let keyed = Vec2::new(input.axis("turn left", "turn right"), input.axis("look down", "look up"));
        let gaze = self.gaze + keyed * TURNING * Step::SECONDS + input.look() * Vec2::new(1.0, -1.0);
        self.gaze = Vec2::new(gaze.x.rem_euclid(360.0), gaze.y.clamp(-STEEPEST, STEEPEST));
        if input.was_pressed("fly") {
            (self.is_flying, self.ground) = (!self.is_flying, None);
            self.stand_up(start, solids);
        }
        let right = direction_of(Vec2::new(self.gaze.x + 90.0, 0.0)) * input.axis("left", "right");
        let ahead =
            direction_of(if self.is_flying { self.gaze } else { self.gaze.with_y(0.0) }) * input.axis("back", "ahead");
        let speed = start.speed * if input.is_held("run") { RUNNING } else { 1.0 };
        self.lag = settled(Vec3::splat(self.lag), Vec3::ZERO, start).x;
        if self.is_flying {
            let wanted = (right + ahead + Vec3::Y * input.axis("sink", "jump")).clamp_length_max(1.0) * speed * FLYING;
            self.velocity = settled(self.velocity, wanted, start);
            self.eye += self.velocity * Step::SECONDS;
        } else {
            let level = settled(self.velocity.with_y(0.0), (right + ahead).clamp_length_max(1.0) * speed, start);
            self.velocity = level.with_y(self.velocity.y);
            self.walk(input.was_pressed("jump"), start, solids, carried);
        }
    }

    fn walk(&mut self, jumps: bool, start: &PlayerStart, solids: &Solids, carried: Vec3) {
        let gravity = GRAVITY * start.height;
        self.grace = if self.ground.is_some() { GRACE } else { self.grace.saturating_sub(1) };
        if jumps && self.grace > 0 {
            (self.velocity.y, self.grace) = ((2.0 * gravity * start.jump).sqrt(), 0);
        }
        let fall = gravity * Step::SECONDS;
        let by = (self.velocity - Vec3::Y * fall / 2.0) * Step::SECONDS;
        let mut body = Body::new(self.eye - Vec3::Y * start.height, TALLNESS * start.height, RADIUS * start.height);
        body.step_height = start.step.unwrap_or(body.step_height);
        // What rises has come into the body already, so the body follows it without asking.
        body.feet.y += carried.y.max(0.0);
        let stride = solids.walk(&mut body, by + carried.with_y(0.0));
        self.eye = body.feet + Vec3::Y * start.height;

        let was_standing = std::mem::replace(&mut self.ground, stride.ground.map(|ground| ground.id)).is_some();
        let is_stopped = self.ground.is_some() || by.y > 0.0 && stride.moved.y < 0.1 * by.y;
        self.velocity.y = if is_stopped { 0.0 } else { (self.velocity.y - fall).max(-FASTEST_FALL * start.height) };
        if was_standing && self.ground.is_some() && stride.moved.y.abs() > 1e-3 * start.height {
            self.lag = (self.lag + stride.moved.y - carried.y.min(0.0)).clamp(-body.step_height, body.step_height);
        }
    }

    /// Comes out of a portal, still upright.
    pub fn pass(&mut self, passage: Affine3A) {
        let turned = |vector: Vec3| passage.transform_vector3(vector).normalize_or_zero() * vector.length();
        self.eye = passage.transform_point3(self.eye);
        (self.gaze, self.velocity, self.ground) =
            (gaze_along(turned(direction_of(self.gaze))), turned(self.velocity), None);
    }
}

/// Nearer to `wanted`; and in the end just that, so that a player at rest needs no new frame.
fn settled(value: Vec3, wanted: Vec3, start: &PlayerStart) -> Vec3 {
    if value.abs_diff_eq(wanted, 1e-3 * start.height) { wanted } else { value.lerp(wanted, AGILITY) }
}
