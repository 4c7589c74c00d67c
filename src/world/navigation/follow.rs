//! Moves a body along its route, and cuts the route's corners where there is room.

use glam::{Vec3, Vec3Swizzles};

use super::ground::{Ground, MOST_STRIDES};
use super::search::THIN;
use crate::physics::SolidKey;
use crate::world::routes::{End, Route};

/// A short cut is tried only up to this many strides, and past these numbers of waypoints.
const LONGEST_SHORT_CUT: f32 = 96.0;
const SKIPS: [usize; 5] = [1, 2, 4, 8, 16];
/// A route's slight errors must not stop a walker at what it goes round, so obstacles meet a narrower body.
const LENIENCY: f32 = 0.9;
/// Of a walker that is above the floor, in times its speed.
const FALLING: f32 = 3.0;

/// A point by the goal, if the body can walk straight there.
pub(super) fn straight_to(ground: &Ground<'_>, from: Vec3, goal: Vec3) -> Option<Vec3> {
    ground.walk_onto(from, goal).or_else(|| {
        // The goal may be nearer to a wall than the body can be.
        let short = ground.walk(from, goal.with_y(from.y).move_towards(from, ground.size.half.max_element()))?;
        ground.narrowed(THIN).walk_onto(short, goal).map(|_| short)
    })
}

/// Drops the waypoints before the farthest that the body can walk straight to.
pub(super) fn cut_corners(ground: &Ground<'_>, from: Vec3, waypoints: &mut Vec<Vec3>) {
    let (next, mut keeps) = (waypoints.len().saturating_sub(1), waypoints.len());
    for index in SKIPS.map(|skip| next.saturating_sub(skip)) {
        let is_open = |&to| ground.strides(from, to) <= LONGEST_SHORT_CUT && ground.walk_onto(from, to).is_some();
        if index + 1 >= keeps || !waypoints.get(index).is_some_and(is_open) {
            break;
        }
        keeps = index + 1;
    }
    waypoints.truncate(keeps);
}

/// Moves `route.at` up to `distance` along the route. Returns the obstacle that stopped it, if one did.
pub(super) fn advance(ground: &Ground<'_>, route: &mut Route, distance: f32) -> Option<SolidKey> {
    let (step, lenient) = (ground.terrain.step, ground.narrowed(LENIENCY));
    let mut left = distance;
    for _ in 0..MOST_STRIDES as u32 {
        let Some(&waypoint) = route.waypoints.last().filter(|_| left > 0.0) else { break };
        let gap = route.at.xz().distance(waypoint.xz());
        let stride = gap.min(left).min(step);
        let mut next = if stride < gap { route.at.lerp(waypoint, stride / gap) } else { waypoint }.with_y(route.at.y);
        if let Some(floor) = ground.floor_under(next) {
            next.y = if next.y - floor <= step { floor } else { floor.max(next.y - FALLING * stride) };
        }
        // What has moved into the body does not hold it.
        if let Some(key) = lenient.obstacle_between(route.at, next)
            && lenient.obstacle_between(route.at, route.at).is_none()
        {
            return Some(key);
        }
        (route.at, left) = (next, left - stride);
        if stride == gap {
            route.waypoints.pop();
            cut_corners(ground, next, &mut route.waypoints);
            if route.end == End::Partway && route.waypoints.len() <= 2 {
                route.ask_for_search();
            }
        }
    }
    None
}
