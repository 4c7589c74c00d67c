//! The tools that take two points: drawing a brush or a room, clipping, and picking by a frame.

use std::rc::Rc;

use glam::{DVec3, Vec2, Vec3};

use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::layout::Layout;
use crate::app::editor::level::LevelEditor;
use crate::app::editor::level::changes::Change;
use crate::app::editor::level::gizmo::Tool;
use crate::app::editor::level::modes::{Reshaping, Sketch, SketchTool};
use crate::app::editor::level::projection::Projection;
use crate::app::editor::level::things::Thing;
use crate::app::editor::shapes::{ElementKind, faces_of, rounded};
use crate::app::editor::source::KeyPath;
use crate::formats::toml_writer::{Entries, list, number, numbers, quote};
use crate::level::Up;
use crate::level::geometry::{Brush, Plane};

impl LevelEditor {
    pub(in super::super) fn snapped(&self, point: DVec3) -> DVec3 {
        let step = if self.grid.is_on { self.grid.size } else { 0.01 };
        rounded((point / step).round() * step, 8)
    }

    /// The dot has been placed.
    pub fn start_sketch(&mut self, tool: SketchTool, document: &Document) -> Feedback {
        if self.scroller.is_some() && ![SketchTool::Frame, SketchTool::Dot].contains(&tool) {
            return Err("a flat level has no brushes".to_owned());
        }
        let up = document.level().up();
        self.reshaping = None;
        self.find_picked();
        self.cursor = Some(match self.subject(document).filter(|_| tool == SketchTool::Clip) {
            Some(subject) => self.snapped(self.base_of(&subject.proxy, up)).as_vec3(),
            None => self.foot(up).as_vec3(),
        });
        if tool == SketchTool::Clip {
            self.solids(document.source(), "clip")?;
        }
        self.sketch = Some(Sketch { tool, first: None });
        Ok(None)
    }

    /// By a step: rightward, away, or upward.
    pub(in super::super) fn move_cursor(&mut self, way: Vec3, up: Up) {
        let ([right, ahead, third], step) =
            (self.eye.key_axes(up), if self.grid.is_on { self.grid.size } else { self.grid.size / 8.0 });
        let by = (right * f64::from(way.x) + ahead * f64::from(way.y) + third * f64::from(way.z)) * step;
        let by = if self.scroller.is_some() { Vec3::new(way.x, -way.y, 0.0) * 4.0 } else { by.as_vec3() };
        (self.cursor, self.is_cursor_pinned) = (Some(self.cursor.unwrap_or_default() + by), true);
    }

    /// That of the picked part or thing; or while there is none, or a sketch goes on, the dot's.
    pub fn place_to_type(&self, document: &Document) -> DVec3 {
        let of_part = self.picked_elements(document).and_then(|(_, picked)| Some(picked.last()?.at));
        let picked = of_part.or_else(|| self.selected()?.at).filter(|_| self.sketch.is_none());
        rounded(picked.unwrap_or(self.cursor.unwrap_or_default().as_dvec3()), 4)
    }

    /// Moves that one to a place.
    pub fn move_to(&mut self, place: DVec3, document: &mut Document) -> Result<(), String> {
        let Some(subject) = self.subject(document).filter(|it| self.sketch.is_none() && it.proxy.at.is_some()) else {
            (self.cursor, self.is_cursor_pinned) = (Some(place.as_vec3()), true);
            return Ok(());
        };
        let change = Change::Shift(place - self.place_to_type(document));
        let reshaped = document.edit("move", |source| subject.apply(change, source))?;
        self.take_reshaped(reshaped, document);
        Ok(())
    }

    /// The corners of what would be drawn. A side of no length gets one, and a height that suits the player.
    pub(in super::super) fn sketched_box(&self, up: Up) -> Option<[DVec3; 2]> {
        let sketch = self.sketch?;
        let [one, other] = [sketch.first?, self.cursor?].map(|corner| rounded(corner.as_dvec3(), 4));
        let heights = if sketch.tool == SketchTool::Room { 2.5 } else { 0.6 };
        let height = (heights * f64::from(self.eye.height) / self.grid.size).round().max(1.0) * self.grid.size;
        let usual = DVec3::splat(self.grid.size).max(up.axis().abs().as_dvec3() * height);
        let size = (one - other).abs();
        Some([one.min(other), one.min(other) + DVec3::select(size.cmplt(DVec3::splat(1e-3)), usual, size)])
    }

    /// The plane through the line, as it is seen. The right side of the line is behind it.
    fn sketched_plane(&self, first: Vec3, projection: &Projection) -> Option<Plane> {
        let [from, to] = [first, self.cursor?].map(|end| rounded(end.as_dvec3(), 4));
        let [right, ahead, third] = self.eye.key_axes(projection.up);
        // In the flying view, a line that rises is seen from the front.
        let sight = if self.eye.plan.is_none() && (to - from).dot(third).abs() > 1e-6 { -ahead } else { third };
        let normal = sight.cross(to - from) * right.cross(ahead).dot(third);
        Plane::new(normal, normal.dot(from))
    }

