//! The solver against known answers, measurements and a plain reference. Nothing here traces a ray.

mod behaviour;
mod reference;
mod tank;
