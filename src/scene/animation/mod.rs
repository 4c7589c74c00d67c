//! Skeletal animation: a tree of nodes, the clips that move it, and how meshes follow it.

mod deformation;
mod error;
mod node;
mod playback;
mod rig;
mod track;

pub use deformation::MorphDelta;
pub use error::RigError;
pub use node::Node;
pub use track::Track;

pub(crate) use deformation::{Deformation, Influence, Rigging};
pub(crate) use playback::{Binding, Playback};
pub(crate) use rig::{Clip, Rig, SkeletonPose};
pub(crate) use track::{Interpolation, Property};
