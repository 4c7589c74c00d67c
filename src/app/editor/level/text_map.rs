//! A `[map]` as it is written: its rows, its legend, and where its cells are.

use glam::{IVec2, Vec2, Vec3};

use crate::app::editor::document::Document;
use crate::app::editor::source::{KeyPath, Node, Source};
use crate::formats::toml_writer::{list, numbers, quote};
use crate::level::Up;

/// How many cells beyond its edge a map can be painted, which makes it grow.
const REACH: i32 = 32;

/// Its points are in the world, or on the canvas.
#[derive(Clone, Debug)]
pub struct WrittenMap {
    pub key_path: KeyPath,
    pub size: IVec2,
    pub corner: Vec3,
    pub cell: f32,
    pub is_flat: bool,
    up: Up,
}

impl WrittenMap {
    /// Those of the level's own file. There are none while one is at fault, since which is which is then unknown.
    pub fn all(document: &Document) -> Vec<Self> {
        let (level, tables) = (document.level(), document.source().tables(&KeyPath::of(&["map"])));
        let loaded = level.rules.as_ref().map_or(&[][..], |rules| &rules.maps);
        let own = loaded.len().checked_sub(tables.len()).map_or(&[][..], |included| &loaded[included..]);
        let (is_flat, up) = (level.background.is_some(), level.up());
        let maps = tables.into_iter().zip(own).map(|((key_path, _), map)| Self {
            key_path,
            size: map.size.as_ivec2(),
            corner: map.corner,
            cell: map.cell,
            is_flat,
            up,
        });
        maps.collect()
    }

    /// The point that is so many columns and rows from the corner.
    pub fn point(&self, cells: Vec2) -> Vec3 {
        let offset = (cells * self.cell).extend(0.0);
        self.corner + if self.is_flat { offset } else { Vec3::new(offset.x, 0.0, offset.y) }
    }

    pub fn middle_of(&self, cell: IVec2) -> Vec3 {
        self.point(cell.as_vec2() + 0.5)
    }

    /// The cell that has a point, or the nearest that is within reach.
    pub fn cell_at(&self, point: Vec3) -> IVec2 {
        let offset = (point - self.corner) / self.cell;
        let cell = Vec2::new(offset.x, if self.is_flat { offset.y } else { offset.z }).floor().as_ivec2();
        cell.clamp(IVec2::splat(-REACH), self.size + REACH)
    }

    pub fn rows(&self, source: &Source) -> Vec<Vec<char>> {
        let rows = source.get(&self.key_path.join("rows")).map_or(&[][..], |rows| &rows.children);
        rows.iter().map(|row| row.as_text().unwrap_or_default().chars().collect()).collect()
    }

    pub fn character(&self, source: &Source, cell: IVec2) -> char {
        let row = source.get(&self.key_path.join("rows").join(cell.y)).and_then(Node::as_text);
        usize::try_from(cell.x).ok().and_then(|column| row?.chars().nth(column)).unwrap_or(' ')
    }

    /// Each character that can be painted, with what it stands for.
    pub fn legend(&self, source: &Source) -> Vec<(char, String)> {
        let entries = source.get(&self.key_path.join("legend")).map_or(&[][..], |legend| &legend.children);
        let mut legend: Vec<_> = entries.iter().filter_map(|it| Some((it.key.parse().ok()?, meaning(it)))).collect();
        let floor = source.get(&self.key_path).and_then(|map| map.text("floor")).unwrap_or("nothing");
        for (character, meaning) in [('.', floor), (' ', "nothing")] {
            if legend.iter().all(|&(known, _)| known != character) {
                legend.push((character, meaning.to_owned()));
            }
        }
        legend
    }

    /// Gives a kind a character: one of its own letters if that is free.
    pub fn add_to_legend(&self, source: &mut Source, kind: &str) -> Result<char, String> {
        let (legend, letters) = (self.legend(source), kind.chars().filter(char::is_ascii_alphanumeric));
        let letters = letters.flat_map(|letter| [letter.to_ascii_lowercase(), letter.to_ascii_uppercase()]);
        let mut characters = "P".chars().filter(|_| kind == "player").chain(letters).chain('#'..='~');
        let free = characters.find(|&character| legend.iter().all(|&(known, _)| known != character));
        let character = free.ok_or("the legend has every character already")?;
        source.set(&self.key_path.join("legend").join(character), &quote(kind)).map(|()| character)
    }

    /// Only the rows that change are written. It grows to take in the cells, and what it has stays where it is.
    pub fn paint(&self, source: &mut Source, cells: &[IVec2], character: char) -> Result<(), String> {
        let cells: Vec<_> = cells.iter().copied().filter(|&cell| self.character(source, cell) != character).collect();
        let (mut rows, key_path) = (self.rows(source), self.key_path.join("rows"));
        let before = -cells.iter().copied().fold(IVec2::ZERO, IVec2::min);
        for row in &mut rows {
            row.splice(0..0, std::iter::repeat_n(' ', before.x as usize));
        }
        for _ in 0..before.y {
            rows.insert(0, Vec::new());
            source.add_item(&key_path, "\"\"", 0)?;
        }
        for [column, row] in cells.iter().map(|&cell| (cell + before).to_array().map(|index| index as usize)) {
            while rows.len() <= row {
                rows.push(Vec::new());
                source.add_item(&key_path, "\"\"", usize::MAX)?;
            }
            let length = rows[row].len().max(column + 1);
            rows[row].resize(length, ' ');
            rows[row][column] = character;
        }
        source.set_items(&key_path, &Vec::from_iter(rows.iter().map(|row| quote(&String::from_iter(row)))))?;
        if before == IVec2::ZERO {
            return Ok(());
        }
        let corner =
            self.up.to_level(self.point(-before.as_vec2())).to_array().map(|it| it.to_string().parse().unwrap_or(0.0));
        source.set(&self.key_path.join("at"), &list(numbers(corner).into_iter().take(if self.is_flat { 2 } else { 3 })))
    }
}

fn meaning(entry: &Node) -> String {
    match entry.as_text().or(entry.text("name")).or(entry.text("class")) {
        Some(name) => name.to_owned(),
        None => Vec::from_iter(entry.children.iter().map(meaning)).join(", "),
    }
}
