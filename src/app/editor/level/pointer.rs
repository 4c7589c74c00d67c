//! The mouse in a level: picking, dragging handles, and looking round.

use std::rc::Rc;

use glam::{DVec3, UVec2, Vec2, Vec3};

use super::LevelEditor;
use super::camera::Plan;
use super::gizmo::{Drag, Handle};
use super::modes::SketchTool;
use super::projection::Projection;
use super::things::Thing;
use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::editor::shapes::{Element, ElementKind};
use crate::engine::Step;
use crate::input::{Button, Mouse};
use crate::scene::{Camera, Scene, View};

/// What a mouse event came to.
pub enum Gesture {
    Other,
    /// It has picked a thing, or nothing.
    Click,
    /// It has given a sketch its second point.
    Sketched,
    /// A drag went past what the thing can do, for this reason.
    Refused(String),
}

/// What is at a pixel.
#[derive(Clone, Copy)]
struct Traced {
    id: u32,
    point: Vec3,
    /// Where a thing could stand there: by a wall, on the floor before it.
    floor: Vec3,
}

/// How far a cell is from the mouse's, if it is near enough to be meant.
fn cell_distance(cell: Option<UVec2>, mouse: UVec2) -> Option<u32> {
    let apart = (cell?.as_ivec2() - mouse.as_ivec2()).abs().as_uvec2();
    (apart.x <= 1 && apart.y == 0).then_some(apart.x)
}

impl LevelEditor {
    /// `adds` says whether a click adds to what is picked.
    pub fn point(
        &mut self,
        action: Mouse,
        [cell, pixel]: [UVec2; 2],
        adds: bool,
        document: &mut Document,
        step: &mut Step<'_>,
    ) -> Gesture {
        let layout = Layout::new(step.screen);
        let (projection, at) = (self.projection(document, layout), pixel.as_vec2() + 0.5);
        if self.sketch.is_some()
            && (layout.view.locate(cell).is_some() || !matches!(action, Mouse::Press(_)))
            && let Mouse::Press(Button::Left) | Mouse::Drag(Button::Left) | Mouse::Release(Button::Left) = action
        {
            return self.sketch_with(action, pixel, document, &projection, step);
        }
        match (action, &mut self.drag) {
            (Mouse::Press(button), _) if layout.view.locate(cell).is_some() => {
                self.end_drag(document);
                let can_grab = button == Button::Left && self.linking.is_none() && !adds;
                let handle =
                    can_grab.then(|| self.grab(cell, document, &projection)).flatten().zip(self.subject(document));
                self.drag = Some(Drag { start: at, last: at, has_moved: button != Button::Left, handle });
            }
            (Mouse::Drag(_), Some(drag)) => {
                // A hand shakes as it clicks.
                drag.has_moved |= (at - drag.start).abs().cmpge(layout.pixels_a_cell() * 0.75).any();
                if !drag.has_moved {
                    return Gesture::Other;
                }
                let by = at - std::mem::replace(&mut drag.last, at);
                match (&drag.handle, &mut self.scroller) {
                    (Some((handle, subject)), _) => {
                        let ends = [handle.pixel, handle.pixel + at - drag.start];
                        let change = self.tool.drag(&subject.proxy, *handle, ends, &projection, self.grid);
                        // Past what it can do, it stays as it last could.
                        match change.map(|change| document.preview(|source| subject.apply(change, source))) {
                            Some(Err(error)) => return Gesture::Refused(error),
                            Some(Ok(reshaped)) => self.take_reshaped(reshaped, document),
                            None => {}
                        }
                    }
                    (None, Some(scroller)) => scroller.slide(-by, layout.pixels_of(layout.view.size)),
                    (None, None) => self.eye.drag(by * step.screen.pixel_extent()),
                }
            }
            (Mouse::Release(_), Some(drag)) => {
                let is_click = !drag.has_moved && drag.handle.is_none();
                self.end_drag(document);
                if is_click {
                    self.click([cell, pixel], adds, document, &projection, step);
                    return Gesture::Click;
                }
            }
            (Mouse::ScrollUp | Mouse::ScrollDown, None) => {
                let steps = if action == Mouse::ScrollUp { 1 } else { -1 };
                if let Some(scroller) = &mut self.scroller {
                    scroller.zoom(steps);
                }
                self.eye.zoom(steps as f32);
            }
            _ => {}
        }
        Gesture::Other
    }

