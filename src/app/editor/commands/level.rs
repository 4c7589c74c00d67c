//! The keys and clicks in a level that ask a question or open another panel.

use super::catalog;
use super::tools::{command_for, list_commands};
use crate::app::editor::level::{Gesture, Link};
use crate::app::editor::names::RIDERS;
use crate::app::editor::properties::{Properties, summary};
use crate::app::editor::source::KeyPath;
use crate::app::editor::state::{Editor, Next, Outcome, Prompt};
use crate::app::widgets::Row;
use crate::engine::Step;
use crate::input::{Event, Key};

impl Editor {
    pub fn take_for_level(&mut self, event: Event, step: &mut Step<'_>) -> Outcome {
        if let Some(outcome) = self.take_for_painter(event) {
            return outcome;
        }
        let layout = self.layout();
        let row = layout.side.click(event).map(|click| click.y as usize);
        let is_busy = self.level.linking.is_some() || self.level.sketch.is_some();
        match event {
            Event::Key(key, _) if key != Key::Shift && self.level.stop_watching() => Ok(Next::Nothing),
            Event::Key(key, _) if let Some(feedback) = self.level.press_to_align(key, &mut self.document) => {
                feedback.map(Next::from)
            }
            Event::Key(Key::Enter, _) if self.level.sketch.is_some() => self.place_point(),
            Event::Key(Key::Char(':'), _) if self.level.linking.is_none() => self.ask_for_place(),
            Event::Key(Key::Enter, _) if self.level.linking.is_some() => self.finish_link(),
            _ if row.is_some() || matches!(event, Event::Key(Key::Enter, _)) => {
                let (key_path, title) = self.level.inspected();
                let rows = summary(self.document.source(), &key_path).rows;
                let key = row.and_then(|row| rows.get(row.checked_sub(1)?)).map(|row| row.label.as_str());
                self.properties = Some(Properties::new(&self.document, key_path, &title, key));
                Ok(Next::Nothing)
            }
            Event::Key(Key::Char(key), _) if is_busy && (command_for(key).is_some() || "nb/".contains(key)) => {
                Err("finish this first; esc stops it".to_owned())
            }
            Event::Key(Key::Char(key), _) if key == '/' || command_for(key).is_some() => {
                if "/NRVP0".contains(key) {
                    self.level.place_cursor(&self.document, step, layout);
                }
                command_for(key).map_or_else(list_commands, |command| command(self))
            }
            Event::Key(Key::Char('n'), _) => {
                self.level.place_cursor(&self.document, step, layout);
                catalog::ask(&self.document)
            }
            Event::Key(Key::Char('b'), _) if self.level.selected().is_some_and(|thing| thing.table_kind() == "map") => {
                self.level.start_painting(&self.document, layout).map(Next::from)
            }
            Event::Key(Key::Char('b'), _) => {
                self.level.place_cursor(&self.document, step, layout);
                let source = self.document.source();
                match self.level.selected().and_then(|thing| thing.art(source)) {
                    Some((asset, _)) if source.get(&asset.key_path()).is_none() => {
                        Err(format!("`{}` is drawn in a file that this one includes: edit that", asset.name()))
                    }
                    Some((asset, sprite)) => self.open_art(asset, Some(sprite)),
                    None if let Some(thing) = self.level.selected().filter(|thing| thing.is_of_kind)
                        && source.get(&KeyPath::of(&["kinds", &thing.kind])).is_none() =>
                    {
                        Err(format!("`{}` is a kind of a file that this one includes: edit that", thing.kind))
                    }
                    None => self.list_art(),
                }
            }
            Event::Key(Key::Char('o'), _) => self.list_things(),
            Event::Key(key, held) => self.level.press(key, held.shift, &mut self.document, layout).map(Next::from),
            Event::Mouse { action, column, row, pixel, modifiers, .. } => {
                let adds = modifiers.control || modifiers.shift;
                match self.level.point(action, [(column, row).into(), pixel], adds, &mut self.document, step) {
                    Gesture::Sketched => self.place_point(),
                    Gesture::Click => self.finish_link(),
                    Gesture::Refused(reason) => Ok(Next::Say(reason)),
                    Gesture::Other => Ok(Next::Nothing),
                }
            }
            _ => Ok(Next::Nothing),
        }
    }

    fn list_things(&self) -> Outcome {
        let mut prompt = Prompt::menu("Pick");
        for (index, thing) in self.level.things.all.iter().enumerate() {
            prompt.add(Row::new(thing.label(), thing.whereabouts()), move |editor| {
                editor.level.go_to(&editor.document, index, editor.layout());
                editor.finish_link()
            });
            if self.level.selection.as_ref() == Some(&thing.key_path) {
                prompt.start_at_last();
            }
        }
        prompt.ask()
    }

    /// If a link is being made, makes it to what is picked.
    fn finish_link(&mut self) -> Outcome {
        let (trigger, target, verbs) = match self.level.finish_link(&mut self.document)? {
            None => return Ok(Next::Nothing),
            Some(Link::Made(said)) => return Ok(Next::Say(said.to_owned())),
            Some(Link::Rider { rider, curve }) => {
                let mut prompt = Prompt::menu(format!("How does {} follow it?", rider.label()));
                let helps = ["for ever, and carries what is on it", "when a player stands on it", "it walks"];
                for (behaviour, help) in RIDERS.into_iter().zip(helps) {
                    let (rider, curve) = (rider.clone(), curve.clone());
                    prompt.add(Row::new(behaviour.0, help), move |editor| {
                        editor.level.add_rider(&mut editor.document, &rider, &curve, behaviour).map(Next::from)
                    });
                }
                return prompt.ask();
            }
            Some(Link::Trigger { trigger, target, verbs }) => (trigger, target, verbs),
        };
        let mut prompt = Prompt::menu(format!("What does it do to {}?", target.label()));
        for (verb, help) in verbs {
            let (trigger, target) = (trigger.clone(), target.clone());
            prompt.add(Row::new(verb, help), move |editor| {
                editor.level.add_action(&mut editor.document, &trigger, verb, &target).map(Next::from)
            });
        }
        prompt.ask()
    }
}
