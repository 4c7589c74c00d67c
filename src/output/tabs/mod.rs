//! Frames in a browser: on one page's canvas, and on in the icons of a wall of tabs.
//!
//! Only the front tab, which is the first of the last window, has a socket. `page/` has its side of things.

mod devtools;
mod launcher;
mod server;
mod wall;

use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use serde_json::json;
use tungstenite::{Message, WebSocket};

pub(crate) use server::PageMessage;
pub use wall::Wall;
pub(crate) use wall::{Measurement, WallLayout};

use self::launcher::{GRACE, Launcher};
use self::server::{Server, SocketEvent};
use self::wall::Browser;
use crate::grid::{Cell, Grid};
use crate::input::Event;
use crate::render::Tile;
use crate::scene::Picture;

/// An overlay's cell, in points.
pub(crate) const CELL: Vec2 = Vec2::new(12.0, 24.0);
/// A slow page is sent fewer frames, not older ones.
const MOST_FRAMES_UNSHOWN: u32 = 2;
/// A page that is being reloaded is back sooner than this.
const RELOAD_TIME: Duration = Duration::from_secs(1);

struct Front {
    number: u64,
    socket: Box<WebSocket<TcpStream>>,
    frames_unshown: u32,
}

/// The fields are dropped in order: the page is told first, and the browser closes before its server does.
pub(crate) struct Tabs {
    /// The front tab may be open more than once. The newest plays, and the others stand by.
    fronts: Vec<Front>,
    /// When the last of those closed, until that has been reported.
    front_lost: Option<Instant>,
    launcher: Option<Launcher>,
    server: Server,
    socket_events: Receiver<SocketEvent>,
    count: UVec2,
    is_closed: bool,
}

impl Tabs {
    pub fn open(wall: &Wall) -> io::Result<Self> {
        let (sender, socket_events) = channel();
        let mut tabs = Self {
            fronts: Vec::new(),
            front_lost: None,
            launcher: None,
            server: Server::start(wall.count, sender)?,
            socket_events,
            count: wall.count,
            is_closed: false,
        };
        let program = match &wall.browser {
            Browser::Usual => launcher::find(),
            Browser::Given(program) => Some(program.clone()),
            Browser::None => None,
        };
        match program {
            Some(program) => {
                tabs.launcher = Some(Launcher::start(&program, wall, tabs.urls())?);
                let lining_up = if wall.count == UVec2::ZERO { "" } else { " F2 there lines up the tabs." };
                let _ = writeln!(io::stderr(), "Opening the browser.{lining_up} Ctrl-C here closes it.");
            }
            None => tabs.print_urls(wall.browser == Browser::Usual)?,
        }
        Ok(tabs)
    }

    /// Those of each window.
    fn urls(&self) -> Vec<Vec<String>> {
        let count = self.count.max(UVec2::ONE);
        (0..count.y).map(|window| (0..count.x).map(|tab| self.server.url(window, tab)).collect()).collect()
    }

    fn print_urls(&self, has_looked: bool) -> io::Result<()> {
        let advice = match self.count {
            UVec2::ZERO => "Open this in a browser:",
            _ => {
                "Open each line in a window of its own, and stack them so that the last is in front and each one's tabs show:"
            }
        };
        let _ = writeln!(
            io::stderr(),
            "{}{advice}",
            if has_looked { "Found no Chrome or Chromium, or no display. " } else { "" }
        );
        self.urls().iter().try_for_each(|urls| writeln!(io::stdout(), "{}", urls.join(" ")))
    }

    pub fn restack(&self, step: f32) {
        if let Some(launcher) = &self.launcher {
            launcher.restack(step);
        }
    }

