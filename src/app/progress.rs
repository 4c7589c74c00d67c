//! The progress bar of a long load or export, and the signals that stop an export.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::TERM_SIGNALS;

/// A job that is done sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const STEPS: f64 = 1000.0;

#[cfg(unix)]
const HANG_UP: &[i32] = &[signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const HANG_UP: &[i32] = &[];

/// Clones share the bar and the signals.
#[derive(Clone)]
pub struct Progress {
    is_interrupted: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
    /// It draws only where standard error is a terminal.
    bar: Option<ProgressBar>,
    start: Instant,
}

impl Progress {
    pub fn new(has_bar: bool) -> Self {
        Self::styled(has_bar, "{msg:9} [{wide_bar}] {percent:>3}%, {eta} left")
    }

    /// For a stage whose length is not known.
    pub fn open_ended() -> Self {
        Self::styled(true, "{msg:9} {spinner} {elapsed}")
    }

    /// For a stage that comes before this one's. It has a bar of its own, and the same signals stop it.
    pub fn prelude(&self) -> Self {
        Self { is_interrupted: self.is_interrupted.clone(), signal: self.signal.clone(), ..Self::new(true) }
    }

    /// Shows nothing, but the same signals stop it.
    pub fn silent(&self) -> Self {
        Self { bar: None, ..self.clone() }
    }

    fn styled(has_bar: bool, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("it is valid").tick_chars("|/-\\ ");
        let bar = || {
            ProgressBar::new(STEPS as u64).with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear)
        };
        Self { is_interrupted: Arc::default(), signal: Arc::default(), bar: has_bar.then(bar), start: Instant::now() }
    }

    /// The first signal lets the output be tidied up; a second stops at once.
    pub fn catch_signals(&self) -> io::Result<()> {
        for &signal in TERM_SIGNALS.iter().chain(HANG_UP) {
            if !HANG_UP.contains(&signal) {
                signal_hook::flag::register_conditional_shutdown(signal, 1, self.is_interrupted.clone())?;
            }
            signal_hook::flag::register_usize(signal, self.signal.clone(), signal as usize)?;
            signal_hook::flag::register(signal, self.is_interrupted.clone())?;
        }
        Ok(())
    }

    /// Shows the `share` of a stage that is done. It fails once there has been a signal.
    pub fn report(&self, stage: &'static str, share: f64) -> io::Result<()> {
        if let Some(bar) = self.bar.as_ref().filter(|_| self.start.elapsed() > PATIENCE) {
            let is_new_stage = bar.message() != stage;
            bar.set_message(stage);
            bar.set_position((share * STEPS) as u64);
            if is_new_stage {
                bar.reset_eta();
            }
        }
        self.go_on()
    }

    /// Does some work, and shows what `share` says of it meanwhile, however seldom that changes.
    pub fn watch<T>(self, stage: &'static str, work: impl FnOnce() -> T, share: impl Fn() -> f64 + Send) -> T {
        let (is_working, has_ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while has_ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                    let _ = self.report(stage, share());
                }
            });
            let _until_done = is_working;
            work()
        })
    }

    /// Takes the bar away while something is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.as_ref().filter(|bar| !bar.message().is_empty()) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Takes the bar away for good.
    pub fn clear(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }

    /// Takes the bar away. If a signal stopped the export, it then ends the program, so that a shell's loop stops too.
    pub fn end(self, outcome: crate::app::Result) -> crate::app::Result {
        self.clear();
        if let (Err(error), signal @ 1..) = (&outcome, self.signal.load(Ordering::Relaxed)) {
            let _ = io::Write::flush(&mut io::stdout());
            crate::app::messages::report("error", error);
            crate::output::end_by(signal as i32)?;
        }
        outcome
    }

    pub fn go_on(&self) -> io::Result<()> {
        if self.is_interrupted.load(Ordering::Relaxed) { Err(io::Error::other("interrupted")) } else { Ok(()) }
    }
}
