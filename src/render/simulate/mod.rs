//! Cloth and fluid: their state on the GPU, and the passes that step it. Nothing is read back.

mod cloth;
mod colliders;
mod collision_meshes;
mod fluid;
mod simulator;

pub(super) use cloth::ClothSolver;
pub(super) use fluid::FluidSolver;
pub(super) use simulator::{Simulator, Solver};
