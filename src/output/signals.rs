//! Signals, caught for as long as the screen is ours.

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has signals"))]
pub(crate) enum Signal {
    End(i32),
    Suspend,
    Continue,
    Resize,
}

#[cfg(not(unix))]
pub(crate) use elsewhere::*;
#[cfg(unix)]
pub(crate) use unix::*;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{Arc, LazyLock};

    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP, SIGWINCH};

    use super::Signal;

    const CAUGHT: [i32; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH];

    /// A handler cannot be taken off again. While this is set, ours do what the default would.
    static IS_RELEASED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let is_released = Arc::new(AtomicBool::new(false));
        for signal in CAUGHT {
            // This fails only for signals that cannot be caught.
            let _ = signal_hook::flag::register_conditional_default(signal, is_released.clone());
        }
        is_released
    });

    pub struct Signals(signal_hook::iterator::Signals);

    impl Signals {
        pub fn catch() -> io::Result<Self> {
            let signals = signal_hook::iterator::Signals::new(CAUGHT)?;
            IS_RELEASED.store(false, Ordering::SeqCst);
            Ok(Self(signals))
        }

        pub fn take(&mut self) -> Option<Signal> {
            self.0.pending().next().map(|signal| match signal {
                SIGTSTP => Signal::Suspend,
                SIGCONT => Signal::Continue,
                SIGWINCH => Signal::Resize,
                _ => Signal::End(signal),
            })
        }

        /// Stops the process until the shell continues it.
        pub fn stop() -> io::Result<()> {
            signal_hook::low_level::raise(SIGSTOP)
        }
    }

    impl Drop for Signals {
        fn drop(&mut self) {
            IS_RELEASED.store(true, Ordering::SeqCst);
        }
    }
}

#[cfg(not(unix))]
mod elsewhere {
    use std::io;

    pub struct Signals;

    impl Signals {
        pub fn catch() -> io::Result<Self> {
            Ok(Self)
        }

        pub fn take(&mut self) -> Option<super::Signal> {
            None
        }

        pub fn stop() -> io::Result<()> {
            Ok(())
        }
    }
}
