//! A table as bits: how it differs from a baseline that has been extrapolated to its tick.
//!
//! A moving entity is left out while the extrapolation is near enough, and else corrected in steps of about that tolerance.
//! The tolerance grows with distance, and rate control scales it so that any number of entities fits the budget. What is at rest is exact.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};
use glam::{IVec3, Vec3};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::capture::{Capture, Captured};
use super::motion::{Motion, TURN, Track, quantum, wrapped};
use super::table::{Record, Table};

/// The bytes of motion that a table aims for; and those of all kinds after which the rest waits for the next.
const BUDGET: f32 = 680.0;
const LONGEST: usize = 8000;
/// The tolerance over the distance, when there are bytes to spare. On the canvas, all counts as so many metres away.
const TOLERANCE: f32 = 1e-3;
const FLAT_DISTANCE: f32 = 16.0;
const COARSEST: f32 = 1000.0;
pub(super) const MOST_SLOTS: u32 = 1 << 19;

/// What happens to a slot.
const RESET: u8 = 0;
const REMOVE: u8 = 1;
const MOVE: u8 = 2;
const CHANGE: u8 = 3;

struct Writer {
    bits: BitWriter<Vec<u8>, BigEndian>,
    count: usize,
}

impl Writer {
    fn put(&mut self, bits: u32, value: u64) {
        self.bits.write_var(bits, value).expect("it fits, and is in memory");
        self.count += bits as usize;
    }

    /// An exponential Golomb code, in which small numbers are short.
    fn number(&mut self, number: u32) {
        let code = u64::from(number) + 1;
        self.put(code.ilog2(), 0);
        self.put(code.ilog2() + 1, code);
    }

    fn signed(&mut self, number: i32) {
        self.number((number << 1 ^ number >> 31).cast_unsigned());
    }

    fn part<T: Serialize>(&mut self, new: &Arc<T>, old: Option<&Arc<T>>) {
        let is_new = old.is_none_or(|old| !Arc::ptr_eq(old, new));
        self.put(1, is_new.into());
        if is_new {
            let bytes = postcard::to_stdvec(&**new).expect("it is plain data");
            self.number(bytes.len() as u32);
            bytes.into_iter().for_each(|byte| self.put(8, byte.into()));
        }
    }

    fn correction(&mut self, correction: Option<Correction>) {
        self.put(1, correction.is_some().into());
        let Some(Correction { shift, value, rate }) = correction else { return };
        self.put(4, shift.into());
        for axis in 0..3 {
            let has_any = (value[axis], rate[axis]) != (0, 0);
            self.put(1, has_any.into());
            if has_any {
                self.signed(value[axis]);
                self.signed(rate[axis]);
            }
        }
    }
}

struct Reader<'a>(BitReader<&'a [u8], BigEndian>);

impl Reader<'_> {
    fn number(&mut self) -> io::Result<u32> {
        let length = Some(self.0.read_unary::<1>()?).filter(|&length| length <= 32).ok_or(ErrorKind::InvalidData)?;
        Ok(((1 << length | self.0.read_var::<u64>(length)?) - 1) as u32)
    }

    fn signed(&mut self) -> io::Result<i32> {
        self.number().map(|code| (code >> 1).cast_signed() ^ -(code & 1).cast_signed())
    }

    fn part<T: DeserializeOwned>(&mut self, old: Option<&Arc<T>>) -> io::Result<Arc<T>> {
        if !self.0.read_bit()? {
            return Ok(old.ok_or(ErrorKind::InvalidData)?.clone());
        }
        let bytes = (0..self.number()?).map(|_| self.0.read_to::<u8>()).collect::<io::Result<Vec<_>>>()?;
        postcard::from_bytes(&bytes).map(Arc::new).map_err(io::Error::other)
    }

    fn correction(&mut self) -> io::Result<Option<Correction>> {
        if !self.0.read_bit()? {
            return Ok(None);
        }
        let mut correction = Correction { shift: self.0.read_var(4)?, value: IVec3::ZERO, rate: IVec3::ZERO };
        for axis in 0..3 {
            if self.0.read_bit()? {
                (correction.value[axis], correction.rate[axis]) = (self.signed()?, self.signed()?);
            }
        }
        Ok(Some(correction))
    }
}

