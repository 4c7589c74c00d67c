//! Joints, as rapier has them.

use std::f32::consts::TAU;

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::prelude::{
    GenericJoint, GenericJointBuilder, JointAxesMask, JointAxis, MassProperties, RigidBodyBuilder, RigidBodyHandle,
};

use super::obstacles::nearest_to;
use super::solver::{Joined, RigidSolver};
use crate::level::{Joint, JointKind};

/// How hard a motor is held to its speed. With a 240th of a second for a substep, it is all but rigid.
const MOTOR_GAIN: f32 = 1e6;
/// The iterations that a motor adds for each unit of leverage. Every body that touches its own takes them too.
const ITERATIONS: f32 = 4.0;
const MOST_LEVERAGE: f32 = 6.0;

/// A frame whose X is the joint's axis.
#[derive(Clone, Copy)]
pub(crate) enum JointEnd {
    /// The key of a dynamic body, and the frame in that one's space.
    OnBody(u32, Pose),
    /// It is wherever it is put.
    InWorld(Pose),
}

impl RigidSolver {
    /// Adds a joint, or changes it. The first end turns or moves against the second.
    pub fn set_joint(&mut self, key: u32, joint: &Joint, ends: [JointEnd; 2]) {
        let [first, second] = ends.map(|end| match end {
            JointEnd::OnBody(key, frame) => (self.body(key).map(|known| known.handle), frame),
            JointEnd::InWorld(_) => (None, Pose::IDENTITY),
        });
        let mut in_world = ends.iter().filter_map(|end| if let JointEnd::InWorld(at) = end { Some(*at) } else { None });
        let (held_at, data) = (in_world.next(), data_of(joint, second.1, first.1));
        if first.0 == second.0 {
            return self.remove_joint(key);
        }
        if let (JointEnd::OnBody(key, frame), JointKind::Hinge, Some(_)) = (ends[0], joint.kind, joint.motor) {
            self.stiffen(key, frame);
        }
        let is_same = |known: &&Joined| {
            [second.0, first.0].map(|body| body.or(known.stand_in)) == known.bodies.map(Some)
                && self.world.impulse_joints.contains(known.handle)
        };
        let Some(known) = self.joints.get(&key).filter(is_same).cloned() else {
            self.remove_joint(key);
            let stand_in =
                held_at.map(|at| self.world.insert_body(RigidBodyBuilder::kinematic_position_based().pose(at)));
            if let [Some(base), Some(body)] = [second.0, first.0].map(|body| body.or(stand_in)) {
                let handle = self.world.impulse_joints.insert(base, body, data, false);
                self.joints.insert(key, Joined { handle, data, bodies: [base, body], stand_in });
            }
            return;
        };
        if let Some((stand_in, at)) = known.stand_in.zip(held_at)
            && let at = nearest_to(self.world.bodies[stand_in].position(), at)
            && *self.world.bodies[stand_in].position() != at
        {
            self.world.bodies[stand_in].set_next_kinematic_position(at);
            self.wake(known.bodies);
        }
        if known.data != data {
            self.world.impulse_joints.get_mut(known.handle, true).into_iter().for_each(|own| own.data = data);
            self.joints.insert(key, Joined { data, ..known });
        } else if joint.motor.is_some_and(|motor| motor.speed != 0.0) {
            // A slow motor would be taken for one at rest.
            self.wake(known.bodies);
        }
    }

    /// rapier solves a motor apart from its hinge, so each iteration turns the body as if it were hinged at its centre of mass.
    /// It takes more iterations the more of the inertia is the arm's. A small body on a long arm is given more of its own.
    fn stiffen(&mut self, key: u32, frame: Pose) {
        let unit = self.unit();
        let Some(known) = &mut self.bodies[key as usize] else { return };
        let (mass, axis) = (known.shape.unit_mass, frame.rotation * Vec3::X);
        let arm = (frame.translation - mass.local_com).reject_from_normalized(axis);
        // Both are for each kilogram.
        let (of_arm, own) = (arm.length_squared(), axis.dot(mass.reconstruct_inertia_matrix() * axis) / mass.mass());
        let iterations = (ITERATIONS * (of_arm / own).min(MOST_LEVERAGE)) as usize;
        if self.world.bodies[known.handle].additional_pgs_iterations() < iterations {
            let lacking = (of_arm / MOST_LEVERAGE - own) * known.shape.mass(&known.body, unit);
            let body = &mut self.world.bodies[known.handle];
            body.set_additional_pgs_iterations(iterations);
            if lacking > known.extra_inertia {
                known.extra_inertia = lacking;
                body.set_additional_mass_properties(
                    MassProperties::new(mass.local_com, 0.0, Vec3::splat(lacking)),
                    true,
                );
            }
        }
    }

