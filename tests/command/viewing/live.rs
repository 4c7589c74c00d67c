use std::time::Duration;

use tempfile::TempDir;

use super::models;
use crate::GLYPHRAY;
use crate::offscreen::picture;
use crate::rigged::Glb;
use crate::session::{Session, command};

const KITTYS_ANSWERS: &str = "\x1b_Gi=31;OK\x1b\\\x1b[6;8;4t\x1b[?62;c";
const XTERMS_ANSWERS: &str = "\x1b[?1;0;256S\x1b[?2;0;1000;1000S\x1b[6;8;4t\x1b[?63;4c";

/// `@` stands for the folder.
fn start(folder: &TempDir, arguments: &str) -> Session {
    Session::of(command(GLYPHRAY, &arguments.replace('@', &folder.path().to_string_lossy())))
}

fn click(column: u32, row: u32) -> String {
    format!("\x1b[<0;{column};{row}M\x1b[<0;{column};{row}m")
}

#[test]
fn a_click_names_the_node_and_a_second_measures_and_a_key_hides_it() {
    // A unit is 8 columns and 4 rows.
    let folder = models();
    let mut session = start(&folder, "@/pair.obj --eye 0,0,3 --look-at 0,0,0 --fov 90 --camera-orthographic");
    session.says("24 triangles");
    session.types(&click(59, 10), "lid at 2.");
    session.types(&click(43, 10), "difference -2,0,0.75");
    session.types("H", "1 hidden");
    session.type_in("pq");
    session.until_sent("--isolate=lid");
}

#[test]
fn the_flags_that_are_printed_give_the_picture_that_is_saved() {
    let folder = models();
    let mut session = start(&folder, "@/pair.obj");
    session.says("24 triangles");
    session.types("9\x1b[D+5eX>P", "saved pair-1.png");
    session.type_in("pq");
    session.until("the flags", |screen| !screen.alternate_screen() && screen.contents().contains("--section"));
    session.child.wait().unwrap();
    session.skim(Duration::from_millis(200), "no more");
    let printed = session.emulator.screen().contents();
    let saved = glyphray::load_picture(session.folder.path().join("pair-1.png")).unwrap();
    let again = picture(
        &folder,
        &format!("{} --pixels {}x{}", &printed.trim()["glyphray render ".len()..], saved.width(), saved.height()),
    );
    let wrong = saved.pixels().iter().zip(again.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 40).count();
    assert!(wrong < saved.pixels().len() / 500, "{wrong} pixels differ with {printed}");
}

#[test]
fn page_down_goes_through_a_folder_and_keeps_the_camera() {
    let folder = models();
    crate::offscreen::write(&folder, "faulty.obj", "v 0 0 0\nf 1 2 3");
    let mut session = start(&folder, "@");
    session.says("1/5 cube.obj");
    session.types("3", "az 90 el 0");
    session.types("\x1b[6~", "This is still cube.obj");
    session.types("\x1b[6~", "3/5 flipped.obj  12 triangles  az 90 el 0");
    session.types("\x1b[5~\x1b[5~\x1b[5~", "5/5 pair.obj  24 triangles  az 90 el 0");
}

#[test]
fn a_click_on_the_timeline_goes_to_that_time() {
    let folder = models();
    crate::offscreen::write(&folder, "worm.glb", Glb::worm().bytes());
    let seconds = glyphray::load(folder.path().join("worm.glb")).unwrap().level.animations()[0].seconds;
    let mut session = start(&folder, "@/worm.glb");
    session.says("---");
    // It has 16 cells, and ends one before the screen does.
    session.types(&click(72, 24), &format!("{:.2} s ========|", seconds / 2.0));
}

#[test]
fn a_terminal_that_has_pixels_gets_them_and_they_are_taken_away() {
    let folder = models();
    for (answers, picture, removal) in
        [(KITTYS_ANSWERS, "f=100", "a=d,d=I"), (XTERMS_ANSWERS, "\x1bP0;1;0q", "\x1b[2J")]
    {
        let mut session = start(&folder, "@/cube.obj --bandwidth 100Mbit");
        session.until_sent("\x1b[c");
        session.type_in(answers);
        while !session.sent().contains(picture) {
            session.read_more(picture);
            session.type_in("\x1b[?62;c");
        }
        session.type_in("q");
        session.until_sent("\x1b[?1049l");
        let sent = session.sent();
        assert!(sent[sent.rfind(picture).unwrap()..sent.find("\x1b[?1049l").unwrap()].contains(removal));
    }
}

#[test]
fn render_asks_the_terminal_for_its_pixels_and_its_theme() {
    let folder = models();
    let answered = |flags: &str, answers: &str| {
        // Over SSH it waits longest. A note on compiling would get among the text.
        let mut line = command("sh", "-c");
        line.arg(format!(
            "SSH_TTY=1 exec {GLYPHRAY} render {}/cube.obj --size 30x8{flags} 2>/dev/null",
            folder.path().display()
        ));
        let mut session = Session::of(line);
        session.until_sent("\x1b[c");
        session.type_in(answers);
        session.child.wait().unwrap();
        while let Ok(bytes) = session.output.recv_timeout(Duration::from_millis(300)) {
            session.bytes.extend(bytes);
        }
        session.sent().split_once("\x1b[c").unwrap().1.to_owned()
    };
    assert!(answered("", KITTYS_ANSWERS).starts_with("\x1b_Ga=T,c=30,r=8,f=100"));
    assert!(answered("", XTERMS_ANSWERS).starts_with("\x1bP0;1;0q\"1;1;120;64"));
    let on_white = answered(" --colors none", "\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[?62;c");
    assert!(
        on_white == answered(" --colors none --theme light", "\x1b[?62;c")
            && on_white != answered(" --colors none", "\x1b[?62;c")
    );
}
