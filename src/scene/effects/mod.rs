//! Effects that add many sprites, billboards and lights to a scene, as a function of its time.

mod smoke;
mod storm;

pub use smoke::Smoke;
pub use storm::Storm;
