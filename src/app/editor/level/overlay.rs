//! What is drawn over the level: outlines, links and the grid as lines; icons, handles and the panel as characters.

use glam::{Affine3A, UVec2, Vec2, Vec3};

use super::LevelEditor;
use super::gizmo::Tool;
use super::projection::{Pen, Projection};
use super::things::Thing;
use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::editor::properties::summary;
use crate::app::editor::source::KeyPath;
use crate::app::widgets::{Area, DIM, TITLE};
use crate::formats::toml_writer::number;
use crate::grid::{CellColor, Colors, Grid};
use crate::scene::{Color, Scene};

const AXIS_COLORS: [u32; 3] = [0xff6058, 0x60e060, 0x68a0ff];
const PICKED: u32 = 0xfff870;
/// In rows of cells: round anything smaller, an outline would hide it.
const SMALLEST_OUTLINE: f32 = 2.0;
/// Icons show through walls, so only the nearest do: one for so many cells of the view.
const CELLS_AN_ICON: u32 = 40;
/// In pixels: on a smaller screen, three whole rings would hide what they turn.
const ROOM_FOR_RINGS: u32 = 100;
const MOST_OUTLINES: usize = 1000;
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

fn outline(scene: &mut Scene, projection: &Projection, thing: &Thing, frame: Affine3A, pen: Pen) {
    let corner = |index: usize| {
        frame.transform_point3(Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -0.5 } else { 0.5 })))
    };
    let edges = (0..8).flat_map(|index| {
        [1, 2, 4].into_iter().filter(move |bit| index & bit == 0).map(move |bit| [index, index | bit])
    });
    for ends in edges.map(|edge| edge.map(corner)) {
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
    pub(super) fn icons(&self, projection: &Projection) -> Vec<&Thing> {
        let is_shown = |thing: &&Thing| {
            thing.icon.is_some() && (thing.is_flat || self.scroller.is_none()) && projection.cell_of(thing).is_some()
        };
        let mut things: Vec<_> = self.things.all.iter().filter(is_shown).collect();
        things.sort_by(|a, b| b.center().distance(projection.eye).total_cmp(&a.center().distance(projection.eye)));
        let most =
            projection.layout.view.size.element_product() / if self.eye.plan.is_some() { 1 } else { CELLS_AN_ICON };
        things.split_off(things.len().saturating_sub(most as usize))
    }

    pub fn draw(&self, scene: &mut Scene, document: &Document, layout: Layout) {
        let projection = self.projection(document, layout);
        self.add_level(scene, document, &projection);
        if let Some(painter) = &self.painter {
            // A dungeon is dark without its torches.
            scene.environment.ambient_above = Color(scene.environment.ambient_above.0.max(Color::WHITE.0 * 0.3));
            return painter.draw(scene, &projection);
        }
        if self.eye.plan.is_some() && self.scroller.is_none() && self.shows_outlines {
            self.draw_grid(scene, &projection);
            for (thing, frame) in self
                .things
                .all
                .iter()
                .filter(|thing| thing.icon.is_none())
                .filter_map(|thing| Some((thing, thing.frame?)))
                .take(MOST_OUTLINES)
            {
                outline(scene, &projection, thing, frame, Pen(0x101418, 0.3));
            }
        }
        for thing in self
            .icons(&projection)
            .into_iter()
            .filter(|thing| self.shows_outlines && Some(&thing.key_path) != self.selection.as_ref())
        {
            self.draw_thing(scene, &projection, thing, false);
        }
        let linking = self.linking.as_ref().and_then(|key_path| self.things.at(key_path));
        for thing in self.selected().into_iter().chain(linking) {
            self.draw_thing(scene, &projection, thing, true);
        }
        if let Some(thing) = self.selected().filter(|_| self.linking.is_none())
            && let Some(middle) = projection.pixel_of(thing)
        {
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

    fn draw_thing(&self, scene: &mut Scene, projection: &Projection, thing: &Thing, is_picked: bool) {
        let (color, opacity) = (thing.icon.map_or(PICKED, |(_, color)| color), if is_picked { 0.65 } else { 0.35 });
        let is_large = thing.is_flat || thing.radius() > SMALLEST_OUTLINE * projection.row_at(thing.center());
        if let Some(frame) = thing.frame.filter(|_| is_large && !["flame", "light"].contains(&thing.kind.as_str())) {
            outline(scene, projection, thing, frame, Pen(if is_picked { PICKED } else { color }, opacity));
        }
        for target in thing.links.iter().filter_map(|name| self.things.named(name)).filter(|target| target.at.is_some())
        {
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
        badge(grid, layout, self.cursor_pixel(&projection).and_then(|pixel| layout.cell_at(pixel)), '.', 0xe8e8e8);
        for thing in self.icons(&projection) {
            if let Some((glyph, color)) = thing.icon {
                badge(grid, layout, projection.cell_of(thing), glyph, color);
            }
        }
        if let Some(thing) = self.selected().filter(|_| self.linking.is_none()) {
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
        let cut =
            self.cut_level.as_ref().map(|(_, count)| format!(", {count} cut away (space, c)")).unwrap_or_default();
        match self.scroller {
            Some(_) => format!("canvas   {}", self.tool.name()),
            None => format!("{}{cut}   {}   grid {grid_size}", self.eye.name(), self.tool.name()),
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
