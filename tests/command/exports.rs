//! Animations, from the command line to a decoder or a browser.

use std::io::Write;
use std::process::Stdio;

use glyphray::Picture;
use tempfile::TempDir;

use crate::offscreen::{command, picture, quietly};
use crate::rigged::Glb;

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("worm.glb"), Glb::worm().bytes()).unwrap();
    folder
}

fn frames(folder: &TempDir, arguments: &str, name: &str) -> Vec<(Picture, f32)> {
    quietly(&mut command(folder, &format!("render {arguments} -o {name}")));
    glyphray::load(folder.path().join(name)).unwrap().level.frames
}

fn failure(folder: &TempDir, arguments: &str) -> String {
    let output = command(folder, arguments).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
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
#[cfg(unix)]
fn an_export_that_is_interrupted_leaves_things_as_they_were() {
    for (name, signal) in [("old.gif", "-INT"), ("old.html", "-HUP"), ("old%d.png", "-TERM")] {
        let folder = folder();
        let old = folder.path().join(name.replace("%d", "0"));
        std::fs::write(&old, "old").unwrap();
        let mut child = command(&folder, &format!("render worm.glb --size 20x8 --frames 900000 -o {name}"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while std::fs::read_dir(&folder).unwrap().count() == 2 && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::process::Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        assert!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()).is_some());
        assert_eq!((std::fs::read_dir(&folder).unwrap().count(), std::fs::read(old).unwrap()), (2, b"old".to_vec()));
    }
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    for arguments in ["completions bash", "completions zsh", "completions fish", "completions powershell", "man"] {
        let text = quietly(&mut command(&folder(), arguments));
        assert!(["turntable", "animation", "doctor"].iter().all(|word| text.contains(word)), "{arguments}");
    }
}

/// The level is red in the second of its three frames, and else blue.
#[test]
#[cfg(target_os = "linux")]
fn pages_play_in_a_browser_and_loop() {
    let folder = folder();
    let blink = "format = 1\ncanvas = { size = [8, 8], background = '#00f' }\npalettes.p = { r = '#f00' }\n\
        figures.f = { parts.a = { rows = ['r'] }, poses.p = { frame_time = 5, frames = [{ a = false }, {}, { a = false }] } }\n\
        sprite = [{ figure = 'f', palette = 'p', at = [0, 0], scale = 8 }]";
    std::fs::write(folder.path().join("blink.toml"), blink).unwrap();
    quietly(&mut command(&folder, "render blink.toml --fps 1 --frames 15 -o a.html"));
    quietly(&mut command(&folder, "render blink.toml --fps 1 --frames 15 -o a.svg"));
    for (seconds, wanted) in [(7.5, [255, 0, 0, 255]), (17.5, [0, 0, 255, 255]), (22.5, [255, 0, 0, 255])] {
        // Each page's clock is put forward from outside it.
        let ahead = [
            (
                "a.html",
                "<style>",
                format!(
                    "<script>let calls = 0; requestAnimationFrame = (tick) => calls++ || tick(performance.now() + {seconds}e3)</script><style>pre{{margin:0!important}}"
                ),
            ),
            (
                "a.svg",
                "<style>",
                format!("<style>g{{animation-delay:-{seconds}s!important;animation-play-state:paused!important}}"),
            ),
        ];
        for (name, from, to) in ahead {
            let (text, page) = (
                std::fs::read_to_string(folder.path().join(name)).unwrap(),
                folder.path().join(format!("later-{name}")),
            );
            std::fs::write(&page, text.replacen(from, &to, 1)).unwrap();
            assert_eq!(crate::browser::screenshot(&page, [500, 300], 1.0).pixel(30, 30), wanted, "{name} at {seconds}");
        }
    }
}

/// Chromium is an independent painter of both kinds of page.
#[test]
#[cfg(target_os = "linux")]
fn a_browser_shows_the_picture_of_the_cells_with_no_seams_at_any_zoom() {
    let folder = folder();
    let wall = "format = 1\n[sky]\ncolor = '#c86432'\n[[box]]\nat = [0, 0, 9]\n[camera]\neye = [0, 0, 1]";
    std::fs::write(folder.path().join("wall.toml"), wall).unwrap();
    for name in ["a.svg", "a.html"] {
        let shot = |input: &str, zoom| {
            quietly(&mut command(
                &folder,
                &format!("render {input} --size 100x40 --glyphs octants --frames 1 -o {name}"),
            ));
            crate::browser::screenshot(&folder.path().join(name), [800, 640], zoom)
        };
        let (found, wanted) = (shot("worm.glb", 1.0), picture(&folder, "worm.glb --size 100x40 --glyphs octants"));
        let places = || (0..800).flat_map(|x| (0..480).map(move |y| (x, y)));
        assert_eq!(places().filter(|&(x, y)| found.pixel(x, y) != wanted.pixel(x, y)).count(), 0, "{name}");
        let wall = shot("wall.toml", 1.37);
        assert!(places().all(|(x, y)| wall.pixel(x + 9, y + 9) == wall.pixel(9, 9)), "{name}");
    }
}
