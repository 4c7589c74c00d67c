//! Entities whose skin follows rigid bodies in place of an animation. Each bone and each joint is an entity of its own.

mod saving;
mod starting;
mod stepping;
mod tangles;
#[cfg(test)]
mod tests;
mod whole;
