//! The window, under Xvfb.

use glyphray::Picture;

use crate::desktop::Desktop;
use crate::{BALL, ROOM};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
/// Behind a panel's text.
const PANEL: [u8; 4] = [28, 28, 28, 255];

fn count(picture: &Picture, color: [u8; 4]) -> u32 {
    picture.pixels().iter().filter(|&&pixel| pixel == color).count() as u32
}

impl Desktop {
    fn start(arguments: &str, scale_factor: &str) -> Self {
        let mut desktop = Self::new([800, 600]);
        std::fs::write(desktop.folder.path().join("ball.toml"), BALL).unwrap();
        std::fs::write(desktop.folder.path().join("room.toml"), ROOM).unwrap();
        desktop.run(arguments, scale_factor);
        desktop
    }

    #[track_caller]
    fn until_there_are(&mut self, color: [u8; 4], pixels: std::ops::Range<u32>) {
        self.until(&format!("{pixels:?} pixels of {color:?}"), |desktop| {
            pixels.contains(&count(&desktop.screen(), color))
        });
    }
}

/// The pixels of the ball in a window so high, give or take a tenth.
fn ball(height: f32) -> std::ops::Range<u32> {
    let area =
        std::f32::consts::PI * (height / 2.0 * (0.5_f32 / 3.0).asin().tan() / 22.5_f32.to_radians().tan()).powi(2);
    (0.9 * area) as u32..(1.1 * area) as u32
}

#[test]
fn a_window_follows_resizes_fills_the_screen_and_closes() {
    let mut desktop = Desktop::start("ball.toml --window --pixels 320x200 --eye 0,0,3 --look-at 0,0,0", "1");
    desktop.until_there_are(RED, ball(200.0));
    desktop.act("getactivewindow windowsize 1 1");
    desktop.act("getactivewindow windowsize 500 400");
    desktop.until_there_are(RED, ball(400.0));
    desktop.act("key F11");
    desktop.until_there_are(RED, ball(600.0));
    desktop.act("key F11");
    desktop.until_there_are(RED, ball(400.0));
    desktop.act("key alt+F4");
    desktop.ends_well();
}

#[test]
fn gl_draws_in_a_window() {
    let mut desktop =
        Desktop::start("ball.toml --window --pixels 320x200 --eye 0,0,3 --look-at 0,0,0 --adapter gl", "1");
    desktop.until_there_are(RED, ball(200.0));
    desktop.act("getactivewindow windowsize 500 400");
    desktop.until_there_are(RED, ball(400.0));
    desktop.act("key q");
    desktop.ends_well();
    assert!(!desktop.errors().contains("took over"), "{}", desktop.errors());
}

#[test]
fn a_traced_view_that_rests_is_refined() {
    let mut desktop = Desktop::start("ball.toml --window --pixels 160x120 --lighting traced", "1");
    // With n samples, the ball's edge has at most n + 1 shades.
    desktop.until("over 33 shades of red", |desktop| {
        let screen = desktop.screen();
        let reds = screen.pixels().iter().filter(|pixel| pixel[1..3] == [0, 0]).map(|pixel| pixel[0]);
        reds.collect::<std::collections::BTreeSet<_>>().len() > 33
    });
    desktop.act("key q");
    desktop.ends_well();
}

#[test]
fn a_view_that_rests_is_drawn_again_with_more_samples() {
    let mut desktop = Desktop::start("ball.toml --window --pixels 320x200 --eye 0,0,3 --look-at 0,0,0", "1");
    // Two of a pixel's four samples meet the ball.
    desktop.until_there_are([188, 0, 0, 255], 10..300);
    desktop.act("key q");
    desktop.ends_well();
}

#[test]
fn on_a_dense_display_glyphs_are_twice_the_size_and_just_as_they_are_painted() {
    let flags = "ball.toml --size 30x10 --glyphs sextants --colors 256 --samples 1";
    let mut desktop = Desktop::start(&format!("{flags} --window"), "2");
    let mut render = desktop.command(crate::GLYPHRAY, &format!("render {flags} --thrift 0 -o out.png"));
    assert!(render.status().unwrap().success());
    let picture = glyphray::load_picture(desktop.folder.path().join("out.png")).unwrap();
    // The ball's edge may have the grey of the hint's panel.
    let (painted, grey) = (count(&picture, RED), count(&picture, PANEL) * 9 / 2);
    desktop.until("the hint", |desktop| count(&desktop.screen(), PANEL) > grey + 1000);
    desktop.until("the hint go", |desktop| count(&desktop.screen(), PANEL) < grey + 100);
    // The pointer hides a little.
    desktop.until_there_are(RED, painted * 4 - 200..painted * 9 / 2);
    let glyphs = desktop.screen();
    desktop.act("key F10");
    desktop.until("plain pixels", |desktop| desktop.screen() != glyphs);
    desktop.act("key q");
    desktop.ends_well();
}

#[test]
fn the_walker_walks_on_a_held_key_looks_with_the_captured_mouse_and_has_its_menu() {
    let mut desktop = Desktop::start("room.toml --window --pixels 400x300 --save save.json", "1");
    desktop.until_there_are(RED, 70_000..100_000);
    desktop.act("keydown w");
    desktop.until_there_are(RED, 100_000..120_001);
    desktop.act("keyup w mousemove 400 300 click 1");
    desktop.until("the blue wall", |desktop| {
        desktop.act("mousemove_relative -- 30 0");
        count(&desktop.screen(), BLUE) > 30_000
    });
    desktop.act("key Escape");
    desktop.until_there_are(PANEL, 30_000..120_000);
    desktop.act("key Up key Return");
    desktop.ends_well();
}

#[test]
fn with_no_display_it_says_so() {
    let mut command = std::process::Command::new(crate::GLYPHRAY);
    let output =
        command.args(["cornell", "--window"]).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && message.starts_with("error: no window could be opened: neither"),
        "{message}"
    );
}

#[test]
fn the_editor_picks_with_the_mouse_and_asks_before_it_quits() {
    let mut desktop = Desktop::start("edit room.toml --window", "1");
    desktop.until_there_are(RED, 20_000..600_000);
    desktop.act("mousemove 300 150 click 1 key Right key ctrl+c key Return");
    desktop.ends_well();
    let saved = std::fs::read_to_string(desktop.folder.path().join("room.toml")).unwrap();
    assert_eq!(saved, crate::ROOM.replace("[0, 0, -6]", "[0.5, 0, -6]"));
}

/// X11 calls the key Super.
#[test]
fn cmd_s_saves_and_cmd_q_is_as_closing_the_window() {
    let mut desktop = Desktop::start("edit room.toml --window", "1");
    let text = |desktop: &Desktop| std::fs::read_to_string(desktop.folder.path().join("room.toml")).unwrap();
    desktop.until_there_are(RED, 20_000..600_000);
    desktop.act("mousemove 300 150 click 1 key Right key super+s");
    desktop.until("the save", |desktop| text(desktop).contains("[0.5, 0, -6]"));
    desktop.act("key Right key super+q key Return");
    desktop.ends_well();
    assert!(text(&desktop).contains("[1, 0, -6]"));

    let mut desktop = Desktop::start("room.toml --window --pixels 400x300 --record run.rec", "1");
    desktop.until_there_are(RED, 70_000..100_000);
    desktop.act("key super+q");
    desktop.ends_well();
    glyphray::Recording::load(desktop.folder.path().join("run.rec")).unwrap();
}
