//! What is drawn over the level: outlines, links and the grid as lines; icons, handles and the panel as characters.

use glam::{Affine3A, UVec2, Vec2, Vec3};

use super::LevelEditor;
use super::handles::Tool;
use super::lens::{Ink, Lens};
use super::things::Thing;
use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::editor::properties::summary;
use crate::app::editor::source::{Address, number};
use crate::app::widgets::{DIM, TITLE};
use crate::grid::{CellColor, Colors, Grid};
use crate::scene::Scene;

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

fn outline(scene: &mut Scene, lens: &Lens, thing: &Thing, frame: Affine3A, ink: Ink) {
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
            lens.stroke(scene, ends.map(|end| lens.project_flat(outside(end))), Ink(ink.0, ink.1 / 2.0));
        } else {
            lens.line(scene, ends, ink);
        }
    }
}

impl LevelEditor {
    /// The things whose icons show, the nearest last.
    pub(super) fn icons(&self, lens: &Lens) -> Vec<&Thing> {
        let is_shown = |thing: &&Thing| {
            thing.icon.is_some() && (thing.is_flat || self.scroller.is_none()) && lens.cell_of(thing).is_some()
        };
        let mut things: Vec<_> = self.things.all.iter().filter(is_shown).collect();
        things.sort_by(|a, b| b.center().distance(lens.eye).total_cmp(&a.center().distance(lens.eye)));
        let most = lens.layout.view.size.element_product() / if self.eye.plan.is_some() { 1 } else { CELLS_AN_ICON };
        things.split_off(things.len().saturating_sub(most as usize))
    }

    pub fn draw(&self, scene: &mut Scene, document: &Document, layout: Layout) {
        let lens = self.lens(document, layout);
        self.add_level(scene, document, &lens);
        if self.eye.plan.is_some() && self.scroller.is_none() && self.shows_outlines {
            self.draw_grid(scene, &lens);
            for (thing, frame) in self
                .things
                .all
                .iter()
                .filter(|thing| thing.icon.is_none())
                .filter_map(|thing| Some((thing, thing.frame?)))
                .take(MOST_OUTLINES)
            {
                outline(scene, &lens, thing, frame, Ink(0x101418, 0.3));
            }
        }
        for thing in self
            .icons(&lens)
            .into_iter()
            .filter(|thing| self.shows_outlines && Some(&thing.address) != self.selection.as_ref())
        {
            self.draw_thing(scene, &lens, thing, false);
        }
        let linking = self.linking.as_ref().and_then(|address| self.things.at(address));
        for thing in self.selected().into_iter().chain(linking) {
            self.draw_thing(scene, &lens, thing, true);
        }
        for (thing, middle) in self
            .selected()
            .filter(|_| self.linking.is_none())
            .and_then(|thing| Some((thing, lens.pixel_of(thing)?)))
            .into_iter()
        {
            for (pixel, (axis, direction)) in
                self.tool.handles(thing, &lens).into_iter().filter_map(|handle| Some((handle.pixel, handle.axis?)))
            {
                let ink = Ink(AXIS_COLORS[axis], 0.85);
                if self.tool == Tool::Rotate {
                    let held = self.grasp.as_ref().and_then(|grasp| grasp.handle.as_ref()?.0.axis);
                    draw_arc(
                        scene,
                        &lens,
                        thing.center(),
                        direction,
                        pixel,
                        held == Some((axis, direction)) || layout.screen.pixels.y >= ROOM_FOR_RINGS,
                        ink,
                    );
                } else {
                    lens.stroke(scene, [middle, pixel], ink);
                }
            }
        }
    }

