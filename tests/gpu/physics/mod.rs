//! How what is simulated looks. The solvers' own tests are in `src/render/simulate/` and `tests/world/`.

mod cloth;
mod fluid;
mod liquids;
