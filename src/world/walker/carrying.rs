//! A player picks a rigid body up, carries it and throws it. It stays a body, which is steered by its velocity.

use glam::{Affine3A, Quat, Vec3};

use super::command::Command;
use super::portals::turned;
use super::settings::Walker;
use crate::level::rules::PlayerView;
use crate::physics::{Body, split_transform};
use crate::world::assets::object_id;
use crate::world::kinds::{RADIUS, yaw_of};
use crate::world::walker_state::{Hold, angles_along, direction_of};
use crate::world::{EntityId, STEP_SECONDS, Visibility, World};

// Lengths, speeds and accelerations are in heights of the eye.
/// From the player's middle to the nearest of a body that they can pick up.
const REACH: f32 = 1.3;
/// The cosine of the widest angle from the way that they face.
const LEAST_AHEAD: f32 = 0.75;
/// A body is held this far clear of the player, and its top this far under their line of sight.
const ARM: f32 = 0.4;
const LOWERED: f32 = 0.05;
/// The degrees down and up that it follows a look.
const PITCHES: [f32; 2] = [-30.0, 60.0];
/// It is let go once it is this far from where it should be, as behind a wall.
const SLACK: f32 = 1.4;
/// The share of the way there that it goes in a step; and its most acceleration, which is halved for the heaviest.
const STIFFNESS: f32 = 0.25;
const AGILITY: f32 = 60.0;
const FASTEST: f32 = 8.0;
const FASTEST_TURN: f32 = 12.0;
/// It goes round the player, by up to so many radians at a time, and not through them.
const WIDEST_SWING: f32 = 0.8;
/// The speed of a throw of the lightest body, and of the heaviest.
const THROWS: [f32; 2] = [7.5, 2.5];

/// Where a player is, and the way that they face.
#[derive(Clone, Copy)]
struct Stance {
    eye: Vec3,
    aim: Vec3,
}

impl Walker {
    /// The rigid body that a player is carrying.
    pub fn carried(&self, world: &World, player: EntityId) -> Option<EntityId> {
        world.carried_by(player)
    }

