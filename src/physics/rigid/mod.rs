//! Rigid bodies, on rapier. It knows nothing of entities: bodies, obstacles and joints go by their owner's numbers.
//!
//! To set something as it already is changes nothing, so a world that is restored goes on exactly.

mod colliders;
mod impacts;
mod joints;
mod loads;
mod obstacles;
mod openings;
mod sleep;
mod solver;
mod surface;

pub(crate) use colliders::{BodyShape, Hulls, WATER};
pub(crate) use impacts::Impact;
pub(crate) use joints::JointEnd;
pub(crate) use loads::Load;
pub(crate) use openings::Opening;
pub(crate) use solver::{RigidSolver, Simulated};
