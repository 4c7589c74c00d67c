//! A device's failure, which is kept to be returned where wgpu would panic.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::error::RenderError;

thread_local! {
    static IS_POLLING: Cell<bool> = const { Cell::new(false) };
}

/// What [`Failure::poll`] is unwound with.
struct Lost;

#[derive(Default)]
pub(super) struct Failure {
    first: OnceLock<String>,
    /// A loss brings other errors with it, which may come first.
    is_lost: AtomicBool,
}

impl Failure {
    pub fn of(device: &wgpu::Device) -> Arc<Self> {
        let failure = Arc::new(Self::default());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| on_error.note(error.to_string())));
        device.set_device_lost_callback(move |_, message| {
            on_loss.note(format!("it was lost. {message}").trim_end().to_owned());
            on_loss.is_lost.store(true, Ordering::Relaxed);
            // wgpu panics next, if its poll found the loss. This way out does not run the panic hook, which would
            // print and give the terminal back.
            if IS_POLLING.get() {
                panic::resume_unwind(Box::new(Lost));
            }
        });
        failure
    }

    pub fn note(&self, message: String) {
        self.first.get_or_init(|| message);
    }

    pub fn check(&self) -> Result<(), RenderError> {
        self.first.get().map_or(Ok(()), |message| Err(RenderError::Device(message.clone())))
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    /// Polls the device. The wait is over, too, if the device is lost.
    pub fn poll(&self, device: &wgpu::Device, wait: wgpu::PollType) -> Result<(), wgpu::PollError> {
        if self.is_lost() {
            return Ok(());
        }
        IS_POLLING.set(true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| device.poll(wait)));
        IS_POLLING.set(false);
        match outcome {
            Ok(status) => status.map(drop),
            Err(payload) if payload.is::<Lost>() => Ok(()),
            Err(payload) => panic::resume_unwind(payload),
        }
    }
}
