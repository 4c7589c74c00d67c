//! What is drawn over the level: outlines, links and the grid as lines; icons, handles and the panel as characters.

use std::collections::HashSet;
use std::rc::Rc;

use glam::{Affine3A, DVec3, UVec2, Vec2, Vec3};

use super::LevelEditor;
use super::gizmo::Tool;
use super::modes::SketchTool;
use super::projection::{Pen, Projection};
use super::things::{Thing, frame_of};
use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::editor::properties::summary;
use crate::app::editor::shapes::rounded;
use crate::app::editor::source::KeyPath;
use crate::app::widgets::{Area, DIM, TITLE};
use crate::formats::toml_writer::{number, numbers};
use crate::grid::{CellColor, Colors, Grid};
use crate::scene::{Bounds, Color, Scene};

const AXIS_COLORS: [u32; 3] = [0xff6058, 0x60e060, 0x68a0ff];
const PICKED: u32 = 0xfff870;
/// In rows of cells: round anything smaller, an outline would hide it.
const SMALLEST_OUTLINE: f32 = 2.0;
/// Icons show through walls, so only the nearest do: one for so many cells of the view.
const CELLS_AN_ICON: u32 = 40;
/// In pixels: on a smaller screen, three whole rings would hide what they turn.
const ROOM_FOR_RINGS: u32 = 100;
/// Each is a sprite, and takes its share of the frame.
const MOST_LINES: usize = 600;
/// Of the picked things that have an outline each, and of the elements that have a mark.
const MOST_OUTLINES: usize = 50;
const MOST_MARKS: usize = 400;
const CAGE: u32 = 0x80d8ff;
/// In rows of cells.
const FINEST_GRID: f32 = 2.5;

fn badge(grid: &mut Grid, layout: Layout, cell: Option<UVec2>, glyph: char, color: u32) {
    let [_, red, green, blue] = color.to_be_bytes();
    // With no colours it would be one more character of the picture.
    let has_colors = layout.screen.grid.is_none_or(|format| format.colors != Colors::None);
    let (text, left) = if has_colors { (glyph.to_string(), 0) } else { (format!(" [{glyph}] "), 2) };
    if let Some(cell) = cell {
        grid.write(
            cell.x.saturating_sub(left),
            cell.y,
            &text,
            CellColor::Indexed(16),
            CellColor::Rgb(red, green, blue),
        );
    }
}

fn edges_of(frame: Affine3A) -> impl Iterator<Item = [Vec3; 2]> {
    let corner = move |index: usize| {
        frame.transform_point3(Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -0.5 } else { 0.5 })))
    };
    let from =
        |index: usize| [1, 2, 4].into_iter().filter(move |bit| index & bit == 0).map(move |bit| [index, index | bit]);
    (0..8).flat_map(from).map(move |edge| edge.map(corner))
}

/// The lines of its own shape, or else those of a box.
fn lines_of(thing: &Thing, frame: Affine3A) -> impl Iterator<Item = [Vec3; 2]> {
    let has_own = !thing.outline.is_empty() && thing.frame == Some(frame);
    thing.outline.iter().copied().filter(move |_| has_own).chain(edges_of(frame).filter(move |_| !has_own))
}

fn outline(scene: &mut Scene, projection: &Projection, thing: &Thing, frame: Affine3A, pen: Pen) {
    for ends in lines_of(thing, frame) {
        if thing.is_flat {
            // Just outside it, so that none of it is hidden.
            let outside = |end: Vec3| end + (end - Vec3::from(frame.translation)).signum() * 0.5;
            projection.stroke(scene, ends.map(|end| projection.project_flat(outside(end))), Pen(pen.0, pen.1 / 2.0));
        } else {
            projection.line(scene, ends, pen);
        }
    }
}

impl LevelEditor {
    /// The things whose icons show, the nearest last.
    pub(super) fn icons(&self, projection: &Projection) -> Vec<&Rc<Thing>> {
        let is_shown =
            |thing: &&Rc<Thing>| (thing.is_flat || self.scroller.is_none()) && projection.cell_of(thing).is_some();
        let mut things: Vec<_> = self.things.marked().filter(is_shown).collect();
        things.sort_by(|a, b| b.center().distance(projection.eye).total_cmp(&a.center().distance(projection.eye)));
        let most =
            projection.layout.view.size.element_product() / if self.eye.plan.is_some() { 1 } else { CELLS_AN_ICON };
        things.split_off(things.len().saturating_sub(most as usize))
    }

