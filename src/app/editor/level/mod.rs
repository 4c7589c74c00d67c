//! Editing what a level places.

mod actions;
mod camera;
mod changes;
mod gizmo;
mod keys;
mod modes;
mod overlay;
mod painting;
mod pointer;
mod projection;
mod selection;
mod subject;
mod text_map;
mod things;

use std::rc::Rc;

use glam::{Vec2, Vec3};

pub use self::actions::{Kept, Link, catalog, materials};
pub use self::camera::with_flying;
use self::camera::{EditorCamera, Plan};
use self::gizmo::{Drag, Grid, Tool};
pub use self::keys::KEYS;
pub use self::modes::SketchTool;
use self::modes::{Reshaping, Sketch};
use self::painting::Painter;
pub use self::painting::{KEYS as PAINTER_KEYS, name_of};
pub use self::pointer::Gesture;
use self::projection::Projection;
use self::things::{Thing, Things};
use super::document::{Document, Feedback};
use super::layout::Layout;
use super::source::{KeyPath, Node};
use crate::app::scroller::Scroller;
use crate::engine::Step;
use crate::input::{Event, Mouse};
use crate::level::Level;
use crate::scene::{Bounds, Camera, Color, Scene};

/// A plan has at least this much ambient light, since a roof that is cut away still casts its shadow.
const PLAN_LIGHT: f32 = 0.3;

pub struct LevelEditor {
    pub things: Things,
    revision: u64,
    /// What was picked last, and is in the panel.
    pub selection: Option<KeyPath>,
    /// What else is picked.
    held: Vec<KeyPath>,
    /// Whether a click adds to that.
    is_holding: bool,
    /// All of that, with the rest of its groups.
    picked: Vec<Rc<Thing>>,
    reshaping: Option<Reshaping>,
    pub sketch: Option<Sketch>,
    /// Copies of tables, each with the thing that it was.
    clipboard: Vec<(Rc<Thing>, Node)>,
    /// The material that was painted last.
    pub material: Option<String>,
    /// Whether the camera is the first view of a fly-through that has no other yet.
    has_first_view: bool,
    /// The seconds for which the fly-through has been watched.
    watched: Option<f64>,
    /// The trigger or the portal whose other end is being picked.
    pub linking: Option<KeyPath>,
    /// While a map is painted, it has the arrows and the left button.
    pub painter: Option<Painter>,
    eye: EditorCamera,
    /// Takes the place of the eye in a flat level.
    scroller: Option<Scroller>,
    tool: Tool,
    grid: Grid,
    drag: Option<Drag>,
    /// The 3D cursor, shown as a dot: where the next new thing goes.
    cursor: Option<Vec3>,
    /// Whether keys have put it there since the eye last moved, so that it counts even out of view.
    is_cursor_pinned: bool,
    time: f64,
    is_paused: bool,
    shows_outlines: bool,
}

pub fn is_drag(event: Event) -> bool {
    matches!(event, Event::Mouse { action: Mouse::Drag(_), .. })
}

impl LevelEditor {
    /// `whole` is all of the document's level.
    pub fn new(document: &Document, whole: &Level, is_new: bool) -> Self {
        let eye = EditorCamera::new(document, whole, is_new);
        let (things, selection, held, picked, reshaping, sketch, clipboard, material) = Default::default();
        let mut editor = Self {
            things,
            revision: 0,
            selection,
            held,
            picked,
            reshaping,
            sketch,
            clipboard,
            material,
            is_holding: false,
            has_first_view: false,
            watched: None,
            linking: None,
            painter: None,
            eye,
            scroller: None,
            tool: Tool::Move,
            grid: Grid::for_player(eye.height),
            drag: None,
            cursor: is_new.then_some(Vec3::ZERO),
            is_cursor_pinned: false,
            time: 0.0,
            is_paused: false,
            shows_outlines: true,
        };
        editor.follow(document);
        editor
    }

