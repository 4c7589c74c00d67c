//! Each host, with a game that destroys its own device. A host takes over the process, so each game is played by a child.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use glam::Vec3;
use tungstenite::Message;
use tungstenite::client::IntoClientRequest;

use super::{PlayOptions, play};
use crate::engine::{Game, Moment, Step};
use crate::grid::{CellColor, Colors, Glyphs, Grid};
use crate::input::{Event, Key};
use crate::output::Wall;
use crate::render::Renderer;
use crate::scene::{Camera, Color, Material, Object, Scene, Shape, Sky, View};

/// It tells the child where to play.
const HOST: &str = "GLYPHRAY_TEST_HOST";
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
/// The ball's, after each loss.
const COLORS: [[u8; 3]; 5] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0], [0, 255, 255]];

/// A still ball. `l` loses the device and changes the colour, `v` makes a validation error, and `q` quits.
#[derive(Default)]
struct Saboteur {
    losses: usize,
    has_changed: bool,
}

impl Game for Saboteur {
    fn step(&mut self, step: &mut Step<'_>) {
        for event in step.events {
            match event {
                Event::Key(Key::Char('l'), _) => {
                    step.renderer().unwrap().destroy_device();
                    self.losses += 1;
                }
                Event::Key(Key::Char('v'), _) => step.renderer().unwrap().misuse_device(),
                Event::Key(Key::Char('q'), _) => step.quit(),
                _ => continue,
            }
            self.has_changed = true;
        }
    }

    fn draw(&self, scene: &mut Scene, _: &Moment) {
        let [red, green, blue] = COLORS[self.losses];
        let color = Color::hex(u32::from_be_bytes([0, red, green, blue]));
        scene.environment.sky = Sky::plain(Color::BLACK);
        scene.add(Object::new(Shape::Sphere).with_material(&Material::new(color).unlit()));
    }

    fn view(&self, _: &Moment) -> View {
        View::new(Camera::new(Vec3::Z * 2.0, Vec3::ZERO))
    }

    fn end_frame(&mut self, _: &mut Grid) {
        self.has_changed = false;
    }

    fn has_changed(&self) -> bool {
        self.has_changed
    }
}

/// In the child, it plays and ends the process. In the parent, it gives the arguments that run this same test.
fn play_if_child() -> [String; 3] {
    let Ok(host) = std::env::var(HOST) else {
        return ["--nocapture", "--exact", std::thread::current().name().unwrap()].map(str::to_owned);
    };
    let mut options = PlayOptions { keeps_samples: true, ..PlayOptions::default() };
    match host.as_str() {
        "terminal" => (options.glyphs, options.colors) = (Some(Glyphs::Half), Some(Colors::True)),
        "tabs" => options.tabs = Some(Wall::new(0, 0).without_browser()),
        _ => (options.window, options.pixels) = (Some(host.clone()), Some([160, 120].into())),
    }
    let mut renderer = if host == "gl" { Renderer::with_adapter("gl") } else { Renderer::new() }.unwrap();
    let outcome = play(Saboteur::default(), &mut renderer, &options);
    drop(renderer);
    std::process::exit(outcome.map_err(|error| eprintln!("error: {error}")).is_err().into())
}

struct Process(Child);

impl Process {
    fn of_test(arguments: &[String], host: &str, display: &str) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(arguments).env(HOST, host).env("DISPLAY", display).env_remove("WAYLAND_DISPLAY");
        Self(command.stdout(Stdio::piped()).spawn().unwrap())
    }

    fn line_with(&mut self, text: &str) -> String {
        let mut lines = BufReader::new(self.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        lines.find_map(|line| Some(line[line.find(text)?..].to_owned())).unwrap()
    }

    #[track_caller]
    fn ends_well(&mut self) {
        until("the end", || self.0.try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Xvfb tidies up its socket only if it is asked nicely.
        if let Ok(None) = self.0.try_wait() {
            let _ =
                rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), rustix::process::Signal::TERM);
        }
        let _ = self.0.wait();
    }
}

