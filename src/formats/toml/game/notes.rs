//! Notes that are written as text, such as `c4 eb g - | . c5`.

use crate::level::keys::quoted;
use crate::level::sound::Note;

/// That of middle C.
const FIRST_OCTAVE: u8 = 4;

#[derive(Debug, PartialEq)]
pub(super) struct BadNote {
    /// Which word it is, from 0.
    pub word: usize,
    pub cause: String,
}

pub(super) fn parse(text: &str) -> Result<Vec<Note>, BadNote> {
    let (mut notes, mut octave) = (Vec::<Note>::new(), FIRST_OCTAVE);
    for (index, word) in text.split_whitespace().enumerate() {
        let fault = |cause: &str| BadNote { word: index, cause: format!("{} {cause}", quoted(word)) };
        match word {
            "|" => {}
            "-" => notes.last_mut().ok_or_else(|| fault("holds the note before it, but there is none"))?.beats += 1,
            "." => notes.push(Note { key: None, beats: 1 }),
            _ => notes.push(Note { key: Some(key_of(word, &mut octave).map_err(fault)?), beats: 1 }),
        }
    }
    Ok(notes)
}

/// A note that gives no octave stays in that of the one before.
fn key_of(word: &str, octave: &mut u8) -> Result<u8, &'static str> {
    const NOT_A_NOTE: &str = "is not a note: write a letter from a to g, then perhaps `#` or `b`, then an octave, \
        as in `c#4`; or `.` to rest, or `-` to hold, with spaces between";
    let (letter, rest) = word.split_at_checked(1).ok_or(NOT_A_NOTE)?;
    let natural = "c d ef g a b".find(&letter.to_ascii_lowercase()).ok_or(NOT_A_NOTE)? as u8;
    let (accidental, digits) = match (rest.strip_prefix(['#', '♯']), rest.strip_prefix(['b', '♭'])) {
        (Some(digits), _) => (1, digits),
        (_, Some(digits)) => (-1, digits),
        _ => (0, rest),
    };
    match digits.as_bytes() {
        [] => {}
        [digit @ b'0'..=b'8'] => *octave = digit - b'0',
        digits if digits.iter().all(u8::is_ascii_digit) => return Err("is too high: octaves are from 0 to 8"),
        _ => return Err(NOT_A_NOTE),
    }
    Ok((12 * (*octave + 1) + natural).saturating_add_signed(accidental))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn keys(text: &str) -> Vec<(Option<u8>, u32)> {
        parse(text).unwrap().into_iter().map(|note| (note.key, note.beats)).collect()
    }

    #[test]
    fn notes_have_their_midi_numbers() {
        let expected = [69, 60, 61, 70, 71, 59, 72, 11, 120, 61].map(|key| (Some(key), 1));
        assert_eq!(keys("a4 C c# bb b cb b# cb0 b#8 d♭4"), expected);
    }

    #[test]
    fn a_hold_lengthens_a_note_or_a_rest_across_a_bar_line() {
        assert_eq!(keys("c5 - | -\n. - e"), [(Some(72), 3), (None, 2), (Some(76), 1)]);
    }

    #[test]
    fn a_fault_says_which_word() {
        for (text, word) in [("c h", 1), ("| - c", 1), ("c4 d e9", 2), ("c4-", 0), ("é", 0), ("c##", 0)] {
            assert_eq!(parse(text).unwrap_err().word, word, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_has_a_beat_for_each_word_or_a_fault_in_one(text in "(([a-hé][#b♭]?[0-9]?|[.|-]|\\PC{0,2})[ \n]){0,8}") {
            let words = || text.split_whitespace();
            match parse(&text) {
                Ok(notes) => {
                    let beats: u32 = notes.iter().map(|note| note.beats).sum();
                    prop_assert_eq!(beats as usize, words().filter(|&word| word != "|").count());
                }
                Err(fault) => prop_assert!(fault.cause.contains(words().nth(fault.word).unwrap())),
            }
        }
    }
}