    /// Catches up with the document.
    pub fn follow(&mut self, document: &Document) {
        if std::mem::replace(&mut self.revision, document.revision) != document.revision {
            let level = document.level();
            self.picked.clear();
            self.things.follow(document);
            self.painter.take_if(|painter| !painter.follow(document));
            let canvas = level.background.map(|_| Scroller::new(level.canvas.unwrap_or(Scroller::USUAL_CANVAS)));
            self.scroller =
                canvas.map(|fresh| self.scroller.take().filter(|old| old.size == fresh.size).unwrap_or(fresh));
            self.find_picked();
        }
    }

    /// Changes the view, to a plan of `focus` if there is one.
    fn switch_view(&mut self, plan: Option<Plan>, focus: Option<Bounds>, document: &Document, layout: Layout) {
        let (up, core) = (document.level().up(), self.things.core_bounds(self.eye.height));
        self.eye.switch(plan, up, core, focus, layout);
        let player = self.things.marked().find(|thing| thing.kind == "player" || thing.kind == "info_player_start");
        let feet = player.map(|player| up.to_world(player.center()).y - self.eye.height);
        let in_world = |bounds: Bounds| bounds.transformed(up.world_from_level());
        let floor = focus.map(|focus| in_world(focus).min.y).or(self.cursor.map(|it| up.to_world(it).y)).or(feet);
        let things =
            self.things.all.iter().filter(|thing| thing.at.is_some() && !thing.is_flat && thing.icon.is_none());
        self.eye.choose_cut(
            things.map(|thing| in_world(thing.bounds())),
            floor.unwrap_or(0_f32.clamp(in_world(core).min.y, in_world(core).max.y)),
        );
    }

    /// Ends a drag where it is.
    pub fn end_drag(&mut self, document: &mut Document) {
        if self.drag.take().is_some() {
            document.commit(self.tool.name());
        }
        self.painter.iter_mut().for_each(|painter| painter.end_stroke(document));
    }

    pub fn projection(&self, document: &Document, layout: Layout) -> Projection {
        Projection::new(self.eye.camera(layout), document.level(), self.scroller.as_ref(), layout)
    }

    pub fn flying_camera(&self) -> Camera {
        self.eye.flying_camera()
    }

    /// Returns whether the view has changed.
    pub fn step(&mut self, step: &Step<'_>, document: &Document) -> bool {
        self.time += if self.is_paused { 0.0 } else { f64::from(Step::SECONDS) };
        let before = self.eye;
        if self.drag.is_none() && self.scroller.is_none() {
            self.eye.fly(step.input, self.painter.is_none());
        }
        let seconds = document.level().flight.as_ref().map_or(0.0, |flight| flight.seconds);
        self.watched = self.watched.map(|time| time + f64::from(Step::SECONDS)).filter(|&time| time < seconds);
        if let Some(camera) = self.watched.and_then(|time| document.level().camera_at(0, time)) {
            self.eye.look_as(camera);
        }
        self.is_cursor_pinned &= before == self.eye;
        before != self.eye
    }

    pub fn is_animated(&self, document: &Document) -> bool {
        !self.is_paused && (document.level().is_animated() || self.things.clusters.is_animated())
    }

