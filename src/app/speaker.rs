//! The run's sound device: whether it may be opened, and what went wrong with it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use crate::app::messages::report;
use crate::audio::{Device, Output};

/// Exports and tests play games too, and nobody is there to hear those.
static IS_LIVE: AtomicBool = AtomicBool::new(false);
static FAILURE: LazyLock<Arc<OnceLock<String>>> = LazyLock::new(Arc::default);

pub fn switch_on() {
    IS_LIVE.store(true, Ordering::Relaxed);
}

pub fn is_on() -> bool {
    IS_LIVE.load(Ordering::Relaxed)
}

pub fn open(output: Output) -> Device {
    Device::open(output, FAILURE.clone())
}

pub fn report_failure() {
    if let Some(failure) = FAILURE.get() {
        report("warning", failure);
    }
}
