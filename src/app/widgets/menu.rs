//! A list in a box over the picture.

use glam::UVec2;

use super::{Answer, Area, DIM, List, PLAIN, TITLE, width_of, wrap};
use crate::grid::{CellColor, Grid};
use crate::input::{Event, Key};

/// For text that is wrapped.
const WIDEST_TEXT: usize = 62;

#[derive(Clone, Debug, Default)]
pub struct Menu {
    pub title: String,
    /// Text above the list, and below it.
    pub lead: String,
    pub foot: String,
    pub list: List,
    pub place: Place,
    /// The colour of a thin line round it, in place of the solid frame.
    pub outline: Option<CellColor>,
    /// The fewest columns, where there is room.
    pub least_width: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Place {
    #[default]
    Middle,
    Bottom,
    /// With so many rows left clear above it, if it can spare them.
    Under(u32),
}

impl Menu {
    /// The whole, then the title, the lead, the list and the foot. Where there is no room, the list is the last to lose it.
    fn layout(&self, cells: UVec2) -> [Area; 5] {
        let texts = [&self.title, &self.lead, &self.foot];
        let text_width =
            texts.iter().flat_map(|text| text.lines()).map(width_of).max().unwrap_or(0).min(WIDEST_TEXT) + 2;
        let width = (self.list.width().max(text_width) as u32).max(self.least_width).min(cells.x.max(24) - 4);
        let height_of =
            |text: &str| if text.is_empty() { 0 } else { wrap(text, width.max(3) as usize - 2).len() as u32 + 1 };
        let (lead, rows, foot) = (height_of(&self.lead), self.list.rows.len() as u32, height_of(&self.foot));
        let most_rows = if self.place == Place::Middle { cells.y.max(18) - 6 } else { cells.y.saturating_sub(1) };
        let mut whole = Area::of(cells).middle(UVec2::new(width, (1 + lead + rows + foot).min(most_rows)));
        let lowest = cells.y.saturating_sub(whole.size.y + 1);
        whole.corner.y = match self.place {
            Place::Middle => whole.corner.y,
            Place::Bottom => lowest.saturating_sub(1),
            Place::Under(rows) => (rows + lowest.saturating_sub(rows) / 2).min(lowest),
        };
        let mut list = whole;
        let title = list.cut_top(1);
        let lead = list.cut_top(lead.min(list.size.y.saturating_sub(rows.min(5))));
        let foot = list.cut_bottom(foot.min(list.size.y.saturating_sub(rows.min(5))));
        [whole, title, lead, list, foot]
    }

    /// What it covers, less its frame.
    pub fn area(&self, cells: UVec2) -> Area {
        self.layout(cells)[0]
    }

    /// Escape cancels it, and so does a click outside.
    pub fn take(&mut self, event: Event, cells: UVec2) -> Option<Answer<usize>> {
        let [whole, _, _, list, _] = self.layout(cells);
        let is_outside = Area::of(cells).click(event).is_some() && whole.click(event).is_none();
        if is_outside || matches!(event, Event::Key(Key::Escape, _)) {
            return Some(Answer::Cancelled);
        }
        self.list.take(event, list).map(Answer::Given)
    }

    pub fn draw(&self, grid: &mut Grid) {
        let [whole, title, lead, list, foot] = self.layout(UVec2::new(grid.columns(), grid.rows()));
        let heading = self.list.titled(&self.title);
        if let Some(color) = self.outline {
            whole.outline(grid, &heading, color);
        } else {
            whole.frame(grid);
            title.fill(grid, &[heading], TITLE);
        }
        lead.fill(grid, &wrap(&self.lead, whole.text_width()), PLAIN);
        self.list.draw(grid, list, true);
        foot.fill(grid, &wrap(&format!("\n{}", self.foot), whole.text_width()), DIM);
    }
}
