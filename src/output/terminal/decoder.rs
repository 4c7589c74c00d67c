//! A terminal's bytes as keys and replies.

use std::time::Duration;

use super::keyboard::Keyboard;
use super::replies::{self, Reply};
use super::sequences::{ESC, Splitter};
use crate::input::Event;

pub(super) enum Decoded {
    Event(Event),
    Reply(Reply),
}

#[derive(Default)]
pub(super) struct Decoder {
    splitter: Splitter,
    keyboard: Keyboard,
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Decoded> {
        let mut sequences = Vec::new();
        self.splitter.split(bytes, &mut sequences);
        sequences.iter().flat_map(|sequence| self.decode(sequence)).collect()
    }

    /// What an unfinished sequence comes to, once the input has been silent for long enough.
    pub fn pause(&mut self, silence: Duration) -> Vec<Decoded> {
        self.splitter.pause(silence).map_or(Vec::new(), |sequence| self.decode(&sequence))
    }

    fn decode(&mut self, sequence: &[u8]) -> Vec<Decoded> {
        // A reply may come right behind the Escape key.
        let (key, rest) = sequence.split_at(usize::from(sequence.starts_with(&[ESC, ESC])));
        let reply = replies::parse(rest);
        let events = self.keyboard.parse(if reply.is_some() { key } else { sequence });
        events.into_iter().map(Decoded::Event).chain(reply.map(Decoded::Reply)).collect()
    }
}
