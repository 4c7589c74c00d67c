//! What levels are built of: brushes, rooms, Bezier patches and Bezier curves, in 64 bits. `formats::mesh` makes their triangles.

mod alignment;
mod brush;
mod curve;
mod flight;
#[cfg(feature = "cli")]
mod hull;
mod patch;
mod plane;
mod room;
#[cfg(test)]
mod tests;

pub(crate) use self::alignment::{Alignment, UvMap};
pub(crate) use self::brush::{Brush, Face, Invalid};
pub(crate) use self::curve::{Curve, Spline, Station};
pub(crate) use self::flight::{Flight, Target};
pub(crate) use self::patch::{ControlPoint, Patch};
pub(crate) use self::plane::Plane;
pub(crate) use self::room::{Doorway, Room, RoomPart};

/// Of a coordinate.
pub(crate) const LARGEST: f64 = 1e7;
