//! `[sounds]` and sound files. `tests/command/sound.rs` listens to them.

use glyphray::{LoadError, Loaded, load_embedded, parse_level};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::wav::wav;
use crate::{assert_fault, damaged, seeded};

const OGG: &[u8] = include_bytes!("two-notes.ogg");

fn with_file(bytes: &[u8]) -> Result<Loaded, LoadError> {
    load_embedded("a.toml", &[("a.toml", b"format = 1\n[sounds]\nit = 'it.wav'"), ("it.wav", bytes)])
}

#[test]
fn a_bad_note_gets_the_caret() {
    for (notes, word) in [
        (r#""c4 d4 h4 e4""#, "h4"),
        ("'c4 | c4 c9'", "c9"),
        ("\"\"\"\n  c d \\\n  e f |\n  g c##\"\"\"", "c##"),
        (r#"" - c4""#, "-"),
    ] {
        let text = format!("format = 1\n[sounds.tune]\nvoices = [{{ notes = 'a' }}, {{ notes = {notes} }}]");
        let error = parse_level(&text, "a.toml").unwrap_err();
        assert_eq!(error.offset(), text.find(word), "{error}");
        assert!(error.reason().contains(word), "{error}");
    }
}

#[test]
fn a_sound_that_could_not_play_says_why() {
    let nine = "{ notes = 'c' }, ".repeat(9);
    for (keys, cause) in [
        ("wave = 'saw'", "one of `file`, `notes` and `voices`"),
        ("notes = ' | '", "there are no notes"),
        ("notes = 'c\\u0020h'\n", "is not a note"),
        ("notes = 'c - - - - - - - - - -'\ntempo = 1", "660 seconds"),
        ("notes = 'c'\nwave = 'sqare'", "did you mean `square`"),
        ("file = 'a.wav'\ntempo = 60", "`tempo` is for notes"),
        ("file = 'missing.wav'", "there is no such file"),
        ("voices = []", "1 to 8"),
        (&format!("voices = [{nine}]"), "1 to 8"),
    ] {
        assert_fault(parse_level(&format!("format = 1\n[sounds.it]\n{keys}"), "a.toml"), &["a.toml:", cause]);
    }
}

#[test]
fn a_file_that_could_not_play_is_an_error_where_it_is_named() {
    let whole = wav(8000, 1, &[0; 4000]);
    let mut bad_page = OGG.to_vec();
    bad_page[OGG.len() - 100] ^= 1;
    assert!(with_file(&whole).is_ok() && with_file(OGG).is_ok());
    for (bytes, cause) in [
        (&b"ID3 and so on"[..], "not a WAV or Ogg"),
        (&whole[..5000], "cut short"),
        (&OGG[..OGG.len() - 100], "cut short"),
        (&bad_page, "damaged"),
        (&wav(8000, 1, &[]), "no sound in it"),
        (&wav(8000, 6, &[0; 6]), "6 channels"),
        (&wav(10, 1, &[0]), "sample rate"),
        (&wav(1000, 1, &vec![0; 600_001]), "10 minutes"),
    ] {
        assert_fault(with_file(bytes), &["a.toml:3:6: it.wav: ", cause]);
    }
}

#[test]
fn a_wav_that_was_written_to_a_pipe_loads() {
    let mut bytes = wav(8000, 1, &[0; 4000]);
    [4, 40].into_iter().for_each(|length| bytes[length..length + 4].fill(255));
    assert!(with_file(&bytes).is_ok());
}

/// Mends each page's checksum, so that damage reaches the decoder.
fn with_checksums(mut ogg: Vec<u8>) -> Vec<u8> {
    let starts: Vec<_> = (0..OGG.len()).filter(|&at| OGG[at..].starts_with(b"OggS")).chain([OGG.len()]).collect();
    for page in starts.windows(2) {
        let page = &mut ogg[page[0]..page[1]];
        page[22..26].fill(0);
        let add = |sum: u32, byte: &u8| {
            (0..8).fold(sum ^ u32::from(*byte) << 24, |sum, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7))
        };
        let sum = page.iter().fold(0, add);
        page[22..26].copy_from_slice(&sum.to_le_bytes());
    }
    ogg
}

fn check_survives(bytes: &[u8]) {
    if let Err(error) = with_file(bytes) {
        assert!(error.reason().starts_with("it.wav: "), "{error}");
    }
}

#[test]
fn the_checksums_are_mended_rightly() {
    assert_eq!(with_checksums(OGG.to_vec()), OGG);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_wav_loads_or_is_refused(bytes in damaged(wav(8000, 2, &[1, -1, 300, -300]))) {
        check_survives(&bytes);
    }

    #[test]
    fn a_damaged_ogg_loads_or_is_refused(changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut bytes = OGG.to_vec();
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        check_survives(&with_checksums(bytes));
    }
}
