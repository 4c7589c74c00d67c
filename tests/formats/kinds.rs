//! Knowing a file by its content, and refusing what would take too much.

use crate::brushes::{brush, entity};
use crate::rigged::Glb;
use crate::{Folder, assert_fault, quarters_png};

#[test]
fn the_content_says_what_a_file_is_whatever_its_name() {
    let mut gltf = Glb::worm();
    let folder = Folder::new();
    folder.write("worm.bin", &gltf.binary);
    gltf.json["buffers"] = serde_json::json!([{ "uri": "worm.bin", "byteLength": gltf.binary.len() }]);
    let files: [(Vec<u8>, u64); 10] = [
        (b"# a note\nmtllib none.mtl\no thing\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3".into(), 1),
        (b"solid\nfacet normal 0 0 0 outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet".into(), 1),
        ([&[b'{'; 80][..], &[1, 0, 0, 0], &[7; 50]].concat(), 1),
        (b"ply\nformat ascii 1.0\nelement vertex 1\nproperty int x\nproperty int y\nproperty int z\nend_header\n1 2 3".into(), 0),
        (Glb::worm().bytes(), 960),
        (gltf.json.to_string().into(), 960),
        (entity("classname=worldspawn", &[brush([0; 3], [8; 3], "a 0 0 0 1 1")]).into(), 12),
        (b"# a level\n\nformat=1\n[[box]]".into(), 0),
        (b"3:{0;0;30}\n|".into(), 0),
        (quarters_png(), 0),
    ];
    for (bytes, triangles) in files {
        for name in ["download", "a.txt", "a.obj", "a.stl", "a.glb", "a.png", "a.toml"] {
            let loaded = folder.load(name, &bytes).unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(loaded.level.triangle_count(), triangles, "{name}");
        }
    }
}

#[test]
fn what_people_have_instead_is_named() {
    for (start, name) in [
        (&b"version https://git-lfs.github.com/spec/v1"[..], "git lfs pull"),
        (b"\n\n<!DOCTYPE html>", "web page"),
        (b"PXR-USDC", "USD"),
        (b"ISO-10303-21;", "STEP"),
        (b"PK\x03\x04", "ZIP"),
        (b"BZh9", "compressed"),
    ] {
        assert_fault(Folder::new().load("a.stl", start), &["a.stl", name]);
    }
}

#[test]
fn utf_16_with_no_mark_is_named() {
    assert_fault(Folder::new().load("a.obj", b"v\0 \x001\0 \0"), &["a.obj", "UTF-16"]);
}

#[test]
fn a_level_cannot_place_itself() {
    assert_fault(Folder::new().load("a.obj", "format = 1\n[[model]]\nfile = 'a.obj'"), &["a.obj:3", "not a model"]);
}

#[test]
fn small_files_of_vast_pictures_are_refused_by_their_headers() {
    let mut grey = Vec::new();
    let mut encoder = png::Encoder::new(&mut grey, 16_000, 16_000);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
    assert_fault(Folder::new().load("a.png", grey), &["a.png", "512 MiB"]);

    let mut film = gif::Encoder::new(Vec::new(), 4000, 4000, &[0; 6]).unwrap();
    (0..100).for_each(|_| film.write_frame(&gif::Frame::from_indexed_pixels(1, 1, [0], None)).unwrap());
    assert_fault(Folder::new().load("a.gif", film.into_inner().unwrap()), &["a.gif", "512 MiB"]);
}

#[test]
fn a_picture_may_be_larger_than_its_header_may() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4000, 3000);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header().unwrap().write_image_data(&vec![0; 48_000_000]).unwrap();
    assert_eq!(Folder::new().load("a.png", bytes).unwrap().level.frames[0].0.width(), 4000);
}

#[test]
#[cfg(unix)]
fn a_reference_to_a_device_is_not_read() {
    let folder = Folder::new();
    let loaded = folder.load("a.obj", "mtllib /dev/zero\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    assert!(loaded.warnings[0].contains("not an ordinary file"));
    let mut glb = Glb::worm();
    for (uri, cause) in [("file:///dev/zero", "not an ordinary file"), ("http://localhost/a.bin", "not a local file")] {
        glb.json["buffers"] = serde_json::json!([{ "uri": uri, "byteLength": 9 }]);
        assert_fault(folder.load("a.gltf", glb.json.to_string()), &[cause]);
    }
}
