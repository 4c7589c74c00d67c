//! termina's events as ours.

use termina::event::{KeyCode, KeyEventKind, ModifierKeyCode, MouseButton, MouseEventKind};

use crate::input::{Button, Event, Key, Modifiers, Mouse};

pub(super) fn translate(event: termina::Event) -> Option<Event> {
    match event {
        termina::Event::Key(press) if press.kind == KeyEventKind::Release => Some(Event::KeyUp(key(press.code)?)),
        termina::Event::Key(press) => Some(Event::Key(key(press.code)?, modifiers(press.modifiers))),
        termina::Event::FocusOut => Some(Event::FocusLost),
        termina::Event::Mouse(mouse) => Some(Event::Mouse {
            action: action(mouse.kind)?,
            column: mouse.column.into(),
            row: mouse.row.into(),
            pixel: glam::UVec2::new(mouse.column.into(), 2 * u32::from(mouse.row)),
            modifiers: modifiers(mouse.modifiers),
        }),
        termina::Event::WindowResized(_) => Some(Event::Redraw),
        _ => None,
    }
}

fn modifiers(held: termina::event::Modifiers) -> Modifiers {
    use termina::event::Modifiers as Held;
    Modifiers {
        shift: held.contains(Held::SHIFT),
        control: held.contains(Held::CONTROL),
        alt: held.contains(Held::ALT),
    }
}

fn key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Char(character) => Key::Char(character),
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::Enter => Key::Enter,
        KeyCode::Tab | KeyCode::BackTab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Escape => Key::Escape,
        KeyCode::Function(number) => Key::Function(number),
        KeyCode::Modifier(ModifierKeyCode::LeftShift | ModifierKeyCode::RightShift) => Key::Shift,
        KeyCode::Modifier(ModifierKeyCode::LeftControl | ModifierKeyCode::RightControl) => Key::Control,
        KeyCode::Modifier(ModifierKeyCode::LeftAlt | ModifierKeyCode::RightAlt) => Key::Alt,
        _ => return None,
    })
}

fn action(kind: MouseEventKind) -> Option<Mouse> {
    let button = |button| match button {
        MouseButton::Left => Button::Left,
        MouseButton::Middle => Button::Middle,
        MouseButton::Right => Button::Right,
    };
    match kind {
        MouseEventKind::Down(pressed) => Some(Mouse::Press(button(pressed))),
        MouseEventKind::Drag(held) => Some(Mouse::Drag(button(held))),
        MouseEventKind::Up(released) => Some(Mouse::Release(button(released))),
        MouseEventKind::ScrollUp => Some(Mouse::ScrollUp),
        MouseEventKind::ScrollDown => Some(Mouse::ScrollDown),
        _ => None,
    }
}
