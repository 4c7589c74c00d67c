//! A level's mirrors, portals, screens and pictures.

use crate::{Folder, quarters, quarters_png};

fn seen(text: &str) -> String {
    let folder = Folder::new();
    folder.write("q.png", quarters_png());
    quarters(folder.load("a.toml", format!("format = 1\n{text}")).unwrap().level)
}

/// A poster of the quarters that faces +Z, unless it is turned.
fn poster(place: &str) -> String {
    format!("[[box]]\n{place}\nmaterial = {{ texture = 'q.png', cutout = 0, unlit = true }}\n")
}

#[test]
fn each_vista_shows_a_poster_the_right_way_round() {
    let pane = "[[box]]\nsize = [2, 2, 0]\nshows = ";
    assert_eq!(seen(&format!("{pane}'mirror'\n{}", poster("at = [0, 0, 2]\nsize = [6, 6, 0]"))), "gr-b");
    let far = poster("at = [50, 0, -2]\nsize = [6, 6, 0]");
    assert_eq!(
        seen(&format!("{pane}{{ camera = {{ eye = [50, 0, 1], look_at = [50, 0, 0], fov = 90 }} }}\n{far}")),
        "rgb-"
    );
    assert_eq!(seen(&format!("{pane}'miniature'\n[[sky_camera]]\nat = [50, 0, 1]\n{far}")), "rgb-");
    let exit = "[[box]]\nname = 'b'\nat = [50, 0, 0]\nsize = [2, 2, 0]\nrotate = [0, 180, 0]\nshows = { portal = 'a' }";
    assert_eq!(seen(&format!("{pane}{{ portal = 'b' }}\nname = 'a'\n{exit}\n{far}")), "rgb-");
    let behind = poster("at = [0, 0, -1]\nsize = [4, 4, 0]");
    assert_eq!(seen(&format!("{pane}'sky'\n{behind}")), "ssss");
    assert_eq!(seen(&format!("{pane}'miniature'\n{behind}")), "rgb-", "with no sky camera");
}

#[test]
fn uv_turns_a_faces_picture_and_a_picture_is_a_sprite() {
    assert_eq!(seen(&poster("size = [2, 2, 0]\nuv = { '+z' = ['+y', '+x'] }")), "g-rb");
    assert_eq!(
        seen("[[sprite]]\nat = [0, 0, 0]\nradius = 1.2\npicture = 'q.png'\nlit = false\nflip = 'across'"),
        "grsb"
    );
}

#[test]
fn faults_in_vistas_and_pictures_say_what_is_wrong() {
    for (text, cause) in [
        ("[[box]]\nshows = 'miror'", "did you mean `mirror`?"),
        ("[[box]]\nname = 'door'\nshows = { portal = 'dor' }", "did you mean `door`?"),
        ("[[sphere]]\nshows = { portal = 'a' }", "a portal is a box or a disc"),
        ("[[box]]\nshows = { portal = 'a' }\n[[disc]]\nname = 'a'", "of its own shape"),
        ("[[box]]\nname = 'a'\n[[disc]]\nname = 'a'", "called `a` already"),
        ("[[box]]\nuv = { '+z' = ['+z', '+x'] }", "two axes that lie in the face"),
        ("[[smoke]]\nat = [0, 0, 0]\npicture = 'a.png'\nframes = 3", "needs a `#`"),
        ("[[smoke]]\nat = [0, 0, 0]\npicture = 'a##.png'\nframes = 3", "a00.png: there is no such file"),
    ] {
        let error = glyphray::parse_level(&format!("format = 1\n{text}"), "a.toml").unwrap_err();
        assert!(error.line().is_some() && error.to_string().contains(cause), "{error}");
    }
}