    fn wake(&mut self, bodies: [RigidBodyHandle; 2]) {
        bodies.into_iter().for_each(|body| self.world.wake_up(body, true));
    }

    pub fn remove_joint(&mut self, key: u32) {
        if let Some(known) = self.joints.remove(&key) {
            self.world.remove_impulse_joint(known.handle);
            known.stand_in.into_iter().for_each(|body| drop(self.world.remove_body(body)));
        }
    }

    /// A body, and all that joints tie it to. None if they tie it to anything but dynamic bodies.
    pub fn assembly_of(&self, key: u32) -> Option<Vec<u32>> {
        let (mut found, mut next) = (vec![self.body(key)?.handle], 0);
        let mut seen = std::collections::HashSet::from([found[0]]);
        while let Some(&body) = found.get(next) {
            let tied = self.world.impulse_joints.attached_joints(body).flat_map(|(one, other, ..)| [one, other]);
            found.extend(tied.filter(|&body| seen.insert(body)));
            next += 1;
        }
        let bodies = found.into_iter().map(|handle| &self.world.bodies[handle]);
        bodies.map(|own| own.is_dynamic().then_some(own.user_data as u32)).collect()
    }
}

fn data_of(joint: &Joint, on_base: Pose, on_body: Pose) -> GenericJoint {
    let builder = GenericJointBuilder::new(match joint.kind {
        JointKind::Fixed => JointAxesMask::LOCKED_FIXED_AXES,
        JointKind::Hinge => JointAxesMask::LOCKED_REVOLUTE_AXES,
        JointKind::Slider => JointAxesMask::LOCKED_PRISMATIC_AXES,
        JointKind::Ball => JointAxesMask::LOCKED_SPHERICAL_AXES,
        JointKind::Spring | JointKind::Rope => JointAxesMask::empty(),
    });
    let mut builder = builder.local_frame1(on_base).local_frame2(on_body).contacts_enabled(joint.has_length());
    let (axis, scale) =
        if joint.kind == JointKind::Slider { (JointAxis::LinX, 1.0) } else { (JointAxis::AngX, TAU / 360.0) };
    match joint.kind {
        JointKind::Rope => {
            // At a length of 0 there would be no direction to pull in.
            let length = joint.rest_length().max(1e-4);
            return builder.coupled_axes(JointAxesMask::LIN_AXES).limits(JointAxis::LinX, [0.0, length]).build();
        }
        JointKind::Spring => {
            let rate = TAU * joint.frequency;
            let spring = builder.coupled_axes(JointAxesMask::LIN_AXES);
            return spring
                .motor_position(JointAxis::LinX, joint.rest_length(), rate * rate, 2.0 * joint.damping * rate)
                .build();
        }
        JointKind::Ball => {
            if let Some(swing) = joint.swing {
                builder = builder.coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z);
                builder = builder.limits(JointAxis::AngY, [0.0, swing.to_radians()]);
            }
        }
        JointKind::Hinge | JointKind::Slider => {
            if let Some(motor) = joint.motor {
                builder = builder.motor_velocity(axis, motor.speed * scale, MOTOR_GAIN);
                builder = builder.motor_max_force(axis, motor.force.unwrap_or(f32::MAX));
            }
        }
        JointKind::Fixed => return builder.build(),
    }
    let limited = |[one, other]: [f32; 2]| builder.limits(axis, [one.min(other) * scale, one.max(other) * scale]);
    joint.limits.map_or(builder, limited).build()
}
