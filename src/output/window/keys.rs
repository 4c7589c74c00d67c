//! winit's keys and buttons as ours.

use winit::event::MouseButton;
use winit::keyboard::{self, KeyCode, ModifiersState, NamedKey, PhysicalKey};

use crate::input::{Button, Key, Modifiers};

const FUNCTION_KEYS: [NamedKey; 12] = {
    use NamedKey::*;
    [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12]
};

pub(super) fn key(key: &keyboard::Key) -> Option<Key> {
    let named = match key {
        keyboard::Key::Character(text) => return text.chars().next().map(Key::Char),
        keyboard::Key::Named(named) => named,
        _ => return None,
    };
    Some(match named {
        NamedKey::Space => Key::Char(' '),
        NamedKey::ArrowLeft => Key::Left,
        NamedKey::ArrowRight => Key::Right,
        NamedKey::ArrowUp => Key::Up,
        NamedKey::ArrowDown => Key::Down,
        NamedKey::PageUp => Key::PageUp,
        NamedKey::PageDown => Key::PageDown,
        NamedKey::Home => Key::Home,
        NamedKey::End => Key::End,
        NamedKey::Enter => Key::Enter,
        NamedKey::Tab => Key::Tab,
        NamedKey::Backspace => Key::Backspace,
        NamedKey::Delete => Key::Delete,
        NamedKey::Escape => Key::Escape,
        NamedKey::Shift => Key::Shift,
        NamedKey::Control => Key::Control,
        NamedKey::Alt => Key::Alt,
        _ => Key::Function(FUNCTION_KEYS.iter().position(|known| known == named)? as u8 + 1),
    })
}

/// What a key types on a US keyboard.
pub(super) fn base(key: PhysicalKey) -> Option<char> {
    use KeyCode::*;
    #[rustfmt::skip]
    const KEYS: [KeyCode; 47] = [
        Backquote, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus, Equal, KeyQ,
        KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight, Backslash, KeyA, KeyS, KeyD,
        KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period,
        Slash,
    ];
    let typed = r"`1234567890-=qwertyuiop[]\asdfghjkl;'zxcvbnm,./".chars();
    KEYS.into_iter().zip(typed).find(|&(code, _)| key == code).map(|(_, base)| base)
}

/// Cmd counts as Ctrl.
pub(super) fn modifiers(held: ModifiersState) -> Modifiers {
    Modifiers { shift: held.shift_key(), control: held.control_key() || held.super_key(), alt: held.alt_key() }
}

pub(super) fn button(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Middle => Some(Button::Middle),
        MouseButton::Right => Some(Button::Right),
        _ => None,
    }
}