    /// Takes the dot as the next point. After the second, a clip gives its plane, for the user to say what is kept.
    pub fn place_point(
        &mut self,
        document: &mut Document,
        layout: Layout,
    ) -> Result<(Option<Plane>, Option<String>), String> {
        let (Some(sketch), projection) = (self.sketch, self.projection(document, layout)) else {
            return Ok((None, None));
        };
        let (Some(first), Some(corners)) = (sketch.first, self.sketched_box(projection.up)) else {
            self.sketch = (sketch.tool != SketchTool::Dot).then_some(Sketch { first: self.cursor, ..sketch });
            return Ok((None, None));
        };
        if self.cursor == Some(first) && sketch.tool != SketchTool::Frame {
            return Err("that is the first point again: move the dot, or esc stops".to_owned());
        }
        self.sketch = None;
        match sketch.tool {
            SketchTool::Clip => Ok((
                Some(self.sketched_plane(first, &projection).ok_or("a cut needs two points that are apart")?),
                None,
            )),
            SketchTool::Brush | SketchTool::Room => {
                self.add_box(document, sketch.tool, corners).map(|said| (None, said))
            }
            _ => self.pick_within(first, document, &projection).map(|said| (None, said)),
        }
    }

    fn add_box(&mut self, document: &mut Document, tool: SketchTool, [min, max]: [DVec3; 2]) -> Feedback {
        let upward = document.level().up().axis().abs().as_dvec3();
        let mut at = min.midpoint(max) * (1.0 - upward) + min * upward;
        let (kind, key, value) = if tool == SketchTool::Room {
            // A floor in the plane of the ground would flicker.
            at += upward * rounded(DVec3::splat(f64::from(self.eye.height) / 32.0), 2);
            ("room", "size", list(numbers(max - min)))
        } else {
            let solid = Brush::between(min - at, max - at, None)
                .map_err(|cause| format!("the brush would not be valid: {cause}"))?;
            ("brush", "faces", faces_of(&solid, None))
        };
        let known = self.material.as_ref().filter(|name| document.level().materials.contains_key(*name));
        let thickness = (tool == SketchTool::Room && self.grid.size != 0.5).then(|| number(self.grid.size));
        let keys = [
            ("at", Some(list(numbers(at)))),
            ("material", known.map(|name| quote(name))),
            (key, Some(value)),
            ("thickness", thickness),
        ];
        let entries: Entries = keys.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        let key_path =
            document.edit(&format!("a new {kind}"), |source| source.push(&KeyPath::of(&[kind]), &entries))?;
        self.select(document, Some(key_path));
        (self.tool, self.cursor) = (Tool::Move, Some(at.as_vec3()));
        if tool == SketchTool::Room {
            return Ok(Some("n has a doorway and a window, which go in the wall nearest the dot".to_owned()));
        }
        let facing = self.eye.key_axes(document.level().up())[2];
        let places = vec![min.midpoint(max) + facing * (max - min) / 2.0];
        self.reshaping = Some(Reshaping { kind: ElementKind::Face, places, aligns: false });
        let face = if facing.abs() == upward { "top" } else { "near face" };
        Ok(Some(format!("its {face} is picked, for + and - to move; esc picks all of it")))
    }

    /// Those that are wholly within the rectangle on the screen from a point to the dot.
    fn pick_within(&mut self, first: Vec3, document: &Document, projection: &Projection) -> Feedback {
        let pixel_of = |point: Vec3, is_flat: bool| {
            if is_flat { Some(projection.project_flat(point)) } else { projection.project(point) }
        };
        let ends = pixel_of(first, self.scroller.is_some()).zip(self.cursor_pixel(projection));
        let (one, other) = ends.ok_or("the frame is behind the eye")?;
        let is_inside = |pixel: Vec2| pixel.clamp(one.min(other) - 0.51, one.max(other) + 0.51) == pixel;
        let is_framed = |thing: &&Rc<Thing>| {
            let is_shown =
                thing.at.is_some() && thing.kind != "destination" && !self.eye.cuts(projection.up, thing.bounds());
            is_shown
                && thing.bounds().corners().into_iter().all(|it| pixel_of(it, thing.is_flat).is_some_and(is_inside))
        };
        let framed: Vec<_> = self.things.all.iter().filter(is_framed).map(|thing| thing.key_path.clone()).collect();
        if framed.is_empty() {
            return Err("nothing is wholly within that frame".to_owned());
        }
        self.select(document, [self.held.clone(), framed].concat());
        Ok(None)
    }
}
