//! Models inside gzip and ZIP.

use std::io::{Cursor, Write};

use proptest::prelude::*;

use crate::{Folder, assert_fault, check_survives, damaged, quarters, quarters_png, seeded};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
const SQUARE: &str =
    "mtllib a.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4";

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// As a site for models hands one out, after a Mac has packed it.
fn download() -> Vec<u8> {
    zip(&[
        ("__MACOSX/source/._a.glb", b"\0\x05\x16\x07"),
        ("source/a.obj", SQUARE.as_bytes()),
        ("source/a.mtl", b"newmtl a\nmap_Kd Quarters.PNG"),
        ("textures/quarters.png", &quarters_png()),
        ("extra/small.obj", TRIANGLE.as_bytes()),
    ])
}

#[test]
fn a_gzipped_model_finds_the_files_beside_it() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\nmap_Kd quarters.png");
    folder.write("quarters.png", quarters_png());
    assert_eq!(quarters(folder.load("a.obj.gz", gzip(SQUARE.as_bytes())).unwrap().level), "rgbs");
}

#[test]
fn an_archive_gives_its_largest_model_with_its_textures_and_names_the_rest() {
    let loaded = Folder::new().load("a.zip", download()).unwrap();
    assert!(loaded.warnings.concat().contains("a.zip/extra/small.obj"), "{:?}", loaded.warnings);
    assert_eq!(quarters(loaded.level), "rgbs");
}

#[test]
fn a_path_may_lead_into_an_archive_and_an_archive_may_hold_another() {
    let folder = Folder::new();
    let inner = folder.write("a.zip", download()).join("extra/small.obj");
    assert_eq!(glyphray::load(inner).unwrap().level.triangle_count(), 1);
    assert_eq!(folder.load("b.zip", zip(&[("source/a.zip", &download())])).unwrap().level.triangle_count(), 2);
    let deep = (0..9).fold(download(), |inner, _| zip(&[("a.zip", &inner)]));
    assert_fault(folder.load("c.zip", deep), &["c.zip", "deep"]);
}

#[test]
fn a_level_may_place_a_model_that_is_packed() {
    let folder = Folder::new();
    folder.write("a.zip", download());
    folder.write("b.obj.gz", gzip(TRIANGLE.as_bytes()));
    let level = folder.load("a.toml", "format = 1\nmodel = [{ file = 'a.zip' }, { file = 'b.obj.gz' }]").unwrap().level;
    assert_eq!(level.triangle_count(), 3);
}

#[test]
fn a_fault_is_named() {
    let (folder, packed) = (Folder::new(), gzip(TRIANGLE.as_bytes()));
    assert_fault(folder.load("a.obj.gz", &packed[..packed.len() - 12]), &["a.obj.gz", "cut short"]);
    assert_fault(folder.load("a.zip", &download()[..200]), &["a.zip", "cut short"]);
    assert_fault(folder.load("a.zip", zip(&[("notes.txt", b"hello")])), &["a.zip", "no model"]);
    assert_fault(folder.load("a.zip", zip(&[("b.obj", b"v 0 0 0\nf 1 2 3")])), &["b.obj:2"]);
}

#[test]
fn a_size_that_is_not_true_is_refused() {
    let honest = zip(&[("a.obj", TRIANGLE.as_bytes())]);
    let size_at = honest.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    for (size, cause) in [(0xf000_0000_u32, "2 GiB"), (1 << 30, "cannot unpack"), (5, "damaged")] {
        let mut bytes = honest.clone();
        bytes[size_at..size_at + 4].copy_from_slice(&size.to_le_bytes());
        assert_fault(Folder::new().load("a.zip", bytes), &["a.obj", cause]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_archive_gives_a_level_or_an_error(bytes in prop_oneof![damaged(download()), damaged(gzip(TRIANGLE.as_bytes()))]) {
        check_survives("a.zip", &bytes);
    }
}
