//! Cuts a terminal's input into characters and escape sequences, so that none that is unfinished can swallow the next.

use std::time::Duration;

pub(super) const ESC: u8 = 0x1b;
/// After this long with no input, an escape is a key, and so is Alt with a character that could start a sequence.
pub(super) const SHORT_PAUSE: Duration = Duration::from_millis(25);
/// A sequence that is well under way waits longer, since a slow link may have cut it in two.
const LONG_PAUSE: Duration = Duration::from_millis(200);
/// No key and no reply is longer.
const LONGEST: usize = 4096;

enum State {
    Unfinished,
    Whole,
    /// The last byte is not a part of it.
    BrokenOff,
}

fn state_of(bytes: &[u8]) -> State {
    match bytes {
        [ESC] | [ESC, ESC | b'[' | b'O' | b'P' | b']' | b'_'] | [ESC, b'[', b'['] => State::Unfinished,
        // Some terminals send Alt as an escape before a key's own sequence.
        [ESC, ESC, b'[' | b'O', ..] => state_of(&bytes[1..]),
        [ESC, ESC, _] => State::BrokenOff,
        // The oldest kind of mouse report has three bytes of any value.
        [ESC, b'[', b'M', place @ ..] if place.len() < 3 => State::Unfinished,
        [ESC, b'[', b'M', ..] | [ESC, b'[' | b'O', .., 0x40..=0x7e] => State::Whole,
        [ESC, b'[' | b'O', .., 0x20..=0x3f] => State::Unfinished,
        [ESC, b'[' | b'O', ..] => State::BrokenOff,
        // The strings that terminals send start with a number, `>` or `G`, and end in ST or BEL.
        [ESC, b'P' | b']', first] if !first.is_ascii_digit() && *first != b'>' => State::BrokenOff,
        [ESC, b'_', first] if *first != b'G' => State::BrokenOff,
        [ESC, b'P' | b']' | b'_', .., ESC, b'\\'] | [ESC, b'P' | b']', .., 0x07] => State::Whole,
        [ESC, b'P' | b']' | b'_', .., ESC, _] => State::BrokenOff,
        [ESC, b'P' | b']' | b'_', .., ESC | 0x20..] => State::Unfinished,
        [ESC, b'P' | b']' | b'_', ..] => State::BrokenOff,
        [ESC, character @ ..] | character => match str::from_utf8(character).map_err(|error| error.error_len()) {
            Err(None) => State::Unfinished,
            Err(Some(_)) if character.len() > 1 => State::BrokenOff,
            _ => State::Whole,
        },
    }
}

#[derive(Default)]
pub(super) struct Splitter {
    unfinished: Vec<u8>,
}

impl Splitter {
    /// Adds each sequence that these bytes end to `sequences`, whole or not.
    pub fn split(&mut self, bytes: &[u8], sequences: &mut Vec<Vec<u8>>) {
        for &byte in bytes {
            self.unfinished.push(byte);
            match state_of(&self.unfinished) {
                State::Unfinished if self.unfinished.len() < LONGEST => {}
                State::Unfinished | State::Whole => sequences.push(std::mem::take(&mut self.unfinished)),
                State::BrokenOff => {
                    // An escape that did not end a string starts what follows it.
                    let next = if matches!(self.unfinished[..], [_, _, .., ESC, _]) { 2 } else { 1 };
                    let next = self.unfinished.split_off(self.unfinished.len() - next);
                    sequences.push(std::mem::take(&mut self.unfinished));
                    self.split(&next, sequences);
                }
            }
        }
    }

    /// Gives up on what is unfinished, if the input has been silent for long enough.
    pub fn pause(&mut self, silence: Duration) -> Option<Vec<u8>> {
        let is_under_way = self.unfinished.len() > 2 || self.unfinished == [ESC, b'['];
        let is_over = !self.unfinished.is_empty() && silence >= if is_under_way { LONG_PAUSE } else { SHORT_PAUSE };
        is_over.then(|| std::mem::take(&mut self.unfinished))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn split(parts: &[&[u8]]) -> Vec<Vec<u8>> {
        let (mut splitter, mut sequences) = (Splitter::default(), Vec::new());
        parts.iter().for_each(|part| splitter.split(part, &mut sequences));
        sequences
    }

    #[test]
    fn sequences_come_apart_wherever_the_input_is_cut() {
        let wanted = "a \x1bP>|kitty(0.40.1)\x1b\\ \x1b[A \x1b\x1b[A \x1b[6;2~ \x1bP x \x1b] q é \x1bé \x1b[?2026;2$y \x1b[1; \x03 \
            \x1b]11;rgb:0/0/0\x07 \x1b]0 \x1bOP \x1b[[A \x1b[M!ab \x1b[< \x1b[?62;4c \x1b_Gi=31;OK\x1b\\ \x1b_ q";
        let wanted: Vec<_> = wanted.split(' ').map(str::as_bytes).collect();
        let input = wanted.concat();
        for cut in 0..input.len() {
            assert_eq!(split(&[&input[..cut], &input[cut..]]), wanted);
        }
    }

    #[test]
    fn a_short_pause_makes_a_key_of_an_escape_and_only_a_long_one_cuts_a_reply() {
        for (start, is_ended_soon) in [("\x1b", true), ("\x1b]", true), ("\x1b[", false), ("\x1bP>|kit", false)] {
            let mut splitter = Splitter::default();
            splitter.split(start.as_bytes(), &mut Vec::new());
            let ends = [SHORT_PAUSE, LONG_PAUSE].map(|silence| splitter.pause(silence));
            assert_eq!(ends[usize::from(!is_ended_soon)], Some(start.into()));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn control_c_gets_through_whatever_came_before(
            before in prop::collection::vec(prop::sample::select(b"\x1b\x1b\x1b[]POu<>?0;$\\\xc3\xf0\x80a".to_vec()), 0..12),
        ) {
            let sequences = split(&[&before, b"\x03"]);
            prop_assert_eq!(sequences.concat(), [&before[..], b"\x03"].concat());
            prop_assert!(matches!(sequences.last().unwrap()[..], [3] | [ESC, 3]));
        }
    }
}
