//! The mouse, and the keys that put the camera somewhere.

use glam::{UVec2, Vec3};

use super::Viewer;
use crate::app::options::values::VIEWS;
use crate::app::viewer::controls::{orbit, pan, zoom, zoom_toward};
use crate::app::viewer::pointer::on_screen;
use crate::engine::Step;
use crate::input::{Button, Modifiers, Mouse};
use crate::level::framing::{direction_at, frame};
use crate::scene::Camera;

/// The turn for a drag as long as the picture is high.
const DEGREES_A_HEIGHT: f32 = 150.0;
/// The key of each named view. Those for the front, the right, the top and `iso` are where a number pad has them in other viewers.
const VIEW_KEYS: [(char, &str); 7] =
    [('1', "front"), ('2', "back"), ('3', "right"), ('4', "left"), ('7', "top"), ('8', "bottom"), ('9', "iso")];

impl Viewer {
    pub(super) fn point(&mut self, action: Mouse, pixel: UVec2, held: Modifiers, step: &mut Step<'_>) {
        if self.scrub(action, pixel) {
            return;
        }
        if let Some(scroller) = &mut self.scroller {
            scroller.point(pixel, matches!(action, Mouse::Drag(_)), self.screen.pixels);
        }
        let at = pixel.as_vec2() * self.screen.pixel_extent();
        let moved = at - self.grip.replace(at).unwrap_or(at);
        match action {
            Mouse::Press(button) => self.click = Some((button, pixel)),
            Mouse::Drag(_) if self.click.is_some_and(|(_, pressed)| pressed == pixel) => {}
            Mouse::Drag(button) => {
                let orbits = button == Button::Left && held == Modifiers::default();
                self.click = None;
                self.steer(if orbits { orbit(self.camera, moved * DEGREES_A_HEIGHT) } else { pan(self.camera, moved) });
            }
            Mouse::Release(_) => {
                match self.click.take().filter(|_| !self.viewed.is_flat() && self.viewed.simulation.is_none()) {
                    Some((Button::Left, _)) => self.pick(pixel, step),
                    Some((Button::Middle, _)) => {
                        self.surface_at(pixel, step).into_iter().for_each(|pick| self.set_pivot(pick.point))
                    }
                    _ => {}
                }
            }
            Mouse::ScrollUp => self.zoom(1, Some(pixel)),
            Mouse::ScrollDown => self.zoom(-1, Some(pixel)),
        }
    }

    /// What is at the `pointer` stays there.
    pub(super) fn zoom(&mut self, steps: i32, pointer: Option<UVec2>) {
        match (&mut self.scroller, pointer) {
            (Some(scroller), _) => scroller.zoom(steps),
            (None, Some(pixel)) => self.steer(zoom_toward(self.camera, steps as f32, on_screen(self.screen, pixel))),
            (None, None) => self.steer(zoom(self.camera, steps as f32)),
        }
    }

    pub(super) fn place_camera(&mut self, key: char) {
        let name = VIEW_KEYS.iter().find(|(known, _)| *known == key).map(|&(_, name)| name);
        match (key, VIEWS.iter().find(|(known, _)| Some(*known) == name)) {
            (_, Some((name, [azimuth, elevation]))) => {
                self.frame_from(&self.viewed.level.outline(), direction_at(*azimuth, *elevation));
                self.say(format!("--view {name}"));
            }
            ('5', _) => self.switch_projection(),
            ('f', _) => match self.picked.last() {
                Some(picked) => self.set_pivot(picked.point),
                None => self.frame_from(&self.viewed.level.outline(), -self.camera.axes()[2]),
            },
            _ => {}
        }
    }

    /// Fits all that is shown into the view.
    pub(super) fn frame_from(&mut self, points: &[Vec3], toward_eye: Vec3) {
        let camera = frame(points, self.screen.aspect(), self.camera.fov, 1, Some(toward_eye));
        self.steer(Camera { orthographic: self.camera.orthographic.map(|_| camera.height_in_view()), ..camera });
    }

    /// Things at the look-at point keep their size.
    fn switch_projection(&mut self) {
        let (camera, bounds) = (self.camera, self.viewed.bounds());
        let (height, toward_eye) = (camera.height_in_view(), -camera.axes()[2]);
        let (distance, orthographic) = match camera.orthographic {
            Some(_) => (height / 2.0 / (camera.fov.to_radians() / 2.0).tan(), None),
            // Parallel rays start beside the eye, so that has to be clear of the model.
            None => (
                camera
                    .eye
                    .distance(camera.look_at)
                    .max(camera.look_at.distance(bounds.center()) + bounds.size().length()),
                Some(height),
            ),
        };
        self.steer(Camera { eye: camera.look_at + toward_eye * distance, orthographic, ..camera });
        self.say(if orthographic.is_some() { "orthographic" } else { "in perspective" });
    }

    /// Slides the view to have the point in its middle, and at the same distance ahead.
    fn set_pivot(&mut self, point: Vec3) {
        let aside = (point - self.camera.eye).reject_from(self.camera.axes()[2]);
        self.steer(Camera { eye: self.camera.eye + aside, look_at: point, ..self.camera });
        self.say("it turns round this point now");
    }
}
