use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The air's motion, which blows [cloth](super::Cloth). The default is still air.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wind {
    /// The mean, in units a second.
    pub velocity: Vec3,
    /// How far it strays from that, as a share of its speed, from 0 to 1.
    pub gusts: f32,
}

impl Default for Wind {
    fn default() -> Self {
        Self::new(Vec3::ZERO)
    }
}

impl Wind {
    /// A wind with gusts of half its speed.
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, gusts: 0.5 }
    }

    /// Sets the gusts.
    #[must_use]
    pub fn with_gusts(self, gusts: f32) -> Self {
        Self { gusts, ..self }
    }
}
