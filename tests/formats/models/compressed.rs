//! One square, as Draco 1.5, gltfpack 1.3 and the Basis Universal encoder compress it.

use proptest::prelude::*;

use crate::rigged::Glb;
use crate::{Folder, assert_fault, check_survives, damaged, quarters, seeded};

const DRACO: &[u8] = include_bytes!("compressed/draco.glb");
const MESHOPT: &[u8] = include_bytes!("compressed/meshopt.glb");
const ETC1S: &[u8] = include_bytes!("compressed/etc1s.glb");
const UASTC: &[u8] = include_bytes!("compressed/uastc.glb");
const ALL: [&[u8]; 4] = [DRACO, MESHOPT, ETC1S, UASTC];

#[test]
fn each_gives_the_same_square() {
    for bytes in ALL {
        let loaded = Folder::new().load("a.glb", bytes).unwrap();
        assert_eq!((loaded.level.triangle_count(), &loaded.warnings[..]), (8, &[][..]));
        assert!((loaded.level.bounds().unwrap().size().x - 2.0).abs() < 1e-3);
        assert_eq!(quarters(loaded.level), "rgb-");
    }
}

#[test]
fn a_count_that_the_data_cannot_hold_is_refused() {
    let mut glb = Glb::parse(MESHOPT);
    let mut views = glb.json["bufferViews"].as_array_mut().unwrap().iter_mut();
    let view = views.find_map(|view| view.pointer_mut("/extensions/EXT_meshopt_compression")).unwrap();
    view["count"] = 4_000_000_000_u32.into();
    assert_fault(Folder::new().load("a.glb", glb.bytes()), &["a.glb", "bufferViews[", "over the limit"]);
}

#[test]
fn a_texture_that_claims_a_vast_size_is_left_out() {
    let start = UASTC.windows(7).position(|bytes| bytes == b"\xabKTX 20").unwrap();
    // Its width, and the length that its first level unpacks to.
    for (field, cause) in [(20, "16384"), (96, "do not agree")] {
        let mut bytes = UASTC.to_vec();
        bytes[start + field + 3] = 0x7f;
        let warnings = Folder::new().load("a.glb", bytes).unwrap().warnings.concat();
        assert!(warnings.replace(',', "").contains(cause), "{warnings}");
    }
}

/// A file with some of its buffer overwritten, so that the damage reaches the decoders.
fn with_damaged_buffer() -> impl Strategy<Value = Vec<u8>> {
    prop::sample::select(&ALL[..]).prop_flat_map(|bytes| {
        damaged(Glb::parse(bytes).binary).prop_map(|mut binary| {
            let glb = Glb::parse(bytes);
            binary.resize(glb.binary.len(), 0);
            Glb { binary, ..glb }.bytes()
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1200, ..seeded() })]

    #[test]
    fn damaged_data_gives_a_level_or_an_error(bytes in with_damaged_buffer()) {
        check_survives("a.glb", &bytes);
    }
}
