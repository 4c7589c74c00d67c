//! Choosing a model's animations, and looking through its cameras.

use std::sync::Arc;

use glam::Affine3A;

use super::geometry::Flight;
use super::{Animation, AnimationPlayer, Level};
use crate::scene::{Camera, Playback};

impl Level {
    /// The animations of the model that the level was read from.
    pub fn animations(&self) -> &[Animation] {
        &self.animator.animations
    }

    /// The indices of the animations that play. At first they are the first, and any that move other parts.
    pub fn playing(&self) -> &[usize] {
        self.animator.playback.as_ref().map_or(&[], |playback| &playback.clips)
    }

    /// Plays these [animations](Self::animations) together, in a loop from time 0. With none, the model is at rest.
    ///
    /// ```no_run
    /// let mut fox = glyphray::load("Fox.glb")?.level;
    /// let run = fox.animations().iter().position(|animation| animation.name == "Run");
    /// fox.play(run.as_slice());
    /// let mut scene = glyphray::Scene::new();
    /// for index in 0..fox.objects().len() {
    ///     scene.add(fox.object_at(index, 0.4));
    /// }
    /// # Ok::<(), glyphray::LoadError>(())
    /// ```
    ///
    /// # Panics
    /// If an index is not that of an animation.
    pub fn play(&mut self, animations: &[usize]) {
        let count = self.animations().len();
        assert!(animations.iter().all(|&index| index < count), "{animations:?} with {count} animations");
        let AnimationPlayer { playback: Some(playback), lights, cameras, .. } = &mut self.animator else { return };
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

    /// The names of the cameras of the model that the level was read from. A level whose camera follows a curve has one,
    /// called `path`.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = &str> {
        let own = self.animator.cameras.iter().map(|(name, ..)| name.as_str());
        Vec::from_iter(own.chain(self.flight.as_ref().map(|_| Flight::NAME))).into_iter()
    }

    /// One of [those cameras](Self::cameras) as it is `time` seconds in, in the world's coordinates.
    pub fn camera_at(&self, index: usize, time: f64) -> Option<Camera> {
        let world_from_file = self.up.world_from_level() * Affine3A::from_translation(self.animator.origin);
        if let Some(camera) = self.flight.as_ref().filter(|_| index == 0).map(|flight| flight.camera_at(time)) {
            let [eye, look_at] = [camera.eye, camera.look_at].map(|point| world_from_file.transform_point3(point));
            return Some(Camera { eye, look_at, ..camera });
        }
        let (_, camera, binding) = self.animator.cameras.get(index)?;
        let moved = binding.as_ref().map_or(*camera, |binding| camera.transformed(binding.motion(time)));
        Some(moved.transformed(world_from_file))
    }
}
