//! Rigid bodies and joints, as data.

#![cfg_attr(not(feature = "collision"), allow(dead_code, unused_imports, reason = "nothing is simulated"))]

mod body;
mod joint;
mod placed;
mod read;
mod strands;

pub use body::{Collider, RigidBody};
pub use joint::{Joint, JointKind, Motor};

pub(crate) use body::{MOST_BODIES, Ranges};
pub(crate) use joint::{MOST_JOINTS, PlacedJoint};
pub(crate) use read::{read_body, read_joint};
