//! A display of its own under Xvfb, with a window manager and real key and mouse events.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use glyphray::Picture;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Xvfb tidies up its socket only if it is asked nicely.
        if let Ok(None) = self.0.try_wait() {
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        }
        let _ = self.0.wait();
    }
}

/// The fields are dropped in order: the display goes last.
pub struct Desktop {
    programs: Vec<Process>,
    _server: Process,
    display: String,
    pub folder: tempfile::TempDir,
    size: [u32; 2],
}

impl Desktop {
    pub fn new(size: [u32; 2]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args(format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {}x{}x24 -fbdir", size[0], size[1]).split(' '))
            .arg(folder.path());
        let mut server =
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("scripts/test installs Xvfb");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut desktop =
            Self { programs: Vec::new(), _server: Process(server), display: format!(":{number}"), folder, size };

        let manager =
            desktop.command("openbox", "--sm-disable").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        desktop.programs.push(Process(manager));
        desktop.until("the window manager", |desktop| {
            desktop.command("xdotool", "get_desktop").output().unwrap().status.success()
        });
        desktop
    }

    /// Starts glyphray. What it writes to the temporary folder goes in `folder` too.
    pub fn run(&mut self, arguments: &str, scale_factor: &str) {
        let mut glyphray = self.command(env!("CARGO_BIN_EXE_glyphray"), arguments);
        glyphray
            .env("WINIT_X11_SCALE_FACTOR", scale_factor)
            .env("XDG_DATA_HOME", self.folder.path())
            .env("TMPDIR", self.folder.path());
        glyphray.stderr(std::fs::File::create(self.folder.path().join("errors")).unwrap());
        self.programs.insert(0, Process(glyphray.spawn().unwrap()));
    }

    /// What glyphray has written to standard error.
    pub fn errors(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("errors")).unwrap_or_default()
    }

    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .env("DISPLAY", &self.display)
            .env("HOME", self.folder.path());
        command.env_remove("WAYLAND_DISPLAY").stdin(Stdio::null());
        command
    }

    pub fn act(&self, arguments: &str) {
        assert!(self.command("xdotool", arguments).status().unwrap().success(), "{arguments}");
    }

    /// Xvfb keeps its screen in an XWD file, whose last bytes are the pixels.
    pub fn screen(&self) -> Picture {
        let bytes = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = bytes[bytes.len() - (self.size[0] * self.size[1] * 4) as usize..]
            .as_chunks()
            .0
            .iter()
            .map(|&[blue, green, red, _]| [red, green, blue, 255]);
        Picture::new(self.size[0], self.size[1], pixels.collect())
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "never saw {what}\n{}", self.errors());
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    pub fn ends_well(&mut self) {
        self.until("the end", |desktop| desktop.programs[0].0.try_wait().unwrap().is_some());
        assert!(self.programs[0].0.wait().unwrap().success(), "{}", self.errors());
    }
}