    fn draw_thing(&self, scene: &mut Scene, lens: &Lens, thing: &Thing, is_picked: bool) {
        let (color, opacity) = (thing.icon.map_or(PICKED, |(_, color)| color), if is_picked { 0.65 } else { 0.35 });
        let is_large = thing.is_flat || thing.radius() > SMALLEST_OUTLINE * lens.row_at(thing.center());
        if let Some(frame) = thing.frame.filter(|_| is_large && !["flame", "light"].contains(&thing.kind.as_str())) {
            outline(scene, lens, thing, frame, Ink(if is_picked { PICKED } else { color }, opacity));
        }
        for target in thing.links.iter().filter_map(|name| self.things.named(name)).filter(|target| target.at.is_some())
        {
            let by = (thing.at.unwrap_or_default() - target.at.unwrap_or_default()).as_vec3();
            if let Some(frame) = target.frame.filter(|_| thing.kind == "destination") {
                outline(scene, lens, target, Affine3A::from_translation(by) * frame, Ink(color, opacity / 2.0));
            }
            lens.line(scene, [thing.center(), target.center()], Ink(color, 0.9));
        }
        if let Some(heading) = thing.heading.filter(|_| is_picked || thing.kind == "player") {
            lens.line(
                scene,
                [thing.center(), thing.center() + heading * 2.5 * lens.row_at(thing.center())],
                Ink(color, 0.9),
            );
        }
    }

    /// Every so many of the grid's lines, so that they do not crowd.
    fn draw_grid(&self, scene: &mut Scene, lens: &Lens) {
        let focus = lens.up.to_level(lens.view.camera.look_at);
        let (row, size) = (lens.row_at(focus), self.grid.size as f32);
        let spacing = size * (FINEST_GRID * row / size).log2().ceil().max(0.0).exp2();
        let reach = row * lens.layout.screen.cells.max_element() as f32;
        for (across, along) in
            [(lens.axes[0], lens.axes[1]), (lens.axes[1], lens.axes[0])].into_iter().filter(|_| self.grid.is_on)
        {
            let first = focus + across * (spacing * (focus.dot(across) / spacing).round() - focus.dot(across));
            let count = (reach / spacing) as i32;
            for middle in (-count..=count).map(|index| first + across * spacing * index as f32) {
                lens.line(scene, [middle - along * reach, middle + along * reach], Ink(0xffffff, 0.1));
            }
        }
    }

    /// The table that the panel shows, and its title.
    pub(super) fn inspected(&self) -> (Address, String) {
        self.selected()
            .map_or((Address::default(), "the level".to_owned()), |thing| (thing.address.clone(), thing.label()))
    }

    /// Returns what the title should say.
    pub fn write(&self, grid: &mut Grid, document: &Document, layout: Layout) -> String {
        let lens = self.lens(document, layout);
        badge(grid, layout, self.mark_pixel(&lens).and_then(|pixel| layout.cell_at(pixel)), '.', 0xe8e8e8);
        for thing in self.icons(&lens) {
            thing.icon.into_iter().for_each(|(glyph, color)| badge(grid, layout, lens.cell_of(thing), glyph, color));
        }
        for thing in self.selected().filter(|_| self.linking.is_none()).into_iter() {
            for handle in self.tool.handles(thing, &lens) {
                let middle = (thing.icon.map_or('+', |(glyph, _)| glyph), PICKED);
                let (glyph, color) = handle.axis.map_or(middle, |(axis, _)| (['x', 'y', 'z'][axis], AXIS_COLORS[axis]));
                badge(grid, layout, layout.cell_at(handle.pixel), glyph, color);
            }
        }

        let ((address, title), mut side) = (self.inspected(), layout.side);
        let list = summary(document.source(), &address);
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
fn draw_arc(scene: &mut Scene, lens: &Lens, center: Vec3, axis: Vec3, handle: Vec2, is_whole: bool, ink: Ink) {
    const DEGREES_A_SIDE: f32 = 15.0;
    let Some(arm) = lens.on_plane(handle, center, axis).map(|point| point - center) else { return };
    let corner = |index: i8| center + arm.rotate_axis(axis, (DEGREES_A_SIDE * f32::from(index)).to_radians());
    let each_way = if is_whole { 12 } else { 2 };
    (-each_way..each_way).for_each(|index| lens.line(scene, [corner(index), corner(index + 1)], ink));
}
