//! A table as bits: how it differs from a baseline that has been extrapolated to its tick.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};
use glam::IVec3;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::motion::{Motion, Track};
use super::table::{Record, Table};

pub(super) const MOST_SLOTS: u32 = 1 << 19;

/// What happens to a slot.
pub(super) const RESET: u8 = 0;
pub(super) const REMOVE: u8 = 1;
pub(super) const MOVE: u8 = 2;
pub(super) const CHANGE: u8 = 3;

pub(super) struct Writer {
    bits: BitWriter<Vec<u8>, BigEndian>,
    pub count: usize,
    next_slot: u32,
}

impl Writer {
    pub fn new() -> Self {
        Self { bits: BitWriter::new(Vec::new()), count: 0, next_slot: 0 }
    }

    /// Slots have to come in order.
    pub fn begin(&mut self, slot: u32, what: u8) {
        self.number(slot + 1 - self.next_slot);
        self.put(2, what.into());
        self.next_slot = slot + 1;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.number(0);
        self.bits.byte_align().expect("it is in memory");
        self.bits.into_writer()
    }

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

    pub fn part<T: Serialize>(&mut self, new: &Arc<T>, old: Option<&Arc<T>>) {
        let is_new = old.is_none_or(|old| !Arc::ptr_eq(old, new));
        self.put(1, is_new.into());
        if is_new {
            let bytes = postcard::to_stdvec(&**new).expect("it is plain data");
            self.number(bytes.len() as u32);
            bytes.into_iter().for_each(|byte| self.put(8, byte.into()));
        }
    }

    pub fn correction(&mut self, correction: Option<Correction>) {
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
pub(super) struct Correction {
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
    pub fn of(error: IVec3, rate_error: IVec3, tolerance: f32) -> Option<Self> {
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

pub(super) fn corrected(motion: Motion, [position, rotation]: [Option<Correction>; 2]) -> Motion {
    Motion {
        position: Correction::apply(position, motion.position),
        rotation: Correction::apply(rotation, motion.rotation),
    }
}

pub(super) fn extrapolated(record: &Option<Record>, ticks: i32) -> Option<Record> {
    record.as_ref().map(|record| Record { motion: record.motion.after(ticks), ..record.clone() })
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
                corrected: tick,
            }),
        };
        let correct = |record: Record| -> io::Result<_> {
            let motion = corrected(record.motion, [reader.correction()?, reader.correction()?]);
            Ok(Record { motion, corrected: tick, ..record })
        };
        slots.push((slot, record.map(correct).transpose()?));
    }
    slots.extend(olds);
    Ok(Table { tick, slots })
}
