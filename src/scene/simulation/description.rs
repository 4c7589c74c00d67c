//! What an object carries if it is simulated.

use std::sync::Arc;

use super::cloth::Cloth;
use super::fluid::Fluid;

/// Shared and immutable.
#[derive(Clone, Debug)]
pub(crate) enum Description {
    Cloth(Cloth),
    Fluid(Fluid),
}

impl Description {
    fn address(&self) -> usize {
        match self {
            Self::Cloth(cloth) => Arc::as_ptr(&cloth.0).addr(),
            Self::Fluid(fluid) => Arc::as_ptr(&fluid.0).addr(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Simulation {
    pub description: Description,
    /// The object's index in its level, which tells copies apart.
    pub index: usize,
}

impl Simulation {
    pub fn new(description: Description) -> Self {
        Self { description, index: 0 }
    }

    /// `id` is its object's.
    pub fn key(&self, id: u32) -> SimulationKey {
        SimulationKey { id, index: self.index, description: self.description.address() }
    }
}

/// Finds the same cloth or fluid in the next step or frame. Whoever keeps one keeps its description too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SimulationKey {
    id: u32,
    index: usize,
    description: usize,
}
