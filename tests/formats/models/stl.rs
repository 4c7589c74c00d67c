use glyphray::Up;
use proptest::prelude::*;

use crate::{Folder, assert_fault, check_survives, damaged, framed, quarters_from_above, seeded};

/// The upper left and the lower right of the square that `quarters` sees.
const FACETS: [[[f32; 3]; 3]; 2] =
    [[[-1.0, -0.4, 0.0], [0.2, 1.0, 0.0], [-1.0, 1.0, 0.0]], [[-0.4, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 0.4, 0.0]]];

fn text() -> String {
    let facet = |corners: &[[f32; 3]; 3]| {
        let vertices: String = corners.iter().map(|[x, y, z]| format!("   vertex {x:e} {y:.1} {z}\n")).collect();
        format!(" facet normal 0 0 1\n  outer loop\n{vertices}  endloop\n endfacet\n")
    };
    format!("solid part\n{}endsolid part\n", FACETS.iter().map(facet).collect::<String>())
}

fn binary(header: &[u8], count: u32, words: [u16; 2]) -> Vec<u8> {
    let mut bytes = [header, &[b' '; 80][header.len()..], &count.to_le_bytes()].concat();
    for (corners, word) in FACETS.iter().zip(words) {
        bytes.extend([0.0; 3].iter().chain(corners.as_flattened()).flat_map(|number| number.to_le_bytes()));
        bytes.extend(word.to_le_bytes());
    }
    bytes
}

#[test]
fn every_way_of_saving_it_gives_the_same_picture() {
    let folder = Folder::new();
    let clean = folder.load("a.stl", text()).unwrap().level;
    assert_eq!((clean.triangle_count(), clean.up()), (2, Up::Z));
    let texts = [
        text().replace(" part", ""),
        text().replace("part", "vertex caf\u{e9} facet"),
        text().to_uppercase().replace('\n', "\r\n"),
        text().replace('\n', " "),
        text().replace('.', ","),
        text().replace("solid ", "solid"),
        text().replace("outer loop", "outerloop").replace("endloop", "end loop").replace("endfacet", "end facet"),
        text().replace("vertex -", "vertex-").replace("vertex 1", "vertx 1"),
        text().replace("  outer loop\n", "").replace("  endloop\n", ""),
        text().replace("0 0 1", "nan -1.#IND 0"),
        text().replacen("endfacet\n", "endfacet\nendsolid\n\u{feff}solid next\n", 1),
        format!("\u{feff}\n{}", text()),
    ];
    let binaries = [
        binary(b"solid part", 2, [0; 2]),
        binary(b"BM", 2, [0xffff; 2]),
        binary(b"", 0, [0; 2]),
        [binary(b"solid", 2, [0; 2]), vec![0; 7]].concat(),
    ];
    let utf16 = format!("\u{feff}{}", text()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain(binaries).chain([utf16]) {
        let loaded = folder.load("a.STL", &bytes).unwrap();
        assert!(
            framed(&loaded.level) == framed(&clean) && loaded.warnings.is_empty(),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn both_kinds_of_facet_colours_show() {
    let colors =
        |header, words| quarters_from_above(Folder::new().load("a.stl", binary(header, 2, words)).unwrap().level);
    assert_eq!(colors(b"VisCAM", [0xfc00, 0x801f]), "rssb");
    assert_eq!(colors(b"COLOR=\0\xff\0\xff", [0x001f, 0x8000]), "rssg");
}

#[test]
fn faults_name_their_place() {
    let load = |bytes: &[u8]| Folder::new().load("a.stl", bytes);
    assert_fault(load(&binary(b"solid", 1_000_000_000, [0; 2])), &["a.stl", "claims 1000000000 facets", "after 2"]);
    assert_fault(load(text().replace("2e-1", "two").as_bytes()), &["a.stl:5:11", "`two` is not a number"]);
    assert_fault(load(text().replacen("   vertex -1e0 -0.4 0\n", "", 1).as_bytes()), &["a.stl:6", "this has 2"]);
    assert_fault(load(text().split("  endloop").next().unwrap().as_bytes()), &["a.stl:6", "cut short"]);
    assert_fault(load(b"solid\nendsolid"), &["no facets"]);
    assert!(load(text().replace("endfacet", "done").as_bytes()).unwrap().warnings[0].contains("a.stl:8:2: `done`"));
    assert!(load(text().replace("endsolid part", "").as_bytes()).unwrap().warnings[0].contains("cut short"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_never_panics(bytes in prop_oneof![damaged(text().into()), damaged(binary(b"COLOR=", 2, [1, 2]))]) {
        check_survives("fuzz.stl", &bytes);
    }
}
