//! Signals, caught for as long as the screen is ours.

use std::sync::atomic::AtomicU32;

/// The orders to end, by a key or by a signal, that the game has not come round to.
pub(crate) static QUIT_REQUESTS: AtomicU32 = AtomicU32::new(0);

/// What is to be stopped.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stop {
    Process,
    /// All of the process group, as the terminal's own Ctrl-Z would.
    #[cfg_attr(all(windows, not(feature = "terminal")), expect(dead_code, reason = "only the terminal has the key"))]
    Job,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(windows, expect(dead_code, reason = "a console only ever says to end"))]
pub(crate) enum Signal {
    End(i32),
    Suspend,
    Continue,
    Resize,
}

/// The status that Windows gives a process which Ctrl-C or Ctrl-Break ends.
const STATUS_CONTROL_C_EXIT: i32 = 0xc000_013a_u32.cast_signed();

/// Ends the program as the signal would have, had it not been caught.
pub(crate) fn end_by(signal: i32) -> std::io::Result<()> {
    if cfg!(windows) {
        // There, signal-hook would abort, which looks like a crash.
        std::process::exit(STATUS_CONTROL_C_EXIT);
    }
    signal_hook::low_level::emulate_default_handler(signal)
}

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{Arc, LazyLock};

    // rustix panics at the id 0, which a process has if it is outside our container.
    use nix::unistd::{getpgrp, getppid, getsid};
    use rustix::process;
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP, SIGWINCH};

    use super::{Signal, Stop};

    /// A signal that is ignored at first, as under `nohup`, stays so. Only Linux tells which they are without `unsafe`.
    static CAUGHT: LazyLock<Vec<i32>> = LazyLock::new(|| {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        let is_heeded = |signal: &i32| mask.unwrap_or(0) >> (signal - 1) & 1 == 0;
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP].into_iter().filter(is_heeded).chain([SIGCONT, SIGWINCH]).collect()
    });

    /// A handler cannot be taken off again. While this is set, ours do what the default would.
    static IS_RELEASED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let is_released = Arc::new(AtomicBool::new(false));
        for &signal in CAUGHT.iter() {
            // This fails only for signals that cannot be caught.
            let _ = signal_hook::flag::register_conditional_default(signal, is_released.clone());
        }
        is_released
    });

    pub struct Signals {
        caught: signal_hook::iterator::Signals,
        waiting: Vec<i32>,
    }

    impl Signals {
        pub fn catch() -> io::Result<Self> {
            let caught = signal_hook::iterator::Signals::new(CAUGHT.iter())?;
            IS_RELEASED.store(false, Ordering::SeqCst);
            Ok(Self { caught, waiting: Vec::new() })
        }

        pub fn take(&mut self) -> Option<Signal> {
            self.waiting.pop().or_else(|| self.caught.pending().next()).map(|signal| match signal {
                SIGTSTP => Signal::Suspend,
                SIGCONT => Signal::Continue,
                SIGWINCH => Signal::Resize,
                _ => Signal::End(signal),
            })
        }

        /// Whether there is a shell to continue us. Without one the process group is orphaned, as under `ssh -t`, and the
        /// kernel would not stop it; but we stop by SIGSTOP, which knows no such rule.
        pub fn can_stop() -> bool {
            let (session, parent) = (getsid(None), getppid());
            CAUGHT.contains(&SIGTSTP)
                && session != Ok(getpgrp())
                && parent.as_raw() != 0
                && getsid(Some(parent)) == session
        }

        /// Stops until the shell continues us.
        pub fn stop(&mut self, stop: Stop) -> io::Result<()> {
            if !Self::can_stop() {
                return Ok(());
            }
            if stop == Stop::Job {
                process::kill_current_process_group(process::Signal::TSTP)?;
                // It comes to us too, and must not stop us a second time. A quick shell may have continued the job by then.
                while !self.waiting.iter().any(|signal| [SIGTSTP, SIGCONT].contains(signal)) {
                    self.waiting.extend(self.caught.wait());
                }
                self.waiting.retain(|&signal| signal != SIGTSTP);
            }
            if self.waiting.contains(&SIGCONT) { Ok(()) } else { signal_hook::low_level::raise(SIGSTOP) }
        }
    }

    impl Drop for Signals {
        fn drop(&mut self) {
            IS_RELEASED.store(true, Ordering::SeqCst);
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::io;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{Arc, LazyLock};

    use signal_hook::consts::{SIGBREAK, SIGINT};
    use signal_hook::{SigId, flag};

    use super::{STATUS_CONTROL_C_EXIT, Signal, Stop};

    /// The console's Ctrl-C and Ctrl-Break.
    const CAUGHT: [i32; 2] = [SIGINT, SIGBREAK];

    /// A handler cannot be taken off again. While this is set, ours do what the default would.
    static IS_RELEASED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let is_released = Arc::new(AtomicBool::new(false));
        for signal in CAUGHT {
            // This fails only for signals that cannot be caught.
            let _ = flag::register_conditional_shutdown(signal, STATUS_CONTROL_C_EXIT, is_released.clone());
        }
        is_released
    });

    pub struct Signals {
        is_interrupted: Arc<AtomicBool>,
        actions: Vec<SigId>,
    }

    impl Signals {
        pub fn catch() -> io::Result<Self> {
            let mut signals = Self { is_interrupted: Arc::default(), actions: Vec::new() };
            for signal in CAUGHT {
                signals.actions.push(flag::register(signal, signals.is_interrupted.clone())?);
            }
            IS_RELEASED.store(false, Ordering::SeqCst);
            Ok(signals)
        }

        pub fn take(&mut self) -> Option<Signal> {
            self.is_interrupted.swap(false, Ordering::SeqCst).then_some(Signal::End(SIGINT))
        }

        #[cfg(feature = "terminal")]
        pub fn can_stop() -> bool {
            false
        }

        pub fn stop(&mut self, _: Stop) -> io::Result<()> {
            Ok(())
        }
    }

    impl Drop for Signals {
        fn drop(&mut self) {
            IS_RELEASED.store(true, Ordering::SeqCst);
            for &action in &self.actions {
                signal_hook::low_level::unregister(action);
            }
        }
    }
}
