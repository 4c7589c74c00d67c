//! Poking a simulation with the mouse.

use glam::{UVec2, Vec3};

use super::Viewer;
use crate::app::simulation::Hand;
use crate::app::viewer::pointer::{Poke, ray_through};
use crate::engine::Step;
use crate::input::{Button, Modifiers, Mouse};
use crate::scene::Scene;

/// A press that is over sooner, with no drag, is a click.
const CLICK_SECONDS: f64 = 0.4;
/// The ball's radius, in heights of the picture.
const BALL: f32 = 0.08;

impl Viewer {
    /// Says whether that was all that the mouse did.
    pub(super) fn poke(&mut self, action: Mouse, pixel: UVec2, held: Modifiers, step: &mut Step<'_>) -> bool {
        let (origin, direction) = ray_through(self.camera, self.screen, pixel);
        match (action, &mut self.poke, &mut self.viewed.simulation) {
            (Mouse::Press(Button::Left), _, Some(simulation)) if held == Modifiers::default() => {
                // A release can get lost, as when it is outside the terminal.
                simulation.let_go();
                self.poke = self.take_hold(pixel, direction, step);
                return self.poke.is_some();
            }
            (Mouse::Drag(Button::Left), Some(poke), Some(simulation)) => {
                poke.click.take_if(|(_, pressed, _)| *pressed != pixel);
                let distance = (poke.point - origin).dot(poke.normal) / direction.dot(poke.normal);
                // Toward the horizon, a level plane is ever farther away.
                if let Some(hand) = simulation.hand.as_mut().filter(|_| distance > 0.0) {
                    hand.goal = origin + direction * distance.min(3.0 * poke.point.distance(origin));
                }
            }
            (Mouse::Release(Button::Left), Some(poke), Some(simulation)) => {
                let click = poke.click.filter(|(.., time)| step.time - time < CLICK_SECONDS);
                if let Some(((id, ..), hand)) = click.zip(simulation.hand.as_ref()) {
                    hand.shove(&mut simulation.world, id, direction);
                }
                simulation.hand.iter_mut().for_each(|hand| hand.is_released = true);
                self.poke = None;
            }
            _ => return false,
        }
        true
    }

    fn take_hold(&mut self, pixel: UVec2, direction: Vec3, step: &mut Step<'_>) -> Option<Poke> {
        let (camera, mut scene) = (self.camera, Scene::new());
        self.viewed.add_to(&mut scene, camera, self.time);
        let pick = step.pick(&scene, &self.viewed.view(camera, &self.options, self.screen, 1), pixel)?;
        let (simulation, ahead) = (self.viewed.simulation.as_mut()?, camera.axes()[2]);
        let (world, depth) = (&mut simulation.world, (pick.point - camera.eye).dot(ahead));
        let nearness = if camera.orthographic.is_some() { 1.0 } else { depth / camera.eye.distance(camera.look_at) };
        let radius = BALL * camera.height_in_view() * nearness;

        if scene.objects.iter().any(|object| object.id == pick.id && object.simulation.is_some()) {
            let (from, point) = (pick.point - direction * radius, pick.point + direction * radius / 2.0);
            simulation.hand = Some(Hand::ball(world, from, point, radius));
            // The pointer skims what lies flat, such as a pool.
            let is_level = pick.normal.y > 0.7 && direction.y < -0.2;
            return Some(Poke { point, normal: if is_level { Vec3::Y } else { ahead }, click: None });
        }
        // What is not solid, such as water, is reached through.
        let behind = world.cast(pick.point - direction * 1e-3 * depth, direction * 4.0 * depth, &[]);
        let seen = world.owner_of(pick.id as usize).map(|id| (id, pick.point));
        let mut found = seen.into_iter().chain(behind.and_then(|hit| Some((hit.entity?, hit.point))));
        let (hand, id, point) = found.find_map(|(id, point)| Some((Hand::grab(world, id, point)?, id, point)))?;
        simulation.hand = Some(hand);
        Some(Poke { point, normal: ahead, click: Some((id, pixel, step.time)) })
    }
}
