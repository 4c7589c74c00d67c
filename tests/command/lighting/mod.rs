//! The command and light that bounces: panoramas, traced exports, live refinement and lightmap files.

mod lightmaps;

use glyphray::formats::load_hdr_picture;
use glyphray::scene::HdrPicture;

use crate::offscreen::{command, folder, quietly, write};

/// A grey ball, which is half as bright as an even sky.
const GREY_BALL: &str = "format = 1\nsphere = [{ color = '#bcbcbc' }]\ncamera = { eye = [0, 0, 2] }\n";

fn even_sky(light: [f32; 3]) -> Vec<u8> {
    let mut bytes = Vec::new();
    glyphray::output::write_hdr(&mut bytes, &HdrPicture::new(2, 1, vec![light; 2])).unwrap();
    bytes
}

#[test]
fn an_hdr_output_has_the_radiance_that_an_hdri_gives() {
    let folder = folder();
    write(&folder, "ball.toml", GREY_BALL);
    write(&folder, "sky.hdr", even_sky([8.0, 4.0, 2.0]));
    quietly(&mut command(&folder, "render ball.toml --hdri sky.hdr --pixels 9x9 -o ball.hdr"));
    let picture = load_hdr_picture(folder.path().join("ball.hdr")).unwrap();
    assert_eq!(picture.pixels()[0], [8.0, 4.0, 2.0]);
    assert!((picture.pixels()[40][0] / 4.0 - 1.0).abs() < 0.05, "{:?}", picture.pixels()[40]);

    for (arguments, status, cause) in [
        ("--hdri ball.toml", 1, "ball.toml: this is not a Radiance"),
        ("--hdri sky.hdr --pixels 9x9 -o sky.hdr", 2, "would replace"),
        ("-o a.hdr", 2, "--pixels"),
        ("-o a.hdr --pixels 9x9 --lighting baked", 2, "--lighting"),
    ] {
        let output = command(&folder, &format!("render ball.toml {arguments}")).output().unwrap();
        assert!(
            output.status.code() == Some(status) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_traced_view_is_refined_and_then_sends_nothing() {
    use std::time::Duration;

    use crate::session::{self, Session};

    let arguments = "ball.toml --lighting traced --glyphs half --colors true --size 30x8";
    let mut session = Session::of(session::command(crate::GLYPHRAY, arguments));
    session.says("drag");
    session.until("the hint go", |screen| !screen.contents().contains("drag"));
    let frames = std::iter::from_fn(|| session.output.recv_timeout(Duration::from_millis(1500)).ok()).take(60).count();
    assert!(frames < 60);
    session.types("l", "--lighting direct");
    session.type_in("q");
    session.ends_cleanly();
}