/// What to add to a track, in steps of 2 to the power of `shift`.
#[derive(Clone, Copy)]
struct Correction {
    shift: u32,
    value: IVec3,
    rate: IVec3,
}

impl Correction {
    /// A rate's step is as much as strays by a value's step in 8 ticks. Without a shift, both are exact.
    fn rate_shift(shift: u32) -> u32 {
        shift + shift.min(1)
    }

    /// None if the value's `error` is within the tolerance. With one of 0, the rate has to be right too.
    fn of(error: IVec3, rate_error: IVec3, tolerance: f32) -> Option<Self> {
        let is_near =
            error.as_vec3().abs().max_element() <= tolerance && (tolerance > 0.0 || rate_error == IVec3::ZERO);
        let shift = (tolerance as u32).max(1).ilog2().min(15);
        let in_steps = |error: IVec3, shift: u32| error.wrapping_add(IVec3::splat(1 << shift >> 1)) >> shift;
        (!is_near).then(|| Self {
            shift,
            value: in_steps(error, shift),
            rate: in_steps(rate_error, Self::rate_shift(shift)),
        })
    }

    fn apply(this: Option<Self>, track: Track) -> Track {
        this.map_or(track, |Self { shift, value, rate }| Track {
            value: track.value.wrapping_add(value << shift),
            rate: track.rate.wrapping_add(rate << Self::rate_shift(shift)),
        })
    }
}

fn corrected(motion: Motion, [position, rotation]: [Option<Correction>; 2]) -> Motion {
    Motion {
        position: Correction::apply(position, motion.position),
        rotation: Correction::apply(rotation, motion.rotation),
    }
}

fn extrapolated(record: &Option<Record>, ticks: i32) -> Option<Record> {
    record.as_ref().map(|record| Record { motion: record.motion.after(ticks), ..record.clone() })
}

/// Writes one guest's tables.
pub(crate) struct Encoder {
    /// What the tolerances are multiplied by.
    coarseness: f32,
}

impl Encoder {
    pub fn new() -> Self {
        Self { coarseness: 1.0 }
    }

    /// Gives the bytes, and the table that the guest will make of them. `is_sent` goes with the capture's slots.
    pub fn encode(&mut self, capture: &Capture, is_sent: &[bool], eye: Vec3, baseline: &Table) -> (Vec<u8>, Table) {
        let (mut writer, ticks) = (
            Writer { bits: BitWriter::new(Vec::new()), count: 0 },
            capture.tick.wrapping_sub(baseline.tick).cast_signed(),
        );
        let mut table = Table { tick: capture.tick, slots: Vec::with_capacity(capture.slots.len()) };
        let wanted =
            capture.slots.iter().zip(is_sent).map(|((slot, it), &is_sent)| (*slot, it.as_ref().filter(|_| is_sent)));
        let mut news = wanted.filter(|(slot, captured)| captured.is_some() || *slot < capture.originals).peekable();
        let (mut olds, mut next_slot, mut motion_bits) = (baseline.slots.iter().peekable(), 0, 0);
        while let Some(slot) = [news.peek().map(|new| new.0), olds.peek().map(|old| old.0)].into_iter().flatten().min()
        {
            let old = olds.next_if(|old| old.0 == slot).map(|(_, old)| extrapolated(old, ticks));
            let new = news.next_if(|new| new.0 == slot).map(|(_, new)| new);
            let mut begin = |writer: &mut Writer, what: u8| {
                writer.number(slot + 1 - std::mem::replace(&mut next_slot, slot + 1));
                writer.put(2, what.into());
            };
            let entry = match (new, old) {
                (_, old) if writer.count > 8 * LONGEST => old,
                (Some(None), Some(None)) => Some(None),
                (None | Some(None), _) => {
                    begin(&mut writer, if new.is_some() { REMOVE } else { RESET });
                    new.map(|_| None)
                }
                (Some(Some(new)), old) => {
                    let (old, Record { description, appearance, .. }) = (old.flatten(), &new.record);
                    let is_same = |old: &Record| {
                        Arc::ptr_eq(&old.description, description) && Arc::ptr_eq(&old.appearance, appearance)
                    };
                    let (has_changed, guess) =
                        (!old.as_ref().is_some_and(is_same), old.as_ref().map(|it| it.motion).unwrap_or_default());
                    let corrections = self.corrections(capture, new, guess, eye);
                    let start = writer.count;
                    if has_changed {
                        begin(&mut writer, CHANGE);
                        writer.part(description, old.as_ref().map(|old| &old.description));
                        writer.part(appearance, old.as_ref().map(|old| &old.appearance));
                    } else if corrections.iter().any(Option::is_some) {
                        begin(&mut writer, MOVE);
                    }
                    if writer.count > start {
                        corrections.into_iter().for_each(|correction| writer.correction(correction));
                        motion_bits +=
                            if has_changed || new.record.motion.is_at_rest() { 0 } else { writer.count - start };
                    }
                    let unchanged = old.filter(|_| !has_changed).unwrap_or_else(|| new.record.clone());
                    Some(Some(Record { motion: corrected(guess, corrections), ..unchanged }))
                }
            };
            table.slots.extend(entry.map(|entry| (slot, entry)));
        }
        writer.number(0);
        writer.bits.byte_align().expect("it is in memory");
        let load = motion_bits as f32 / 8.0 / BUDGET;
        self.coarseness = (self.coarseness * load.sqrt().clamp(0.9, 2.0)).clamp(1.0, COARSEST);
        (writer.bits.into_writer(), table)
    }

