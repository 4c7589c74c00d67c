use glyphray::glam::Vec3;
use glyphray::{LoadError, Loaded, Up};
use proptest::prelude::*;

use crate::{Folder, assert_fault, check_survives, damaged, quarters, quarters_png, seeded};

const SQUARE: &str = include_str!("square.fbx");

fn load(text: &str) -> Result<Loaded, LoadError> {
    let folder = Folder::new();
    folder.write("quarters.png", quarters_png());
    folder.load("a.fbx", text)
}

#[test]
fn a_polygon_wears_a_texture_that_is_named_by_a_path_from_another_machine() {
    let Loaded { level, warnings, .. } = load(SQUARE).unwrap();
    assert_eq!((level.triangle_count(), warnings.len()), (2, 0));
    assert_eq!(quarters(level), "rgb-");
}

#[test]
fn a_take_plays() {
    let level = load(SQUARE).unwrap().level;
    assert_eq!(Vec::from_iter(level.animations().iter().map(|one| (&*one.name, one.seconds))), [("slide", 1.0)]);
    assert!(Vec3::from(level.object_at(0, 0.25).transform.translation).abs_diff_eq(Vec3::X * 0.5, 1e-4));
}

#[test]
fn the_file_says_which_way_is_up() {
    let upside_down =
        SQUARE.replace(r#""UpAxisSign", "int", "Integer", "",1"#, r#""UpAxisSign", "int", "Integer", "",-1"#);
    assert_eq!([SQUARE, &upside_down].map(|text| load(text).unwrap().level.up()), [Up::Y, Up::NegativeY]);
}

#[test]
fn a_fault_is_named() {
    assert_fault(load(&SQUARE[..600]), &["a.fbx", "FBX"]);
    assert_fault(load(&SQUARE.replace(r#"C: "OO",1,2"#, "")), &["a.fbx", "no meshes"]);
    // A binary file whose one array claims 16 GB.
    let array = [&b"\x08Verticesd"[..], &0x7fff_ffff_u32.to_le_bytes(), &[1, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0]].concat();
    let node = [[27 + 12 + array.len() as u32, 1, 17].map(u32::to_le_bytes).as_flattened(), &array].concat();
    let file = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400_u32.to_le_bytes(), &node].concat();
    assert_fault(Folder::new().load("a.fbx", file), &["a.fbx"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_gives_a_level_or_an_error(bytes in damaged(SQUARE.into())) {
        check_survives("a.fbx", &bytes);
    }
}
