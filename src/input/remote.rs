//! A guest's actions, as they are sent to a host.

use serde::{Deserialize, Serialize};

use super::Key;
use super::actions::{Actions, Control};

/// An action that is held, or was pressed in this step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActionState {
    /// Its place in a list of names that both sides have.
    pub action: u8,
    /// In 255ths.
    pub strength: u8,
    pub was_pressed: bool,
}

/// The host knows no guest's keys, so each action gets one from Unicode's private use area.
pub(super) fn stand_in(action: u8) -> Control {
    Control::Key(Key::Char(char::from_u32(0xe000 + u32::from(action)).unwrap_or_default()))
}

impl Actions {
    /// For an input that is [given states](super::Input::set_states).
    pub(crate) fn remote(names: &[String]) -> Self {
        let add = |actions: Self, (index, name): (usize, &String)| match u8::try_from(index) {
            Ok(index) => actions.with(name, stand_in(index)),
            Err(_) => actions.with_unbound(name),
        };
        names.iter().enumerate().fold(Self::new(), add)
    }
}