    /// A turn matters as much as it moves the entity's corners.
    fn corrections(&self, capture: &Capture, new: &Captured, guess: Motion, eye: Vec3) -> [Option<Correction>; 2] {
        let (Motion { position, rotation }, metre) = (new.record.motion, capture.metre);
        let radius = (new.bounds.size().length() / 2.0).max(metre / 4.0);
        let distance = if capture.is_flat { FLAT_DISTANCE * metre } else { eye.distance(new.bounds.center()) - radius };
        let tolerance =
            if new.record.motion.is_at_rest() { 0.0 } else { self.coarseness * TOLERANCE * distance.max(2.0 * metre) };
        let turn_tolerance = (tolerance / radius).min(0.5) * (TURN as f32 / std::f32::consts::TAU);
        let errors =
            |track: Track, guess: Track| (track.value.wrapping_sub(guess.value), track.rate.wrapping_sub(guess.rate));
        let ((moved, speed), (turned, spin)) = (errors(position, guess.position), errors(rotation, guess.rotation));
        [
            Correction::of(moved, speed, tolerance / quantum(metre)),
            Correction::of(wrapped(turned), spin, turn_tolerance),
        ]
    }
}

/// The table of a `tick`, from the bytes that were written against this baseline.
pub(crate) fn decode(bytes: &[u8], tick: u32, baseline: &Table) -> io::Result<Table> {
    let (mut reader, ticks) = (Reader(BitReader::new(bytes)), tick.wrapping_sub(baseline.tick).cast_signed());
    let mut olds = baseline.slots.iter().map(|(slot, old)| (*slot, extrapolated(old, ticks))).peekable();
    let (mut slots, mut next_slot) = (Vec::with_capacity(baseline.slots.len()), 0_u32);
    while let Some(gap) = reader.number()?.checked_sub(1) {
        let slot = next_slot.checked_add(gap).filter(|&slot| slot < MOST_SLOTS).ok_or(ErrorKind::InvalidData)?;
        next_slot = slot + 1;
        slots.extend(std::iter::from_fn(|| olds.next_if(|old| old.0 < slot)));
        let old = olds.next_if(|old| old.0 == slot).and_then(|(_, old)| old);
        let record = match reader.0.read_var(2)? {
            RESET => continue,
            REMOVE => None,
            MOVE => Some(old.ok_or(ErrorKind::InvalidData)?),
            _ => Some(Record {
                description: reader.part(old.as_ref().map(|old| &old.description))?,
                appearance: reader.part(old.as_ref().map(|old| &old.appearance))?,
                motion: old.map(|old| old.motion).unwrap_or_default(),
            }),
        };
        let correct = |record: Record| -> io::Result<_> {
            Ok(Record { motion: corrected(record.motion, [reader.correction()?, reader.correction()?]), ..record })
        };
        slots.push((slot, record.map(correct).transpose()?));
    }
    slots.extend(olds);
    Ok(Table { tick, slots })
}
