//! The mouse in a level: picking, dragging handles, and looking round.

use glam::{UVec2, Vec2, Vec3};

use super::LevelEditor;
use super::handles::Handle;
use super::lens::Lens;
use super::things::Thing;
use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::editor::{Next, Outcome};
use crate::engine::Step;
use crate::input::{Button, Mouse};
use crate::scene::{Camera, Scene, View};

/// A button that is down.
pub struct Grasp {
    start: Vec2,
    last: Vec2,
    has_moved: bool,
    /// With the thing as it was.
    pub handle: Option<(Handle, Thing)>,
}

/// How far a cell is from the mouse's, if it is near enough to be meant.
fn nearness(cell: Option<UVec2>, mouse: UVec2) -> Option<u32> {
    let apart = (cell?.as_ivec2() - mouse.as_ivec2()).abs().as_uvec2();
    (apart.x <= 1 && apart.y == 0).then_some(apart.x)
}

impl LevelEditor {
    pub(super) fn point(
        &mut self,
        action: Mouse,
        cell: UVec2,
        pixel: UVec2,
        document: &mut Document,
        step: &mut Step<'_>,
    ) -> Outcome {
        let layout = Layout::new(step.screen);
        let (lens, at) = (self.lens(document, layout), pixel.as_vec2() + 0.5);
        match (action, &mut self.grasp) {
            (Mouse::Press(button), _) if layout.view.locate(cell).is_some() => {
                self.let_go(document);
                let thing = self.selected().filter(|_| button == Button::Left && self.linking.is_none());
                let handles = thing.map(|thing| self.tool.handles(thing, &lens)).unwrap_or_default();
                let near = handles
                    .into_iter()
                    .rev()
                    .filter_map(|handle| Some((nearness(layout.cell_at(handle.pixel), cell)?, handle)));
                let handle = near.min_by_key(|&(distance, _)| distance).map(|(_, handle)| handle).zip(thing.cloned());
                self.grasp = Some(Grasp { start: at, last: at, has_moved: button != Button::Left, handle });
            }
            (Mouse::Drag(_), Some(grasp)) => {
                // A hand shakes as it clicks.
                grasp.has_moved |= (at - grasp.start).abs().cmpge(layout.pixels_a_cell() * 0.75).any();
                if !grasp.has_moved {
                    return Ok(Next::Nothing);
                }
                let by = at - std::mem::replace(&mut grasp.last, at);
                match (&grasp.handle, &mut self.scroller) {
                    (Some((handle, thing)), _) => {
                        // Past what the thing can do, it stays as it last could.
                        let change = self.tool.drag(
                            thing,
                            *handle,
                            [handle.pixel, handle.pixel + at - grasp.start],
                            &lens,
                            self.grid,
                        );
                        if let Some(Err(error)) =
                            change.map(|change| document.try_out(|source| change.apply(source, thing)))
                        {
                            return Ok(Next::Say(error));
                        }
                    }
                    (None, Some(scroller)) => scroller.slide(-by, layout.pixels_of(layout.view.size)),
                    (None, None) => self.eye.drag(by * step.screen.pixel_extent()),
                }
            }
            (Mouse::Release(_), Some(grasp)) => {
                let is_click = !grasp.has_moved && grasp.handle.is_none();
                self.let_go(document);
                if is_click {
                    self.click(cell, pixel, document, &lens, step);
                    return self.finish_link(document);
                }
            }
            (Mouse::ScrollUp | Mouse::ScrollDown, None) => {
                let steps = if action == Mouse::ScrollUp { 1 } else { -1 };
                self.scroller.iter_mut().for_each(|scroller| scroller.zoom(steps));
                self.eye.zoom(steps as f32);
            }
            _ => {}
        }
        Ok(Next::Nothing)
    }

    /// Icons are in front of flat art, and that is in front of the world.
    fn click(&mut self, cell: UVec2, pixel: UVec2, document: &Document, lens: &Lens, step: &mut Step<'_>) {
        let icons = self.icons(lens).into_iter().rev().filter(|thing| Some(&thing.address) != self.linking.as_ref());
        let icons = icons.filter_map(|thing| Some((nearness(lens.cell_of(thing), cell)?, thing)));
        let on_canvas = (lens.view.canvas_at(pixel).as_vec2() + 0.5).extend(0.0);
        let covers = |thing: &&Thing| {
            let within =
                thing.frame.map(|frame| (on_canvas - Vec3::from(frame.translation)) / (frame.matrix3 * Vec3::ONE));
            thing.is_flat && within.is_some_and(|within| within.truncate().abs().max_element() <= 0.5)
        };
        let flat = || self.things.all.iter().rev().filter(covers).min_by(|a, b| a.radius().total_cmp(&b.radius()));
        let (address, mark) = match icons.min_by_key(|&(distance, _)| distance).map(|(_, thing)| thing).or_else(flat) {
            thing if self.scroller.is_some() => (thing.map(|thing| thing.address.clone()), Some(on_canvas)),
            Some(thing) => (Some(thing.address.clone()), self.mark),
            None => {
                let found = self.trace(pixel, document, lens, step);
                (
                    found.and_then(|(id, _)| self.things.with_id(id)).map(|thing| thing.address.clone()),
                    found.map(|(_, floor)| floor),
                )
            }
        };
        self.mark = if self.linking.is_some() { self.mark } else { mark };
        self.select(document, address);
    }

    /// The id of what is at a pixel, and where a thing could stand there: by a wall, on the floor before it.
    fn trace(&self, pixel: UVec2, document: &Document, lens: &Lens, step: &mut Step<'_>) -> Option<(u32, Vec3)> {
        let mut scene = Scene::new();
        self.add_level(&mut scene, document, lens);
        let pick = step.pick(&scene, &lens.view, pixel)?;
        let before = pick.point + pick.normal * self.grid.size as f32;
        let downward = View::new(Camera::new(before, before - Vec3::Y * self.eye.height).with_fov(0.01));
        let floor = if pick.normal.y > 0.5 { Some(pick) } else { step.pick(&scene, &downward, step.screen.pixels / 2) };
        Some((pick.id, lens.up.to_level(floor.map_or(before, |floor| floor.point))))
    }

    pub(super) fn mark_pixel(&self, lens: &Lens) -> Option<Vec2> {
        let point = self.mark?;
        if self.scroller.is_some() { Some(lens.project_flat(point)) } else { lens.project(point) }
    }

    /// Unless the mark is in view, puts it on what is in the middle of the view, or else on the ground or in the air there.
    pub(super) fn find_mark(&mut self, document: &Document, step: &mut Step<'_>, layout: Layout) {
        let (lens, middle) = (self.lens(document, layout), layout.middle_of(layout.view));
        if self.mark_pixel(&lens).and_then(|pixel| layout.cell_at(pixel)).is_some() {
            return;
        }
        let reach = lens.view.camera.eye.distance(lens.view.camera.look_at);
        let on_ground = lens
            .on_plane(middle, Vec3::ZERO, lens.up.to_level(Vec3::Y))
            .filter(|point| point.distance(lens.eye) < 4.0 * reach);
        let traced = self.trace(middle.as_uvec2(), document, &lens, step).map(|(_, floor)| floor);
        self.mark = Some(match self.scroller {
            Some(_) => lens.view.canvas_at(middle.as_uvec2()).as_vec2().extend(0.0),
            None => traced.or(on_ground).unwrap_or(lens.eye + lens.ray(middle) * reach),
        });
    }
}
