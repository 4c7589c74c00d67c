//! `[[text3d]]`.

use crate::{Folder, assert_fault};

fn level(keys: &str) -> String {
    format!("format = 1\n[[text3d]]\n{keys}")
}

#[test]
fn text_is_centred_and_as_deep_as_it_is_told() {
    let bounds_of = |keys| Folder::new().load("a.toml", level(keys)).unwrap().level.bounds().unwrap();
    let (one, two) = (bounds_of("text = 'H'\ndepth = 0.5"), bounds_of("text = \"H\\nH\""));
    // The capitals of DejaVu are 1493 units of 2048 high.
    assert!(
        one.center().length() < 1e-6 && (one.size().y - 1493.0 / 2048.0).abs() < 1e-4 && one.size().z == 0.5,
        "{one:?}"
    );
    assert!(two.size().x == one.size().x && two.size().y > 2.0 * one.size().y);
}

#[test]
fn a_font_is_read_from_beside_the_level() {
    let folder = Folder::new();
    folder.write("mono.ttf", dejavu::sans_mono::regular());
    let width = |keys| folder.load("a.toml", level(keys)).unwrap().level.bounds().unwrap().size().x;
    assert!(width("text = 'WWWW'\nfont = 'mono.ttf'") < 0.6 * width("text = 'WWWW'"));
}

#[test]
fn a_fault_is_named() {
    let folder = Folder::new();
    folder.write("bad.ttf", &dejavu::sans_mono::regular()[..200]);
    assert_fault(folder.load("a.toml", level("text = 'a'\nfont = 'bad.ttf'")), &["a.toml:4", "font"]);
    assert_fault(folder.load("a.toml", level("text = '\u{65e5}'")), &["a.toml:3", "the font has no"]);
    assert_fault(folder.load("a.toml", level("text = ' '")), &["nothing to draw"]);
}
