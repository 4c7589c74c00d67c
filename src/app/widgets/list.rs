//! Rows to choose from, which scroll.

use glam::UVec2;

use super::{Area, CHOSEN, DIM, PLAIN, padded, shortened, width_of};
use crate::grid::{CellColor, Grid};
use crate::input::{Event, Key, Mouse};

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub label: String,
    pub value: String,
    pub is_dim: bool,
    /// A patch of colour before the value.
    pub swatch: Option<[u8; 3]>,
}

impl Row {
    pub fn new(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self { label: label.into(), value: value.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct List {
    pub rows: Vec<Row>,
    /// An index into the rows.
    pub chosen: usize,
    /// What has been typed to narrow it down. A list without it takes w, s, j, k and space as a game's menu does.
    pub filter: Option<String>,
}

impl List {
    pub fn filtered(rows: Vec<Row>) -> Self {
        Self { rows, chosen: 0, filter: Some(String::new()) }
    }

    /// The rows that the filter lets through, the best matches first.
    fn shown(&self) -> Vec<usize> {
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        let rank = |row: &Row| {
            let label = row.label.to_lowercase();
            let tests = [filter.is_empty() || label == filter, label.starts_with(&filter), label.contains(&filter)];
            tests.into_iter().chain([row.value.to_lowercase().contains(&filter)]).position(|passes| passes)
        };
        let mut ranked: Vec<_> =
            self.rows.iter().enumerate().filter_map(|(index, row)| Some((rank(row)?, index))).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, index)| index).collect()
    }

    /// A title, and what has been typed.
    pub fn titled(&self, title: &str) -> String {
        self.filter
            .as_ref()
            .filter(|filter| !filter.is_empty())
            .map_or(title.to_owned(), |filter| format!("{title}   {filter}_"))
    }

    /// The chosen row, unless the filter lets none through.
    pub fn current(&self) -> Option<usize> {
        self.shown().contains(&self.chosen).then_some(self.chosen)
    }

    /// The rows that are shown, the chosen one's place among them, and that of the first that is in the area.
    fn window(&self, area: Area) -> (Vec<usize>, usize, usize) {
        let (shown, height) = (self.shown(), area.size.y as usize);
        let place = shown.iter().position(|&index| index == self.chosen).unwrap_or(0);
        let first = place.saturating_sub(height / 2).min(shown.len().saturating_sub(height));
        (shown, place, first)
    }

    /// Returns the row that Enter or a click asks for.
    pub fn take(&mut self, event: Event, area: Area) -> Option<usize> {
        let ((shown, place, first), page) = (self.window(area), area.size.y as usize);
        let last = shown.len().saturating_sub(1);
        if let Some(click) = area.click(event) {
            self.chosen = *shown.get(first + click.y as usize)?;
            return Some(self.chosen);
        }
        let place = match (event, &mut self.filter) {
            (Event::Key(Key::Enter, _), _) | (Event::Key(Key::Char(' '), _), None) => return self.current(),
            (Event::Key(Key::Up, _), _) | (Event::Key(Key::Char('w' | 'k'), _), None) => {
                place.checked_sub(1).unwrap_or(last)
            }
            (Event::Key(Key::Down | Key::Tab, _), _) | (Event::Key(Key::Char('s' | 'j'), _), None) => {
                (place + 1) % (last + 1)
            }
            (Event::Mouse { action: Mouse::ScrollUp, .. }, _) => place.saturating_sub(1),
            (Event::Mouse { action: Mouse::ScrollDown, .. }, _) => place + 1,
            (Event::Key(Key::PageUp, _), _) => place.saturating_sub(page),
            (Event::Key(Key::PageDown, _), _) => place + page,
            (Event::Key(Key::Home, _), _) => 0,
            (Event::Key(Key::End, _), _) => last,
            (Event::Key(Key::Char('u'), held), Some(filter)) if held.control => {
                filter.clear();
                place
            }
            (Event::Key(key @ (Key::Char(_) | Key::Backspace), held), Some(filter)) if !held.control => {
                if let Key::Char(character) = key {
                    filter.push(character)
                } else {
                    _ = filter.pop()
                }
                self.chosen = self.shown().first().copied().unwrap_or(self.chosen);
                return None;
            }
            _ => place,
        };
        self.chosen = shown.get(place.min(last)).copied().unwrap_or(self.chosen);
        None
    }

    fn label_width(&self) -> usize {
        self.rows.iter().map(|row| width_of(&row.label)).max().unwrap_or(0)
    }

    /// The width at which nothing is cut short.
    pub fn width(&self) -> usize {
        let value_width = |row: &Row| width_of(&row.value) + if row.swatch.is_some() { 3 } else { 0 };
        self.label_width() + self.rows.iter().map(value_width).max().unwrap_or(0) + 5
    }

    pub fn draw(&self, grid: &mut Grid, area: Area, has_focus: bool) {
        let (shown, _, first) = self.window(area);
        area.fill(grid, &[if shown.is_empty() { "none of these" } else { "" }], DIM);
        let room = area.text_width().saturating_sub(1);
        let column =
            if self.width() <= area.size.x as usize { self.label_width() } else { self.label_width().min(room / 3) };
        for (y, &index) in (0..area.size.y).zip(&shown[first..]) {
            let (row, is_chosen) = (&self.rows[index], has_focus && index == self.chosen);
            let style = if is_chosen {
                CHOSEN
            } else if row.is_dim {
                DIM
            } else {
                PLAIN
            };
            let (label, gap) =
                (format!("{}  ", padded(&row.label, column)), if row.swatch.is_some() { "   " } else { "" });
            let text = shortened(format!("{label}{gap}{}", row.value).trim_end(), room);
            area.write(
                grid,
                UVec2::Y * y,
                &format!("{} {} ", if is_chosen { '>' } else { ' ' }, padded(&text, room)),
                style,
            );
            if let Some([red, green, blue]) = row.swatch {
                area.write(
                    grid,
                    UVec2::new(2 + width_of(&label) as u32, y),
                    "  ",
                    [CellColor::Rgb(red, green, blue); 2],
                );
            }
        }
        let last_row = area.size.y.saturating_sub(1);
        for (y, mark, has_more) in [(0, "^", first > 0), (last_row, "v", first + (area.size.y as usize) < shown.len())]
        {
            area.write(grid, UVec2::new(area.size.x.saturating_sub(1), y), if has_more { mark } else { "" }, DIM);
        }
    }
}
