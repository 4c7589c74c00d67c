//! One sequence of a terminal's input as events. termina reads most of it, but not the text and the base layout of
//! kitty's protocol.

use std::collections::HashMap;

use super::events::translate;
use super::sequences::ESC;
use crate::input::{Event, Key, Modifiers};

#[derive(Default)]
pub(super) struct Keyboard {
    /// What each key was when it went down, by its code. A release does not say.
    held: HashMap<char, Key>,
}

impl Keyboard {
    pub fn parse(&mut self, sequence: &[u8]) -> Vec<Event> {
        let with_alt = |key, held| vec![Event::Key(key, Modifiers { alt: true, ..held })];
        match *sequence {
            [ESC, ESC, _, ..] => match self.parse(&sequence[1..])[..] {
                [Event::Key(key, held)] => with_alt(key, held),
                ref others => [&[Event::Key(Key::Escape, Modifiers::default())], others].concat(),
            },
            [ESC, typed @ (b'[' | b']' | b'O' | b'P')] => with_alt(Key::Char(typed.into()), Modifiers::default()),
            [ESC, b'[', b'0'..=b'9', .., b'u'] => self.parse_kitty(sequence).unwrap_or_default(),
            [ESC, b'[', b'0'..=b'9' | b'A'..=b'[' | b'<', ..] | [ESC, b'O', _] => Vec::from_iter(by_termina(sequence)),
            // termina would make keys of the rest of these.
            [ESC, b'[' | b']' | b'O' | b'P', ..] => Vec::new(),
            _ => Vec::from_iter(by_termina(sequence)),
        }
    }

    /// `CSI code:shifted:base ; modifiers:event ; text u`.
    fn parse_kitty(&mut self, sequence: &[u8]) -> Option<Vec<Event>> {
        let mut fields =
            str::from_utf8(&sequence[2..sequence.len() - 1]).ok()?.split(';').map(|field| field.split(':'));
        let character = |number: &str| char::from_u32(number.parse().ok()?);
        let codes: Vec<_> = fields.next()?.map(character).collect();
        let text: Vec<_> = fields.nth(1).into_iter().flatten().filter_map(character).collect();
        let (code, base) = (codes[0]?, codes.get(2).copied().flatten());

        Some(match (by_termina(sequence)?, &text[..]) {
            (Event::KeyUp(key), _) => vec![Event::KeyUp(self.held.remove(&code).unwrap_or(key))],
            // An input method's text has no key, and so no release.
            (Event::Key(Key::Char(_), _), text) if code == '\0' || text.len() > 1 => {
                let keys = text.iter().filter(|typed| !typed.is_control()).map(|&typed| Key::Char(typed));
                keys.flat_map(|key| [Event::Key(key, Modifiers::default()), Event::KeyUp(key)]).collect()
            }
            (Event::Key(Key::Char(own), mut held), text) => {
                let typed = text.first().copied().filter(|typed| !typed.is_control()).unwrap_or(own);
                if !typed.to_lowercase().eq(own.to_lowercase()) {
                    // The modifiers were spent on choosing the character, as AltGr and a Mac's Option are.
                    held = Modifiers::default();
                }
                let (notice, key) = Event::typing(typed, base, held);
                let replaced = self.held.insert(code, key).filter(|&earlier| earlier != key).map(Event::KeyUp);
                [replaced, notice, Some(Event::Key(key, held))].into_iter().flatten().collect()
            }
            (event, _) => vec![event],
        })
    }
}

/// A new parser each time, so that nothing is left over.
fn by_termina(sequence: &[u8]) -> Option<Event> {
    let mut parser = termina::Parser::default();
    parser.parse(sequence, false);
    match (translate(parser.pop()?)?, sequence) {
        // termina takes these bytes for Ctrl with the digits that also send them.
        (Event::Key(_, held), [.., byte @ 0x1c..=0x1f]) => Some(Event::Key(Key::Char((byte + 0x40).into()), held)),
        (event, _) => Some(event),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn events(sequences: &[&str]) -> Vec<Event> {
        let mut keyboard = Keyboard::default();
        sequences.iter().flat_map(|sequence| keyboard.parse(sequence.as_bytes())).collect()
    }

    const NONE: Modifiers = Modifiers { shift: false, control: false, alt: false };
    const CONTROL: Modifiers = Modifiers { control: true, ..NONE };
    const ALT: Modifiers = Modifiers { alt: true, ..NONE };

    #[test]
    fn a_key_is_what_it_typed_and_comes_up_as_that() {
        let at = Key::Char('@');
        assert_eq!(events(&["\x1b[113;;64u", "\x1b[113;1:3u"]), [Event::Key(at, NONE), Event::KeyUp(at)]);
        assert_eq!(events(&["\x1b[108;3;64u"]), [Event::Key(at, NONE)]);
        assert_eq!(events(&["\x1b[97;3;97u"]), [Event::Key(Key::Char('a'), ALT)]);
        assert_eq!(
            events(&["\x1b[0;;20320:22909u"])[2..],
            [Event::Key(Key::Char('好'), NONE), Event::KeyUp(Key::Char('好'))]
        );
    }

    #[test]
    fn only_a_key_that_is_not_latin_goes_by_the_base_layout() {
        assert_eq!(events(&["\x1b[1089::99;5u"]), [Event::Key(Key::Char('c'), CONTROL)]);
        assert_eq!(events(&["\x1b[122::121;5u"]), [Event::Key(Key::Char('z'), CONTROL)]);
        let wanted = [Event::BaseKey { typed: 'ц', base: 'w' }, Event::Key(Key::Char('ц'), NONE)];
        assert_eq!(events(&["\x1b[1094::119;;1094u"]), wanted);
    }

    #[test]
    fn old_sequences_are_one_key_and_unknown_ones_none() {
        let wanted = [(Key::Up, ALT), (Key::Char(']'), ALT), (Key::Char('\\'), CONTROL)];
        assert_eq!(events(&["\x1b\x1b[A", "\x1b]", "\x1c"]), wanted.map(|(key, held)| Event::Key(key, held)));
        assert_eq!(events(&["\x1b[=1q", "\x1b[?9;9$y", "\x1b]0;q\x07", "\x1b[1;", "\x1bO5q", "\x1b[200~"]), []);
    }
}
