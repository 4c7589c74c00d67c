//! HTML and SVG exports in a real browser.

use std::path::PathBuf;

use tempfile::TempDir;

use crate::browser::{screenshot, title};
use crate::exports::folder;
use crate::offscreen::{command, picture, quietly, write};

/// The level is red in the second of its three frames, and else blue.
#[test]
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
                    "<script>let calls = 0; requestAnimationFrame = (tick) => calls++ || tick(performance.now() + {seconds}e3)</script><style>main{{margin:0!important}}"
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
            assert_eq!(screenshot(&page, [500, 300], 1.0).pixel(30, 30), wanted, "{name} at {seconds}");
        }
    }
}

/// Chromium is an independent painter of both kinds of page.
#[test]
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
            screenshot(&folder.path().join(name), [800, 640], zoom)
        };
        let (found, wanted) = (shot("worm.glb", 1.0), picture(&folder, "worm.glb --size 100x40 --glyphs octants"));
        let places = || (0..800).flat_map(|x| (0..480).map(move |y| (x, y)));
        assert_eq!(places().filter(|&(x, y)| found.pixel(x, y) != wanted.pixel(x, y)).count(), 0, "{name}");
        let wall = shot("wall.toml", 1.37);
        assert!(places().all(|(x, y)| wall.pixel(x + 9, y + 9) == wall.pixel(9, 9)), "{name}");
    }
}

/// A page of 120 x 20 cells, orange but for a green right edge.
fn wide_page(folder: &TempDir, frames: u32, name: &str) -> PathBuf {
    let level = "format = 1\ncanvas = { size = [120, 40], background = '#c86432' }\n\
        sprite = [{ rectangle = [2, 40], color = '#0f0', at = [118, 0] }]";
    write(folder, "wide.toml", level);
    quietly(&mut command(folder, &format!("render wide.toml --size 120x20 --glyphs half --frames {frames} -o {name}")));
    folder.path().join(name)
}

#[test]
fn in_a_narrow_window_or_at_a_fractional_scale_a_page_is_whole_and_has_no_seams() {
    const ORANGE: [u8; 4] = [200, 100, 50, 255];
    let folder = folder();
    for (frames, name) in [(1, "still.html"), (2, "film.html"), (2, "film.svg")] {
        let page = wide_page(&folder, frames, name);
        for (width, scale) in [(523, 2.0), (1000, 0.9), (1000, 1.1)] {
            let shot = screenshot(&page, [width, 500], scale);
            let middle = shot.width() / 2;
            let rows: Vec<_> = (0..shot.height()).filter(|&y| shot.pixel(middle, y) == ORANGE).collect();
            let (top, bottom) = (rows[0], rows[rows.len() - 1]);
            let is_plain = |y| (middle / 4..middle * 7 / 4).all(|x| shot.pixel(x, y) == ORANGE);
            assert!(bottom - top > 200 && (top + 1..bottom).all(is_plain), "{name} has seams at {scale}");
            assert!((0..shot.width()).any(|x| shot.pixel(x, top + 9) == [0, 255, 0, 255]), "{name} is cut off");
        }
    }
}

/// What a script at the end of an animated page comes to. Its `step(seconds)` stands in for the browser's clock.
fn after_script(script: &str, flags: &[&str]) -> String {
    let (folder, name) = (folder(), "a.html");
    quietly(&mut command(&folder, &format!("render worm.glb --size 40x12 --fps 5 -o {name}")));
    let clock = "<script>let due, now = 0; performance.now = () => now;
        requestAnimationFrame = (tick) => void (due = tick); cancelAnimationFrame = () => (due = null);
        const step = (seconds) => ((now += 1000 * seconds), due?.(now));
        const shown = () => document.querySelector('canvas')?.toDataURL() ?? document.querySelector('pre').innerHTML;
        const moves = () => shown() !== (step(0.4), shown());
        const says = (words) => document.body.innerText.includes(words);
        const send = (type) => document.querySelector('pre').dispatchEvent(new PointerEvent(type, { bubbles: true }));
        </script><style>";
    let page = std::fs::read_to_string(folder.path().join(name)).unwrap().replacen("<style>", clock, 1);
    write(&folder, name, format!("{page}<script>document.title = {script}</script>"));
    title(&folder.path().join(name), flags)
}

/// To lay out a cell's element again takes a browser so long that a frame of them cannot keep up.
#[test]
fn a_page_plays_without_changing_an_element() {
    let script = "(() => { const watcher = new MutationObserver(() => {});
        watcher.observe(document, { subtree: true, attributes: true, childList: true, characterData: true });
        return [moves(), moves(), watcher.takeRecords().length] })()";
    assert_eq!(after_script(script, &[]), "true,true,0");
}

#[test]
fn a_swipe_does_not_pause_a_page_and_a_pause_shows() {
    let script = "[['pointerdown', 'pointercancel'], ['pointerdown', 'click'], ['pointerdown', 'click']]
        .map((events) => (events.forEach(send), [moves(), says('Paused')])).join(' ')";
    assert_eq!(after_script(script, &[]), "true,false false,true true,false");
    assert_eq!(after_script("[moves(), says('Paused')]", &["--force-prefers-reduced-motion"]), "false,true");
}
