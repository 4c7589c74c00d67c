//! Delta compression of bytes, against the newest that the other side has acknowledged.

use std::collections::VecDeque;

use octets::{Octets, OctetsMut};

use super::fragments::LONGEST_UNRELIABLE;

/// The states that a sender keeps while they are not acknowledged. A receiver keeps twice as many.
const KEPT: usize = 64;
/// A shorter run of equal bytes costs more to skip than to send.
const LEAST_SKIPPED: usize = 3;

fn put(bytes: &mut Vec<u8>, number: u64) {
    let mut room = [0; 8];
    OctetsMut::with_slice(&mut room).put_varint(number).expect("8 bytes hold any count");
    bytes.extend(&room[..octets::varint_len(number)]);
}

/// Adds to `delta` what turns `old` into `new`: the new length, and then runs of bytes to skip and to replace.
pub(crate) fn diff(old: &[u8], new: &[u8], delta: &mut Vec<u8>) {
    let is_same = |index: usize| new[index] == old.get(index).copied().unwrap_or(0);
    put(delta, new.len() as u64);
    let mut done = 0;
    while let Some(start) = (done..new.len()).find(|&index| !is_same(index)) {
        let starts_skip = |&index: &usize| (index..new.len().min(index + LEAST_SKIPPED)).all(is_same);
        let end = (start..new.len()).find(starts_skip).unwrap_or(new.len());
        put(delta, (start - done) as u64);
        put(delta, (end - start) as u64);
        delta.extend(&new[start..end]);
        done = end;
    }
}

/// None if the delta is malformed, or would give more than `longest` bytes.
pub(crate) fn patch(old: &[u8], delta: &[u8], longest: usize) -> Option<Vec<u8>> {
    let (mut delta, mut new, mut done) = (Octets::with_slice(delta), old.to_vec(), 0_usize);
    new.resize(usize::try_from(delta.get_varint().ok()?).ok().filter(|&length| length <= longest)?, 0);
    while delta.cap() > 0 {
        let start = done.checked_add(delta.get_varint().ok()?.try_into().ok()?)?;
        let run = delta.get_bytes_with_varint_length().ok()?;
        done = start.checked_add(run.len())?;
        new.get_mut(start..done)?.copy_from_slice(run.buf());
    }
    Some(new)
}

/// States count from 1. Number 0 is the empty one, which both sides have.
type Numbered = (u64, Vec<u8>);

#[derive(Default)]
pub(super) struct DeltaSender {
    baseline: Numbered,
    unacknowledged: VecDeque<Numbered>,
    count: u64,
}

impl DeltaSender {
    pub fn encode(&mut self, state: &[u8], message: &mut Vec<u8>) {
        self.count += 1;
        // The receiver may have let go of one that is so old.
        if self.count - self.baseline.0 >= 2 * KEPT as u64 {
            self.baseline = Numbered::default();
        }
        put(message, self.count);
        put(message, self.count - self.baseline.0);
        diff(&self.baseline.1, state, message);
        self.unacknowledged.drain(..self.unacknowledged.len().saturating_sub(KEPT - 1));
        self.unacknowledged.push_back((self.count, state.to_vec()));
    }

    pub fn acknowledge(&mut self, acknowledgement: &[u8]) {
        let number = Octets::with_slice(acknowledgement).get_varint().ok();
        if let Some(place) = self.unacknowledged.iter().position(|(known, _)| Some(*known) == number) {
            self.baseline = self.unacknowledged.drain(..=place).next_back().unwrap_or_default();
        }
    }
}

#[derive(Default)]
pub(super) struct DeltaReceiver {
    states: VecDeque<Numbered>,
    owes_acknowledgement: bool,
}

impl DeltaReceiver {
    /// The state, unless a newer one has come already.
    pub fn decode(&mut self, message: &[u8]) -> Option<&[u8]> {
        let mut header = Octets::with_slice(message);
        let number = header.get_varint().ok().filter(|&it| self.states.back().is_none_or(|newest| it > newest.0))?;
        let old = match number.checked_sub(header.get_varint().ok()?)? {
            0 => &[][..],
            baseline => &self.states.iter().find(|(known, _)| *known == baseline)?.1,
        };
        let state = patch(old, &message[header.off()..], LONGEST_UNRELIABLE)?;
        self.states.drain(..self.states.len().saturating_sub(2 * KEPT - 1));
        self.states.push_back((number, state));
        self.owes_acknowledgement = true;
        self.states.back().map(|(_, state)| &state[..])
    }

    pub fn take_acknowledgement(&mut self) -> Option<Vec<u8>> {
        let (number, _) = self.states.back().filter(|_| std::mem::take(&mut self.owes_acknowledgement))?;
        let mut acknowledgement = Vec::new();
        put(&mut acknowledgement, *number);
        Some(acknowledgement)
    }
}
