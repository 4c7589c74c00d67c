//! Editing what a level places.

mod camera;
pub mod catalog;
mod changes;
mod gizmo;
mod keys;
mod kinds;
mod links;
mod overlay;
mod painting;
mod pointer;
mod projection;
mod text_map;
mod things;

use std::slice;

use glam::{DVec3, Vec2, Vec3};

pub use self::camera::with_flying;
use self::camera::{EditorCamera, Plan};
use self::changes::Change;
use self::gizmo::{Drag, Grid, Tool};
pub use self::keys::KEYS;
pub use self::links::Link;
use self::painting::Painter;
pub use self::painting::{KEYS as PAINTER_KEYS, name_of};
pub use self::pointer::Gesture;
use self::projection::Projection;
use self::things::{Thing, Things, frame_of};
use super::document::{Document, Feedback};
use super::layout::Layout;
use super::names::{all_names, forget_name};
use super::source::{KeyPath, fresh_name};
use crate::app::scroller::Scroller;
use crate::engine::Step;
use crate::formats::toml_writer::quote;
use crate::input::{Event, Mouse};
use crate::level::Level;
use crate::scene::{Bounds, Camera, Object, Scene};

pub struct LevelEditor {
    pub things: Things,
    revision: u64,
    pub selection: Option<KeyPath>,
    /// The trigger or the portal whose other end is being picked.
    pub linking: Option<KeyPath>,
    /// While a map is painted, it has the arrows and the left button.
    pub painter: Option<Painter>,
    eye: EditorCamera,
    /// Takes the place of the eye in a flat level.
    scroller: Option<Scroller>,
    /// The level with what a plan cuts away hidden, and how many things those are.
    cut_level: Option<(Level, usize)>,
    tool: Tool,
    grid: Grid,
    drag: Option<Drag>,
    /// The 3D cursor, shown as a dot: where the next new thing goes.
    cursor: Option<Vec3>,
    time: f64,
    is_paused: bool,
    shows_outlines: bool,
}

pub fn is_drag(event: Event) -> bool {
    matches!(event, Event::Mouse { action: Mouse::Drag(_), .. })
}

impl LevelEditor {
    pub fn new(document: &Document, is_new: bool) -> Self {
        let (eye, things) = (EditorCamera::new(document, is_new), Things::default());
        let (selection, linking, scroller, cut_level, drag) = Default::default();
        let cursor = is_new.then_some(Vec3::ZERO);
        let (tool, grid) = (Tool::Move, Grid::for_player(eye.height));
        let mut editor = Self {
            things,
            revision: 0,
            selection,
            linking,
            painter: None,
            eye,
            scroller,
            cut_level,
            tool,
            grid,
            drag,
            cursor,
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
            self.things = Things::of(document);
            self.selection.take_if(|key_path| self.things.at(key_path).is_none());
            self.painter.take_if(|painter| !painter.follow(document));
            let canvas = level.background.map(|_| Scroller::new(level.canvas.unwrap_or(Scroller::USUAL_CANVAS)));
            self.scroller =
                canvas.map(|fresh| self.scroller.take().filter(|old| old.size == fresh.size).unwrap_or(fresh));
            self.cut(document);
        }
    }

    fn cut(&mut self, document: &Document) {
        let level = document.level();
        let is_cut = |frame| self.eye.cuts(level.up(), frame);
        let mut cut = Vec::new();
        for thing in self.things.all.iter().filter(|thing| self.eye.plan.is_some() && !thing.objects.is_empty()) {
            if thing.table_kind() == "map" {
                // Its roof goes, and its floor stays.
                let bounds = |index: &&usize| level.object(**index).and_then(Object::rough_bounds);
                let head = thing.at.unwrap_or_default().as_vec3().dot(level.up().axis()) + self.eye.height;
                let is_roof = |it: Bounds| self.eye.plan == Some(Plan::Top) && it.min.dot(level.up().axis()) > head;
                let goes = |index: &&usize| bounds(index).is_some_and(|it| is_roof(it) || is_cut(frame_of(it)));
                let objects = thing.objects.iter().filter(goes);
                cut.extend(objects.map(slice::from_ref));
            } else if thing.frame.is_some_and(is_cut) && Some(&thing.key_path) != self.selection.as_ref() {
                cut.push(&thing.objects);
            }
        }
        self.cut_level = (!cut.is_empty()).then(|| {
            let mut level = level.clone();
            for &index in cut.iter().copied().flatten() {
                level.object_mut(index).is_visible = false;
            }
            (level, cut.len())
        });
    }

    pub fn selected(&self) -> Option<&Thing> {
        self.things.at(self.selection.as_ref()?)
    }

    fn links_to(&self, thing: &Thing) -> impl Iterator<Item = &Thing> {
        self.things.all.iter().filter(|other| thing.name.as_ref().is_some_and(|name| other.links.contains(name)))
    }

    fn select(&mut self, document: &Document, key_path: Option<KeyPath>) {
        self.follow(document);
        self.selection = key_path.filter(|key_path| self.things.at(key_path).is_some());
        self.cut(document);
    }

