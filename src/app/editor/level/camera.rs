//! Where the level is seen from: a camera that flies, or a plan from the top, the front or the side. All in the world's coordinates.

use glam::{Affine3A, DVec3, Vec2, Vec3};

use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::editor::schema;
use crate::app::editor::source::KeyPath;
use crate::app::viewed_level::first_view;
use crate::engine::Step;
use crate::input::{Actions, Input};
use crate::level::schema::ENTITY;
use crate::level::{Level, Up};
use crate::physics::Solids;
use crate::scene::{Bounds, Camera};
use crate::world::{angles_along, direction_of};

const FOV: f32 = 55.0;
/// So narrow that its rays are as good as parallel.
const PLAN_FOV: f32 = 0.8;
/// Degrees a second, and for a drag as long as the screen is high.
const TURNING: f32 = 90.0;
const DEGREES_A_HEIGHT: f32 = 80.0;
const STEEPEST: f32 = 85.0;
/// A plan starts with this share of the level's depth cut away, which takes off a roof or a near wall.
const FIRST_CUT: f32 = 0.12;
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
    /// A plan leaves out what lies wholly before this depth.
    pub cut: f32,
    /// The level's size, when the plan was chosen.
    depth: f32,
}

impl EditorCamera {
    pub fn new(document: &Document, is_new: bool) -> Self {
        let (level, entities) = (document.level(), document.source().tables(&KeyPath::of(&["entity"])));
        let player = entities.iter().find(|(_, entity)| entity.text("class") == Some("player"));
        let default_height = || schema::default_number(ENTITY.variant("player")?.declared("height")?);
        let height = player.and_then(|(_, player)| player.number("height")).or_else(default_height);
        let height = (height.unwrap_or(1.0) as f32).clamp(0.01, 1000.0);
        let camera = match first_view(level).filter(|_| level.camera.is_none()) {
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
            cut: 0.0,
            depth: 0.0,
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
                let look_at = self.focus + plan.axes()[0] * aside * self.span;
                let distance = (self.span / height_at_one(PLAN_FOV)).max(2.0 * self.depth);
                Camera::new(look_at - plan.ahead() * distance, look_at)
                    .with_fov(2.0 * (self.span / distance / 2.0).atan().to_degrees())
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
    pub fn switch(&mut self, plan: Option<Plan>, axes: Up, bounds: Bounds, picked: Option<Affine3A>, layout: Layout) {
        let was_flying = std::mem::replace(&mut self.plan, plan).is_none();
        let Some([right, up, ahead]) = plan.map(Plan::axes) else { return };
        let [center, size] = [bounds.center(), bounds.size()].map(|vector| axes.to_world(vector));
        let shown = layout.view.size.as_vec2() * layout.pixels_a_cell() * layout.screen.pixel_extent();
        let span_for = |size: Vec3| {
            (Vec2::new(size.dot(right), size.dot(up)).abs() / shown.max(Vec2::splat(0.1))).max_element() * 1.15
        };
        let (whole, nearby) = (span_for(size).max(self.height), NEIGHBOURHOOD * self.height);
        let around_eye = (self.place + direction_of(self.gaze.with_y(0.0)) * nearby / 4.0, Vec3::ZERO);
        let picked = picked
            .map(|frame| (axes.to_world(frame.translation.into()), axes.to_world(frame.matrix3.abs() * Vec3::ONE)));
        (self.cut, self.depth) = (center.dot(ahead) - size.dot(ahead).abs() * (0.5 - FIRST_CUT), size.length());
        match picked.or((whole > 3.0 * nearby).then_some(around_eye)) {
            Some((focus, size)) => {
                self.span = if was_flying { span_for(size).max(nearby.min(whole)) } else { self.span };
                let clearance = if plan == Some(Plan::Top) { self.height } else { nearby / 4.0 };
                (self.focus, self.cut) =
                    (focus, self.cut.max(focus.dot(ahead) - size.dot(ahead).abs() / 2.0 - clearance));
            }
            None => (self.focus, self.span) = (center, whole),
        }
    }

    /// Whether a plan leaves out a box of the level.
    pub fn cuts(&self, up: Up, frame: Affine3A) -> bool {
        let Some(ahead) = self.plan.map(|plan| up.to_level(plan.ahead())) else { return false };
        Vec3::from(frame.translation).dot(ahead) + (frame.matrix3.transpose() * ahead).abs().element_sum() / 2.0
            < self.cut
    }

    /// Space is a painter's, so it may not `rise`.
    pub fn fly(&mut self, input: &Input, rises: bool) {
        let [right, up, ahead] = [["fly left", "fly right"], ["fly down", "fly up"], ["fly back", "fly ahead"]]
            .map(|[less, more]| input.axis(less, more) * Step::SECONDS);
        let up = if rises { up } else { 0.0 };
        let turn = Vec2::new(input.axis("gaze left", "gaze right"), input.axis("gaze up", "gaze down")) * Step::SECONDS;
        if self.plan.is_some() {
            self.drag((Vec2::new(-right, ahead) - turn) * 0.8);
            self.cut -= up * self.depth / 8.0;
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
            Some(_) => self.span = (self.span * 0.8_f32.powf(steps)).clamp(1e-3 * self.depth.max(self.height), 1e9),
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
