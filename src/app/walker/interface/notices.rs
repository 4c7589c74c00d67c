//! Text that shows over the game and does not stop it: captions and errors.

use crate::app::widgets::{ALARM, PLAIN, panel};
use crate::engine::Step;
use crate::grid::Grid;

const MOST_CAPTIONS: usize = 4;
const ERROR_SECONDS: f32 = 10.0;
const MOST_ERROR_LINES: usize = 10;

/// Text, and the seconds for which it still shows.
type Notice = (String, f32);

#[derive(Default)]
pub struct Notices {
    captions: Vec<Notice>,
    error: Option<Notice>,
    /// Only the first is shown, since it often causes the others.
    pub script_errors: Vec<String>,
}

impl Notices {
    /// Shows text for as long as it takes to read, in place of any other.
    pub fn say(&mut self, text: &str) {
        self.captions.clear();
        self.add(text);
    }

    /// As [`Self::say`], under what is there.
    pub fn add(&mut self, text: &str) {
        let seconds = 2.0 + text.len().min(300) as f32 / 16.0;
        match self.captions.iter_mut().find(|(shown, _)| shown == text) {
            Some((_, left)) => *left = seconds,
            None => self.captions.push((text.to_owned(), seconds)),
        }
        self.captions.drain(..self.captions.len().saturating_sub(MOST_CAPTIONS));
    }

    pub fn say_for_good(&mut self, text: &str) {
        self.captions = vec![(text.to_owned(), f32::MAX)];
    }

    pub fn complain(&mut self, error: impl ToString) {
        self.error = Some((error.to_string(), ERROR_SECONDS));
    }

    pub fn complain_for_good(&mut self, error: String) {
        self.error = Some((error, f32::MAX));
    }

    pub fn clear_error(&mut self) {
        self.error = None;
    }

    /// It stays until the notices are replaced, as they are when the level is.
    pub fn add_script_error(&mut self, error: String) {
        if !self.script_errors.contains(&error) {
            self.script_errors.push(error);
        }
    }

    /// Says whether any has gone.
    pub fn step(&mut self) -> bool {
        let count = self.captions.len();
        self.captions.iter_mut().chain(&mut self.error).for_each(|(_, left)| *left -= Step::SECONDS);
        self.captions.retain(|(_, left)| *left >= 0.0);
        self.error.take_if(|(_, left)| *left < 0.0).is_some() || self.captions.len() < count
    }

    /// Low on the screen, with so many rows clear under them.
    pub fn draw_captions(&self, grid: &mut Grid, rows_below: u32) {
        let lines: Vec<_> = self.captions.iter().flat_map(|(text, _)| text.lines()).collect();
        panel(grid, &lines, PLAIN, |columns, rows| (columns / 2, rows.saturating_sub(rows_below.max(1))));
    }

    pub fn draw_errors(&self, grid: &mut Grid) {
        let mut lines = Vec::from_iter(self.error.iter().flat_map(|(text, _)| text.lines()).map(str::to_owned));
        if let [first, more @ ..] = &self.script_errors[..] {
            lines.extend(first.lines().take(MOST_ERROR_LINES).map(|line| line.replace('\t', "  ")));
            lines.extend((!more.is_empty()).then(|| format!("and {} more", more.len())));
        }
        panel(grid, &lines, ALARM, |_, _| (0, 0));
    }
}