    /// Picks the thing that is written at an offset of the text.
    pub fn select_at(&mut self, document: &Document, offset: usize) {
        let count = self.things.all.len();
        self.follow(document);
        self.linking = None;
        // A key that was taken from the end of a table is just past it.
        let kept = self.selection.clone().filter(|_| count == self.things.all.len());
        self.select(document, self.things.written_at(offset).map(|thing| thing.key_path.clone()).or(kept));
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
        let (before, cut) = (self.eye, self.eye.cut);
        if self.drag.is_none() && self.scroller.is_none() {
            self.eye.fly(step.input, self.painter.is_none());
        }
        if cut != self.eye.cut {
            self.cut(document);
        }
        before != self.eye
    }

    pub fn is_animated(&self, document: &Document) -> bool {
        !self.is_paused && document.level().is_animated()
    }

    /// The level alone, without the overlay.
    fn add_level(&self, scene: &mut Scene, document: &Document, projection: &Projection) {
        let level = self.cut_level.as_ref().map_or(document.level(), |(level, _)| level);
        level.add_to(scene, projection.view.camera, self.time);
        crate::app::lighting::preview(scene);
        // A plan is seen from afar.
        scene.environment.fog.take_if(|_| self.eye.plan.is_some());
    }

    pub fn hint(&self) -> Option<String> {
        let from = self.things.at(self.linking.as_ref()?)?;
        Some(format!("Link the {} to what? Click it, or pick it with tab or o and press enter.", from.kind))
    }

    /// Starts on the picked map, from above.
    pub fn start_painting(&mut self, document: &Document, layout: Layout) -> Feedback {
        let (up, thing) = (document.level().up(), self.selected().ok_or("pick a map to paint")?);
        let painter = Painter::new(document, &thing.key_path, self.cursor.map(|cursor| up.to_world(cursor)))?;
        if let Some(frame) = thing.frame.filter(|_| self.scroller.is_none() && self.eye.plan != Some(Plan::Top)) {
            let bounds = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) }.transformed(frame);
            self.eye.switch(Some(Plan::Top), up, bounds, None, layout);
            self.cut(document);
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
        let Some(thing) = self.selected() else {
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
        let change = self.tool.nudge(thing, way, self.eye.key_axes(projection.up), &projection, self.grid);
        document.edit(self.tool.name(), |source| change.apply(source, thing))?;
        let is_sent = self.links_to(thing).any(|other| other.kind == "destination") && self.tool == Tool::Move;
        Ok(if is_sent { Some("the > that a trigger sends it to stays where it is".to_owned()) } else { None })
    }

    fn duplicate(&mut self, document: &mut Document, layout: Layout) -> Feedback {
        let thing = self.selected().ok_or("pick something to copy")?;
        if thing.kind == "camera" {
            return Err("a level has one camera".to_owned());
        }
        let right = if thing.is_flat { DVec3::X } else { self.eye.key_axes(self.projection(document, layout).up)[0] };
        let (step, width) = (if thing.is_flat { 1.0 } else { self.grid.size }, thing.extent_along(right));
        let copy = document.edit("copy", |source| {
            let (names, mut entries) =
                (all_names(source), source.get(&thing.key_path).map(|table| source.entries(table)).unwrap_or_default());
            if let Some(((_, value), name)) = entries.iter_mut().find(|(key, _)| key == "name").zip(thing.name.as_ref())
            {
                *value = quote(&fresh_name(name, |name| names.iter().any(|taken| taken == name)));
            }
            let is_lone = source.get(&thing.key_path.parent()).is_none_or(|parent| !parent.is_list());
            let key_path =
                source.push(&if is_lone { thing.key_path.clone() } else { thing.key_path.parent() }, &entries)?;
            let beside = Change::Shift(right * step * (width / step - 1e-3).ceil().max(1.0));
            thing
                .at
                .map_or(Ok(()), |_| beside.apply(source, &Thing { key_path: key_path.clone(), ..thing.clone() }))?;
            Ok(key_path)
        })?;
        self.select(document, Some(copy));
        Ok(Some("copied; the copy is picked".to_owned()))
    }

    fn delete(&mut self, document: &mut Document) -> Feedback {
        let thing = self.selected().ok_or("pick something to delete")?.clone();
        let is_name_shared = self.things.all.iter().filter(|other| other.name == thing.name).count() > 1;
        let links = match self.links_to(&thing).filter(|other| other.kind != "destination" && !is_name_shared).count() {
            0 => String::new(),
            count => format!(", and {count} link{} to it", if count == 1 { "" } else { "s" }),
        };
        document.edit(&format!("deleting {}", thing.label()), |source| {
            source.remove(&thing.key_path)?;
            thing.name.as_ref().map_or(Ok(()), |name| forget_name(source, name))
        })?;
        self.select(document, None);
        Ok(Some(format!("deleted {}{links}; u brings it back", thing.label())))
    }

    /// Picks a thing, and turns to it if it is out of sight.
    pub fn go_to(&mut self, document: &Document, index: usize, layout: Layout) {
        self.select(document, self.things.all.get(index).map(|thing| thing.key_path.clone()));
        let projection = self.projection(document, layout);
        if self.selected().is_some_and(|thing| thing.at.is_some() && projection.cell_of(thing).is_none()) {
            self.frame(document);
        }
    }

    fn frame(&mut self, document: &Document) {
        let (level, thing) = (document.level(), self.selected().filter(|thing| thing.at.is_some()).cloned());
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