    /// The scene has the level already.
    pub fn draw(&self, scene: &mut Scene, document: &Document, layout: Layout) {
        let projection = self.projection(document, layout);
        if self.watched.is_some() {
            return;
        }
        if let Some(painter) = &self.painter {
            // A dungeon is dark without its torches.
            scene.environment.ambient_above = Color(scene.environment.ambient_above.0.max(Color::WHITE.0 * 0.3));
            return painter.draw(scene, &projection);
        }
        if self.eye.plan.is_some() && self.scroller.is_none() && self.shows_outlines {
            self.draw_grid(scene, &projection);
            self.draw_plan(scene, &projection);
        }
        for thing in self
            .icons(&projection)
            .into_iter()
            .filter(|thing| self.shows_outlines && Some(&thing.key_path) != self.selection.as_ref())
        {
            self.draw_thing(scene, &projection, thing, false);
        }
        let linking = self.linking.as_ref().and_then(|key_path| self.things.at(key_path));
        for thing in self.picked.iter().take(MOST_OUTLINES).chain(linking).filter(|_| self.reshaping.is_none()) {
            self.draw_thing(scene, &projection, thing, true);
        }
        self.draw_cage(scene, document, &projection);
        self.draw_sketch(scene, &projection);
        if let Some(thing) = &self.handled(document)
            && let Some(middle) = projection.pixel_of(thing)
        {
            if let Some(frame) = thing.frame.filter(|_| self.picked.len() > 1 || self.reshaping.is_some()) {
                edges_of(frame).for_each(|ends| projection.line(scene, ends, Pen(PICKED, 0.4)));
            }
            for (pixel, (axis, direction)) in self
                .tool
                .handles(thing, &projection)
                .into_iter()
                .filter_map(|handle| Some((handle.pixel, handle.axis?)))
            {
                let pen = Pen(AXIS_COLORS[axis], 0.85);
                if self.tool == Tool::Rotate {
                    let held = self.drag.as_ref().and_then(|drag| drag.handle.as_ref()?.0.axis);
                    draw_arc(
                        scene,
                        &projection,
                        thing.center(),
                        direction,
                        pixel,
                        held == Some((axis, direction)) || layout.screen.pixels.y >= ROOM_FOR_RINGS,
                        pen,
                    );
                } else {
                    projection.stroke(scene, [middle, pixel], pen);
                }
            }
        }
    }

    /// What has the handles, if they show.
    fn handled(&self, document: &Document) -> Option<Thing> {
        let is_busy =
            self.linking.is_some() || self.sketch.is_some() || self.reshaping.as_ref().is_some_and(|it| it.aligns);
        self.subject(document).filter(|_| !is_busy).map(|subject| subject.proxy)
    }

    /// The outlines of what is large enough, and not cut away. Edges that are seen as one are drawn once.
    fn draw_plan(&self, scene: &mut Scene, projection: &Projection) {
        let (row, mut drawn) = (projection.row_at(Vec3::ZERO), HashSet::new());
        let (across, reach) =
            (1.0 - projection.axes[2].abs(), row * projection.layout.screen.cells.max_element() as f32 / 2.0);
        for (thing, frame) in
            self.things.all.iter().filter(|thing| thing.icon.is_none()).filter_map(|it| Some((it, it.frame?)))
        {
            let bounds = thing.bounds();
            let is_in_view =
                ((projection.eye.clamp(bounds.min, bounds.max) - projection.eye) * across).length() < reach;
            if is_in_view
                && (bounds.size() * across).max_element() > SMALLEST_OUTLINE * row
                && !self.eye.cuts(projection.up, bounds)
            {
                for ends in lines_of(thing, frame) {
                    let [from, to] = ends.map(|end| projection.project(end).unwrap_or_default().as_ivec2().to_array());
                    if from != to && drawn.insert([from.min(to), from.max(to)]) {
                        projection.line(scene, ends, Pen(0x101418, 0.45));
                    }
                }
            }
            if drawn.len() > MOST_LINES {
                break;
            }
        }
    }

    /// The lines between the points of what is being reshaped. Those of the picked elements stand out.
    fn draw_cage(&self, scene: &mut Scene, document: &Document, projection: &Projection) {
        let Some((cage, picked)) = self.picked_elements(document) else { return };
        let is_held = cage.points_of(&picked);
        for edge in cage.edges().into_iter().take(MOST_LINES) {
            let pen = if edge.iter().all(|&index| is_held[index]) { Pen(PICKED, 0.9) } else { Pen(CAGE, 0.45) };
            projection.line(scene, edge.map(|index| cage.point(index).as_vec3()), pen);
        }
        for ends in cage.outline().into_iter().filter(|_| cage.faces.is_empty()).take(MOST_LINES) {
            projection.line(scene, ends.map(|end| end.as_vec3()), Pen(PICKED, 0.65));
        }
    }

