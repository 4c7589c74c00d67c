//! Real Chromium, which `scripts/test` installs.

use std::path::Path;
use std::process::{Command, Stdio};

use glyphray::Picture;

pub fn screenshot(page: &Path, [width, height]: [u32; 2], zoom: f32) -> Picture {
    let profile = tempfile::tempdir().unwrap();
    let shot = profile.path().join("shot.png");
    let flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --hide-scrollbars";
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    let run = |program: &str| {
        let mut command = Command::new(program);
        command.args(flags.split(' ')).args(is_root.then_some("--no-sandbox")).stderr(Stdio::null());
        command
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .arg(format!("--screenshot={}", shot.display()));
        command.arg(format!("--window-size={width},{height}")).arg(format!("--force-device-scale-factor={zoom}"));
        command.arg(page).status().ok()
    };
    assert!(
        ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(run).expect("no Chromium").success()
    );
    glyphray::load_picture(shot).unwrap()
}
