//! The keys that work now, and what they do. A click on one presses it.

use glam::UVec2;

use super::{ACCENT, Area, PLAIN, width_of};
use crate::grid::Grid;
use crate::input::{Event, Key, Modifiers};

/// Those that do not fit are left out, so the most needed come first.
pub struct KeyBar(pub Vec<(&'static str, &'static str)>);

impl KeyBar {
    /// Where each is.
    fn layout(&self, area: Area) -> impl Iterator<Item = (Area, &(&'static str, &'static str))> {
        let mut at = UVec2::X;
        self.0.iter().map_while(move |entry| {
            let width = (width_of(entry.0) + 1 + width_of(entry.1)) as u32;
            let corner = if at.x + width > area.size.x { UVec2::new(1, at.y + 1) } else { at };
            at = corner + UVec2::X * (width + 2);
            (corner.y < area.size.y)
                .then_some((Area { corner: area.corner + corner, size: UVec2::new(width, 1) }, entry))
        })
    }

    /// The key that a click stands for.
    pub fn take(&self, event: Event, area: Area) -> Option<Event> {
        let (_, &(name, _)) = self.layout(area).find(|(place, _)| place.click(event).is_some())?;
        let held = Modifiers { control: name.starts_with("ctrl-"), ..Modifiers::default() };
        let key = match name.trim_start_matches("ctrl-") {
            "enter" => Key::Enter,
            "esc" => Key::Escape,
            "tab" => Key::Tab,
            "del" => Key::Delete,
            "space" => Key::Char(' '),
            letter => Key::Char(letter.parse().ok()?),
        };
        Some(Event::Key(key, held))
    }

    pub fn draw(&self, grid: &mut Grid, area: Area) {
        area.fill(grid, &[""], PLAIN);
        for (place, (name, does)) in self.layout(area) {
            place.write(grid, UVec2::ZERO, name, ACCENT);
            place.write(grid, UVec2::X * (width_of(name) as u32 + 1), does, PLAIN);
        }
    }
}