    /// Waits for the front tab to say something. If we opened it, and it has been closed for good, it says to quit.
    pub fn receive(&mut self, within: Duration) -> io::Result<Option<PageMessage>> {
        if let Some(outcome) = self.launcher.as_mut().and_then(Launcher::outcome) {
            self.is_closed = outcome.map(|()| true)?;
            let _ = writeln!(io::stderr(), "The front tab is closed, so the game ends.");
        }
        // Again and again, for a game that would ask first.
        if self.is_closed {
            return Ok(Some(PageMessage::Event(Event::Quit)));
        }
        if self.front_lost.take_if(|lost| lost.elapsed() > RELOAD_TIME).is_some() {
            self.report_lost_front();
        }
        let current = self.fronts.last().map(|front| front.number);
        Ok(match self.socket_events.recv_timeout(within).ok() {
            Some(SocketEvent::Opened(number, socket)) => {
                self.tell_front("standby");
                self.fronts.push(Front { number, socket, frames_unshown: 0 });
                self.front_lost = None;
                Some(PageMessage::Event(Event::FocusLost))
            }
            Some(SocketEvent::Closed(number)) => {
                self.fronts.retain(|front| front.number != number);
                self.front_lost = self.fronts.is_empty().then(Instant::now);
                (Some(number) == current).then(|| {
                    self.tell_front("resume");
                    PageMessage::Event(Event::FocusLost)
                })
            }
            Some(SocketEvent::Message(number, message)) if Some(number) == current => {
                if let (PageMessage::Shown, Some(front)) = (&message, self.fronts.last_mut()) {
                    front.frames_unshown = front.frames_unshown.saturating_sub(1);
                }
                Some(message)
            }
            _ => None,
        })
    }

    fn tell_front(&mut self, order: &str) {
        if let Some(front) = self.fronts.last_mut() {
            front.frames_unshown = 0;
            front.send(Message::text(order));
        }
    }

    fn report_lost_front(&self) {
        let advice = match self.launcher {
            Some(_) => {
                format!("ends in {} seconds, unless Ctrl-Shift-T opens it again", (GRACE - RELOAD_TIME).as_secs())
            }
            None => format!("waits until you open it again: {}", self.server.url(self.count.y.saturating_sub(1), 0)),
        };
        let _ = writeln!(io::stderr(), "The front tab was closed. The game {advice}");
    }

    pub fn is_ready(&self) -> bool {
        self.fronts.last().is_some_and(|front| front.frames_unshown < MOST_FRAMES_UNSHOWN)
    }

    /// A frame is the length of its JSON heading, the heading, the picture, and the tiles that the heading lists.
    pub fn show(&mut self, layout: &WallLayout, picture: &Picture, tiles: &[Tile], state: FrameState<'_>) {
        let heading = json!({
            "size": layout.tiling.picture_size,
            "scale": layout.scale,
            "abovePage": layout.above_page,
            "detail": layout.tiling.detail,
            "tiles": tiles.iter().map(|tile| tile.index).collect::<Vec<_>>(),
            "cell": CELL,
            "text": runs(state.overlay),
            "hasStarted": state.has_started,
            "capturesMouse": state.captures_mouse,
        })
        .to_string();
        let mut bytes =
            [&(heading.len() as u32).to_le_bytes(), heading.as_bytes(), picture.pixels().as_flattened()].concat();
        bytes.extend(tiles.iter().flat_map(|tile| tile.pixels.as_flattened()));
        if let Some(front) = self.fronts.last_mut() {
            front.frames_unshown += 1;
            front.send(Message::binary(bytes));
        }
    }
}

impl Front {
    fn send(&mut self, message: Message) {
        if self.socket.send(message).is_err() {
            // Its reader will report that it has closed.
            let _ = self.socket.get_ref().shutdown(Shutdown::Both);
        }
    }
}

impl Drop for Front {
    fn drop(&mut self) {
        let _ = self.socket.get_ref().shutdown(Shutdown::Both);
    }
}

/// What goes with a picture.
pub(crate) struct FrameState<'a> {
    pub overlay: &'a Grid,
    pub has_started: bool,
    pub captures_mouse: bool,
}

/// The column, row, text and colours of each run of an overlay's cells.
fn runs(overlay: &Grid) -> Vec<(usize, usize, String, [[u8; 3]; 2])> {
    let mut runs = Vec::new();
    for (row, line) in overlay.lines().enumerate() {
        let mut column = 0;
        for run in line.chunk_by(|a, b| (a.fg, a.bg, *a == Cell::BLANK) == (b.fg, b.bg, *b == Cell::BLANK)) {
            let colors = [run[0].fg.to_rgb().unwrap_or([255; 3]), run[0].bg.to_rgb().unwrap_or([0; 3])];
            if run[0] != Cell::BLANK {
                runs.push((column, row, run.iter().map(|cell| cell.safe_glyph()).collect(), colors));
            }
            column += run.len();
        }
    }
    runs
}
