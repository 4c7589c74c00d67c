//! How far each joint may turn: as far as its place in the skeleton suggests, and at least as far as it is animated.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::merging::Piece;
use super::model::Model;

/// Of each clip, and of them all.
const SAMPLES: [usize; 2] = [24, 480];
/// A joint may go this much past its animations. All of these are in degrees.
const SLACK: f32 = 10.0;
/// The least motion, and the least bend at rest, that show which way a hinge turns.
const LEAST_MOTION: f32 = 20.0;
const LEAST_BEND: f32 = 8.0;
/// How far a knee or an elbow folds.
const FOLDED: f32 = 135.0;
/// How far the middle of a foot has to be ahead of its ankle to show the front, as a share of the leg's length.
const LEAST_FOOT: f32 = 0.02;

/// Directions are as they are at rest, and angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    /// Anticlockwise about `axis`, from the angle at rest.
    Hinge { axis: Vec3, angles: [f32; 2] },
    /// The bone lies `along` a direction. Once it is turned by `middle`, it is in the middle of its cone.
    Ball { along: Vec3, middle: Quat, swing: f32, twist: f32 },
}

/// What a bone is, by its shape and its place in the tree.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Trunk,
    /// The first bone of a limb that the model stands on, or of any other.
    Thigh,
    UpperArm,
    /// The later bones of a limb, where a knee or an elbow would be.
    Forearm,
    /// A hand, a foot or a head.
    Tip,
}

impl Role {
    /// The swing and the twist of its ball joint.
    fn freedom(self) -> [f32; 2] {
        match self {
            Self::Trunk => [22.0, 15.0],
            Self::Thigh => [50.0, 25.0],
            Self::UpperArm => [80.0, 40.0],
            Self::Forearm => [50.0, 15.0],
            Self::Tip => [30.0, 20.0],
        }
        .map(f32::to_radians)
    }
}

/// One for each piece but the first.
pub(super) fn limits(model: &Model, pieces: &[Piece]) -> Vec<Option<Limit>> {
    let (directions, samples) = (directions(model, pieces), sample_turns(model, pieces));
    let roles = roles(model, pieces, &directions);
    let front = front(model, pieces, &roles);
    let limit = |index: usize| {
        let parent = pieces[index].parent?;
        let at_rest = [Quat::IDENTITY].into_iter();
        let turns: Vec<_> = at_rest.chain(samples.iter().map(|all| all[parent].inverse() * all[index])).collect();
        let folds_toward = match roles[parent] {
            Role::Thigh => front.map(|front| -front),
            Role::UpperArm => front,
            _ => None,
        };
        let hinge = (roles[index] == Role::Forearm).then(|| {
            hinge(directions[parent], directions[index], &turns)
                .or_else(|| straight_hinge(directions[index], folds_toward?, &turns))
        });
        Some(hinge.flatten().unwrap_or_else(|| ball(directions[index], &turns, roles[index])))
    };
    (0..pieces.len()).map(limit).collect()
}

fn children(pieces: &[Piece], parent: usize) -> Vec<usize> {
    (0..pieces.len()).filter(|&index| pieces[index].parent == Some(parent)).collect()
}

/// From each pivot to the next, where there is just one; or else through the middle of the flesh.
fn directions(model: &Model, pieces: &[Piece]) -> Vec<Vec3> {
    let direction = |index: usize| {
        let end = match children(pieces, index)[..] {
            [only] => model.pivot(pieces[only].node),
            _ => pieces[index].hull.center(),
        };
        (end - model.pivot(pieces[index].node)).normalize_or(Vec3::Y)
    };
    (0..pieces.len()).map(direction).collect()
}

fn roles(model: &Model, pieces: &[Piece], directions: &[Vec3]) -> Vec<Role> {
    // The lowest point of each piece and all that hangs on it, and whether that is a single chain.
    let mut lowest: Vec<_> = pieces.iter().map(|it| it.hull.points().fold(f32::MAX, |y, at| y.min(at.y))).collect();
    let mut is_chain: Vec<_> = (0..pieces.len()).map(|index| children(pieces, index).len() < 2).collect();
    for (index, parent) in pieces.iter().enumerate().rev().filter_map(|(index, it)| Some((index, it.parent?))) {
        lowest[parent] = lowest[parent].min(lowest[index]);
        is_chain[parent] &= is_chain[index];
    }
    let mut roles = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let (along, is_last) = (directions[index], children(pieces, index).is_empty());
        let (one, other) = along.any_orthonormal_pair();
        let width = piece.hull.extent_along(one).min(piece.hull.extent_along(other));
        let is_slender = piece.hull.extent_along(along) > 1.4 * width;
        let reaches_ground = lowest[index] - lowest[0] < 0.1 * (model.pivot(piece.node).y - lowest[0]);
        roles.push(match piece.parent.map(|parent| roles[parent]) {
            Some(Role::Thigh | Role::UpperArm) => Role::Forearm,
            Some(Role::Forearm | Role::Tip) if !is_last => Role::Forearm,
            Some(_) if is_last => Role::Tip,
            Some(_) if is_chain[index] && reaches_ground => Role::Thigh,
            Some(_) if is_chain[index] && is_slender => Role::UpperArm,
            _ => Role::Trunk,
        });
    }
    roles
}

