//! Collision queries and a character controller, on parry and rapier. What a hit means is up to the game.
//!
//! [`Solids`] holds the shapes and answers the queries. A [`World`](crate::world::World) keeps one up to date.

mod flat;
mod probes;
pub(crate) mod ragdoll;
mod rigid;
mod shapes;
mod solids;
mod walking;

pub use solids::{Body, Contact, Solids};
pub use walking::Stride;

pub(crate) use flat::{FlatHit, FlatSolids, Rect};
pub(crate) use rapier3d::math::Pose;
pub(crate) use rigid::{BodyShape, Hulls, Impact, JointEnd, Load, Opening, RigidSolver, Simulated, WATER};
pub(crate) use shapes::{is_same_stretch, split_transform};
pub(crate) use solids::{SolidHandle, SolidKey};