    /// The body that a player would [pick up](Command::grabs): of those that are near, in sight and light enough, the one
    /// that is most nearly faced.
    pub fn within_reach(&self, world: &World, player: EntityId) -> Option<EntityId> {
        let state = world.walkers.get(&player).filter(|it| it.build.is_some() && it.hold.is_none() && !it.is_flying)?;
        let (Stance { eye, aim }, reach) = (stance_of(world, player)?, REACH * self.height);
        let (middle, ahead) = (eye - Vec3::Y * self.height / 2.0, aim.with_y(0.0).normalize_or_zero());
        let rank = |solid: usize| {
            let id = world.owner_of(solid).filter(|_| state.ground.is_none_or(|(ground, _)| ground != solid))?;
            let offset = world.center_of_mass(id).filter(|_| self.can_lift(world, id))? - eye;
            let is_ahead = offset.with_y(0.0).normalize_or(ahead).dot(ahead) > LEAST_AHEAD;
            let is_free = is_ahead && world.walkers.keys().all(|&other| world.carried_by(other) != Some(id));
            let is_in_sight = is_free && world.solids().ray(eye, offset).is_none_or(|hit| hit.id == solid);
            is_in_sight.then(|| (offset.normalize_or_zero().dot(aim) - 0.3 * offset.length() / reach, id))
        };
        let near = world.solids().overlaps(&Body::new(middle - Vec3::Y * reach, 0.0, reach));
        near.into_iter().filter_map(rank).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    fn can_lift(&self, world: &World, id: EntityId) -> bool {
        let is_there = world.get(id).is_some_and(|entity| entity.visibility == Visibility::Visible);
        is_there && world.mass_of(id).is_some_and(|mass| mass <= self.strength)
    }

    /// Does what a command asks of the hands. The player has moved already, and in doing so may have gone `through` a portal.
    pub(super) fn use_hands(&self, world: &mut World, player: EntityId, command: Command, through: bool) {
        let Some((state, stance)) = world.walkers.get(&player).copied().zip(stance_of(world, player)) else { return };
        let velocity = state.velocity + state.push;
        let is_under = |hold: &Hold| state.ground.is_some_and(|(ground, _)| ground == object_id(hold.body) as usize);
        let hold =
            match state.hold.filter(|hold| self.can_lift(world, hold.body) && !is_under(hold) && !state.is_flying) {
                None if command.grabs && state.hold.is_none() => self.within_reach(world, player).and_then(|body| {
                    let (.., pose) = world.dynamic_body(body)?;
                    Some(Hold { body, turn: heading(stance).inverse() * pose.rotation, is_beyond_portal: false })
                }),
                Some(hold) if command.throws || command.grabs => {
                    self.let_go(world, hold, stance, velocity, command.throws);
                    None
                }
                other => other,
            };
        let hold = hold.and_then(|hold| self.steer(world, hold, stance, velocity, through));
        world.walkers.entry(player).and_modify(|state| state.hold = hold);
    }

    /// `velocity` is the player's own.
    fn let_go(&self, world: &mut World, hold: Hold, stance: Stance, velocity: Vec3, throws: bool) {
        let burden = world.mass_of(hold.body).unwrap_or_default() / self.strength;
        let speed = if throws { self.height * (THROWS[0] + (THROWS[1] - THROWS[0]) * burden.sqrt()) } else { 0.0 };
        // It starts under the line of sight, and is lobbed up to it.
        let velocity = velocity + (stance.aim + Vec3::Y * 0.2).normalize() * speed;
        let passage = world.passage(stance.eye, stance.eye + stance.aim * 2.0 * REACH * self.height);
        if let Some(body) = world.rigid_body_mut(hold.body) {
            body.velocity = passage.filter(|_| hold.is_beyond_portal).map_or(velocity, |it| turned(it, velocity));
        }
    }

    /// Sets the body's speeds so that it goes to where it is held. None if it has been lost.
    fn steer(&self, world: &mut World, hold: Hold, stance: Stance, velocity: Vec3, through: bool) -> Option<Hold> {
        let (body, shape, pose) = world.dynamic_body(hold.body)?;
        let (center, height, Stance { eye, aim }) = (pose * shape.center_of_mass(), self.height, stance);
        let angles = angles_along(aim);
        let reach = (RADIUS + ARM) * height + shape.radius;
        let way = direction_of(angles.with_y(angles.y.clamp(PITCHES[0], PITCHES[1])));
        let offset = way * reach - Vec3::Y * (LOWERED * height + 0.7 * shape.radius).min(0.4 * height);
        let (mut goal, mut turn, mut velocity) = (eye + offset, heading(stance) * hold.turn, velocity);

        // It is ahead of the player, and so goes into a portal first.
        let beyond =
            world.passage(eye, goal).filter(|it| it.transform_point3(goal).distance(center) < goal.distance(center));
        let is_lost = |goal: Vec3| goal.distance(center) > SLACK * height + shape.radius;
        if let Some(passage) = beyond {
            (goal, velocity) = (passage.transform_point3(goal), turned(passage, velocity));
            turn = split_transform(passage).0.rotation * turn;
        } else if eye.distance(center) < reach + SLACK * height {
            let swing = yaw_of(center - eye) - yaw_of(offset);
            let swing = swing.sin().atan2(swing.cos());
            goal = eye + Quat::from_rotation_y(swing - swing.clamp(-WIDEST_SWING, WIDEST_SWING)) * offset;
        }
        if is_lost(goal) && (through || hold.is_beyond_portal) {
            let others = |solid| solid != object_id(hold.body) as usize;
            let wall = world.solids().among(others, |solids| solids.ray(eye, offset + way * shape.radius));
            let at =
                eye + offset.clamp_length_max(wall.map_or(f32::MAX, |wall| (wall.distance - shape.radius).max(0.0)));
            let jump = Affine3A::from_rotation_translation(turn * pose.rotation.inverse(), at)
                * Affine3A::from_translation(-center);
            world.teleport(hold.body, jump * world.world_transform(hold.body)?);
            world.rigid_body_mut(hold.body)?.velocity = velocity;
            return Some(Hold { is_beyond_portal: false, ..hold });
        }
        if is_lost(goal) {
            return None;
        }

        let wanted = velocity + ((goal - center) * STIFFNESS / STEP_SECONDS).clamp_length_max(FASTEST * height);
        let most = AGILITY * height / (1.0 + shape.mass(&body, world.unit()) / self.strength) * STEP_SECONDS;
        let fall = world.gravity * body.gravity_scale * STEP_SECONDS;
        let error = turn * pose.rotation.inverse();
        let error = if error.w < 0.0 { -error } else { error }.to_scaled_axis();
        let own = world.rigid_body_mut(hold.body)?;
        own.velocity += (wanted - fall - own.velocity).clamp_length_max(most);
        (own.angular_velocity, own.is_asleep) =
            ((error * STIFFNESS / STEP_SECONDS).clamp_length_max(FASTEST_TURN), false);
        Some(Hold { is_beyond_portal: beyond.is_some(), ..hold })
    }
}

impl World {
    pub(crate) fn carried_by(&self, player: EntityId) -> Option<EntityId> {
        Some(self.walkers.get(&player)?.hold?.body).filter(|&body| self.get(body).is_some())
    }
}

/// Seen from outside, a player reaches the way that their figure faces.
fn stance_of(world: &World, player: EntityId) -> Option<Stance> {
    let (figure, looking) = (world.figure_of(player), direction_of(world.walkers.get(&player)?.angles));
    let is_seen = world.player_view() != PlayerView::FirstPerson && figure != player;
    Some(Stance { eye: world.position_of(player)?, aim: if is_seen { world.facing(figure) } else { looking } })
}

fn heading(stance: Stance) -> Quat {
    Quat::from_rotation_y(yaw_of(stance.aim))
}
