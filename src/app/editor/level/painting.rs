//! Painting a map's cells with the characters of its legend.

use std::collections::HashSet;

use glam::{IVec2, UVec2, Vec2, Vec3};

use super::projection::{Pen, Projection};
use super::text_map::WrittenMap;
use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::editor::source::KeyPath;
use crate::app::widgets::{Area, List, Row, TITLE};
use crate::grid::Grid;
use crate::input::Event;
use crate::level::{Entity, Value};
use crate::scene::Scene;

pub const KEYS: [(&str, &str); 11] = [
    ("click, drag", "paint; the right button looks round"),
    ("arrows", "go from cell to cell; with shift, paint as you go"),
    ("space", "paint this cell. Beyond its edge, the map grows"),
    ("x, del", "clear it"),
    ("tab, [ ]", "the next character, or the one before"),
    ("enter", "choose a character, or give a kind one"),
    ("e", "take the character of this cell"),
    ("w a s d, wheel", "slide, zoom"),
    ("1 2 3 4", "the flying view; from the top, the front, the side"),
    ("p", "play from here, and come back"),
    ("esc", "stop painting"),
];
pub const BAR: [(&str, &str); 12] = [
    ("?", "help"),
    ("arrows", "go"),
    ("space", "paint"),
    ("tab", "next"),
    ("enter", "choose"),
    ("x", "clear"),
    ("e", "take"),
    ("esc", "done"),
    ("u", "undo"),
    ("p", "play"),
    ("ctrl-s", "save"),
    ("wasd", "slide"),
];

/// How many cells each way from the current one show their characters.
const LABELLED: i32 = 100;

pub struct Painter {
    pub map: WrittenMap,
    pub brush: char,
    /// The middle of the current cell. As a point, it stays put when the map grows or shrinks.
    pub at: Vec3,
    /// While a button is down: the map as it was before, and the cells of that which have been painted.
    stroke: Option<(WrittenMap, Vec<IVec2>)>,
}

impl Painter {
    /// It starts at the cell that is nearest to a point.
    pub fn new(document: &Document, key_path: &KeyPath, near: Option<Vec3>) -> Result<Self, String> {
        let map = WrittenMap::all(document).into_iter().find(|map| map.key_path == *key_path);
        let map = map.ok_or("a map is at fault; the text of the file has to be mended")?;
        let cell = near.map_or(map.size / 2, |near| map.cell_at(near).min(map.size - 1).max(IVec2::ZERO));
        Ok(Self { brush: map.legend(document.source())[0].0, at: map.middle_of(cell), map, stroke: None })
    }

    /// Returns whether the map is still there.
    pub fn follow(&mut self, document: &Document) -> bool {
        let Some(map) = WrittenMap::all(document).into_iter().find(|it| it.key_path == self.map.key_path) else {
            return false;
        };
        self.map = map;
        self.turn_brush(document, 0);
        true
    }

    fn cell(&self) -> IVec2 {
        self.map.cell_at(self.at)
    }

    pub fn turn_brush(&mut self, document: &Document, by: isize) {
        let legend = self.map.legend(document.source());
        let now = legend.iter().position(|&(character, _)| character == self.brush).unwrap_or(0);
        self.brush = legend[(now as isize + by).rem_euclid(legend.len() as isize) as usize].0;
    }

    pub fn take_brush(&mut self, document: &Document) {
        self.brush = self.map.character(document.source(), self.cell());
    }

    /// `way` is in the world, and a cell long.
    pub fn go(&mut self, way: Vec3) {
        self.at = self.map.middle_of(self.map.cell_at(self.at + way * self.map.cell));
    }

    pub fn paint(&self, document: &mut Document) -> Result<(), String> {
        document.edit("painting", |source| self.map.paint(source, &[self.cell()], self.brush))
    }

    /// Leaves the floor; or, where there is only that, nothing.
    pub fn clear(&self, document: &mut Document) -> Result<(), String> {
        let character = if matches!(self.map.character(document.source(), self.cell()), '.' | ' ') { ' ' } else { '.' };
        document.edit("clearing a cell", |source| self.map.paint(source, &[self.cell()], character))
    }

    pub fn is_stroking(&self) -> bool {
        self.stroke.is_some()
    }

    /// Starts a stroke at a pixel, or draws one on to it.
    pub fn stroke_to(&mut self, pixel: UVec2, projection: &Projection, document: &mut Document) -> Result<(), String> {
        let (up, middle) = (projection.up, pixel.as_vec2() + 0.5);
        let point = match self.map.is_flat {
            true => Some((projection.view.canvas_at(pixel).as_vec2() + 0.5).extend(0.0)),
            false => projection.on_plane(middle, up.to_level(self.map.corner), up.axis()).map(|it| up.to_world(it)),
        };
        let Some(point) = point else { return Ok(()) };
        let (map, cells) = self.stroke.get_or_insert_with(|| (self.map.clone(), Vec::new()));
        let to = map.cell_at(point);
        let (from, count) = (cells.last().copied().unwrap_or(to), cells.len());
        let steps = (to - from).abs().max_element();
        let along = |step| from.as_vec2().lerp(to.as_vec2(), step as f32 / steps.max(1) as f32).round().as_ivec2();
        cells.extend((i32::from(count > 0)..=steps).map(along));
        self.at = map.middle_of(to);
        if cells.len() == count {
            return Ok(());
        }
        document.preview(|source| map.paint(source, cells, self.brush)).inspect_err(|_| cells.truncate(count))
    }

