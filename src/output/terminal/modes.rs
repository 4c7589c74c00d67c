//! The terminal's modes, which a panic on any thread puts back too.

use std::io;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::{Duration, Instant};

use termina::{PlatformTerminal, Terminal as _, WindowSize};

use super::threads::{Message, Reader, Writer};

/// The alternate screen, no cursor, no wrapping.
pub(super) const TAKE_SCREEN: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l";
pub(super) const GIVE_SCREEN_BACK: &str = "\x1b[?2026l\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
/// The mouse's buttons and drags, in SGR form, and focus.
pub(super) const START_REPORTS: &str = "\x1b[?1002h\x1b[?1006h\x1b[?1004h";
pub(super) const STOP_REPORTS: &str = "\x1b[?1004l\x1b[?1002l\x1b[?1006l";
/// kitty's keyboard protocol, with releases for every key. On Windows termina parses the keys, and would lose their text.
pub(super) const PUSH_KEYBOARD: &str = if cfg!(unix) { "\x1b[>31u" } else { "" };
pub(super) const POP_KEYBOARD: &str = if cfg!(unix) { "\x1b[<u" } else { "" };

/// The longest wait for a terminal to take a change of modes.
const PATIENCE: Duration = Duration::from_secs(3);

/// Those of the screen that is taken over now, for the panic hook and the watchdog.
static LIVE: Mutex<Weak<Mutex<State>>> = Mutex::new(Weak::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct State {
    device: PlatformTerminal,
    writer: Writer,
    is_taken: bool,
    /// The keyboard's modes are a stack, which has to be popped as often as it is pushed.
    has_reports: bool,
    /// What takes our pictures off the screen: before it is given back, and after.
    removal: [String; 2],
}

impl State {
    fn stop_reports(&mut self) {
        if std::mem::take(&mut self.has_reports) {
            self.writer.send_control(&[POP_KEYBOARD, STOP_REPORTS].concat(), Duration::ZERO);
        }
    }

    /// Does all that it can: the terminal may be gone.
    fn give_back(&mut self) {
        self.stop_reports();
        if std::mem::take(&mut self.is_taken) {
            self.writer.send_control(&self.removal.join(GIVE_SCREEN_BACK), PATIENCE);
            let _ = self.device.enter_cooked_mode();
        }
    }
}

pub(super) struct Modes {
    state: Arc<Mutex<State>>,
    messages: Sender<Message>,
}

impl Modes {
    pub fn new(messages: Sender<Message>) -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                give_back_from_any_thread();
                report(panic);
            }));
        });
        let (device, writer) = (PlatformTerminal::new()?, Writer::start(messages.clone())?);
        let state = Arc::new(Mutex::new(State {
            device,
            writer,
            is_taken: false,
            has_reports: false,
            removal: Default::default(),
        }));
        *lock(&LIVE) = Arc::downgrade(&state);
        Ok(Self { state, messages })
    }

    pub fn take_over(&self) -> io::Result<()> {
        let mut state = lock(&self.state);
        state.device.enter_raw_mode()?;
        state.stop_reports();
        (state.is_taken, state.has_reports) = (true, true);
        state.writer.send_control(&[TAKE_SCREEN, START_REPORTS, PUSH_KEYBOARD].concat(), Duration::ZERO);
        Ok(())
    }

    /// Has these sent before and after the screen is given back, however that comes about.
    pub fn set_removal(&self, texts: [String; 2]) {
        lock(&self.state).removal = texts;
    }

    pub fn start_reader(&self) -> io::Result<Reader> {
        Reader::start(&lock(&self.state).device, self.messages.clone())
    }

    pub fn window(&self) -> Option<WindowSize> {
        lock(&self.state).device.get_dimensions().ok()
    }

    pub fn send_control(&self, text: &str) {
        lock(&self.state).writer.send_control(text, Duration::ZERO);
    }

    pub fn send_frame(&self, text: String) -> io::Result<()> {
        let state = lock(&self.state);
        let sent = state.is_taken.then(|| state.writer.send_frame(text));
        sent.ok_or_else(|| io::Error::other("the screen was given back after a panic"))
    }

    /// Returns once the terminal has been told, which may be after a frame or two.
    pub fn stop_reports(&self) {
        let mut state = lock(&self.state);
        state.stop_reports();
        state.writer.send_control("", PATIENCE);
    }

    pub fn give_back(&self) {
        lock(&self.state).give_back();
    }
}

/// Waits a little for the lock, but never for ever: this thread may hold it.
pub(crate) fn give_back_from_any_thread() {
    let Some(state) = lock(&LIVE).upgrade() else { return };
    let start = Instant::now();
    while start.elapsed() < Duration::from_millis(500) {
        if let Ok(mut state) = state.try_lock() {
            return state.give_back();
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}
