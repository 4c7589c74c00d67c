//! The keys and clicks while a map is painted.

use glam::Vec3;

use crate::app::editor::level::name_of;
use crate::app::editor::state::{Editor, Next, Outcome, Prompt};
use crate::app::widgets::Row;
use crate::input::{Button, Event, Key, Mouse};

impl Editor {
    /// None for an event that is not the painter's, such as one that moves the view.
    pub(super) fn take_for_painter(&mut self, event: Event) -> Option<Outcome> {
        let layout = self.layout();
        let (projection, document) = (self.level.projection(&self.document, layout), &mut self.document);
        let painter = self.level.painter.as_mut()?;
        let mut done = Ok(());
        match event {
            _ if layout.side.click(event).is_some() => painter.take_click(event, document, layout),
            Event::Mouse { action: Mouse::Press(Button::Left), pixel, .. } if layout.view.click(event).is_some() => {
                painter.end_stroke(document);
                done = painter.stroke_to(pixel, &projection, document);
            }
            Event::Mouse { action: Mouse::Drag(_), pixel, .. } if painter.is_stroking() => {
                done = painter.stroke_to(pixel, &projection, document);
            }
            Event::Mouse { action: Mouse::Release(_), .. } if painter.is_stroking() => painter.end_stroke(document),
            Event::Key(Key::Escape, _) if painter.cancel_stroke(document) => {}
            Event::Key(Key::Escape | Key::Char('b'), _) => self.level.painter = None,
            Event::Key(Key::Char(' '), _) => done = painter.paint(document),
            Event::Key(Key::Char('x') | Key::Delete, _) => done = painter.clear(document),
            Event::Key(Key::Char('e'), _) => painter.take_brush(document),
            Event::Key(Key::Tab, held) => painter.turn_brush(document, if held.shift { -1 } else { 1 }),
            Event::Key(Key::Char(key @ ('[' | ']')), _) => {
                painter.turn_brush(document, if key == '[' { -1 } else { 1 })
            }
            Event::Key(Key::Enter, _) => return Some(self.ask_for_brush()),
            Event::Key(key @ (Key::Left | Key::Right | Key::Up | Key::Down), held) => {
                let way = match key {
                    Key::Left => Vec3::NEG_X,
                    Key::Right => Vec3::X,
                    Key::Up => Vec3::Y,
                    _ => Vec3::NEG_Y,
                };
                self.level.move_painter(way, document, layout);
                done = self.level.painter.as_ref().filter(|_| held.shift).map_or(Ok(()), |it| it.paint(document));
            }
            Event::Key(Key::Char('w' | 'a' | 's' | 'd' | '1'..='4' | 'p' | 'f' | 'h' | '.'), _)
            | Event::Mouse { .. } => {
                return None;
            }
            _ => {}
        }
        Some(done.map(|()| Next::Nothing))
    }

    /// The legend's characters, and then the kinds that have none.
    fn ask_for_brush(&self) -> Outcome {
        let (source, mut prompt) = (self.document.source(), Prompt::menu("Paint with"));
        let Some(painter) = &self.level.painter else { return Ok(Next::Nothing) };
        let (legend, map) = (painter.map.legend(source), &painter.map);
        let choose = |editor: &mut Self, character| {
            editor.level.painter.iter_mut().for_each(|painter| painter.brush = character);
            Ok(Next::Nothing)
        };
        for &(character, ref meaning) in &legend {
            prompt.add(Row::new(meaning, name_of(character)), move |editor| choose(editor, character));
            if character == painter.brush {
                prompt.start_at_last();
            }
        }
        let kinds = source.vocabulary.entries("kinds").iter().map(String::as_str).filter(|&kind| kind != "player");
        for kind in kinds.chain(["player"]).filter(|kind| legend.iter().all(|(_, meaning)| meaning != kind)) {
            let (map, row, kind) = (map.clone(), Row::new(kind, "give it a character"), kind.to_owned());
            prompt.add(row, move |editor| {
                let character = editor.document.edit("a new character", |source| map.add_to_legend(source, &kind))?;
                choose(editor, character)
            });
        }
        prompt.ask()
    }
}