    pub fn end_stroke(&mut self, document: &mut Document) {
        if self.stroke.take().is_some() {
            document.commit("painting");
        }
    }

    /// Returns whether there was one.
    pub fn cancel_stroke(&mut self, document: &mut Document) -> bool {
        self.stroke.take().inspect(|_| document.cancel()).is_some()
    }

    pub fn pixel_of(&self, point: Vec3, projection: &Projection) -> Option<Vec2> {
        if self.map.is_flat {
            Some(projection.project_flat(point))
        } else {
            projection.project(projection.up.to_level(point))
        }
    }

    /// The map's edge, and the current cell's.
    pub fn draw(&self, scene: &mut Scene, projection: &Projection) {
        for (first, size, pen) in
            [(IVec2::ZERO, self.map.size, Pen(0xffffff, 0.25)), (self.cell(), IVec2::ONE, Pen(0xfff870, 0.9))]
        {
            let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y, IVec2::ZERO];
            let corners = corners.map(|corner| self.map.point((first + corner * size).as_vec2()));
            for ends in corners.windows(2).map(|ends| [ends[0], ends[1]]) {
                match self.map.is_flat {
                    true => projection.stroke(scene, ends.map(|end| projection.project_flat(end)), pen),
                    false => projection.line(scene, ends.map(|end| projection.up.to_level(end)), pen),
                }
            }
        }
    }

    /// The characters to show near the current cell, each with whether it makes an entity. From above, a sprite is a
    /// line and a wall is much like a floor; on the canvas, only what has no look needs one.
    pub fn labels(&self, document: &Document) -> Vec<(Vec3, char, bool)> {
        let (level, source) = (document.level(), document.source());
        let of_entity = |entity: &Entity| {
            let Value::List(place) = entity.properties.get("cell")? else { return None };
            let cell = IVec2::new(place.first()?.as_integer()? as i32, place.get(1)?.as_integer()? as i32);
            let at = level.up().to_world(entity.properties.get("at")?.as_vector()?);
            let is_seen = self.map.is_flat && level.looks.get(&entity.class).is_some_and(|it| !it.at_rest.is_empty());
            // Another map's cell of the same numbers is somewhere else.
            (!is_seen && at.distance(self.map.middle_of(cell)) <= self.map.cell).then_some(cell)
        };
        let entities: HashSet<_> = level.entities.iter().filter_map(of_entity).collect();
        let (first, mut labels) = ((self.cell() - LABELLED).max(IVec2::ZERO), Vec::new());
        for (row, characters) in (0..).zip(self.map.rows(source)).skip(first.y as usize).take(2 * LABELLED as usize) {
            for (column, character) in (0..).zip(characters).skip(first.x as usize).take(2 * LABELLED as usize) {
                let cell = IVec2::new(column, row);
                if entities.contains(&cell) || !self.map.is_flat && !matches!(character, '.' | ' ') {
                    labels.push((self.map.middle_of(cell), character, entities.contains(&cell)));
                }
            }
        }
        labels
    }

    fn legend_area(layout: Layout) -> [Area; 2] {
        let mut list = layout.side;
        [list.cut_top(1), list]
    }

    fn legend_list(&self, document: &Document) -> (Vec<char>, List) {
        let row = |(character, meaning): (char, String)| (character, Row::new(name_of(character), meaning));
        let (characters, rows): (Vec<_>, _) = self.map.legend(document.source()).into_iter().map(row).unzip();
        let chosen = characters.iter().position(|&character| character == self.brush).unwrap_or(0);
        (characters, List { rows, chosen, ..List::default() })
    }

    /// A click on the legend chooses the brush.
    pub fn take_click(&mut self, event: Event, document: &Document, layout: Layout) {
        let (characters, mut list) = self.legend_list(document);
        self.brush = list.take(event, Self::legend_area(layout)[1]).map_or(self.brush, |index| characters[index]);
    }

    /// Returns what the title should say.
    pub fn write(&self, grid: &mut Grid, document: &Document, layout: Layout) -> String {
        let [title, list] = Self::legend_area(layout);
        title.fill(grid, &["legend"], TITLE);
        self.legend_list(document).1.draw(grid, list, true);
        format!("painting {}   column {}, row {}", name_of(self.brush), self.cell().x, self.cell().y)
    }
}

pub fn name_of(character: char) -> String {
    if character == ' ' { "space".to_owned() } else { character.to_string() }
}
