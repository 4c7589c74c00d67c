//! The mouse in a level: picking, dragging handles, and looking round.

use glam::{UVec2, Vec2, Vec3};

use super::LevelEditor;
use super::gizmo::Drag;
use super::projection::Projection;
use super::things::Thing;
use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::engine::Step;
use crate::input::{Button, Mouse};
use crate::scene::{Camera, Scene, View};

/// What a mouse event came to.
pub enum Gesture {
    Other,
    /// It has picked a thing, or nothing.
    Click,
    /// A drag went past what the thing can do, for this reason.
    Refused(String),
}

/// How far a cell is from the mouse's, if it is near enough to be meant.
fn cell_distance(cell: Option<UVec2>, mouse: UVec2) -> Option<u32> {
    let apart = (cell?.as_ivec2() - mouse.as_ivec2()).abs().as_uvec2();
    (apart.x <= 1 && apart.y == 0).then_some(apart.x)
}

impl LevelEditor {
    pub fn point(
        &mut self,
        action: Mouse,
        cell: UVec2,
        pixel: UVec2,
        document: &mut Document,
        step: &mut Step<'_>,
    ) -> Gesture {
        let layout = Layout::new(step.screen);
        let (projection, at) = (self.projection(document, layout), pixel.as_vec2() + 0.5);
        match (action, &mut self.drag) {
            (Mouse::Press(button), _) if layout.view.locate(cell).is_some() => {
                self.end_drag(document);
                let thing = self.selected().filter(|_| button == Button::Left && self.linking.is_none());
                let handles = thing.map(|thing| self.tool.handles(thing, &projection)).unwrap_or_default();
                let near = handles
                    .into_iter()
                    .rev()
                    .filter_map(|handle| Some((cell_distance(layout.cell_at(handle.pixel), cell)?, handle)));
                let handle = near.min_by_key(|&(distance, _)| distance).map(|(_, handle)| handle).zip(thing.cloned());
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
                    (Some((handle, thing)), _) => {
                        // Past what the thing can do, it stays as it last could.
                        let change = self.tool.drag(
                            thing,
                            *handle,
                            [handle.pixel, handle.pixel + at - drag.start],
                            &projection,
                            self.grid,
                        );
                        if let Some(Err(error)) =
                            change.map(|change| document.preview(|source| change.apply(source, thing)))
                        {
                            return Gesture::Refused(error);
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
                    self.click(cell, pixel, document, &projection, step);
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

    /// Icons are in front of flat art, and that is in front of the world.
    fn click(&mut self, cell: UVec2, pixel: UVec2, document: &Document, projection: &Projection, step: &mut Step<'_>) {
        let icons =
            self.icons(projection).into_iter().rev().filter(|thing| Some(&thing.key_path) != self.linking.as_ref());
        let icons = icons.filter_map(|thing| Some((cell_distance(projection.cell_of(thing), cell)?, thing)));
        let on_canvas = (projection.view.canvas_at(pixel).as_vec2() + 0.5).extend(0.0);
        let covers = |thing: &&Thing| {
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
                    found.and_then(|(id, _)| self.things.with_id(id)).map(|thing| thing.key_path.clone()),
                    found.map(|(_, floor)| floor),
                )
            }
        };
        self.cursor = if self.linking.is_some() { self.cursor } else { cursor };
        self.select(document, key_path);
    }

    /// The id of what is at a pixel, and where a thing could stand there: by a wall, on the floor before it.
    fn trace(
        &self,
        pixel: UVec2,
        document: &Document,
        projection: &Projection,
        step: &mut Step<'_>,
    ) -> Option<(u32, Vec3)> {
        let mut scene = Scene::new();
        self.add_level(&mut scene, document, projection);
        let pick = step.pick(&scene, &projection.view, pixel)?;
        let before = pick.point + pick.normal * self.grid.size as f32;
        let downward = View::new(Camera::new(before, before - Vec3::Y * self.eye.height).with_fov(0.01));
        let floor = if pick.normal.y > 0.5 { Some(pick) } else { step.pick(&scene, &downward, step.screen.pixels / 2) };
        Some((pick.id, projection.up.to_level(floor.map_or(before, |floor| floor.point))))
    }

    pub(super) fn cursor_pixel(&self, projection: &Projection) -> Option<Vec2> {
        let point = self.cursor?;
        if self.scroller.is_some() { Some(projection.project_flat(point)) } else { projection.project(point) }
    }

    /// Unless the cursor is in view, puts it on what is in the middle of the view, or else on the ground or in the air there.
    pub fn place_cursor(&mut self, document: &Document, step: &mut Step<'_>, layout: Layout) {
        let (projection, middle) = (self.projection(document, layout), layout.middle_of(layout.view));
        if self.cursor_pixel(&projection).and_then(|pixel| layout.cell_at(pixel)).is_some() {
            return;
        }
        let reach = projection.view.camera.eye.distance(projection.view.camera.look_at);
        let on_ground = projection
            .on_plane(middle, Vec3::ZERO, projection.up.to_level(Vec3::Y))
            .filter(|point| point.distance(projection.eye) < 4.0 * reach);
        let traced = self.trace(middle.as_uvec2(), document, &projection, step).map(|(_, floor)| floor);
        self.cursor = Some(match self.scroller {
            Some(_) => projection.view.canvas_at(middle.as_uvec2()).as_vec2().extend(0.0),
            None => traced.or(on_ground).unwrap_or(projection.eye + projection.ray(middle) * reach),
        });
    }
}
