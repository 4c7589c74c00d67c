//! Rigid bodies and joints, as data.

mod body;
mod joint;
mod strands;

pub use body::{Collider, RigidBody};
pub use joint::{Joint, JointKind, Motor};

pub(crate) use body::MOST_BODIES;
pub(crate) use joint::{MOST_JOINTS, PlacedJoint};
