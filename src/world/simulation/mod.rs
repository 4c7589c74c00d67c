//! The notes that a world takes in each step for its cloth and fluid, which the renderer runs. They change nothing here.

mod colliders;
mod notes;
mod outlets;
mod pins;
mod settings;