    /// The level alone, without the overlay.
    pub fn add_level(&self, scene: &mut Scene, document: &Document, camera: Camera) {
        document.level().add_as_part_to(scene, camera, self.time, self.things.clusters.bounds());
        self.things.clusters.add_to(scene, self.time);
        crate::app::lighting::preview(scene);
        if self.eye.plan.is_some() {
            let environment = &mut scene.environment;
            (environment.fog, environment.lighting) = (None, crate::scene::Lighting::Direct);
            for light in [&mut environment.ambient_above, &mut environment.ambient_below] {
                *light = Color(light.0.max(Vec3::splat(PLAN_LIGHT)));
            }
        }
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn hint(&self) -> Option<String> {
        if let Some(sketch) = self.sketch {
            return Some(sketch.hint().to_owned());
        }
        let from = self.things.at(self.linking.as_ref()?)?;
        Some(format!("Link the {} to what? Click it, or pick it with tab or o and press enter.", from.kind))
    }

    /// Starts on the picked map, from above.
    pub fn start_painting(&mut self, document: &Document, layout: Layout) -> Feedback {
        let (up, thing) = (document.level().up(), self.selected().ok_or("pick a map to paint")?);
        let thing_at = thing.at.unwrap_or_default().as_vec3();
        let painter = Painter::new(document, &thing.key_path, self.cursor.map(|cursor| up.to_world(cursor)))?;
        if thing.frame.is_some() && self.scroller.is_none() && self.eye.plan != Some(Plan::Top) {
            let bounds = thing.bounds();
            self.eye.switch(Some(Plan::Top), up, bounds, None, layout);
            let floor = up.to_world(thing_at).y;
            self.eye.choose_cut([bounds.transformed(up.world_from_level())].into_iter(), floor);
        }
        self.painter = Some(painter);
        self.move_painter(Vec3::ZERO, document, layout);
        Ok(None)
    }

    /// By a cell, rightward or up the screen. The view follows.
    pub fn move_painter(&mut self, way: Vec3, document: &Document, layout: Layout) {
        let projection = self.projection(document, layout);
        let [right, ahead, _] = self.eye.key_axes(projection.up).map(|axis| projection.up.to_world(axis.as_vec3()));
        let Some(painter) = &mut self.painter else { return };
        painter.go(if painter.map.is_flat { way.with_y(-way.y) } else { right * way.x + ahead * way.y });
        if painter.pixel_of(painter.at, &projection).and_then(|pixel| layout.cell_at(pixel)).is_none() {
            match &mut self.scroller {
                Some(scroller) => scroller.center = painter.at.truncate(),
                None => self.eye.center_on(painter.at, painter.map.cell),
            }
        }
    }

    /// Uses the tool by one step: rightward, away, or upward.
    fn nudge(&mut self, way: Vec3, document: &mut Document, layout: Layout) -> Feedback {
        let projection = self.projection(document, layout);
        let Some(subject) = self.subject(document) else {
            match &mut self.scroller {
                Some(scroller) if way.z == 0.0 => scroller.slide(Vec2::new(way.x, -way.y) * 8.0, layout.screen.pixels),
                Some(scroller) => scroller.zoom(way.z as i32),
                None if way.z == 0.0 => {
                    self.eye.drag(Vec2::new(way.x, -way.y) * if self.eye.plan.is_some() { -0.08 } else { 0.08 })
                }
                None => self.eye.zoom(way.z),
            }
            return Ok(None);
        };
        if self.reshaping.as_ref().is_some_and(|reshaping| reshaping.aligns) {
            return self.nudge_texture(way, document);
        }
        let change = self.tool.nudge(&subject.proxy, way, self.eye.key_axes(projection.up), &projection, self.grid);
        let reshaped = document.edit(self.tool.name(), |source| subject.apply(change, source))?;
        self.take_reshaped(reshaped, document);
        Ok(None)
    }

    /// Picks a thing, and turns to it if it is out of sight.
    pub fn go_to(&mut self, document: &Document, index: usize, layout: Layout) {
        self.pick(self.things.all.get(index).map(|thing| thing.key_path.clone()));
        let projection = self.projection(document, layout);
        if self.selected().is_some_and(|thing| thing.at.is_some() && projection.cell_of(thing).is_none()) {
            self.frame(document);
        }
    }

    fn frame(&mut self, document: &Document) {
        let (level, thing) = (document.level(), self.subject(document).map(|it| it.proxy).filter(|it| it.at.is_some()));
        match (&mut self.scroller, thing) {
            (Some(scroller), Some(thing)) => scroller.center = thing.center().truncate(),
            (_, Some(thing)) if thing.is_flat => {}
            (_, Some(thing)) => self.eye.frame(level.up().to_world(thing.center()), thing.radius()),
            (_, None) => {
                let core_bounds = self.things.core_bounds(self.eye.height);
                self.eye.frame(level.up().to_world(core_bounds.center()), core_bounds.size().length() / 3.0);
            }
        }
    }
}
