//! Bandwidth estimation. How fast the terminal really takes bytes decides when the next frame is sent, and how large it is.
//!
//! A terminal that answers is asked after each frame, and its answer times the whole way, through any SSH buffers. Of one
//! that does not, all we can see is a write that waits. Times are in seconds, from any moment.

use std::collections::VecDeque;
use std::time::Duration;

/// Bytes a second, until there is a measurement, and at the least.
const FIRST_RATE: f64 = 1e6;
const LEAST_RATE: f64 = 2e3;
/// The share of the link that is used, so that its queues stay empty.
const LOAD: f64 = 0.85;
/// A smaller frame is over too soon to time.
const LEAST_TIMED: usize = 512;
/// How much of its weight a measurement keeps at the next.
const MEMORY: f64 = 0.75;
/// A write that takes longer than this has filled the system's buffers, which then need about twice as long to empty.
const CONGESTED: f64 = 0.05;
/// After that, the seconds of full frames until the old rate is tried again.
const RECOVERY: f64 = 12.0;
/// Frames stop while an answer is this late, and go on without it when it is taken for lost.
const LATE: f64 = 0.15;
const LOST: f64 = 5.0;

/// How the writing of a frame went.
pub(super) struct WriteTiming {
    pub time: Duration,
    /// What was written after the first wait, at the terminal's own pace, and how long that took.
    pub bytes_when_full: usize,
    pub time_when_full: Duration,
}

#[derive(Debug)]
pub(super) struct BandwidthEstimator {
    /// The rate that the user gave.
    given: Option<f64>,
    capacity: f64,
    /// When all that was sent should have been taken.
    busy_until: f64,
    unwritten: u32,
    /// The shortest wait for an answer, once there has been one.
    round_trip: Option<f64>,
    /// When each frame that awaits its answer was sent, and its bytes.
    unanswered: VecDeque<(f64, usize)>,
    last_answer: f64,
    /// The bytes and the seconds of recent frames, the newest weighing most.
    measured: (f64, f64),
    /// The seconds of frames since a write last waited, if one has.
    recovered: Option<f64>,
}

impl BandwidthEstimator {
    pub fn new() -> Self {
        Self {
            given: None,
            capacity: FIRST_RATE,
            busy_until: 0.0,
            unwritten: 0,
            round_trip: None,
            unanswered: VecDeque::new(),
            last_answer: 0.0,
            measured: (0.0, 0.0),
            recovered: None,
        }
    }

    pub fn set_rate(&mut self, rate: f64) {
        self.given = Some(rate.max(1.0));
    }

    /// The bytes a second to send.
    pub fn rate(&self) -> f64 {
        let probing =
            self.recovered.filter(|_| self.round_trip.is_none()).map_or(0.0, |seconds| (seconds / RECOVERY).powi(4));
        self.given.unwrap_or((self.capacity * (LOAD + (1.0 - LOAD) * probing)).clamp(LEAST_RATE, 1e10))
    }

    /// Whether a frame that takes `lead` seconds to make would then find the way clear.
    pub fn is_ready(&self, now: f64, lead: f64) -> bool {
        let wait = self
            .unanswered
            .front()
            .map(|&(sent, bytes)| now - sent - self.round_trip.unwrap_or(0.0) - bytes as f64 / self.rate());
        self.unwritten <= 1 && now + lead >= self.busy_until && !wait.is_some_and(|wait| (LATE..LOST).contains(&wait))
    }

    pub fn unanswered(&self) -> usize {
        self.unanswered.len()
    }

    /// From now on, each frame ends in a question.
    pub fn start_asking(&mut self, round_trip: f64) {
        self.round_trip = Some(round_trip);
    }

    pub fn round_trip(&self) -> Option<f64> {
        self.round_trip
    }

    pub fn sent(&mut self, bytes: usize, now: f64) {
        let seconds = bytes as f64 / self.rate();
        self.busy_until = self.busy_until.max(now) + seconds;
        self.unwritten += 1;
        match (self.round_trip, &mut self.recovered) {
            (Some(round_trip), _) => {
                self.unanswered.retain(|&(sent, _)| now - sent < round_trip + 2.0 * LOST);
                self.unanswered.push_back((now, bytes));
            }
            (None, Some(recovered)) => *recovered += seconds,
            (None, None) => {}
        }
    }

