//! Telling a listener of a long wait for kernels.
//!
//! A kernel counts as being compiled until it has run once, since Mesa's software adapters do most of it then.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(1);

/// It is given `true` when a wait for kernels has grown long, and `false` when that is over. The thread that waits calls it.
pub(crate) type CompileListener = Arc<dyn Fn(bool) + Send + Sync>;

/// The kernels that have yet to run.
#[derive(Default)]
struct Pending {
    since: Option<Instant>,
    /// It counts every kernel that was ever asked for.
    newest: u64,
}

#[derive(Default)]
pub(crate) struct CompileWatch {
    pub listener: Option<CompileListener>,
    pending: Arc<Mutex<Pending>>,
    is_told: AtomicBool,
}

fn lock(pending: &Mutex<Pending>) -> MutexGuard<'_, Pending> {
    pending.lock().unwrap_or_else(PoisonError::into_inner)
}

impl CompileWatch {
    /// A kernel is needed that is not ready.
    pub(super) fn begin(&self) {
        let mut pending = lock(&self.pending);
        pending.since.get_or_insert_with(Instant::now);
        pending.newest += 1;
    }

    pub fn is_compiling(&self) -> bool {
        lock(&self.pending).since.is_some()
    }

    /// Every kernel so far has been submitted, and so is ready once the queue has done what it has now.
    pub(super) fn end_with(&self, queue: &wgpu::Queue) {
        if self.is_compiling() {
            let (pending, newest) = (self.pending.clone(), lock(&self.pending).newest);
            queue.on_submitted_work_done(move || {
                let mut pending = lock(&pending);
                pending.since = pending.since.filter(|_| pending.newest != newest);
            });
        }
    }

    /// For the start of a wait. `ends_within` waits no longer than it is told to, and says whether the wait is over.
    pub(super) fn tell_unless(&self, ends_within: impl FnOnce(Duration) -> bool) {
        let since = lock(&self.pending).since.filter(|_| self.listener.is_some());
        if since.is_some_and(|since| !ends_within(PATIENCE.saturating_sub(since.elapsed()))) {
            self.tell(true);
        }
    }

    pub(super) fn tell(&self, is_long: bool) {
        if let Some(listener) = &self.listener
            && self.is_told.swap(is_long, Ordering::Relaxed) != is_long
        {
            listener(is_long);
        }
    }

    pub fn replace_listener(&mut self, listener: Option<CompileListener>) -> Option<CompileListener> {
        self.tell(false);
        std::mem::replace(&mut self.listener, listener)
    }
}

/// A frame that fails may never get to its last wait.
impl Drop for CompileWatch {
    fn drop(&mut self) {
        self.tell(false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::device::Gpu;

    #[test]
    fn only_a_long_wait_for_a_kernel_that_has_not_run_is_told_and_so_is_its_end() {
        let (mut gpu, told) = (Gpu::new(None).unwrap(), Arc::new(Mutex::new(Vec::new())));
        let heard = told.clone();
        gpu.pipelines.watch.replace_listener(Some(Arc::new(move |is_long| heard.lock().unwrap().push(is_long))));
        let (watch, told) = (&gpu.pipelines.watch, || told.lock().unwrap().clone());

        watch.tell_unless(|_| false);
        watch.begin();
        watch.tell_unless(|patience| patience <= PATIENCE);
        assert!(told().is_empty());

        (0..2).for_each(|_| watch.tell_unless(|_| false));
        assert_eq!(told(), [true]);

        gpu.flush().unwrap();
        watch.tell_unless(|_| false);
        assert_eq!(told(), [true, false]);
    }
}
