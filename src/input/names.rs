//! What keys and buttons are called, in a level and on the screen.

use super::{Button, Control, Key};

/// Esc and the function keys are left out: they belong to the program.
pub(crate) const CONTROL_NAMES: [(&str, Control); 19] = [
    ("space", Control::Key(Key::Char(' '))),
    ("enter", Control::Key(Key::Enter)),
    ("tab", Control::Key(Key::Tab)),
    ("backspace", Control::Key(Key::Backspace)),
    ("delete", Control::Key(Key::Delete)),
    ("left", Control::Key(Key::Left)),
    ("right", Control::Key(Key::Right)),
    ("up", Control::Key(Key::Up)),
    ("down", Control::Key(Key::Down)),
    ("page up", Control::Key(Key::PageUp)),
    ("page down", Control::Key(Key::PageDown)),
    ("home", Control::Key(Key::Home)),
    ("end", Control::Key(Key::End)),
    ("shift", Control::Key(Key::Shift)),
    ("ctrl", Control::Key(Key::Control)),
    ("alt", Control::Key(Key::Alt)),
    ("left click", Control::Button(Button::Left)),
    ("middle click", Control::Button(Button::Middle)),
    ("right click", Control::Button(Button::Right)),
];

impl Control {
    /// One of [`CONTROL_NAMES`] in any case, or the character that a key types.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let known = CONTROL_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let typed = || name.parse().ok().filter(|character: &char| !character.is_control()).map(Self::from);
        known.map(|&(_, control)| control).or_else(typed)
    }

    /// None for a key that a game may not use.
    #[cfg(feature = "cli")]
    pub(crate) fn name(self) -> Option<String> {
        match (CONTROL_NAMES.iter().find(|(_, known)| *known == self), self) {
            (Some((name, _)), _) => Some((*name).to_owned()),
            (_, Self::Key(Key::Char(character))) if !character.is_control() => Some(character.to_string()),
            _ => None,
        }
    }
}
