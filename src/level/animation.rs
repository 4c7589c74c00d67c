//! A model's animations and cameras.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::Level;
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
pub(crate) struct Stage {
    pub animations: Vec<Animation>,
    pub playback: Option<Arc<Playback>>,
    /// By the index of the light.
    pub lights: BTreeMap<usize, Binding>,
    /// Each with its name, and at rest in the rig's space.
    pub cameras: Vec<(String, Camera, Option<Binding>)>,
    /// Where the rig's origin is in the level.
    pub origin: Vec3,
}

impl Stage {
    /// From where a light is at rest to where it is at `time`, in the level's space.
    pub(super) fn light_motion(&self, index: usize, time: f64) -> Affine3A {
        let Some(binding) = self.lights.get(&index) else { return Affine3A::IDENTITY };
        Affine3A::from_translation(self.origin) * binding.motion(time) * Affine3A::from_translation(-self.origin)
    }
}

impl Level {
    /// The animations of the model that the level was read from.
    pub fn animations(&self) -> &[Animation] {
        &self.stage.animations
    }

    /// The indices of the animations that play. At first they are the first, and any that move other parts.
    pub fn playing(&self) -> &[usize] {
        self.stage.playback.as_ref().map_or(&[], |playback| &playback.clips)
    }

    /// Plays these [animations](Self::animations) together, in a loop from time 0. With none, the model is at rest.
    ///
    /// ```no_run
    /// let mut fox = glyphray::load("Fox.glb")?.level;
    /// let run = fox.animations().iter().position(|animation| animation.name == "Run");
    /// fox.play(run.as_slice());
    /// let mut scene = glyphray::Scene::new();
    /// (0..fox.objects().len()).for_each(|index| scene.add(fox.object_at(index, 0.4)));
    /// # Ok::<(), glyphray::LoadError>(())
    /// ```
    ///
    /// # Panics
    /// If an index is not that of an animation.
    pub fn play(&mut self, animations: &[usize]) {
        let count = self.animations().len();
        assert!(animations.iter().all(|&index| index < count), "{animations:?} with {count} animations");
        let Stage { playback: Some(playback), lights, cameras, .. } = &mut self.stage else { return };
        *playback = Playback::new(playback.rig.clone(), animations.to_vec());
        let objects = self.objects.iter_mut().filter_map(|(object, _)| object.binding.as_mut().map(Arc::make_mut));
        let cameras = cameras.iter_mut().filter_map(|(.., binding)| binding.as_mut());
        for binding in objects.chain(lights.values_mut()).chain(cameras) {
            if Arc::ptr_eq(&binding.playback.rig, &playback.rig) {
                binding.playback = playback.clone();
            }
        }
        self.in_world.take();
    }

    /// The names of the cameras of the model that the level was read from.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = &str> {
        self.stage.cameras.iter().map(|(name, ..)| name.as_str())
    }

    /// One of [those cameras](Self::cameras) as it is `time` seconds in, in the world's coordinates.
    pub fn camera_at(&self, index: usize, time: f64) -> Option<Camera> {
        let (_, camera, binding) = self.stage.cameras.get(index)?;
        let moved = binding.iter().fold(*camera, |camera, binding| camera.transformed(binding.motion(time)));
        Some(moved.transformed(self.up.world_from_level() * Affine3A::from_translation(self.stage.origin)))
    }
}
