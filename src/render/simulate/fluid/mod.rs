//! Fluid: particles that carry the liquid, a grid that keeps it incompressible, and the voxels that rays see.

mod grid;
mod outlets;
mod particles;
mod solids;
mod solver;
mod surface;
#[cfg(test)]
mod tests;

pub(crate) use solver::FluidSolver;