    fn draw_sketch(&self, scene: &mut Scene, projection: &Projection) {
        let Some(((sketch, first), dot)) = self.sketch.and_then(|it| Some((it, it.first?))).zip(self.cursor) else {
            return;
        };
        let pixel_of = |point| {
            if self.scroller.is_some() { Some(projection.project_flat(point)) } else { projection.project(point) }
        };
        let pen = Pen(PICKED, 0.9);
        match (sketch.tool, pixel_of(first).zip(pixel_of(dot)), self.sketched_box(projection.up)) {
            (SketchTool::Clip, ..) => projection.line(scene, [first, dot], Pen(0xff5050, 1.0)),
            (SketchTool::Frame, Some((one, other)), _) => {
                let corners = [one, one.with_x(other.x), other, one.with_y(other.y), one];
                corners.array_windows().for_each(|&ends| projection.stroke(scene, ends, pen));
            }
            (SketchTool::Brush | SketchTool::Room, _, Some([min, max])) => {
                edges_of(frame_of(Bounds { min: min.as_vec3(), max: max.as_vec3() }))
                    .for_each(|it| projection.line(scene, it, pen));
            }
            _ => {}
        }
    }

    fn draw_thing(&self, scene: &mut Scene, projection: &Projection, thing: &Thing, is_picked: bool) {
        let (color, opacity) = (
            thing.icon.map_or(PICKED, |(_, color)| color),
            if is_picked || thing.kind == "curve" { 0.65 } else { 0.35 },
        );
        let is_large = thing.is_flat
            || thing.kind == "curve"
            || thing.radius() > SMALLEST_OUTLINE * projection.row_at(thing.center());
        if let Some(frame) = thing.frame.filter(|_| is_large && !["flame", "light"].contains(&thing.kind.as_str())) {
            outline(scene, projection, thing, frame, Pen(if is_picked { PICKED } else { color }, opacity));
        }
        for target in thing.links.iter().filter_map(|name| self.things.named(name)) {
            let by = (thing.at.unwrap_or_default() - target.at.unwrap_or_default()).as_vec3();
            if let Some(frame) = target.frame.filter(|_| thing.kind == "destination") {
                outline(scene, projection, target, Affine3A::from_translation(by) * frame, Pen(color, opacity / 2.0));
            }
            projection.line(scene, [thing.center(), target.center()], Pen(color, 0.9));
        }
        if let Some(heading) = thing.heading.filter(|_| is_picked || thing.kind == "player") {
            projection.line(
                scene,
                [thing.center(), thing.center() + heading * 2.5 * projection.row_at(thing.center())],
                Pen(color, 0.9),
            );
        }
    }

    /// Every so many of the grid's lines, so that they do not crowd.
    fn draw_grid(&self, scene: &mut Scene, projection: &Projection) {
        let focus = projection.up.to_level(projection.view.camera.look_at);
        let (row, size) = (projection.row_at(focus), self.grid.size as f32);
        let spacing = size * (FINEST_GRID * row / size).log2().ceil().max(0.0).exp2();
        let reach = row * projection.layout.screen.cells.max_element() as f32;
        for (across, along) in [(projection.axes[0], projection.axes[1]), (projection.axes[1], projection.axes[0])]
            .into_iter()
            .filter(|_| self.grid.is_on)
        {
            let first = focus + across * (spacing * (focus.dot(across) / spacing).round() - focus.dot(across));
            let count = (reach / spacing) as i32;
            for middle in (-count..=count).map(|index| first + across * spacing * index as f32) {
                projection.line(scene, [middle - along * reach, middle + along * reach], Pen(0xffffff, 0.1));
            }
        }
    }

    /// The table that the panel shows, and its title.
    pub fn inspected(&self) -> (KeyPath, String) {
        self.selected()
            .map_or((KeyPath::default(), "the level".to_owned()), |thing| (thing.key_path.clone(), thing.label()))
    }

