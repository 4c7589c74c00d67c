//! What of a level goes into its lightmap.

use std::sync::Arc;

use glam::Vec3;

use super::{Level, Parts};
use crate::scene::{Camera, Lighting, Scene};

/// The studio is baked as it is seen from this far round, which is where most models are first seen from.
const STUDIO_DEGREES: f32 = 28.0;

impl Level {
    /// The scene to [bake](crate::Renderer::bake) for the level: its sky, and the objects and lights that have no name and
    /// no motion.
    pub fn scene_to_bake(&self) -> Scene {
        let mut level = self.clone();
        level.environment.lighting = Lighting::Mixed;
        let (level, mut scene) = (Arc::new(level), Scene::new());
        level.add_surroundings_to(&mut scene, Camera::new(Vec3::Z, Vec3::ZERO).orbited(STUDIO_DEGREES), 0.0);
        Parts::unnamed(&level).add_still_to(&mut scene);
        scene
    }
}
