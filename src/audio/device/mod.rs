//! The sound device. All that could wait for it happens on a thread of its own, which nothing joins.

#[cfg(not(target_os = "linux"))]
mod cpal;
#[cfg(target_os = "linux")]
mod pulse;

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::thread::JoinHandle;
use std::time::Duration;

#[cfg(not(target_os = "linux"))]
use self::cpal::Stream;
#[cfg(target_os = "linux")]
use self::pulse::Stream;
use super::output::{Output, SAMPLE_RATE};

/// How often a device that was lost is looked for.
const RETRY: Duration = Duration::from_secs(1);

/// It plays until this is dropped.
pub(crate) struct Device {
    _interest: Arc<()>,
    thread: JoinHandle<()>,
}

impl Device {
    /// The first thing that goes wrong is put in `failure`.
    pub fn open(output: Output, failure: Arc<OnceLock<String>>) -> Self {
        let interest = Arc::new(());
        let wanted = Arc::downgrade(&interest);
        let thread = std::thread::spawn(move || play(&Arc::new(Mutex::new(output)), &wanted, &failure));
        Self { _interest: interest, thread }
    }

    /// Whether there proved to be none, so that nothing will ever be mixed.
    pub fn is_absent(&self) -> bool {
        self.thread.is_finished()
    }
}

/// Only the device's own threads take the lock.
fn play(output: &Arc<Mutex<Output>>, wanted: &Weak<()>, failure: &OnceLock<String>) {
    let is_wanted = || wanted.strong_count() > 0;
    let mut stream = match Stream::open(output) {
        Ok(stream) => Some(stream),
        Err(cause) => return drop(failure.set(format!("the game has no sound: {cause}"))),
    };
    while is_wanted() {
        if let Some(Err(cause)) = stream.take().map(|stream| stream.play_while(is_wanted)) {
            let _ = failure.set(format!("the sound broke off: {cause}"));
        }
        if is_wanted() {
            std::thread::sleep(RETRY);
            // Otherwise all that was missed would come at once.
            output.lock().unwrap_or_else(PoisonError::into_inner).take_pcm(SAMPLE_RATE as usize);
            stream = Stream::open(output).ok();
        }
    }
}
