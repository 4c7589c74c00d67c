use std::f64::consts::TAU;

use glam::{Affine3A, Vec3};

/// A way in which a thing in a level moves by itself, as a function of time alone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// Round and round a line, anticlockwise when the axis points at you.
    Turn {
        /// A point on the line.
        center: Vec3,
        /// The line's direction.
        axis: Vec3,
        /// Degrees a second.
        speed: f32,
    },
    /// To and fro, as a sine wave.
    Swing {
        /// The farthest that it gets from rest, each way.
        by: Vec3,
        /// Seconds for a whole swing.
        period: f32,
        /// The share of a swing that is done at time 0.
        phase: f32,
    },
    /// There for one frame of a loop, and gone for the rest. Several such things make a flip-book.
    Frame {
        /// Which frame, from 0.
        index: u32,
        /// The frames in the loop.
        count: u32,
        /// The seconds that each lasts.
        frame_time: f32,
    },
}

impl Motion {
    /// The same motion, of a thing that has been moved and turned.
    pub(crate) fn transformed(self, transform: Affine3A) -> Self {
        match self {
            Self::Turn { center, axis, speed } => Self::Turn {
                center: transform.transform_point3(center),
                axis: transform.transform_vector3(axis),
                speed,
            },
            Self::Swing { by, period, phase } => Self::Swing { by: transform.transform_vector3(by), period, phase },
            Self::Frame { .. } => self,
        }
    }
}

pub(super) fn is_there_at(motions: &[Motion], time: f64) -> bool {
    motions.iter().all(|motion| match *motion {
        Motion::Frame { index, count, frame_time } => {
            (time / f64::from(frame_time) + 1e-4).floor().rem_euclid(count.into()) as u32 == index
        }
        _ => true,
    })
}

pub(super) fn transform_at(motions: &[Motion], time: f64) -> Affine3A {
    let step = |motion: &Motion| match *motion {
        Motion::Turn { center, axis, speed } => {
            let angle = (f64::from(speed) * time % 360.0).to_radians() as f32;
            let turn = Affine3A::from_axis_angle(axis.normalize_or(Vec3::Y), angle);
            Affine3A::from_translation(center) * turn * Affine3A::from_translation(-center)
        }
        Motion::Swing { by, period, phase } => {
            Affine3A::from_translation(by * (TAU * (time / f64::from(period) + f64::from(phase))).sin() as f32)
        }
        Motion::Frame { .. } => Affine3A::IDENTITY,
    };
    motions.iter().fold(Affine3A::IDENTITY, |so_far, motion| step(motion) * so_far)
}
