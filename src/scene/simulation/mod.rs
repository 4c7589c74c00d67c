//! Cloth and fluid: what each is, and what its last steps met. The renderer keeps their state.

#![cfg_attr(not(feature = "collision"), allow(dead_code, reason = "only a world that collides takes steps"))]

mod cloth;
mod description;
mod fluid;
mod step;
mod wind;

pub use cloth::{Cloth, ClothBuilder, ClothError, Pin};
pub use fluid::{Fluid, FluidBuilder, FluidDrain, FluidError, FluidSource};
pub use wind::Wind;

#[cfg(feature = "collision")]
pub(crate) use cloth::HeldPin;
pub(crate) use cloth::{ClothData, points_along};
pub(crate) use description::{Description, Simulation, SimulationKey};
pub(crate) use fluid::FluidData;
pub(crate) use step::{Collider, ColliderShape, Run, SimulationStep};
