//! What scripts do to the player's view.

use glam::{UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::scene::{Camera, View};
use crate::world::World;

/// How far a shake of strength 1 moves the eye, in metres; and the canvas, in pixels.
const EYE_SHAKE: f32 = 0.06;
const CANVAS_SHAKE: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScriptedCamera {
    pub look_at: Option<Vec3>,
    pub eye: Option<Vec3>,
    pub shakes_until: f64,
    pub shake_strength: f32,
}

impl ScriptedCamera {
    pub fn apply(self, world: &World, mut view: View, pixels: UVec2) -> View {
        let time = world.time();
        let strength = if time < self.shakes_until { self.shake_strength } else { 0.0 };
        if world.is_flat() {
            let half = pixels.as_vec2() / view.zoom.max(1) as f32 / 2.0;
            let scroll = self.look_at.map_or(view.scroll, |middle| (middle.truncate() - half).round().as_ivec2());
            let shake = Vec2::new((time * 97.0).sin() as f32, (time * 71.0).cos() as f32) * strength * CANVAS_SHAKE;
            return view.with_scroll(scroll.saturating_add(shake.round().as_ivec2()));
        }
        let eye = self.eye.unwrap_or(view.camera.eye);
        if let Some(look_at) = self.look_at.filter(|&look_at| look_at != eye) {
            view.camera = Camera { eye, look_at, roll: 0.0, ..view.camera };
        }
        if strength > 0.0 {
            view.camera = view.camera.shaken(strength * EYE_SHAKE * world.unit(), time);
        }
        view
    }
}
