//! The work budget: how many rays go in one submission.
//!
//! An operating system resets a GPU that is busy with one submission for two seconds. What a ray costs depends on the
//! adapter and on the scene, so the budget starts low and follows the time that submissions take, as TCP's window does.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

const LEAST: u64 = 1 << 12;
const FIRST: u64 = 1 << 21;
/// A submission that takes longer shrinks the budget. One that takes under a quarter of it may double the budget.
const TOO_SLOW: Duration = Duration::from_millis(400);

pub(crate) struct WorkBudget {
    rays: Arc<AtomicU64>,
    most: u64,
    #[cfg(test)]
    largest_submission: AtomicU64,
}

impl WorkBudget {
    pub(super) fn new(kind: wgpu::DeviceType) -> Self {
        // A scene can turn costly from one submission to the next, so there is a limit to what good times earn.
        Self::up_to(if kind == wgpu::DeviceType::DiscreteGpu { 1 << 25 } else { 1 << 23 })
    }

    fn up_to(most: u64) -> Self {
        Self {
            rays: Arc::new(FIRST.min(most).into()),
            most,
            #[cfg(test)]
            largest_submission: AtomicU64::new(0),
        }
    }

    #[cfg(test)]
    pub fn largest_submission(&self) -> u64 {
        self.largest_submission.load(Ordering::Relaxed)
    }

    #[cfg(test)]
    pub fn least() -> Self {
        Self::up_to(LEAST)
    }

    pub fn rays(&self) -> u64 {
        self.rays.load(Ordering::Relaxed)
    }

    /// Times an encoder that is about to be submitted. The time includes any wait in the queue, which errs on the safe side.
    pub(super) fn time(&self, encoder: &wgpu::CommandEncoder, rays: u64) {
        #[cfg(test)]
        self.largest_submission.fetch_max(rays, Ordering::Relaxed);
        let (budget, most, start) = (self.rays.clone(), self.most, Instant::now());
        encoder.on_submitted_work_done(move || {
            budget.store(adapted(budget.load(Ordering::Relaxed), rays, start.elapsed()).min(most), Ordering::Relaxed);
        });
    }
}

/// The budget, once a submission of `rays` has taken `time`.
fn adapted(budget: u64, rays: u64, time: Duration) -> u64 {
    if time > TOO_SLOW {
        // A driver that was compiling, or a caller that was slow to ask for the result, looks slow too.
        let fitting = rays as f64 * (TOO_SLOW / 2).div_duration_f64(time);
        (fitting as u64).clamp(budget / 16, budget).max(LEAST)
    } else if time < TOO_SLOW / 4 && rays > budget / 4 {
        budget * 2
    } else {
        budget
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn submissions_settle_far_below_a_watchdog_whatever_a_ray_costs() {
        let mut budget = FIRST;
        for rays_a_second in [1e9, 3e7, 1e5, 2e6, 1e9] {
            let time_of = |rays: u64| Duration::from_secs_f64(rays as f64 / rays_a_second);
            (0..12).for_each(|_| budget = adapted(budget, budget, time_of(budget)));
            assert!((TOO_SLOW / 4..=TOO_SLOW).contains(&time_of(budget)), "{rays_a_second}: {budget}");
        }
    }

    #[test]
    fn a_small_submission_earns_nothing_and_one_stall_costs_a_few_doublings() {
        assert_eq!(adapted(FIRST, 1000, Duration::from_millis(1)), FIRST);
        assert_eq!(adapted(FIRST, 1000, Duration::from_secs(60)), FIRST / 16);
    }
}
