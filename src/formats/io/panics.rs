//! For a decoder that is not ours, and that panics on some files.

use std::cell::Cell;
use std::panic::{self, UnwindSafe};
use std::sync::{Mutex, PoisonError};

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Gives `None` if the work panics. The panic hook is not told, since it would print, and give back the terminal.
pub(in crate::formats) fn catch_quietly<T>(work: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    filter_hook();
    IS_CATCHING.set(true);
    let outcome = panic::catch_unwind(work);
    IS_CATCHING.set(false);
    outcome.ok()
}

/// Puts our filter in front of the hook, unless it is still there. Every other panic gets through it.
fn filter_hook() {
    static FILTER_ADDRESS: Mutex<usize> = Mutex::new(0);
    let mut filter_address = FILTER_ADDRESS.lock().unwrap_or_else(PoisonError::into_inner);
    let mut hook = panic::take_hook();
    if (&raw const *hook).addr() != *filter_address {
        hook = Box::new(move |panic| {
            if !IS_CATCHING.get() {
                hook(panic);
            }
        });
        *filter_address = (&raw const *hook).addr();
    }
    panic::set_hook(hook);
}
