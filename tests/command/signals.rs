//! Signals, job control and closed pipes.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::GLYPHRAY;
use crate::exports::folder;
use crate::offscreen::{shell, write};
use crate::session::{PATIENCE, RED, Session, command, count};

const BALL: &str = "ball.toml --glyphs half --colors true --samples 1";

/// Starts an export, and waits until it has made its draft. `env` is for the signals that it starts with.
fn exporting(folder: &TempDir, env: &str, arguments: &str) -> Child {
    let files = || std::fs::read_dir(folder).unwrap().count();
    let (before, line) = (files(), format!("exec env {env} $0 render worm.glb --size 20x8 {arguments}"));
    let mut child = shell(folder, &line).stderr(Stdio::null()).spawn().unwrap();
    while files() == before && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child
}

fn kill(child: &Child, signal: &str) {
    assert!(Command::new("kill").args(["-s", signal, &child.id().to_string()]).status().unwrap().success());
}

#[test]
fn an_export_that_is_interrupted_leaves_things_as_they_were() {
    for (name, signal) in [("old.gif", "INT"), ("old.html", "HUP"), ("old%d.png", "TERM")] {
        let (folder, old) = (folder(), name.replace("%d", "0"));
        write(&folder, &old, "old");
        let mut child = exporting(&folder, "--default-signal", &format!("--frames 900000 -o {name}"));
        kill(&child, signal);
        assert!(child.wait().unwrap().signal().is_some());
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
        assert_eq!(std::fs::read(folder.path().join(old)).unwrap(), b"old");
    }
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let folder = folder();
    let mut child = exporting(&folder, "--ignore-signal=HUP,INT", "--frames 300 -o a.cast");
    ["HUP", "INT"].into_iter().for_each(|signal| kill(&child, signal));
    assert!(child.wait().unwrap().success() && folder.path().join("a.cast").exists());

    let mut session = Session::of(command("env", &format!("--ignore-signal=TERM {GLYPHRAY} {BALL}")));
    session.says("q to quit");
    session.signal("TERM");
    session.types("?", "reset");
    session.type_in("\x03");
    session.ends_cleanly();
}

#[test]
fn a_long_export_of_a_still_scene_ends_with_its_pipe() {
    let folder = crate::offscreen::folder();
    let mut child = shell(&folder, "exec $0 render ball.toml --size 40x12 --frames 1000000")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    // Once the first frame is out, nothing more is written.
    let mut pipe = child.stdout.take().unwrap();
    std::thread::spawn(move || pipe.read(&mut [0; 1 << 16]));
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(20));
    }
    let _ = child.kill();
    assert!(child.wait().unwrap().success());
}

#[test]
fn control_z_stops_the_whole_job_and_fg_brings_it_back() {
    for line in [format!("{GLYPHRAY} {BALL}"), format!("sh -c '{GLYPHRAY} {BALL}; true'")] {
        let mut shell = command("bash", "--norc -i");
        shell.env("PS1", "ready$ ");
        shell.env("HISTFILE", "");
        let mut session = Session::of(shell);
        session.says("ready$");
        session.types(&format!("{line}\r"), "q to quit");
        session.types("\x1a", "Stopped");
        session.until("the prompt", |screen| screen.contents().trim_end().ends_with("ready$"));
        assert!(!session.emulator.screen().alternate_screen() && !session.emulator.screen().hide_cursor());
        session.type_in("fg; echo status $?\r");
        session.until("the ball again", |screen| count(screen, RED) > 50);
        session.types("q", "status 0");
    }
}

/// As under `ssh -t`. Nothing could ever continue it.
#[test]
fn with_no_shell_control_z_does_not_stop_it() {
    let mut session = Session::start();
    session.types("\x1a?", "reset");
    session.type_in("\x03");
    session.ends_cleanly();
}

/// The test runs itself again in the pseudo-terminal, as a game whose second step never ends.
#[test]
fn a_second_control_c_or_signal_ends_a_game_that_is_held_up_and_keeps_its_recording() {
    struct Stuck(u32);
    impl glyphray::Game for Stuck {
        fn step(&mut self, step: &mut glyphray::Step<'_>) {
            self.0 +=
                u32::from(self.0 > 0 || step.events.iter().any(|event| matches!(event, glyphray::Event::Key(..))));
            if self.0 > 30 {
                print!("\rheld up\r\n");
                std::thread::sleep(PATIENCE * 2);
            }
        }

        fn draw(&self, _: &mut glyphray::Scene, _: &glyphray::Moment) {}

        fn view(&self, _: &glyphray::Moment) -> glyphray::View {
            glyphray::View::flat()
        }
    }

    const ROLE: &str = "GLYPHRAY_TEST_IS_STUCK";
    if std::env::var_os(ROLE).is_some() {
        let mut options = glyphray::PlayOptions::default();
        options.record = Some("run.rec".into());
        glyphray::play(Stuck(0), &mut glyphray::Renderer::new().unwrap(), &options).unwrap();
    }
    for is_key in [true, false] {
        let mut command = command(std::env::current_exe().unwrap(), "--nocapture a_second_control_c_or_signal");
        command.env(ROLE, "1");
        let mut session = Session::of(command);
        session.until("the screen taken", vt100::Screen::alternate_screen);
        session.type_in("x");
        session.until_sent("held up");
        if is_key {
            session.type_in("\x03\x03");
        } else {
            ["INT", "TERM"].into_iter().for_each(|signal| session.signal(signal));
        }
        session.until("the first screen", |screen| !screen.alternate_screen() && !screen.hide_cursor());
        assert!(!session.child.wait().unwrap().success());
        assert_eq!(format!("{:?}", session.pty.get_termios()), session.line_settings);
        glyphray::Recording::load(session.folder.path().join("run.rec")).unwrap();
    }
}
