//! Real Chromium, which `scripts/test` installs.

use std::path::Path;
use std::process::{Command, Stdio};

use glyphray::Picture;

/// What it prints.
fn run(page: &Path, more_flags: &[&str]) -> String {
    let profile = tempfile::tempdir().unwrap();
    let flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --hide-scrollbars";
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    let run = |program: &str| {
        let mut command = Command::new(program);
        command.args(flags.split(' ')).args(is_root.then_some("--no-sandbox")).stderr(Stdio::null());
        command.arg(format!("--user-data-dir={}", profile.path().display())).args(more_flags).arg(page).output().ok()
    };
    let output = ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(run).expect("no Chromium");
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

pub fn screenshot(page: &Path, [width, height]: [u32; 2], zoom: f32) -> Picture {
    let shot = page.with_extension("shot.png");
    let flags = [
        format!("--screenshot={}", shot.display()),
        format!("--window-size={width},{height}"),
        format!("--force-device-scale-factor={zoom}"),
    ];
    run(page, &flags.each_ref().map(String::as_str));
    glyphray::load_picture(shot).unwrap()
}

/// The page's title, once its scripts have run.
pub fn title(page: &Path, flags: &[&str]) -> String {
    let document = run(page, &[flags, &["--dump-dom"]].concat());
    document.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0.to_owned()
}
