//! Decides what one guest's table says.
//!
//! A moving entity is left out while the guest's extrapolation is near enough, and else corrected in steps of about that tolerance.
//! The tolerance grows with distance, and rate control scales it so that any number of entities fits the budget. What is at rest is exact.

use std::sync::Arc;

use glam::Vec3;

use super::capture::{Capture, Captured};
use super::codec::{CHANGE, Correction, MOVE, REMOVE, RESET, Writer, corrected, extrapolated};
use super::motion::{Motion, TURN, Track, quantum, wrapped};
use super::table::{Record, Table};

/// The bytes of motion that a table aims for; and those of all kinds after which the rest waits for the next.
const BUDGET: usize = 680;
const LONGEST: usize = 8000;
/// The tolerance over the distance, when there are bytes to spare. On the canvas, all counts as so many metres away.
const TOLERANCE: f32 = 1e-3;
const FLAT_DISTANCE: f32 = 16.0;
const COARSEST: f32 = 1000.0;

pub(crate) struct Encoder {
    /// What the tolerances are multiplied by.
    coarseness: f32,
    /// By slot: the motion that was last sent, and its tick.
    sent: Vec<(Motion, u32)>,
    /// Of this table: the bits of new corrections, and those that are left for repeats.
    load: usize,
    spare: usize,
}

impl Encoder {
    pub fn new() -> Self {
        Self { coarseness: 1.0, sent: Vec::new(), load: 0, spare: 0 }
    }

    /// Gives the bytes, and the table that the guest will make of them. `is_sent` goes with the capture's slots.
    pub fn encode(&mut self, capture: &Capture, is_sent: &[bool], eye: Vec3, baseline: &Table) -> (Vec<u8>, Table) {
        let (mut writer, ticks) = (Writer::new(), capture.tick.wrapping_sub(baseline.tick).cast_signed());
        let mut table = Table { tick: capture.tick, slots: Vec::with_capacity(capture.slots.len()) };
        let wanted =
            capture.slots.iter().zip(is_sent).map(|((slot, it), &is_sent)| (*slot, it.as_ref().filter(|_| is_sent)));
        let mut news = wanted.filter(|(slot, captured)| captured.is_some() || *slot < capture.originals).peekable();
        let mut olds = baseline.slots.iter().peekable();
        while let Some(slot) = [news.peek().map(|new| new.0), olds.peek().map(|old| old.0)].into_iter().flatten().min()
        {
            let old = olds.next_if(|old| old.0 == slot).map(|(_, old)| extrapolated(old, ticks));
            let new = news.next_if(|new| new.0 == slot).map(|(_, new)| new);
            let entry = match (new, old) {
                (_, old) if writer.count > 8 * LONGEST => old,
                (Some(None), Some(None)) => Some(None),
                (None | Some(None), _) => {
                    writer.begin(slot, if new.is_some() { REMOVE } else { RESET });
                    new.map(|_| None)
                }
                (Some(Some(new)), old) => {
                    let tolerances = self.tolerances(capture, new, eye);
                    Some(Some(self.update(&mut writer, new, old.flatten(), tolerances, [baseline.tick, capture.tick])))
                }
            };
            table.slots.extend(entry.map(|entry| (slot, entry)));
        }
        let load = std::mem::take(&mut self.load);
        let growth = (load as f32 / (8 * BUDGET) as f32).sqrt().clamp(0.9, 2.0);
        (self.coarseness, self.spare) =
            ((self.coarseness * growth).clamp(1.0, COARSEST), (8 * BUDGET).saturating_sub(load));
        (writer.finish(), table)
    }

    /// Writes what an entity needs, and gives the record that the guest will make of it.
    fn update(
        &mut self,
        writer: &mut Writer,
        new: &Captured,
        old: Option<Record>,
        tolerances: [f32; 2],
        [baseline, tick]: [u32; 2],
    ) -> Record {
        let (slot, Record { description, appearance, motion, .. }) = (new.id.index as usize, &new.record);
        let is_same =
            |old: &Record| Arc::ptr_eq(&old.description, description) && Arc::ptr_eq(&old.appearance, appearance);
        let (has_changed, guess) =
            (!old.as_ref().is_some_and(is_same), old.as_ref().map(|it| it.motion).unwrap_or_default());
        let needed = corrections(*motion, guess, tolerances);

        // The guest goes by a correction that is still on its way. While that holds, another only guards against its loss.
        self.sent.resize(self.sent.len().max(slot + 1), Default::default());
        let (sent, when) = self.sent[slot];
        let is_off = |corrections: [Option<Correction>; 2]| corrections.iter().any(Option::is_some);
        let is_news = match when > baseline {
            true => is_off(corrections(*motion, sent.after((tick - when).cast_signed()), tolerances)),
            false => is_off(needed),
        };
        let is_repeated = is_off(needed) && (motion.is_at_rest() || self.spare > 0);
        let start = writer.count;
        match old {
            Some(old) if !has_changed && !is_news && !is_repeated => return old,
            Some(_) if !has_changed => writer.begin(new.id.index, MOVE),
            _ => {
                writer.begin(new.id.index, CHANGE);
                writer.part(description, old.as_ref().map(|old| &old.description));
                writer.part(appearance, old.as_ref().map(|old| &old.appearance));
            }
        }
        needed.into_iter().for_each(|correction| writer.correction(correction));
        match (has_changed || motion.is_at_rest(), is_news) {
            (true, _) => {}
            (false, true) => self.load += writer.count - start,
            (false, false) => self.spare = self.spare.saturating_sub(writer.count - start),
        }
        self.sent[slot] = (corrected(guess, needed), tick);
        Record { motion: self.sent[slot].0, corrected: tick, ..new.record.clone() }
    }

    /// Of its position and its rotation, in their units. A turn matters as much as it moves the entity's corners.
    fn tolerances(&self, capture: &Capture, new: &Captured, eye: Vec3) -> [f32; 2] {
        let metre = capture.metre;
        let radius = (new.bounds.size().length() / 2.0).max(metre / 4.0);
        let distance = if capture.is_flat { FLAT_DISTANCE * metre } else { eye.distance(new.bounds.center()) - radius };
        let tolerance =
            if new.record.motion.is_at_rest() { 0.0 } else { self.coarseness * TOLERANCE * distance.max(2.0 * metre) };
        [tolerance / quantum(metre), (tolerance / radius).min(0.5) * (TURN as f32 / std::f32::consts::TAU)]
    }
}

fn corrections(motion: Motion, guess: Motion, tolerances: [f32; 2]) -> [Option<Correction>; 2] {
    let errors =
        |track: Track, guess: Track| (track.value.wrapping_sub(guess.value), track.rate.wrapping_sub(guess.rate));
    let ((moved, speed), (turned, spin)) =
        (errors(motion.position, guess.position), errors(motion.rotation, guess.rotation));
    [Correction::of(moved, speed, tolerances[0]), Correction::of(wrapped(turned), spin, tolerances[1])]
}