    /// The handle at a cell. The mark of an element is one too, and picks that.
    fn grab(&mut self, cell: UVec2, document: &Document, projection: &Projection) -> Option<Handle> {
        self.reshaping.as_ref().is_none_or(|reshaping| !reshaping.aligns).then_some(())?;
        let handles = self.tool.handles(&self.subject(document)?.proxy, projection).into_iter().rev();
        let near = handles.filter_map(|it| Some((cell_distance(projection.layout.cell_at(it.pixel), cell)?, it)));
        near.min_by_key(|&(distance, _)| distance).map(|(_, handle)| handle).or_else(|| {
            // While several are being picked, a mark is for a click.
            let at = self
                .element_at(cell, document, projection)
                .filter(|_| self.reshaping.as_ref().is_some_and(|it| it.places.len() == 1))?;
            self.reshaping.as_mut()?.places = vec![at];
            Some(Handle { pixel: projection.project(at.as_vec3())?, axis: None })
        })
    }

    /// The place of the element whose mark is at a cell. Of several, it is the one nearest the eye.
    fn element_at(&self, cell: UVec2, document: &Document, projection: &Projection) -> Option<DVec3> {
        let elements =
            self.cage(document)?.elements(self.reshaping.as_ref()?.kind).into_iter().map(|element| element.at);
        let rank = |at: DVec3| {
            let distance = cell_distance(projection.layout.cell_at(projection.project(at.as_vec3())?), cell)?;
            Some((distance, at.as_vec3().dot(projection.axes[2]), at))
        };
        elements.filter_map(rank).min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., at)| at)
    }

    /// The place of the picked thing's face that is seen at a pixel.
    fn face_at(&self, pixel: Vec2, document: &Document, projection: &Projection) -> Option<DVec3> {
        let cage =
            self.cage(document).filter(|_| self.reshaping.as_ref().is_some_and(|it| it.kind == ElementKind::Face))?;
        let depth_of = |face: &Element| {
            let normal = cage.normal_of(face.index);
            let point = projection.on_plane(pixel, face.at.as_vec3(), normal.as_vec3())?.as_dvec3();
            let corners = face.points.iter().map(|&index| cage.point(index) - point);
            let turn: f64 =
                corners.clone().zip(corners.cycle().skip(1)).map(|(a, b)| a.cross(b).dot(normal).atan2(a.dot(b))).sum();
            // Its corners go once round a point that is inside it.
            (turn.abs() > 3.0).then(|| (point.dot(projection.ray(pixel).as_dvec3()), face.at))
        };
        cage.elements(ElementKind::Face).iter().filter_map(depth_of).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// A drag goes from the first point to the second; or a click places each.
    fn sketch_with(
        &mut self,
        action: Mouse,
        pixel: UVec2,
        document: &Document,
        projection: &Projection,
        step: &mut Step<'_>,
    ) -> Gesture {
        let Some(sketch) = self.sketch else { return Gesture::Other };
        let (at, upward) = (pixel.as_vec2() + 0.5, projection.up.axis());
        let is_level = self.eye.plan.is_none_or(|plan| plan == Plan::Top) && sketch.tool != SketchTool::Frame;
        let traced =
            (is_level && sketch.first.is_none()).then(|| self.trace(pixel, document, projection, step)).flatten();
        let through = sketch.first.or(self.cursor).unwrap_or_default();
        let point = match traced {
            _ if self.scroller.is_some() => Some(projection.view.canvas_at(pixel).as_vec2().extend(0.0)),
            Some(found) => Some(found.floor),
            None => projection.on_plane(at, through, if is_level { upward } else { projection.axes[2] }),
        };
        if let Some(point) = point {
            // A floor keeps its height, which may be off the grid.
            let kept = if is_level { upward.abs() } else { Vec3::ZERO };
            let on_grid =
                self.snapped(point.as_dvec3()).as_vec3() * (1.0 - kept) + (point * 100.0).round() / 100.0 * kept;
            self.cursor =
                Some(if sketch.tool == SketchTool::Frame || self.scroller.is_some() { point } else { on_grid });
        }
        match action {
            Mouse::Release(_)
                if sketch.tool == SketchTool::Dot || sketch.first.is_some_and(|it| Some(it) != self.cursor) =>
            {
                Gesture::Sketched
            }
            Mouse::Press(_) if sketch.first.is_none() && sketch.tool != SketchTool::Dot => {
                self.sketch.iter_mut().for_each(|sketch| sketch.first = self.cursor);
                Gesture::Other
            }
            _ => Gesture::Other,
        }
    }

    /// Elements are in front of icons, those are in front of flat art, and that is in front of the world.
    fn click(
        &mut self,
        [cell, pixel]: [UVec2; 2],
        adds: bool,
        document: &Document,
        projection: &Projection,
        step: &mut Step<'_>,
    ) {
        let element = self
            .element_at(cell, document, projection)
            .or_else(|| self.face_at(pixel.as_vec2() + 0.5, document, projection));
        if let Some((at, places)) = element.zip(self.reshaping.as_mut().map(|reshaping| &mut reshaping.places)) {
            let (count, adds) = (places.len(), adds || places.len() > 1);
            places.retain(|place| adds && place.distance(at) > 1e-6);
            places.extend((places.is_empty() || places.len() == count).then_some(at));
            return;
        }
        let icons =
            self.icons(projection).into_iter().rev().filter(|thing| Some(&thing.key_path) != self.linking.as_ref());
        let icons = icons.filter_map(|thing| Some((cell_distance(projection.cell_of(thing), cell)?, thing)));
        let on_canvas = (projection.view.canvas_at(pixel).as_vec2() + 0.5).extend(0.0);
        let covers = |thing: &&Rc<Thing>| {
            let within =
                thing.frame.map(|frame| (on_canvas - Vec3::from(frame.translation)) / (frame.matrix3 * Vec3::ONE));
            thing.is_flat && within.is_some_and(|within| within.truncate().abs().max_element() <= 0.5)
        };
        let flat = || self.things.all.iter().rev().filter(covers).min_by(|a, b| a.radius().total_cmp(&b.radius()));
        let (key_path, cursor) = match icons.min_by_key(|&(distance, _)| distance).map(|(_, thing)| thing).or_else(flat)
        {
            thing if self.scroller.is_some() => (thing.map(|thing| thing.key_path.clone()), Some(on_canvas)),
            Some(thing) => (Some(thing.key_path.clone()), self.cursor),
            None => {
                let found = self.trace(pixel, document, projection, step);
                (
                    found.and_then(|it| self.things.hit(it.id, it.point)).map(|thing| thing.key_path.clone()),
                    found.map(|it| it.floor),
                )
            }
        };
        if self.linking.is_none() {
            (self.cursor, self.is_cursor_pinned) = (cursor, false);
        }
        match key_path {
            Some(key_path) if adds || self.is_holding => self.toggle(key_path),
            _ => self.select(document, key_path),
        }
    }

    fn trace(&self, pixel: UVec2, document: &Document, projection: &Projection, step: &mut Step<'_>) -> Option<Traced> {
        let mut scene = Scene::new();
        self.add_level(&mut scene, document, projection.view.camera);
        let pick = step.pick(&scene, &projection.view, pixel)?;
        let before = pick.point + pick.normal * self.grid.size as f32;
        let downward = View::new(Camera::new(before, before - Vec3::Y * self.eye.height).with_fov(0.01));
        let floor = if pick.normal.y > 0.5 { Some(pick) } else { step.pick(&scene, &downward, step.screen.pixels / 2) };
        let [point, floor] =
            [pick.point, floor.map_or(before, |floor| floor.point)].map(|it| projection.up.to_level(it));
        Some(Traced { id: pick.id, point, floor })
    }

    pub(super) fn cursor_pixel(&self, projection: &Projection) -> Option<Vec2> {
        let point = self.cursor?;
        if self.scroller.is_some() { Some(projection.project_flat(point)) } else { projection.project(point) }
    }

    /// Unless the cursor is in view, puts it on what is in the middle of the view, or else on the ground or in the air there.
    pub fn place_cursor(&mut self, document: &Document, step: &mut Step<'_>, layout: Layout) {
        let (projection, middle) = (self.projection(document, layout), layout.middle_of(layout.view));
        if self.is_cursor_pinned || self.cursor_pixel(&projection).and_then(|pixel| layout.cell_at(pixel)).is_some() {
            return;
        }
        let reach = projection.view.camera.eye.distance(projection.view.camera.look_at);
        let on_ground = projection
            .on_plane(middle, Vec3::ZERO, projection.up.to_level(Vec3::Y))
            .filter(|point| self.eye.plan.is_some() || point.distance(projection.eye) < 4.0 * reach);
        let traced = self.trace(middle.as_uvec2(), document, &projection, step).map(|found| found.floor);
        self.cursor = Some(match self.scroller {
            Some(_) => projection.view.canvas_at(middle.as_uvec2()).as_vec2().extend(0.0),
            None => traced
                .or(on_ground)
                .or(projection.on_plane(middle, self.eye.focus_in(projection.up), projection.axes[2]))
                .unwrap_or(projection.eye),
        });
    }
}
