//! Liquids as data: what they are like, and the space that they fill.

mod properties;
mod volume;

pub use self::properties::Liquid;
pub(crate) use self::properties::{Haze, WATER_COLOR, water};
pub(crate) use self::volume::{Plane, Volume};
