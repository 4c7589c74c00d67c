//! Finding a browser, opening the wall in it, and closing it again.

use std::env;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::devtools::DevTools;
use super::wall::{Measurement, Wall};

/// The first few keep a new profile quiet; the rest keep hidden tabs awake, in as little memory as may be.
const FLAGS: [&str; 14] = [
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--password-store=basic",
    "--use-mock-keychain",
    "--force-dark-mode",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--renderer-process-limit=6",
];
/// For the browser to end by itself.
const PATIENCE: Duration = Duration::from_secs(10);
/// Between looks at whether the front tab is still open.
const GLANCE: Duration = Duration::from_millis(500);
/// For the user to open the front tab again, having closed it by a slip.
pub(super) const GRACE: Duration = Duration::from_secs(6);
/// The status of a shell that cannot find its command.
const NOT_FOUND: i32 = 127;

const ON_THE_PATH: [&str; 5] = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome.exe"];
const ON_MACOS: [&str; 2] = [
    "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "Applications/Chromium.app/Contents/MacOS/Chromium",
];
const ON_WINDOWS: [&str; 2] = ["Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe"];

/// Chrome or Chromium, if there is one, and a display for it.
pub(super) fn find() -> Option<PathBuf> {
    let has_display = cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| env::var_os(name).is_some_and(|display| !display.is_empty()));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = |names: &[&str]| names.iter().filter_map(env::var_os).map(PathBuf::from).collect::<Vec<_>>();
    let places = [
        (env::split_paths(&path).filter(|folder| folder.is_absolute()).collect(), &ON_THE_PATH[..]),
        ([vec!["/".into()], folders(&["HOME"])].concat(), &ON_MACOS),
        (folders(&["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"]), &ON_WINDOWS),
    ];
    let mut programs = places
        .iter()
        .flat_map(|(folders, names)| names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))));
    programs.find(|program| program.is_file()).filter(|_| has_display)
}

/// A browser on a throwaway profile. Dropping this closes it, and no other.
pub(super) struct Launcher {
    /// Each is a new step between the windows. When it is gone, the browser is to close.
    steps: Option<Sender<f32>>,
    thread: Option<JoinHandle<io::Result<()>>>,
    program: PathBuf,
    child: Child,
    _profile: TempDir,
}

impl Launcher {
    /// Opens the windows, on another thread. `urls` has those of each.
    pub fn start(program: &Path, wall: &Wall, urls: Vec<Vec<String>>) -> io::Result<Self> {
        let profile = tempfile::Builder::new().prefix("glyphray-browser-").tempdir()?;
        // As root, Chrome will not start in its sandbox.
        let flags: Vec<_> = FLAGS.into_iter().chain(is_roots(profile.path()).then_some("--no-sandbox")).collect();
        let (child, devtools) = DevTools::start(program, &flags, profile.path())?;
        let ((steps, orders), wall) = (channel(), wall.clone());
        let thread = thread::spawn(move || {
            let mut stack = WindowStack { devtools, screen: [0.0; 4], width: 0.0, windows: Vec::new() };
            let kept = stack.keep(&wall, &urls, &orders);
            // It may have ended already.
            let _ = stack.devtools.call(None, "Browser.close", json!({}));
            kept
        });
        Ok(Self { steps: Some(steps), thread: Some(thread), program: program.to_owned(), child, _profile: profile })
    }

    pub fn restack(&self, step: f32) {
        // If the thread has failed, `outcome` says so.
        let _ = self.steps.as_ref().map(|steps| steps.send(step));
    }

    /// Once: that the user has closed the front tab, or why the wall could not be opened.
    pub fn outcome(&mut self) -> Option<io::Result<()>> {
        let outcome = self.thread.take_if(|thread| thread.is_finished())?.join().ok()?;
        Some(outcome.map_err(|error| match self.wait_for_end() {
            Some(NOT_FOUND) => io::Error::other(format!("there is no program {:?}", self.program)),
            _ => error,
        }))
    }