    /// Returns what the title should say.
    pub fn write(&self, grid: &mut Grid, document: &Document, layout: Layout) -> String {
        let projection = self.projection(document, layout);
        if let Some(painter) = &self.painter {
            let cell_of = |point| painter.pixel_of(point, &projection).and_then(|pixel| layout.cell_at(pixel));
            for (point, character, is_entity) in painter.labels(document).into_iter().filter(|_| self.shows_outlines) {
                match cell_of(point) {
                    cell if is_entity => badge(grid, layout, cell, character, 0xa0c0ff),
                    Some(cell) => Area::of(layout.screen.cells).write(grid, cell, &character.to_string(), DIM),
                    None => {}
                }
            }
            badge(grid, layout, cell_of(painter.at), painter.brush, PICKED);
            return painter.write(grid, document, layout);
        }
        let dot =
            self.cursor_pixel(&projection).and_then(|pixel| layout.cell_at(pixel)).filter(|_| self.watched.is_none());
        badge(grid, layout, dot, '.', 0xe8e8e8);
        for thing in self.icons(&projection).into_iter().filter(|_| self.watched.is_none()) {
            if let Some((glyph, color)) = thing.icon {
                badge(grid, layout, projection.cell_of(thing), glyph, color);
            }
        }
        badge(grid, layout, dot.filter(|_| self.sketch.is_some()), '.', PICKED);
        if let Some(((cage, picked), reshaping)) = self.picked_elements(document).zip(self.reshaping.as_ref()) {
            let marks = cage.elements(reshaping.kind).into_iter().map(|it| (it.at, CAGE)).take(MOST_MARKS);
            for (at, color) in marks.chain(picked.iter().map(|it| (it.at, PICKED))) {
                badge(
                    grid,
                    layout,
                    projection.project(at.as_vec3()).and_then(|pixel| layout.cell_at(pixel)),
                    'o',
                    color,
                );
            }
        }
        if let Some(thing) = &self.handled(document).filter(|_| self.watched.is_none()) {
            for handle in self.tool.handles(thing, &projection) {
                let middle = (thing.icon.map_or('+', |(glyph, _)| glyph), PICKED);
                let (glyph, color) = handle.axis.map_or(middle, |(axis, _)| (['x', 'y', 'z'][axis], AXIS_COLORS[axis]));
                badge(grid, layout, layout.cell_at(handle.pixel), glyph, color);
            }
        }

        let ((key_path, title), mut side) = (self.inspected(), layout.side);
        let list = summary(document.source(), &key_path);
        side.cut_top(1).fill(grid, &[title], TITLE);
        list.draw(grid, side.cut_top(list.rows.len() as u32), false);
        side.fill(grid, &["", " enter: more keys"], DIM);

        let grid_size = if self.grid.is_on { number(self.grid.size) } else { "off".to_owned() };
        let cut = self
            .eye
            .cut_in(projection.up)
            .map(|(axis, at)| format!(", cut at {} = {at:.1} (space, c)", ["x", "y", "z"][axis]));
        match self.scroller {
            Some(_) => format!("canvas   {}", self.activity(document)),
            None => format!(
                "{}{}   {}   grid {grid_size}",
                self.eye.name(),
                cut.unwrap_or_default(),
                self.activity(document)
            ),
        }
    }

    /// What the arrows do, and to what. Numbers say what a small screen cannot show.
    fn activity(&self, document: &Document) -> String {
        let spelt = |point: DVec3| numbers(rounded(point, 3)).join(" ");
        match (self.sketch, &self.reshaping, self.picked_elements(document)) {
            (Some(sketch), ..) => {
                let size = self
                    .sketched_box(document.level().up())
                    .filter(|_| [SketchTool::Brush, SketchTool::Room].contains(&sketch.tool));
                let size = size.map_or(String::new(), |[min, max]| format!(", size {}", spelt(max - min)));
                format!("{}: at {}{size}", sketch.name(), spelt(self.cursor.unwrap_or_default().as_dvec3()))
            }
            (_, Some(reshaping), Some((_, picked))) => {
                let what = if reshaping.aligns { "textures" } else { reshaping.kind.plural() };
                let which = if let [only] = &picked[..] {
                    format!("at {}", spelt(only.at))
                } else {
                    format!("{} picked", picked.len())
                };
                format!("{} {what}: {which}", self.tool.name())
            }
            _ if self.picked.len() > 1 => format!("{} {} things", self.tool.name(), self.picked.len()),
            _ => self.tool.name().to_owned(),
        }
    }
}

/// A part of the circle about an axis that goes through a handle, or all of it.
fn draw_arc(
    scene: &mut Scene,
    projection: &Projection,
    center: Vec3,
    axis: Vec3,
    handle: Vec2,
    is_whole: bool,
    pen: Pen,
) {
    const DEGREES_A_SIDE: f32 = 15.0;
    let Some(arm) = projection.on_plane(handle, center, axis).map(|point| point - center) else { return };
    let corner = |index: i8| center + arm.rotate_axis(axis, (DEGREES_A_SIDE * f32::from(index)).to_radians());
    let each_way = if is_whole { 12 } else { 2 };
    (-each_way..each_way).for_each(|index| projection.line(scene, [corner(index), corner(index + 1)], pen));
}
