//! Whether a level has parts that move only in steps.

use super::Level;

impl Level {
    /// Whether it has parts that move only as a [`World`](crate::world::World) steps them.
    /// [`Self::add_to`] shows those as they start.
    pub fn is_simulated(&self) -> bool {
        self.has_bodies() || self.has_cloth_or_fluid()
    }

    /// Among its objects, or in the look of any kind.
    fn has_cloth_or_fluid(&self) -> bool {
        self.simulated_count() > 0 || self.looks.values().any(|look| look.at_rest.simulated_count() > 0)
    }

    /// How many of its objects are cloth or fluid.
    pub(crate) fn simulated_count(&self) -> usize {
        self.moving.iter().filter(|&&index| self.objects[index].0.simulation.is_some()).count()
    }
}
