//! The snapshots that have come, and the moment among them that is shown.
//!
//! That moment is as recent as it can be while there is nearly always a later snapshot to interpolate to. So it falls
//! further behind on a link that loses or delays them, and catches up on a good one.

use std::collections::VecDeque;

use crate::app::walker::protocol::{Acknowledgement, Baseline, Header, KEPT_SNAPSHOTS, Status};
use crate::engine::Step;
use crate::world::replication::{OwnPlayer, Table};

/// The steps over which the least lead is found, and the ticks that it should be.
const PERIOD: u32 = 60;
const LEAD: f64 = 0.5;
/// The most by which the clock runs fast or slow.
const DRIFT: f64 = 0.15;
/// With a greater lead in ticks, or with so many too few, the clock jumps.
const FARTHEST: [f64; 2] = [45.0, 9.0];

#[derive(Default)]
pub(super) struct Timeline {
    /// From the oldest, each with the world's time.
    snapshots: VecDeque<(Baseline, f64)>,
    /// The newest one's.
    baseline: u32,
    /// In ticks.
    shown: f64,
    /// The steps of this period so far, and the least by which the newest snapshot has led in one.
    period: (u32, f64),
    /// The ticks that the clock has still to gain.
    debt: f64,
}

impl Timeline {
    pub fn newest(&self) -> u32 {
        self.snapshots.back().map_or(0, |(newest, _)| newest.table.tick)
    }

    pub fn acknowledgement(&self) -> Acknowledgement {
        let (newest, ticks) = (self.newest(), self.snapshots.iter().map(|(it, _)| it.table.tick));
        let others = ticks.filter(|&tick| self.baseline != 0 && (self.baseline + 1..newest).contains(&tick));
        Acknowledgement { newest, ages: others.map(|tick| newest - tick).collect() }
    }

    pub fn shown(&self) -> f64 {
        self.shown
    }

    /// None for a snapshot that is late, or cannot be read.
    pub fn add(&mut self, header: &Header, bits: &[u8]) -> Option<(OwnPlayer, Status)> {
        let (empty, mut known) = (Baseline::default(), self.snapshots.iter().map(|(known, _)| known));
        let baseline = if header.baseline == 0 { &empty } else { known.find(|it| it.table.tick == header.baseline)? };
        let is_sound = header.tick > self.newest() && (0.0..1e9).contains(&header.time);
        let (mut snapshot, own, status) = is_sound.then(|| baseline.read(header, bits))??;
        match self.snapshots.back() {
            None => self.shown = f64::from(header.tick) - 1.0,
            Some((last, _)) if header.baseline != 0 => snapshot.table.keep_fresher(&last.table),
            Some(_) => {}
        }
        self.baseline = header.baseline;
        self.snapshots.push_back((snapshot, header.time));
        let is_spent = |next: &(Baseline, f64)| f64::from(next.0.table.tick) <= self.shown.min(header.baseline.into());
        while self.snapshots.len() > KEPT_SNAPSHOTS || self.snapshots.get(1).is_some_and(is_spent) {
            self.snapshots.pop_front();
        }
        Some((own, status))
    }

    /// Takes a step. Gives the tables on each side of the moment, its ticks after the first, and the world's time then.
    pub fn advance(&mut self, is_waiting: bool) -> Option<(&Table, Option<&Table>, f32, f64)> {
        let (newest, gain) = (f64::from(self.newest()), self.debt.clamp(-DRIFT, DRIFT));
        (self.shown, self.debt) = ((self.shown + 1.0 + gain).min(newest + FARTHEST[1]), self.debt - gain);
        if newest - self.shown > FARTHEST[0] {
            (self.shown, self.period, self.debt) = (newest - 3.0, (0, 0.0), 0.0);
        }
        let lead = newest - self.shown;
        self.period = ((self.period.0 + 1) % PERIOD, if self.period.0 == 0 { lead } else { self.period.1.min(lead) });
        if self.period.0 == 0 {
            // A good second may be luck, so it catches up by halves.
            self.debt = (self.period.1 - LEAD).min((self.period.1 - LEAD) / 2.0);
        }

        let place = self.snapshots.iter().rposition(|(it, _)| f64::from(it.table.tick) <= self.shown).unwrap_or(0);
        let ((from, time), next) = (self.snapshots.get(place)?, self.snapshots.get(place + 1));
        let ticks = (self.shown - f64::from(from.table.tick)).max(0.0);
        let pace = match next {
            Some((to, later)) => (later - time) / f64::from(to.table.tick - from.table.tick),
            None => f64::from(Step::SECONDS) * f64::from(!is_waiting),
        };
        Some((&from.table, next.map(|(to, _)| &to.table), ticks as f32, time + pace * ticks))
    }
}
