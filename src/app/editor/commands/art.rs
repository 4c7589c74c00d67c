//! The keys in the art editor that ask a question or leave it.

use glam::UVec2;

use super::art_menus;
use crate::app::editor::art::ArtEditor;
use crate::app::editor::layout::Layout;
use crate::app::editor::state::{Editor, Next, Outcome};
use crate::input::{Event, Key};

impl Editor {
    pub fn take_for_art(&mut self, event: Event) -> Outcome {
        let (layout, document) = (Layout::new(self.screen), &mut self.document);
        let Some(art) = &mut self.art else { return Ok(Next::Nothing) };
        art.arrange(document, layout);
        if let Some(index) =
            art.role_list().take(event, ArtEditor::role_area(layout)).filter(|_| matches!(event, Event::Mouse { .. }))
        {
            let was_chosen = std::mem::replace(&mut art.role, art.paints.roles[index]) == art.role;
            return if was_chosen { art.ask_for_color(document) } else { Ok(Next::Nothing) };
        }
        let (key, held) = match event {
            Event::Key(Key::Shift | Key::Control | Key::Alt, _) => return Ok(Next::Nothing),
            Event::Key(key, held) => (key, held),
            Event::Mouse { action, column, row, .. } if !art.shows_only_preview => {
                return art.point(action, UVec2::new(column, row), document).map(Next::from);
            }
            _ => return Ok(Next::Nothing),
        };
        if key == Key::Escape && art.cancel_stroke(document) {
            return Ok(Next::Nothing);
        }
        match key {
            Key::Escape if art.shows_only_preview => art.shows_only_preview = false,
            Key::Escape | Key::Char('b') => self.art = None,
            Key::Enter => return art.ask_for_color(document),
            Key::Char('r') => return art_menus::ask_for_role(),
            Key::Char('c') => return art.ask_for_palette(document),
            Key::Char('m') => return art.ask_to_mirror(),
            Key::Char('z') => return art.ask_for_size(),
            Key::Char('a') => return art.ask_for_frame(),
            Key::Char('d') => return art.ask_for_drawing(document),
            Key::Char('s') => return art.ask_for_pose(document),
            Key::Char('n') => return art_menus::ask_for_stencil(document),
            Key::Char('o') => return self.list_art(),
            Key::Char('w') => return self.place_art(),
            _ => return art.press(key, held.shift, document).map(Next::from),
        }
        Ok(Next::Nothing)
    }
}
