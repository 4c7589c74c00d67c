//! Packs as bytes. `tests/command/packs.rs` makes and plays them.

use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::archive::{Contents, MOST_FILES, read, write};

const MANIFEST: (&str, &str) = (".glyphray-pack", r#"{"glyphray_pack": 1}"#);
const LEVEL: (&str, &str) = ("game.toml", "format = 1");

fn game() -> Contents {
    let files = [("game.toml", "format = 1\n".repeat(9)), ("art/café.txt", "x".repeat(300)), ("empty", String::new())];
    files.map(|(name, text)| (name.to_owned(), text.into_bytes())).into()
}

fn zipped<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        let method = if text.is_empty() { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
fn assert_refused(bytes: Vec<u8>, cause: &str) {
    let error = read(Cursor::new(bytes)).unwrap_err();
    assert!(error.contains(cause), "{error}");
}

fn places_of(bytes: &[u8], part: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|&at| bytes[at..].starts_with(part)).collect()
}

#[test]
fn what_is_written_is_read_back_even_after_a_program_that_holds_the_signatures_of_zip() {
    for program in [Vec::new(), b"PK\x01\x02PK\x03\x04PK\x05\x06".repeat(999)] {
        assert_eq!(read(Cursor::new(write(&game(), program).unwrap())), Ok(game()));
    }
}

#[test]
fn the_first_version_still_opens() {
    let contents = read(Cursor::new(zipped([LEVEL, ("art/", ""), MANIFEST]))).unwrap();
    assert_eq!(contents, [("game.toml".to_owned(), b"format = 1".to_vec())].into());
}

#[test]
fn a_name_that_could_lead_elsewhere_is_refused() {
    let long = "x".repeat(1025);
    for (name, cause) in [
        ("../a", "`..`"),
        ("a/../../b", "`..`"),
        ("./game.toml", "`..`"),
        ("a//b", "empty part"),
        ("/a", "absolute"),
        ("C:a", "absolute"),
        ("a\\b", "backslash"),
        ("a\x1b[2J", "control"),
        (&long, "1,024"),
    ] {
        assert_refused(zipped([MANIFEST, LEVEL, (name, "x")]), cause);
    }
}

#[test]
fn a_duplicate_and_a_link_are_refused() {
    let mut twice = zipped([MANIFEST, LEVEL, ("same.toml", "x")]);
    places_of(&twice, b"same.toml").into_iter().for_each(|at| twice[at] = b'g');
    assert_refused(twice, "twice");

    let mut zip = ZipWriter::new_append(Cursor::new(zipped([MANIFEST, LEVEL]))).unwrap();
    zip.add_symlink("a", "../b", SimpleFileOptions::default()).unwrap();
    assert_refused(zip.finish().unwrap().into_inner(), "link");
}

#[test]
fn the_version_comes_before_any_other_fault() {
    assert_refused(zipped([(MANIFEST.0, r#"{"glyphray_pack": 2, "more": 1}"#), ("../a", "x")]), "version 2");
    assert_refused(zipped([(MANIFEST.0, "{}"), LEVEL]), "no version");
    assert_refused(zipped([LEVEL]), "not a pack");
    assert_refused(zipped([MANIFEST]), "no game.toml");
}

#[test]
fn sizes_and_the_count_have_limits_whatever_the_directory_claims() {
    let claiming = |size: u32| {
        let mut bytes = zipped([MANIFEST, ("game.toml", &*" ".repeat(100_000))]);
        let entry = places_of(&bytes, b"PK\x01\x02")[1];
        bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    assert!(read(Cursor::new(claiming(100_000))).is_ok());
    assert_refused(claiming(10), "damaged");
    assert_refused(claiming(100_001), "damaged");
    assert_refused(claiming(600 << 20), "512 MiB");

    let names: Vec<_> = (0..MOST_FILES).map(|index| index.to_string()).collect();
    assert_refused(zipped(names.iter().map(|name| (&**name, "")).chain([MANIFEST, LEVEL])), "20,000 files");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_pack_is_refused_or_has_only_the_bytes_that_were_packed(
        changes in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), Just(0), Just(255)]), 1..4),
        cut in prop::option::weighted(0.1, any::<Index>()),
    ) {
        let mut bytes = write(&game(), Vec::new()).unwrap();
        changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        // A name has no checksum.
        for file in read(Cursor::new(bytes)).iter().flat_map(Contents::values) {
            prop_assert!(game().values().any(|packed| packed == file));
        }
    }
}
