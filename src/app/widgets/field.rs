//! A line of text to type, in a box.

use glam::UVec2;

use super::{ACCENT, ALARM, Answer, Area, CHOSEN, DIM, PLAIN, TITLE, start_of, width_of, wrap};
use crate::grid::{Grid, columns_of};
use crate::input::{Event, Key};

const WIDTH: u32 = 64;

#[derive(Clone, Debug, Default)]
pub struct Field {
    title: String,
    hint: String,
    /// Why the last answer would not do.
    pub error: Option<String>,
    text: Vec<char>,
    cursor: usize,
    /// Until the cursor is moved, typing replaces the text.
    is_untouched: bool,
}

impl Field {
    pub fn new(title: &str, hint: &str, text: &str) -> Self {
        let text: Vec<_> = text.chars().collect();
        Self {
            title: title.to_owned(),
            hint: hint.to_owned(),
            error: None,
            cursor: text.len(),
            text,
            is_untouched: true,
        }
    }

    pub fn take(&mut self, event: Event) -> Option<Answer<String>> {
        let Event::Key(key, held) = event else { return None };
        if self.is_untouched && matches!(key, Key::Char(_) | Key::Delete) && !held.control
            || key == Key::Char('u') && held.control
        {
            (self.text, self.cursor) = Default::default();
        }
        match key {
            Key::Enter => return Some(Answer::Given(String::from_iter(&self.text))),
            Key::Escape => return Some(Answer::Cancelled),
            Key::Char(character) if !held.control => {
                self.text.insert(self.cursor, character);
                self.cursor += 1;
            }
            Key::Backspace if self.cursor > 0 => {
                self.cursor -= 1;
                self.text.remove(self.cursor);
            }
            Key::Delete if self.cursor < self.text.len() => _ = self.text.remove(self.cursor),
            Key::Left => self.cursor = self.cursor.saturating_sub(1),
            Key::Right => self.cursor = (self.cursor + 1).min(self.text.len()),
            Key::Home => self.cursor = 0,
            Key::End => self.cursor = self.text.len(),
            _ => return None,
        }
        self.is_untouched = false;
        None
    }

    /// In characters.
    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// As the bottom row, after its title, so that a game behind it stays in view.
    pub fn draw_low(&self, grid: &mut Grid) {
        let mut line = Area::of(UVec2::new(grid.columns(), grid.rows())).cut_bottom(1);
        line.fill(grid, &[format!("{}:", self.title)], TITLE);
        let rest = line.cut_right(line.size.x.saturating_sub(width_of(&self.title) as u32 + 3));
        rest.fill(grid, &[""], PLAIN);
        self.draw_text(grid, rest, 0);
    }

    pub fn draw(&self, grid: &mut Grid) {
        let screen = Area::of(UVec2::new(grid.columns(), grid.rows()));
        let width = screen.middle(UVec2::splat(WIDTH)).text_width();
        let notes = wrap(self.error.as_ref().unwrap_or(&self.hint), width);
        let mut area = screen.middle(UVec2::new(WIDTH, 4 + notes.len() as u32));
        area.frame(grid);
        area.cut_top(1).fill(grid, &[&self.title], TITLE);
        let line = area.cut_top(3);
        line.fill(grid, &[""], PLAIN);
        self.draw_text(grid, line, 1);
        area.fill(grid, &notes, if self.error.is_some() { ALARM } else { DIM });
    }

    /// As much as fits before the cursor.
    fn draw_text(&self, grid: &mut Grid, line: Area, row: u32) {
        let width = line.text_width();
        let cursor_from = |first: usize| self.text[first..self.cursor].iter().copied().map(columns_of).sum::<usize>();
        let first = (self.cursor.saturating_sub(width)..self.cursor).find(|&first| cursor_from(first) < width);
        let first = first.unwrap_or(self.cursor);
        let rest = String::from_iter(&self.text[first..]);
        line.write(grid, UVec2::new(1, row), start_of(&rest, width), if self.is_untouched { CHOSEN } else { ACCENT });
        // An underscore, for a terminal with no colours.
        let under_cursor = self.text.get(self.cursor).map_or('_', |&character| character);
        let at = UVec2::new(1 + cursor_from(first) as u32, row);
        line.write(grid, at, &under_cursor.to_string(), [ACCENT[1], ACCENT[0]]);
    }
}
