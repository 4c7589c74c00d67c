//! Whether a level has parts that move only in steps.

use super::Level;

impl Level {
    /// Whether it has parts that move only as a [`World`](crate::world::World) steps them.
    /// [`Self::add_to`] shows those as they start.
    pub fn is_simulated(&self) -> bool {
        false
    }
}
