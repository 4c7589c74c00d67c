//! Animations, from the command line to a decoder.

use std::io::Write;
use std::process::Stdio;

use glyphray::Picture;
use tempfile::TempDir;

use crate::offscreen::{command, failure, picture, quietly};
use crate::rigged::Glb;

pub fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("worm.glb"), Glb::worm().bytes()).unwrap();
    folder
}

fn frames(folder: &TempDir, arguments: &str, name: &str) -> Vec<(Picture, f32)> {
    quietly(&mut command(folder, &format!("render {arguments} -o {name}")));
    glyphray::load(folder.path().join(name)).unwrap().level.frames
}

#[test]
fn a_film_is_one_loop_of_the_animation_unless_the_frames_are_given() {
    let folder = folder();
    for (arguments, name, count) in
        [("--pixels 48x48", "a.gif", 10), ("--size 12x6", "a.apng", 10), ("--pixels 48x48 --frames 3", "a.png", 3)]
    {
        let frames = frames(&folder, &format!("worm.glb --fps 5 {arguments}"), name);
        assert_eq!(frames.iter().map(|frame| frame.1).collect::<Vec<_>>(), vec![0.2; count], "{name}");
    }
    assert_eq!(frames(&folder, "worm.glb --pixels 8x8 --animation none", "a.gif").len(), 1);
    assert!(failure(&folder, "render worm.glb --animation Hop").contains("choose from Curl, or none"));
}

#[test]
fn a_turntable_comes_round_to_its_first_frame_and_raw_frames_are_the_numbered_ones() {
    let folder = folder();
    let arguments = "render worm.glb --animation curl --pixels 40x32 --turntable --fps 2 --samples 1";
    quietly(&mut command(&folder, &format!("{arguments} -o turn/%03d.png")));
    let numbered: Vec<_> = (0..12)
        .map(|index| glyphray::load_picture(folder.path().join(format!("turn/{index:03}.png"))).unwrap())
        .collect();
    assert_eq!(std::fs::read_dir(folder.path().join("turn")).unwrap().count(), 12);

    let raw = |more: &str| command(&folder, &format!("{arguments} --raw{more}")).output().unwrap().stdout;
    assert!(raw("") == numbered.iter().flat_map(|picture| picture.pixels().concat()).collect::<Vec<_>>());
    // Half a turn and a whole number of loops on, it is the same film from its middle, and runs on through the seam.
    assert!(
        raw(" --time 3")
            == [&numbered[6..], &numbered[..6]]
                .concat()
                .iter()
                .flat_map(|picture| picture.pixels().concat())
                .collect::<Vec<_>>()
    );
    assert!(numbered[0] != numbered[4]);
}

#[test]
fn a_dash_reads_standard_input() {
    let folder = folder();
    let mut child = command(&folder, "render - --pixels 32x32 -o piped.png").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&Glb::worm().bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(
        glyphray::load_picture(folder.path().join("piped.png")).unwrap(),
        picture(&folder, "worm.glb --pixels 32x32")
    );
    assert_eq!(failure(&folder, "info -"), "error: <stdin>: it is empty\n");
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    for arguments in ["completions bash", "completions zsh", "completions fish", "completions powershell", "man"] {
        let text = quietly(&mut command(&folder(), arguments));
        assert!(["turntable", "animation", "doctor"].iter().all(|word| text.contains(word)), "{arguments}");
    }
}