    /// Returns its status, if it ended by itself.
    fn wait_for_end(&mut self) -> Option<i32> {
        let start = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && start.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(20));
        }
        self.child.kill().and_then(|()| self.child.wait()).ok()?.code()
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.steps = None;
        self.wait_for_end();
    }
}

#[cfg(unix)]
fn is_roots(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| std::os::unix::fs::MetadataExt::uid(&about) == 0)
}

#[cfg(not(unix))]
fn is_roots(_: &Path) -> bool {
    false
}

struct WindowStack {
    devtools: DevTools,
    /// The left, top, width and height that windows may have.
    screen: [f32; 4],
    width: f32,
    windows: Vec<Value>,
}

impl WindowStack {
    /// Opens the wall, and keeps its windows in their places until the orders end or the front tab stays closed.
    fn keep(&mut self, wall: &Wall, urls: &[Vec<String>], orders: &Receiver<f32>) -> io::Result<()> {
        let (mut step, mut front) = (wall.get(Measurement::Step), (Value::Null, ""));
        for (tab, url) in urls.iter().flat_map(|urls| urls.iter().enumerate()) {
            match orders.try_recv() {
                Err(std::sync::mpsc::TryRecvError::Disconnected) => return Ok(()),
                order => step = order.unwrap_or(step),
            }
            // A tab joins the window that was opened last.
            let parameters = if tab == 0 {
                json!({ "url": url, "newWindow": true })
            } else {
                json!({ "url": url, "background": true })
            };
            let target = self.devtools.call(None, "Target.createTarget", parameters)?;
            if tab == 0 {
                if self.windows.is_empty() {
                    self.screen = self.measure_screen(&target)?;
                    self.width = wall.window_width(self.screen[2]);
                }
                front = (target["targetId"].clone(), url.as_str());
                self.windows.push(self.devtools.call(None, "Browser.getWindowForTarget", target)?["windowId"].take());
                self.place(self.windows.len() - 1, step)?;
            }
        }
        let mut last_seen = Instant::now();
        while let Ok(targets) = self.devtools.call(None, "Target.getTargets", json!({})) {
            let is_front = |target: &Value| target["targetId"] == front.0 || target["url"] == front.1;
            if targets["targetInfos"].as_array().is_some_and(|targets| targets.iter().any(is_front)) {
                last_seen = Instant::now();
            } else if last_seen.elapsed() > GRACE {
                break;
            }
            match orders.recv_timeout(GLANCE) {
                // A window that the user has closed cannot be moved.
                Ok(step) => (0..self.windows.len()).for_each(|window| drop(self.place(window, step))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(())
    }

    fn measure_screen(&mut self, target: &Value) -> io::Result<[f32; 4]> {
        let session = self.devtools.call(
            None,
            "Target.attachToTarget",
            json!({ "targetId": target["targetId"], "flatten": true }),
        )?;
        let expression = "[screen.availLeft, screen.availTop, screen.availWidth, screen.availHeight]";
        let parameters = json!({ "expression": expression, "returnByValue": true });
        let mut answer = self.devtools.call(Some(&session["sessionId"]), "Runtime.evaluate", parameters)?;
        self.devtools.call(None, "Target.detachFromTarget", session)?;
        Ok(serde_json::from_value(answer["result"]["value"].take())?)
    }

    /// Each reaches to the bottom of the screen, so that the last hides all but the tabs of the others.
    fn place(&mut self, window: usize, step: f32) -> io::Result<()> {
        let ([left, top, width, height], down) = (self.screen, window as f32 * step);
        let [left, top, width, height] =
            [left + (width - self.width).max(0.0) / 2.0, top + down, self.width, (height - down).max(200.0)]
                .map(|length| length.round() as i32);
        for bounds in
            [json!({ "windowState": "normal" }), json!({ "left": left, "top": top, "width": width, "height": height })]
        {
            self.devtools.call(
                None,
                "Browser.setWindowBounds",
                json!({ "windowId": self.windows[window], "bounds": bounds }),
            )?;
        }
        Ok(())
    }
}
