//! Keys and the mouse, as plain values.
//!
//! An [`Event`] is one thing that the user did. [`Actions`] gives names to keys, and [`Input`] says which are held.

mod actions;
mod names;
#[cfg(feature = "cli")]
mod remote;
mod state;

use glam::{IVec2, UVec2};
use serde::{Deserialize, Serialize};

pub use actions::{Actions, Control};
pub use state::Input;

pub(crate) use names::CONTROL_NAMES;
#[cfg(feature = "cli")]
pub(crate) use remote::ActionState;

/// Something that the user did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// A key was pressed, or repeats.
    Key(Key, Modifiers),
    /// The next key types a character that is not ASCII, and this is what that key types on a US keyboard. [`Actions`] go
    /// by both, and [`Input::by_base_layout`] helps with shortcuts. Few terminals say so.
    BaseKey {
        /// What it types.
        typed: char,
        /// What it would type there, without Shift.
        base: char,
    },
    /// A key came up. Many terminals never say so.
    KeyUp(Key),
    /// From now on, every key that goes down will be reported to come up.
    ReleasesAreReported,
    /// The keyboard went to another program.
    FocusLost,
    /// A [captured](crate::Game::captures_mouse) mouse moved, rightward and downward, by about so many pixels.
    MouseMoved(IVec2),
    /// The mouse did something over a cell. [`Event::mouse`] makes one.
    #[non_exhaustive]
    Mouse {
        /// What it did.
        action: Mouse,
        /// The cell's column, from 0.
        column: u32,
        /// The cell's row, from 0.
        row: u32,
        /// The same place in the [screen's pixels](crate::Screen::pixels).
        pixel: UVec2,
        /// The keys that were held.
        modifiers: Modifiers,
    },
    /// The screen changed size or lost its contents, and wants a new frame.
    Redraw,
    /// Ctrl-C, or the window was closed.
    Quit,
    /// A Unix signal, by number, that would have ended the process.
    Signal(i32),
}

impl Event {
    /// The mouse doing something over a `cell`, which is at `pixel`.
    pub fn mouse(action: Mouse, cell: UVec2, pixel: UVec2, modifiers: Modifiers) -> Self {
        Self::Mouse { action, column: cell.x, row: cell.y, pixel, modifiers }
    }

    /// The key for a press that types `typed`, and what has to be said before it. With Ctrl or Alt it types nothing, so
    /// it is the `base` key itself.
    #[cfg(any(all(feature = "terminal", unix), feature = "window"))]
    pub(crate) fn typing(typed: char, base: Option<char>, held: Modifiers) -> (Option<Self>, Key) {
        match base.filter(|base| !typed.is_ascii() && base.is_ascii_graphic()) {
            Some(base) if held.control || held.alt => (None, Key::Char(in_case_of(typed, base))),
            base => (base.map(|base| Self::BaseKey { typed, base }), Key::Char(typed)),
        }
    }

    /// Ctrl-C or Ctrl-\.
    #[cfg(any(feature = "terminal", feature = "window"))]
    pub(crate) fn is_quit_key(self) -> bool {
        matches!(self, Self::Key(Key::Char('c' | '\\'), held) if held.control)
    }
}

fn in_case_of(typed: char, base: char) -> char {
    if typed.is_uppercase() { base.to_ascii_uppercase() } else { base }
}

/// A key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are those on the keyboard")]
pub enum Key {
    /// A key that types a character, with Shift applied.
    Char(char),
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    Home,
    End,
    Enter,
    Tab,
    Backspace,
    Delete,
    Escape,
    Function(u8),
    /// These three are keys by themselves only where releases are reported.
    Shift,
    Control,
    Alt,
}

/// The keys that change what another key, or the mouse, does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are those on the keyboard")]
pub struct Modifiers {
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
}

/// What the mouse did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mouse {
    /// A button went down.
    Press(Button),
    /// It moved with a button down.
    Drag(Button),
    /// A button came up.
    Release(Button),
    /// The wheel turned away from the user.
    ScrollUp,
    /// The wheel turned toward the user.
    ScrollDown,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Button {
    Left,
    Middle,
    Right,
}