/// The way that the feet of a figure on two legs point.
fn front(model: &Model, pieces: &[Piece], roles: &[Role]) -> Option<Vec3> {
    let lead = |thigh: usize| {
        let foot = &pieces[std::iter::successors(Some(thigh), |&it| children(pieces, it).pop()).last()?];
        let middle = foot.hull.center();
        Some((middle - model.pivot(foot.node)).with_y(0.0) / middle.distance(model.pivot(pieces[thigh].node)))
    };
    let leads: Vec<_> = (0..pieces.len()).filter(|&index| roles[index] == Role::Thigh).filter_map(lead).collect();
    let [left, right] = leads[..] else { return None };
    Some(left.midpoint(right)).filter(|lead| lead.length() > LEAST_FOOT).map(Vec3::normalize)
}

/// For moments all through the animations, how each piece is turned from rest.
fn sample_turns(model: &Model, pieces: &[Piece]) -> Vec<Vec<Quat>> {
    let rig = &model.rig;
    let each = (SAMPLES[1] / rig.clips.len().max(1)).clamp(2, SAMPLES[0]);
    let moments = (0..rig.clips.len()).flat_map(|clip| (0..each).map(move |sample| (clip, sample)));
    let turns = moments.take(SAMPLES[1]).map(|(clip, sample)| {
        let pose = rig.pose(&[clip], rig.clips[clip].seconds * sample as f32 / each as f32);
        let turn = |&Piece { node, .. }: &Piece| {
            let motion = model.prefab_from_rig * pose.rig_from_node[node] * model.prefab_from_node[node].inverse();
            motion.to_scale_rotation_translation().1.normalize()
        };
        pieces.iter().map(turn).collect::<Vec<_>>()
    });
    turns.filter(|turns| turns.iter().all(|turn| turn.is_finite())).collect()
}

/// The part of a turn that is about an axis, from -π to π.
fn angle_about(turn: Quat, axis: Vec3) -> f32 {
    (2.0 * turn.xyz().dot(axis).atan2(turn.w) + PI).rem_euclid(TAU) - PI
}

fn range(angles: impl Iterator<Item = f32>) -> [f32; 2] {
    angles.fold([0.0; 2], |[least, most], angle| [least.min(angle), most.max(angle)])
}

/// If the bone bends from its parent's line in one plane, and to one side only.
fn hinge(parent_along: Vec3, along: Vec3, turns: &[Quat]) -> Option<Limit> {
    // The plane is that of the farthest swing, or for a bone that is not animated that of its bend.
    let farthest = turns.iter().map(|&turn| turn * along).min_by(|a, b| a.dot(along).total_cmp(&b.dot(along)))?;
    let axis = match along.angle_between(farthest).to_degrees() {
        LEAST_MOTION.. => along.cross(farthest),
        _ if parent_along.angle_between(along).to_degrees() > LEAST_BEND => parent_along.cross(along),
        _ => return None,
    };
    let axis = axis.try_normalize()?;
    if turns.iter().any(|&turn| (turn * along).dot(axis).abs() > LEAST_MOTION.to_radians().sin()) {
        return None;
    }
    // From straight. It is positive to the side to which the bone bends most.
    let bend_about = |axis: Vec3| {
        let bend = parent_along.cross(along).dot(axis).atan2(parent_along.dot(along));
        (axis, bend, range(turns.iter().map(|&turn| angle_about(turn, axis))).map(|angle| bend + angle))
    };
    let (axis, bend, [least, most]) = [axis, -axis].map(bend_about).into_iter().find(|(.., [a, b])| a + b >= 0.0)?;
    // A tail goes both ways.
    (least > -0.5 * most).then(|| {
        let straightest = (least - 2.0 * SLACK.to_radians()).max(0.0).min(least);
        Limit::Hinge { axis, angles: [straightest - bend, (most + SLACK.to_radians()).max(FOLDED.to_radians()) - bend] }
    })
}

/// For a limb that is never bent, as in a T-pose with no animation.
fn straight_hinge(along: Vec3, folds_toward: Vec3, turns: &[Quat]) -> Option<Limit> {
    let is_still = turns.iter().all(|&turn| along.angle_between(turn * along).to_degrees() < LEAST_MOTION);
    let axis = Some(along.cross(folds_toward)).filter(|axis| is_still && axis.length() > 0.5)?.normalize();
    let [least, _] = range(turns.iter().map(|&turn| angle_about(turn, axis)));
    Some(Limit::Hinge { axis, angles: [least, FOLDED.to_radians()] })
}

fn ball(along: Vec3, turns: &[Quat], role: Role) -> Limit {
    let center = turns.iter().map(|&turn| turn * along).sum::<Vec3>().normalize_or(along);
    let middle = Quat::from_rotation_arc(along, center);
    let swing = turns.iter().map(|&turn| center.angle_between(turn * along)).fold(0.0, f32::max);
    let [least, most] = range(turns.iter().map(|&turn| angle_about(middle.inverse() * turn, along)));
    let ([usual_swing, usual_twist], widest) = (role.freedom(), 150_f32.to_radians());
    let [swing, twist] = [(swing, usual_swing), (most.max(-least), usual_twist)]
        .map(|(seen, usual)| (seen + SLACK.to_radians()).clamp(usual, widest));
    Limit::Ball { along, middle, swing, twist }
}
