//! A list in a box in the middle of the screen.

use glam::UVec2;

use super::{Answer, Area, DIM, List, PLAIN, TITLE, width_of, wrap};
use crate::grid::Grid;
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
}

impl Menu {
    /// The whole, then the title, the lead, the list and the foot. Where there is no room, the list is the last to lose it.
    fn layout(&self, cells: UVec2) -> [Area; 5] {
        let texts = [&self.title, &self.lead, &self.foot];
        let text_width =
            texts.iter().flat_map(|text| text.lines()).map(width_of).max().unwrap_or(0).min(WIDEST_TEXT) + 2;
        let width = (self.list.width().max(text_width) as u32).min(cells.x.max(24) - 4);
        let height_of =
            |text: &str| if text.is_empty() { 0 } else { wrap(text, width.max(3) as usize - 2).len() as u32 + 1 };
        let (lead, rows, foot) = (height_of(&self.lead), self.list.rows.len() as u32, height_of(&self.foot));
        let whole = Area::of(cells).middle(UVec2::new(width, (1 + lead + rows + foot).min(cells.y.max(18) - 6)));
        let mut list = whole;
        let title = list.cut_top(1);
        let lead = list.cut_top(lead.min(list.size.y.saturating_sub(rows.min(5))));
        let foot = list.cut_bottom(foot.min(list.size.y.saturating_sub(rows.min(5))));
        [whole, title, lead, list, foot]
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
        whole.frame(grid);
        title.fill(grid, &[self.list.titled(&self.title)], TITLE);
        lead.fill(grid, &wrap(&self.lead, whole.text_width()), PLAIN);
        self.list.draw(grid, list, true);
        foot.fill(grid, &wrap(&format!("\n{}", self.foot), whole.text_width()), DIM);
    }
}