    pub fn written(&mut self, written: &WriteTiming, now: f64) {
        self.unwritten = self.unwritten.saturating_sub(1);
        if self.round_trip.is_some() {
            return;
        }
        if written.time.as_secs_f64() > CONGESTED {
            let rate = written.bytes_when_full as f64 / written.time_when_full.as_secs_f64();
            self.capacity = if written.time_when_full.as_secs_f64() > CONGESTED { rate } else { 0.9 * self.rate() };
            (self.recovered, self.busy_until) = (Some(0.0), self.busy_until.max(now + 2.0 * CONGESTED));
        } else if self.recovered.is_none() && self.busy_until - now > 0.01 {
            // The frame was a large one, and went at once.
            self.capacity *= 1.5;
        }
    }

    pub fn answered(&mut self, now: f64) {
        let (Some((sent, bytes)), Some(round_trip)) = (self.unanswered.pop_front(), self.round_trip) else { return };
        self.round_trip = Some(round_trip.min(now - sent));
        let seconds = now - std::mem::replace(&mut self.last_answer, now).max(sent + round_trip);
        if bytes >= LEAST_TIMED {
            self.measured = (MEMORY * self.measured.0 + bytes as f64, MEMORY * self.measured.1 + seconds.max(0.0));
            self.capacity = self.measured.0 / self.measured.1.max(1e-4);
        }
        let waiting: usize = self.unanswered.iter().map(|&(_, bytes)| bytes).sum();
        if self.given.is_none() {
            self.busy_until = now - round_trip + waiting as f64 / self.rate();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays a link that has a deep buffer and a round trip of 60 ms. Gives, for its last five seconds, the share of it
    /// that was used and the longest that a frame took to arrive.
    fn simulate(rate_at: impl Fn(f64) -> f64) -> (f64, f64) {
        let (mut estimator, mut answers, mut free_at) = (BandwidthEstimator::new(), VecDeque::new(), 0.0_f64);
        let (mut carried, mut slowest) = (0.0, 0.0_f64);
        estimator.start_asking(0.06);
        for now in (0..600).map(|frame| f64::from(frame) / 30.0) {
            while let Some(time) = answers.pop_front_if(|time| *time <= now) {
                estimator.answered(time);
            }
            if estimator.is_ready(now, 1.0 / 30.0) {
                let bytes = estimator.rate() / 30.0;
                estimator.sent(bytes as usize, now);
                estimator.written(
                    &WriteTiming { time: Duration::ZERO, bytes_when_full: 0, time_when_full: Duration::ZERO },
                    now,
                );
                free_at = free_at.max(now) + bytes / rate_at(now);
                answers.push_back(free_at + 0.06);
                if now >= 15.0 {
                    (carried, slowest) = (carried + bytes, slowest.max(free_at - now));
                }
            }
        }
        (carried / 5.0 / rate_at(20.0), slowest)
    }

    #[test]
    fn a_link_is_mostly_used_and_never_queued_whether_it_is_steady_slows_or_speeds_up() {
        for [before, after] in [[125e3, 125e3], [2e6, 125e3], [2e4, 5e6]] {
            let (used, slowest) = simulate(|now| if now < 5.0 { before } else { after });
            assert!((0.75..1.0).contains(&used) && slowest < 0.07, "{before} to {after}: {used} {slowest}");
        }
    }

    #[test]
    fn a_write_that_waits_sets_the_rate_and_a_given_rate_stands() {
        let written = WriteTiming {
            time: Duration::from_millis(300),
            bytes_when_full: 25_000,
            time_when_full: Duration::from_millis(200),
        };
        for (given, rate) in [(None, LOAD * 125e3), (Some(5e3), 5e3)] {
            let mut estimator = BandwidthEstimator::new();
            if let Some(rate) = given {
                estimator.set_rate(rate);
            }
            estimator.sent(40_000, 0.0);
            estimator.written(&written, 0.3);
            assert!(
                (estimator.rate() - rate).abs() < 1.0
                    && !estimator.is_ready(0.3, 0.03)
                    && estimator.is_ready(8.0, 0.03)
            );
        }
    }
}
