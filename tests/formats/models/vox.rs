use glyphray::glam::Vec3;
use proptest::prelude::*;

use crate::{Folder, assert_fault, check_survives, damaged, quarters_from_above, seeded};

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(name: &[u8], content: &[u8]) -> Vec<u8> {
    [name, &words(&[content.len() as i32, 0]), content].concat()
}

/// Three voxels of a 2 x 2 slab: red and green behind, and blue at the front left.
fn file(scene: &[Vec<u8>]) -> Vec<u8> {
    let mut palette = vec![255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255];
    palette.resize(1024, 255);
    let voxels = [&words(&[3])[..], &[0, 1, 0, 1, 1, 1, 0, 2, 0, 0, 0, 3]].concat();
    let chunks =
        [chunk(b"SIZE", &words(&[2, 2, 2])), chunk(b"XYZI", &voxels), scene.concat(), chunk(b"RGBA", &palette)]
            .concat();
    [b"VOX ", &words(&[150])[..], b"MAIN", &words(&[0, chunks.len() as i32]), &chunks].concat()
}

/// Node 0 moves its `child`, and node 1 is the model.
fn scene(child: i32) -> [Vec<u8>; 2] {
    let frame = [&words(&[1, 2])[..], b"_t", &words(&[6]), b"10 0 5"].concat();
    [chunk(b"nTRN", &[words(&[0, 0, child, -1, -1, 1]), frame].concat()), chunk(b"nSHP", &words(&[1, 0, 1, 0, 0]))]
}

#[test]
fn voxels_have_their_colours_and_no_faces_between_them() {
    let level = Folder::new().load("a.vox", file(&[])).unwrap().level;
    assert_eq!(level.triangle_count(), 2 * (3 * 6 - 4));
    assert_eq!(quarters_from_above(level), "rgbs");
}

#[test]
fn the_scene_places_a_model_by_its_middle() {
    let bounds = Folder::new().load("a.vox", file(&scene(1))).unwrap().level.bounds().unwrap();
    assert_eq!([bounds.min, bounds.max], [Vec3::new(9.0, -1.0, 4.0), Vec3::new(11.0, 1.0, 5.0)]);
}

#[test]
fn a_fault_is_named() {
    let folder = Folder::new();
    assert_fault(folder.load("a.vox", &file(&[])[..60]), &["a.vox", "cut short", "byte 60"]);
    assert_fault(folder.load("a.vox", file(&scene(7))), &["no node 7"]);
    assert_fault(folder.load("a.vox", file(&scene(0))), &["holds itself"]);
    let mut boastful = file(&[]);
    boastful[59] = 0x7f;
    assert_fault(folder.load("a.vox", boastful), &["a.vox", "damaged"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_gives_a_level_or_an_error(start in damaged(file(&scene(1))[..160].to_vec())) {
        check_survives("a.vox", &[&start, &file(&scene(1))[160..]].concat());
    }
}