#[track_caller]
fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "never saw {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Types each key once the ball has its next colour. Gives whether the game ended well, and what is left on the screen.
fn in_terminal(keys: &str) -> (bool, String) {
    let mut command = portable_pty::CommandBuilder::new(std::env::current_exe().unwrap());
    command.args(play_if_child());
    command.env(HOST, "terminal");
    let pty = portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
    let mut child = pty.slave.spawn_command(command).unwrap();
    drop(pty.slave);
    let (mut reader, mut keyboard) = (pty.master.try_clone_reader().unwrap(), pty.master.take_writer().unwrap());
    let (sender, output) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(length @ 1..) = reader.read(&mut bytes)
            && sender.send(bytes[..length].to_vec()).is_ok()
        {}
    });

    let mut emulator = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
    let middle = |screen: &vt100::Screen| match screen.cell(12, 40).unwrap().bgcolor() {
        vt100::Color::Idx(index) => CellColor::Indexed(index).to_rgb(),
        vt100::Color::Rgb(red, green, blue) => Some([red, green, blue]),
        vt100::Color::Default => None,
    };
    for (key, color) in keys.bytes().zip(COLORS) {
        while middle(emulator.screen()) != Some(color) {
            let bytes = output.recv_timeout(PATIENCE);
            emulator.process(&bytes.unwrap_or_else(|_| panic!("no ball:\n{}", emulator.screen().contents())));
        }
        keyboard.write_all(&[key]).unwrap();
    }
    until("the end", || child.try_wait().unwrap().is_some());
    output.iter().for_each(|bytes| emulator.process(&bytes));
    assert!(!emulator.screen().alternate_screen() && !emulator.screen().hide_cursor());
    (child.wait().unwrap().success(), emulator.screen().contents())
}

#[test]
fn in_the_terminal_a_game_outlives_its_device() {
    let (is_success, screen) = in_terminal("llq");
    assert!(is_success && !screen.contains("panicked"), "{screen}");
}

#[test]
fn a_device_that_is_lost_again_and_again_ends_the_game() {
    let (is_success, screen) = in_terminal("llll");
    assert!(!is_success && screen.contains("was lost 4 times in a row"), "{screen}");
}

#[test]
fn a_validation_error_ends_the_game() {
    let (is_success, screen) = in_terminal("v");
    assert!(!is_success && screen.contains("too large"), "{screen}");
}

#[test]
fn in_a_window_a_game_outlives_its_device() {
    let (arguments, folder) = (play_if_child(), tempfile::tempdir().unwrap());
    let mut server = Command::new("Xvfb");
    server.args("-displayfd 1 -nolisten tcp -noreset -screen 0 160x120x24 -fbdir".split(' ')).arg(folder.path());
    let mut server = Process(server.stdout(Stdio::piped()).spawn().expect("scripts/test installs Xvfb"));
    let display = format!(":{}", server.line_with(""));
    // Xvfb keeps its screen in an XWD file, whose last bytes are the pixels.
    let middle = || {
        let bytes = std::fs::read(folder.path().join("Xvfb_screen0")).unwrap();
        let [blue, green, red, _] = bytes.as_rchunks().1.iter().copied().nth_back(60 * 160 + 80).unwrap();
        [red, green, blue]
    };
    let xdotool = |words: &str| Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &display).status();

    for host in ["window", "gl"] {
        let mut child = Process::of_test(&arguments, host, &display);
        for (key, color) in "llq".chars().zip(COLORS) {
            until(&format!("a ball of {color:?} in the {host}"), || middle() == color);
            for words in [format!("search --name ^{host}$ windowfocus --sync"), format!("key {key}")] {
                assert!(xdotool(&words).unwrap().success(), "{words}");
            }
        }
        child.ends_well();
    }
}

#[test]
fn in_a_browser_a_game_outlives_its_device() {
    let mut child = Process::of_test(&play_if_child(), "tabs", "");
    let url = child.line_with("http://");
    let (address, path) = url["http://".len()..].split_once('/').unwrap();
    let mut request =
        format!("ws://{address}/{}/socket", path.split('/').next().unwrap()).into_client_request().unwrap();
    request.headers_mut().insert("Origin", format!("http://{address}").parse().unwrap());
    let stream = std::net::TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let (mut page, _) = tungstenite::client(request, stream).unwrap();

    for message in [r#"{"Size": [160, 120]}"#, r#""Start""#] {
        page.send(Message::text(message)).unwrap();
    }
    for (key, [red, green, blue]) in "llq".chars().zip(COLORS) {
        let mut has_ball = false;
        while !has_ball {
            let frame = page.read().unwrap().into_data();
            has_ball = frame.as_rchunks().1.contains(&[red, green, blue, 255]);
            page.send(Message::text(r#""Shown""#)).unwrap();
        }
        let event = Event::Key(Key::Char(key), Default::default());
        page.send(Message::text(serde_json::json!({ "Event": event }).to_string())).unwrap();
    }
    child.ends_well();
}
