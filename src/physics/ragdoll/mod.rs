//! The bodies and joints of a ragdoll, worked out from a model's skeleton, its skin's weights and its animations.
//!
//! All is in the space of the model's prefab, where Y is up. A bone's own space is that one, moved to its pivot: at rest,
//! no bone is turned.

mod hull;
mod limits;
mod merging;
mod model;
mod skeleton;

pub(crate) use self::limits::Limit;
pub(crate) use self::skeleton::{Moment, Skeleton};
