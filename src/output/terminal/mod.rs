//! The live terminal: the whole screen, keys and the mouse, and putting it all back.

mod detect;
mod events;

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::{Duration, Instant};

use termina::{EventReader, PlatformTerminal, Terminal as _};

pub use detect::detect_format;

use super::Encoder;
use super::signals::{Signal, Signals};
use crate::grid::{Grid, GridFormat};
use crate::input::{Event, Key};

/// The alternate screen, no cursor, no wrapping; then the mouse's buttons and drags, in SGR form; focus; and
/// kitty's keyboard protocol with releases for every key, and the question whether that took.
const TAKE_OVER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h\x1b[?1004h\x1b[>31u\x1b[?u";
const RELEASE_INPUT: &str = "\x1b[<u\x1b[?1004l\x1b[?1002l\x1b[?1006l";
const GIVE_BACK: &str = "\x1b[?2026l\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";

/// The longest that a signal waits to be noticed.
const SIGNAL_LATENCY: Duration = Duration::from_millis(50);
/// On the way out, input is thrown away until it has paused for the first of these, or for the second in all.
const DRAIN: [Duration; 2] = [Duration::from_millis(40), Duration::from_millis(500)];

/// The screen that is taken over now, for the panic hook.
static LIVE: Mutex<Weak<Mutex<Screen>>> = Mutex::new(Weak::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Screen {
    device: PlatformTerminal,
    is_taken: bool,
}

impl Screen {
    fn send(&mut self, text: &str) -> io::Result<()> {
        self.device.write_all(text.as_bytes())?;
        self.device.flush()
    }

    fn take_over(&mut self) -> io::Result<()> {
        self.device.enter_raw_mode()?;
        // The keyboard's modes are a stack, which has to be popped as often as it is pushed.
        if std::mem::replace(&mut self.is_taken, true) {
            self.send(RELEASE_INPUT)?;
        }
        self.send(TAKE_OVER)
    }

    /// Does all that it can: the terminal may be gone.
    fn give_back(&mut self, reader: Option<&EventReader>) {
        if !std::mem::take(&mut self.is_taken) {
            return;
        }
        let _ = self.send(RELEASE_INPUT);
        // Reports that are already on their way would land in the shell.
        let start = Instant::now();
        while start.elapsed() < DRAIN[1] && reader.is_some_and(|reader| matches!(read(reader, DRAIN[0]), Ok(Some(_)))) {
        }
        let _ = self.send(GIVE_BACK);
        let _ = self.device.enter_cooked_mode();
    }
}

fn read(reader: &EventReader, timeout: Duration) -> io::Result<Option<termina::Event>> {
    reader.poll(Some(timeout), |_| true)?.then(|| reader.read(|_| true)).transpose()
}

/// The terminal's whole screen, with its keys and its mouse.
///
/// The terminal is put back as it was when this is dropped, when any thread panics, and for the
/// length of a Ctrl-Z. Ctrl-C arrives as [`Event::Quit`], and a signal to end as [`Event::Signal`].
pub struct Terminal {
    screen: Arc<Mutex<Screen>>,
    reader: EventReader,
    encoder: Encoder,
    signals: Signals,
    /// An event that is owed: after a suspension, no key is still held.
    owed: Option<Event>,
}

impl Terminal {
    /// Takes over the screen.
    pub fn open() -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                give_back_after_panic();
                report(panic);
            }));
        });
        let device = PlatformTerminal::new()?;
        let (reader, signals) = (device.event_reader(), Signals::catch()?);
        let screen = Arc::new(Mutex::new(Screen { device, is_taken: false }));
        *lock(&LIVE) = Arc::downgrade(&screen);
        let terminal = Self { screen, reader, encoder: Encoder::new(), signals, owed: None };
        lock(&terminal.screen).take_over()?;
        Ok(terminal)
    }

    /// The screen's size now, with the glyphs and the colours that suit it.
    pub fn format(&self) -> GridFormat {
        detect::format_for(lock(&self.screen).device.get_dimensions().ok())
    }

    /// Sends the cells that changed. A grid that no longer fits on the screen is left out.
    pub fn draw(&mut self, grid: &Grid) -> io::Result<()> {
        let room = self.format();
        if grid.columns() > room.columns || grid.rows() > room.rows {
            return Ok(());
        }
        let update = self.encoder.encode(grid);
        let mut screen = lock(&self.screen);
        if !screen.is_taken {
            return Err(io::Error::other("the screen was given back after a panic"));
        }
        screen.send(update)
    }

    /// Waits up to `timeout` for the user to do something.
    pub fn poll(&mut self, timeout: Duration) -> io::Result<Option<Event>> {
        if let Some(event) = self.owed.take() {
            return Ok(Some(event));
        }
        let start = Instant::now();
        loop {
            let event = match self.signals.take() {
                Some(Signal::End(number)) => Some(Event::Signal(number)),
                Some(Signal::Suspend) => Some(self.suspend()?),
                Some(Signal::Continue) => lock(&self.screen).take_over().map(|()| Some(Event::Redraw))?,
                None => read(&self.reader, timeout.saturating_sub(start.elapsed()).min(SIGNAL_LATENCY))?
                    .and_then(events::translate),
            };
            let event = match event {
                Some(Event::Key(Key::Char('c' | '\\'), held)) if held.control => Event::Quit,
                Some(Event::Key(Key::Char('z'), held)) if held.control => self.suspend()?,
                Some(Event::Key(Key::Char('l'), held)) if held.control => Event::Redraw,
                Some(event) => event,
                None if start.elapsed() >= timeout => return Ok(None),
                None => continue,
            };
            if event == Event::Redraw {
                self.encoder = Encoder::new();
            }
            return Ok(Some(event));
        }
    }

    fn suspend(&mut self) -> io::Result<Event> {
        self.owed = Some(Event::FocusLost);
        let mut screen = lock(&self.screen);
        screen.give_back(Some(&self.reader));
        Signals::stop()?;
        screen.take_over().map(|()| Event::Redraw)
    }
}

/// Waits a little for a frame that is being written, but never for ever: this thread may hold the lock.
fn give_back_after_panic() {
    let Some(screen) = lock(&LIVE).upgrade() else { return };
    let start = Instant::now();
    while start.elapsed() < DRAIN[1] {
        if let Ok(mut screen) = screen.try_lock() {
            return screen.give_back(None);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        lock(&self.screen).give_back(Some(&self.reader));
    }
}

impl std::fmt::Debug for Terminal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Terminal").finish_non_exhaustive()
    }
}
