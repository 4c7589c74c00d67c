//! Radiance files, as a level's sky.

use glyphray::Sky;
use glyphray::formats::load_hdr_picture;
use image::Rgb;
use image::codecs::hdr::HdrEncoder;
use proptest::prelude::*;

use crate::{Folder, assert_fault, damaged, quarters_png, seeded};

/// Wide enough for its rows to be run-length coded. Its top half is far brighter than white.
fn sunny() -> Vec<u8> {
    let (pixels, mut bytes) = ([[Rgb([4096.0, 2048.0, 0.0]); 64], [Rgb([0.25, 0.5, 0.125]); 64]].concat(), Vec::new());
    HdrEncoder::new(&mut bytes).encode(&pixels, 16, 8).unwrap();
    bytes
}

#[test]
fn a_sky_file_is_read_in_linear_light_and_watched() {
    let folder = Folder::new();
    let path = folder.write("skies/noon.hdr", [b"#?RGBE", &sunny()[10..]].concat());
    let level = "format = 1\nsky = { file = 'skies/noon.hdr', intensity = 2, rotate = 30 }";
    let loaded = folder.load("a.toml", level).unwrap();
    let Sky::Panorama { picture, intensity, rotation } = loaded.level.environment.sky else { panic!("no panorama") };
    assert_eq!((picture.width(), picture.height(), intensity, rotation), (16, 8, 2.0, 30.0));
    assert_eq!([picture.pixels()[0], picture.pixels()[127]], [[4096.0, 2048.0, 0.0], [0.25, 0.5, 0.125]]);
    assert!(loaded.files.contains(&path));
}

#[test]
fn a_bad_sky_file_is_named_with_its_cause() {
    let endless_run = [&b"#?RADIANCE\n\n-Y 1 +X 2\n\x80\x80\x80\x81"[..], &[1, 1, 1, 0].repeat(20)].concat();
    for (bytes, cause) in [
        (quarters_png(), "not a Radiance"),
        (sunny()[..sunny().len() - 3].to_vec(), "damaged"),
        (endless_run, "damaged"),
        (b"#?RADIANCE\n\n-Y 0 +X 4\n".to_vec(), "no pixels"),
        (b"#?RADIANCE\n\n-Y 60000 +X 60000\n".to_vec(), "over the limit"),
    ] {
        let folder = Folder::new();
        folder.write("sky.hdr", bytes);
        assert_fault(folder.load("a.toml", "format = 1\nsky.file = 'sky.hdr'"), &["a.toml:2:", "sky.hdr", cause]);
    }
    assert_fault(Folder::new().load("a.toml", "format = 1\nsky.rotate = 9"), &["a.toml:2:", "`file`"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_opens_or_is_named(bytes in damaged(sunny())) {
        if let Err(error) = load_hdr_picture(Folder::new().write("garbled.hdr", bytes)) {
            prop_assert!(error.to_string().contains("garbled.hdr"));
        }
    }
}
