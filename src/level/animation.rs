//! A model's animations and cameras.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::keys::printable;
use crate::scene::{Binding, Camera, Playback};

/// One of a model's animations.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// As the file has it, without control characters; or else its number, from 1.
    pub name: String,
    /// The length of one loop.
    pub seconds: f32,
}

/// What a level that was read from a model keeps of its rig. Its objects hold their own bindings.
#[derive(Clone, Debug, Default)]
pub(crate) struct AnimationPlayer {
    pub animations: Vec<Animation>,
    pub playback: Option<Arc<Playback>>,
    /// By the index of the light.
    pub lights: BTreeMap<usize, Binding>,
    /// Each with its name, and at rest in the rig's space.
    pub cameras: Vec<(String, Camera, Option<Binding>)>,
    /// Where the rig's origin is in the level.
    pub origin: Vec3,
}

impl AnimationPlayer {
    /// From where a light is at rest to where it is at `time`, in the level's space.
    pub(super) fn light_motion(&self, index: usize, time: f64) -> Affine3A {
        let Some(binding) = self.lights.get(&index) else { return Affine3A::IDENTITY };
        Affine3A::from_translation(self.origin) * binding.motion(time) * Affine3A::from_translation(-self.origin)
    }
}

/// What an animation or a camera is called: its own name made safe to print, or else its number from 1.
pub(crate) fn name_or_number(name: Option<&str>, index: usize) -> String {
    name.filter(|name| !name.is_empty()).map_or_else(|| (index + 1).to_string(), printable)
}
