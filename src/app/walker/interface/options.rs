//! The options: the volumes, and the key of each action.

use super::bindings::Bindings;
use super::preferences::{FULL_VOLUME, Preferences};
use super::surface::{Metrics, Surface};
use crate::app::widgets::{Answer, List, Menu, Row};
use crate::input::{Control, Event, Key, Mouse};

const WIDTH: u32 = 44;

#[derive(Clone, Copy)]
enum Item<'a> {
    Sound,
    Music,
    Action(&'a str, &'a [Control]),
    Reset,
    Back,
}

fn items(bindings: &Bindings) -> Vec<Item<'_>> {
    let actions = bindings.listed().map(|(action, keys)| Item::Action(action, keys));
    [Item::Sound, Item::Music].into_iter().chain(actions).chain([Item::Reset, Item::Back]).collect()
}

#[derive(Default)]
pub struct OptionsMenu {
    chosen: usize,
    /// Whether the next key is for the chosen action.
    is_waiting: bool,
}

impl OptionsMenu {
    fn menu(&self, bindings: &Bindings, preferences: &Preferences) -> Menu {
        let items = items(bindings);
        let volume = |level: u8| format!("< {}% >", level.min(FULL_VOLUME) * (100 / FULL_VOLUME));
        let row = |(index, item): (usize, &Item<'_>)| match *item {
            Item::Sound => Row::new("Sound", volume(preferences.sound)),
            Item::Music => Row::new("Music", volume(preferences.music)),
            Item::Action(action, _) if self.is_waiting && index == self.chosen => Row::new(action, "..."),
            Item::Action(action, keys) => {
                Row::new(action, Vec::from_iter(keys.iter().filter_map(|key| key.name())).join(", "))
            }
            Item::Reset => Row::new("Reset keys", ""),
            Item::Back => Row::new("Back", ""),
        };
        let chosen = self.chosen.min(items.len() - 1);
        let foot = match items[chosen] {
            Item::Sound | Item::Music => "Left and Right change it; Esc goes back",
            Item::Action(..) if self.is_waiting => "Press the new key, or Esc to keep it",
            Item::Action(..) => "Enter changes the key; Esc goes back",
            Item::Reset | Item::Back => "Esc goes back",
        };
        let list = List { rows: items.iter().enumerate().map(row).collect(), chosen, filter: None };
        Menu { title: "Options".to_owned(), foot: foot.to_owned(), list, least_width: WIDTH, ..Menu::default() }
    }

    /// Says whether it is still open.
    pub fn take(
        &mut self,
        event: Event,
        metrics: &Metrics<'_>,
        bindings: &Bindings,
        preferences: &mut Preferences,
    ) -> bool {
        let mut menu = self.menu(bindings, preferences);
        let items = items(bindings);
        if let (true, Item::Action(action, _)) = (self.is_waiting, items[menu.list.chosen]) {
            let control = match event {
                Event::Key(key, _) => Control::from(key),
                Event::Mouse { action: Mouse::Press(button), .. } => button.into(),
                _ => return true,
            };
            if control.name().is_some() {
                bindings.rebind(action, control, preferences);
            }
            self.is_waiting = control.name().is_none() && control != Key::Escape.into();
            return true;
        }

        let answer = menu.take(metrics.in_cells(event), metrics.cells);
        self.chosen = menu.list.chosen;
        let adjust = |volume: &mut u8| {
            *volume = match (event, &answer) {
                (Event::Key(Key::Left | Key::Char('a'), _), _) => (*volume).min(FULL_VOLUME).saturating_sub(1),
                (Event::Key(Key::Right | Key::Char('d'), _), _) => volume.saturating_add(1).min(FULL_VOLUME),
                (_, Some(Answer::Given(_))) => volume.checked_sub(1).unwrap_or(FULL_VOLUME),
                _ => *volume,
            };
        };
        match (items[self.chosen], &answer) {
            (_, Some(Answer::Cancelled)) | (Item::Back, Some(_)) => return false,
            (Item::Sound, _) => adjust(&mut preferences.sound),
            (Item::Music, _) => adjust(&mut preferences.music),
            (Item::Action(..), Some(_)) => self.is_waiting = true,
            (Item::Reset, Some(_)) => preferences.keys.clear(),
            (_, None) => {}
        }
        true
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    pub fn draw(&self, surface: &mut Surface<'_>, bindings: &Bindings, preferences: &Preferences) {
        Menu { outline: surface.metrics.outline(None), ..self.menu(bindings, preferences) }.draw(&mut surface.grid);
    }
}
