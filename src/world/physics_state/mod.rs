//! What a world keeps from step to step for all that it simulates.

pub(super) mod dynamics;
pub(super) mod ragdolls;
pub(super) mod simulation;
