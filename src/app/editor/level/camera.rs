//! Where the level is seen from: a camera that flies, or a plan from the top, the front or the side. All in the world's coordinates.

use std::path::Path;

use glam::{DVec3, Vec2, Vec3};

use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::editor::schema;
use crate::app::editor::source::KeyPath;
use crate::app::viewed_level::first_view;
use crate::engine::Step;
use crate::input::{Actions, Input};
use crate::level::schema::ENTITY;
use crate::level::triggers::PlayerStart;
use crate::level::{Level, Up};
use crate::physics::Solids;
use crate::scene::{Bounds, Camera};
use crate::world::{angles_along, direction_of};

const FOV: f32 = 55.0;
/// Degrees a second, and for a drag as long as the screen is high.
const TURNING: f32 = 90.0;
const DEGREES_A_HEIGHT: f32 = 80.0;
const STEEPEST: f32 = 85.0;
/// What a plan shows round a point, in the player's heights.
const NEIGHBOURHOOD: f32 = 14.0;

pub fn with_flying(actions: Actions) -> Actions {
    let names = [
        "fly ahead",
        "fly left",
        "fly back",
        "fly right",
        "fly up",
        "fly down",
        "gaze up",
        "gaze left",
        "gaze down",
        "gaze right",
    ];
    names.into_iter().zip("wasd cijkl".chars()).fold(actions, |actions, (name, key)| actions.with(name, key))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plan {
    Top,
    Front,
    Side,
}

impl Plan {
    fn ahead(self) -> Vec3 {
        match self {
            Self::Top => Vec3::NEG_Y,
            Self::Front => Vec3::NEG_Z,
            Self::Side => Vec3::NEG_X,
        }
    }

    fn axes(self) -> [Vec3; 3] {
        Camera::new(Vec3::ZERO, self.ahead()).axes()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EditorCamera {
    pub plan: Option<Plan>,
    place: Vec3,
    /// As the walker's.
    gaze: Vec2,
    /// The player's, which speeds and the grid follow.
    pub height: f32,
    speed: f32,
    /// What is in the middle of a plan, and the length that fills the screen's height.
    focus: Vec3,
    span: f32,
    /// A plan leaves out what lies before this depth.
    pub cut: Option<f32>,
    /// The depths of the level's near side and of its far one, when the plan was chosen.
    depths: [f32; 2],
}

impl EditorCamera {
    /// `level` is the whole of the document's.
    pub fn new(document: &Document, level: &Level, is_new: bool) -> Self {
        let entities = document.source().tables(&KeyPath::of(&["entity"]));
        let player = entities.iter().find(|(_, entity)| entity.text("class") == Some("player"));
        let default_height = || schema::default_number(ENTITY.variant("player")?.declared("height")?);
        let of_map = || PlayerStart::read(level, Path::new("")).ok().map(|start| start.height.into());
        let height = player.map_or_else(of_map, |(_, player)| player.number("height")).or_else(default_height);
        let height = (height.unwrap_or(1.0) as f32).clamp(0.01, 1000.0);
        let camera = match first_view(level).filter(|_| level.camera.is_none() || level.flight.is_some()) {
            _ if is_new => Camera::new(Vec3::new(2.0, 8.0, 11.9), Vec3::Z * 2.5),
            Some(own) => over_shoulder(level, own, height),
            None => level.framing(1.2),
        };
        let size = level.bounds().map_or(0.0, |bounds| bounds.size().length());
        let (gaze, speed) = (
            angles_along(camera.look_at - camera.eye),
            if player.is_some() { 5.0 * height } else { (size / 3.0).clamp(1e-3, 1e6) },
        );
        let speed = if size == 0.0 { 8.0 } else { speed.min(camera.eye.distance(camera.look_at).max(5.0 * height)) };
        Self {
            plan: None,
            place: camera.eye,
            gaze,
            height,
            speed,
            focus: camera.look_at,
            span: 0.0,
            cut: None,
            depths: [0.0; 2],
        }
    }

    pub fn name(&self) -> &'static str {
        match self.plan {
            None => "flying",
            Some(Plan::Top) => "from the top",
            Some(Plan::Front) => "from the front",
            Some(Plan::Side) => "from the side",
        }
    }

    pub fn flying_camera(&self) -> Camera {
        Camera::new(self.place, self.place + direction_of(self.gaze) * self.speed.max(self.place.length() / 16.0))
            .with_fov(FOV)
    }

    /// It aims aside, so that what the eye looks at is in the middle of what the panel leaves.
    pub fn camera(&self, layout: Layout) -> Camera {
        let aside = (0.5 - layout.middle_of(layout.view).x / layout.screen.pixels.x as f32) * layout.screen.aspect();
        let height_at_one = |fov: f32| 2.0 * (fov.to_radians() / 2.0).tan();
        match self.plan {
            Some(plan) => {
                // Rays start at the eye's plane, so that is the cut.
                let ([near, far], ahead) = (self.depths, plan.ahead());
                let depth = self.cut.unwrap_or(near - (far - near) - 8.0 * self.height);
                let eye = self.focus + plan.axes()[0] * aside * self.span + ahead * (depth - self.focus.dot(ahead));
                Camera::new(eye, eye + ahead * (far - depth).max(self.span)).with_orthographic(self.span)
            }
            None => {
                let mut camera = self.flying_camera();
                camera.look_at += camera.axes()[0] * aside * height_at_one(FOV) * camera.eye.distance(camera.look_at);
                camera
            }
        }
    }

    /// A plan shows the box that is `picked` and what is round it; or else all of `bounds`; or if that is vast, what is round the
    /// flying eye. Both are in the level's coordinates.
    pub fn switch(&mut self, plan: Option<Plan>, axes: Up, bounds: Bounds, picked: Option<Bounds>, layout: Layout) {
        let was_flying = std::mem::replace(&mut self.plan, plan).is_none();
        let Some([right, up, _]) = plan.map(Plan::axes) else { return };
        let [center, size] = [bounds.center(), bounds.size()].map(|vector| axes.to_world(vector));
        let shown = layout.view.size.as_vec2() * layout.pixels_a_cell() * layout.screen.pixel_extent();
        let span_for = |size: Vec3| {
            (Vec2::new(size.dot(right), size.dot(up)).abs() / shown.max(Vec2::splat(0.1))).max_element() * 1.15
        };
        let (whole, nearby) = (span_for(size).max(self.height), NEIGHBOURHOOD * self.height);
        let around_eye = (self.place + direction_of(self.gaze.with_y(0.0)) * nearby / 4.0, Vec3::ZERO);
        let picked = picked.map(|picked| (axes.to_world(picked.center()), axes.to_world(picked.size())));
        match picked.or((whole > 3.0 * nearby).then_some(around_eye)) {
            Some((focus, size)) => {
                self.focus = focus;
                self.span = if was_flying { span_for(size).max(nearby.min(whole)) } else { self.span };
            }
            None => (self.focus, self.span) = (center, whole),
        }
    }

    /// Cuts the plan if a roof or a near wall would hide its focus, or from the top a person who stands on the `floor`.
    /// `things` has the box round each, in the world's coordinates.
    pub fn choose_cut(&mut self, things: impl Iterator<Item = Bounds>, floor: f32) {
        let Some(ahead) = self.plan.map(Plan::ahead) else { return };
        let cut = if ahead.y < 0.0 { -(floor + 1.25 * self.height) } else { self.focus.dot(ahead) - self.height };
        let (across, mut is_hidden) = (1.0 - ahead.abs(), false);
        self.depths = [self.focus.dot(ahead); 2];
        for Bounds { min, max } in things {
            self.depths = [self.depths[0].min(max.dot(ahead)), self.depths[1].max(min.dot(ahead))];
            let is_broad = ((max - min) * across + ahead.abs() * f32::MAX).min_element() > 1.5 * self.height;
            is_hidden |=
                is_broad && max.dot(ahead) < cut && (self.focus.clamp(min, max) - self.focus) * across == Vec3::ZERO;
        }
        self.cut = is_hidden.then_some(cut);
    }

    /// What it looks at, in the level's coordinates.
    pub fn focus_in(&self, up: Up) -> Vec3 {
        up.to_level(if self.plan.is_some() { self.focus } else { self.flying_camera().look_at })
    }

    /// The cut's axis in the level, and its coordinate along that.
    pub fn cut_in(&self, up: Up) -> Option<(usize, f32)> {
        let ahead = up.to_level(self.plan?.ahead());
        Some((ahead.abs().max_position(), self.cut? * ahead.element_sum()))
    }

    /// Whether a plan leaves out all of a box of the level.
    pub fn cuts(&self, up: Up, bounds: Bounds) -> bool {
        let Some((ahead, cut)) = self.plan.map(|plan| up.to_level(plan.ahead())).zip(self.cut) else { return false };
        bounds.min.dot(ahead).max(bounds.max.dot(ahead)) < cut
    }

    /// Takes the place of a camera.
    pub fn look_as(&mut self, camera: Camera) {
        (self.plan, self.place, self.gaze) = (None, camera.eye, angles_along(camera.look_at - camera.eye));
    }

    /// Space is a painter's, so it may not `rise`.
    pub fn fly(&mut self, input: &Input, rises: bool) {
        let [right, up, ahead] = [["fly left", "fly right"], ["fly down", "fly up"], ["fly back", "fly ahead"]]
            .map(|[less, more]| input.axis(less, more) * Step::SECONDS);
        let up = if rises { up } else { 0.0 };
        let turn = Vec2::new(input.axis("gaze left", "gaze right"), input.axis("gaze up", "gaze down")) * Step::SECONDS;
        if self.plan.is_some() {
            self.drag((Vec2::new(-right, ahead) - turn) * 0.8);
            let [near, far] = self.depths;
            if up != 0.0 {
                let cut = self.cut.unwrap_or(near) - up * (far - near).clamp(self.height, 24.0 * self.height) / 4.0;
                self.cut = Some(cut.min(far)).filter(|&cut| cut > near);
            }
        } else {
            self.place +=
                (self.flying_camera().axes()[0] * right + Vec3::Y * up + direction_of(self.gaze) * ahead) * self.speed;
            self.drag(turn * TURNING / DEGREES_A_HEIGHT);
        }
    }

    /// Rightward and downward, in heights of the screen. The eye turns that way; a plan slides that way.
    pub fn drag(&mut self, by: Vec2) {
        match self.plan.map(Plan::axes) {
            Some([right, up, _]) => self.focus += (up * by.y - right * by.x) * self.span,
            None => {
                self.gaze = Vec2::new(
                    self.gaze.x + by.x * DEGREES_A_HEIGHT,
                    (self.gaze.y - by.y * DEGREES_A_HEIGHT).clamp(-STEEPEST, STEEPEST),
                )
            }
        }
    }

    pub fn zoom(&mut self, steps: f32) {
        match self.plan {
            Some(_) => self.span = (self.span * 0.8_f32.powf(steps)).clamp(1e-2 * self.height, 1e9),
            None => self.place += direction_of(self.gaze) * steps * self.speed / 8.0,
        }
    }

    pub fn frame(&mut self, center: Vec3, radius: f32) {
        let radius = radius.clamp(self.height, 1e9);
        match self.plan {
            Some(_) => (self.focus, self.span) = (center, 3.0 * radius),
            None => self.place = center - direction_of(self.gaze) * 3.0 * radius,
        }
    }

    /// As [`Self::frame`], but a plan keeps its scale.
    pub fn center_on(&mut self, center: Vec3, radius: f32) {
        match self.plan {
            Some(_) => self.focus = center,
            None => self.frame(center, 2.0 * radius),
        }
    }

    /// The level's axes that the keys go along: rightward, up the screen, and the third.
    pub fn key_axes(&self, up: Up) -> [DVec3; 3] {
        let level = direction_of(Vec2::new((self.gaze.x / 90.0).round() * 90.0, 0.0));
        let axes = self
            .plan
            .map(Plan::axes)
            .map_or([level.cross(Vec3::Y), level, Vec3::Y], |[right, up, ahead]| [right, up, -ahead]);
        axes.map(|axis| up.to_level(axis).round().as_dvec3())
    }
}

/// Behind and above the player's own camera, as far as there is room.
fn over_shoulder(level: &Level, own: Camera, height: f32) -> Camera {
    let [eye, look_at] = [own.eye, own.look_at].map(|point| level.up().to_world(point));
    let (ahead, solids) = ((look_at - eye).normalize_or_zero(), Solids::of_level(level, 0.0));
    let back = (Vec3::Y * 3.5 - ahead * 3.0) * height;
    let place = eye + back * solids.ray(eye, back).map_or(1.0, |contact| 0.7 * contact.distance / back.length());
    Camera::new(place, eye + (ahead * 3.0 - Vec3::Y * 0.7) * height)
}
