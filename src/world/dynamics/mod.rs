//! Rigid bodies and joints in a world: what a game sees of them, and the stock solver's step.

mod bodies;
mod crowding;
mod joints;
mod mirror;
mod portals;
mod stepping;
