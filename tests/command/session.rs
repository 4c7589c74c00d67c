//! The binary in a pseudo-terminal that an independent emulator reads.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};
use vt100::{Color, MouseProtocolMode, Screen};

use crate::{BALL, GLYPHRAY, ROOM};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const RED: Color = Color::Rgb(255, 0, 0);

pub struct Session {
    pub folder: tempfile::TempDir,
    pub pty: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    pub child: Box<dyn Child + Send + Sync>,
    /// The terminal takes no more bytes while these are left unread.
    pub output: Receiver<Vec<u8>>,
    pub emulator: vt100::Parser,
    /// All that `until` has read.
    pub bytes: Vec<u8>,
    pub line_settings: String,
}

pub fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, pixel_width: 0, pixel_height: 0 }
}

/// The emulator cannot be as small as the pseudo-terminal can.
pub fn cells(count: u16) -> std::num::NonZeroU16 {
    count.max(2).try_into().unwrap()
}

/// A cell's background, however it was spelt.
pub fn background(screen: &Screen, row: u16, column: u16) -> Color {
    match screen.cell(row, column).unwrap().bgcolor() {
        Color::Idx(index @ 16..) => {
            let [red, green, blue] = glyphray::CellColor::Indexed(index).to_rgb().unwrap();
            Color::Rgb(red, green, blue)
        }
        color => color,
    }
}

pub fn count(screen: &Screen, color: Color) -> usize {
    let (rows, columns) = (screen.size().0.get(), screen.size().1.get());
    (0..rows * columns).filter(|index| background(screen, index / columns, index % columns) == color).count()
}

/// A program in an environment that says only `TERM=xterm-256color` of the terminal, as over SSH.
pub fn command(program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(arguments.split(' '));
    for name in "COLORTERM NO_COLOR LANG LC_ALL LC_CTYPE STY TMUX TERM_PROGRAM WT_SESSION".split(' ') {
        command.env_remove(name);
    }
    command.env("TERM", "xterm-256color");
    // No test is to reach the machine's sound server.
    command.env("PULSE_SERVER", concat!("unix:", env!("CARGO_TARGET_TMPDIR"), "/no-sound-server"));
    command
}

impl Session {
    /// Starts on a red ball, and waits until it shows.
    pub fn start() -> Self {
        let mut session = Self::of(command(GLYPHRAY, "ball.toml --glyphs half --colors true --samples 1"));
        session.until("the ball and the hint", |screen| {
            count(screen, RED) > 50 && screen.contents().contains("q to quit")
        });
        session
    }

    pub fn of(mut command: CommandBuilder) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("ball.toml"), BALL).unwrap();
        std::fs::write(folder.path().join("room.toml"), ROOM).unwrap();
        let pair = portable_pty::native_pty_system().openpty(size(80, 24)).unwrap();
        let line_settings = format!("{:?}", pair.master.get_termios());
        command.cwd(folder.path());
        let child = pair.slave.spawn_command(command).unwrap();

        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), sync_channel(4));
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut bytes)
                && sender.send(bytes[..length].to_vec()).is_ok()
            {}
        });
        let (keyboard, emulator) = (pair.master.take_writer().unwrap(), vt100::Parser::new(cells(24), cells(80), 0));
        Self { folder, pty: pair.master, keyboard, child, output, emulator, bytes: Vec::new(), line_settings }
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Screen) -> bool) {
        let start = Instant::now();
        while !holds(self.emulator.screen()) {
            let bytes = self.output.recv_timeout(PATIENCE.saturating_sub(start.elapsed()));
            let bytes = bytes.unwrap_or_else(|_| panic!("never saw {what}:\n{}", self.emulator.screen().contents()));
            self.emulator.process(&bytes);
            self.bytes.extend(bytes);
        }
    }

    #[track_caller]
    pub fn says(&mut self, text: &str) {
        self.until(text, |screen| screen.contents().contains(text));
    }

    #[track_caller]
    pub fn types(&mut self, keys: &str, then: &str) {
        self.type_in(keys);
        self.says(then);
    }

    /// Reads until the screen says `text`, or nothing has come for so long; and says which it was.
    pub fn skim(&mut self, silence: Duration, text: &str) -> bool {
        while !self.emulator.screen().contents().contains(text) {
            let Ok(bytes) = self.output.recv_timeout(silence) else { return false };
            self.emulator.process(&bytes);
        }
        true
    }

    /// Reads until `text` has been sent.
    #[track_caller]
    pub fn until_sent(&mut self, text: &str) {
        while !self.sent().contains(text) {
            self.read_more(text);
        }
    }

    /// `what` is being waited for.
    #[track_caller]
    pub fn read_more(&mut self, what: &str) {
        let bytes = self.output.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("never sent {what:?}"));
        self.emulator.process(&bytes);
        self.bytes.extend(bytes);
    }

    pub fn sent(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    pub fn type_in(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.screen_mut().set_size(cells(rows), cells(columns));
        self.pty.resize(size(columns, rows)).unwrap();
    }

    #[track_caller]
    pub fn until_given_back(&mut self) {
        self.until("the first screen", |screen| !screen.alternate_screen());
        let screen = self.emulator.screen();
        assert!(
            !screen.hide_cursor()
                && screen.mouse_protocol_mode() == MouseProtocolMode::None
                && screen.bgcolor() == Color::Default
        );
        assert_eq!(screen.contents().trim(), "");
    }

    #[track_caller]
    pub fn ends_cleanly(self) {
        self.ends(true);
    }

    #[track_caller]
    pub fn ends(mut self, in_success: bool) {
        self.until_given_back();
        assert_eq!(self.child.wait().unwrap().success(), in_success);
        assert_eq!(format!("{:?}", self.pty.get_termios()), self.line_settings);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal("KILL");
        }
    }
}
