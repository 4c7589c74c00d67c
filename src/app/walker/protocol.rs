//! The messages of a hosted game of levels and scripts. They are encoded with postcard.

use serde::{Deserialize, Serialize};

use super::interface::Readout;
use crate::app::multiplayer::{decode, encode};
use crate::input::ActionState;
use crate::net::{diff, patch};
use crate::script::ScriptedCamera;
use crate::world::replication::{self, OwnPlayer, PackedCommand, Table, WorldSettings};

/// Each side keeps so many snapshots as baselines.
pub const KEPT_SNAPSHOTS: usize = 96;
/// A message repeats up to so many intents that the host is not known to have.
pub const MOST_INTENTS: usize = 64;
/// So that a snapshot fits in an unreliable message.
const LONGEST_STATUS: usize = 48 << 10;
pub const LONGEST_CHAT: usize = 200;

/// What a player does in one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub command: PackedCommand,
    pub actions: Vec<ActionState>,
}

/// From a guest in each step, unreliably.
#[derive(Debug, Serialize, Deserialize)]
pub struct Intents {
    /// Counts the levels that have been entered, so that what is late for one is not taken for the next.
    pub epoch: u32,
    pub acknowledged: Acknowledgement,
    /// The tick that was on the screen at the last intent.
    pub seen: u32,
    /// The number of the first intent. They count from 0 in each epoch.
    pub first: u32,
    /// Each with how many times it comes in a row.
    pub runs: Vec<(u8, Intent)>,
}

/// The snapshots that have come since the newest one's baseline.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Acknowledgement {
    /// The newest one's tick, and by how many ticks each of the others is older.
    pub newest: u32,
    pub ages: Vec<u32>,
}

impl Acknowledgement {
    pub fn has(&self, tick: u32) -> bool {
        self.ages.iter().take(KEPT_SNAPSHOTS).chain([&0]).any(|&age| self.newest.checked_sub(age) == Some(tick))
    }
}

/// From a guest, reliably.
#[derive(Debug, Serialize, Deserialize)]
pub enum Deed {
    /// A row of the oldest window that is open.
    Choose {
        epoch: u32,
        row: usize,
    },
    Say(String),
}

/// What a row of a screen does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Does {
    AskHost,
    Options,
    Quit,
}

/// From the host, reliably. A message is a tick and a list of these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    /// With the level's name in the pack, and the names of the actions.
    Enter {
        epoch: u32,
        level: String,
        actions: Vec<String>,
        may_fly: bool,
    },
    Say(String),
    Error(String),
    Sound {
        name: String,
        at: Option<glam::Vec3>,
        volume: f32,
        pitch: f32,
    },
    Music(Option<String>),
    Screen {
        name: String,
        title: String,
        text: String,
        rows: Vec<(String, Does)>,
    },
    Dialogue {
        speaker: Option<String>,
        text: String,
        choices: Vec<String>,
    },
}

/// All that one player is shown, besides the entities.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Whether the game stands still, since every player is under a window.
    pub is_waiting: bool,
    pub camera: ScriptedCamera,
    pub shake: f32,
    /// Whether it is to black, and how far it has got.
    pub fade: Option<(bool, f32)>,
    pub settings: WorldSettings,
    pub readout: Readout,
}

impl Status {
    /// A HUD that would make it too long is left out.
    pub fn encoded(&self) -> Vec<u8> {
        let without_hud = || encode(&Self { readout: Readout::default(), ..self.clone() });
        Some(encode(self)).filter(|bytes| bytes.len() <= LONGEST_STATUS).unwrap_or_else(without_hud)
    }
}

/// The start of a snapshot, which is sent unreliably. The table's bits follow.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Header {
    pub epoch: u32,
    pub tick: u32,
    /// The tick of the snapshot that it is a delta against, or 0 for none.
    pub baseline: u32,
    /// The world's.
    pub time: f64,
    /// How many intents the host has, and how many of those it has carried out.
    pub received: u32,
    pub applied: u32,
    /// Deltas of the encoded `OwnPlayer` and `Status`.
    pub deltas: [Vec<u8>; 2],
}

/// A snapshot as both sides keep it.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub table: Table,
    /// The encoded `OwnPlayer` and `Status`.
    pub parts: [Vec<u8>; 2],
}

impl Baseline {
    /// `bits` are those of the table, against this baseline's.
    pub fn write(&self, mut header: Header, parts: &[Vec<u8>; 2], bits: &[u8]) -> Vec<u8> {
        (0..2).for_each(|part| diff(&self.parts[part], &parts[part], &mut header.deltas[part]));
        [&encode(&Header { baseline: self.table.tick, ..header }), bits].concat()
    }

    /// None if the snapshot is malformed.
    pub fn read(&self, header: &Header, bits: &[u8]) -> Option<(Self, OwnPlayer, Status)> {
        let [own, status] = [0, 1].map(|part| patch(&self.parts[part], &header.deltas[part], LONGEST_STATUS));
        let (parts, table) = ([own?, status?], replication::decode(bits, header.tick, &self.table).ok()?);
        let (own, status) = (decode(&parts[0]).filter(OwnPlayer::is_sound)?, decode(&parts[1])?);
        Some((Self { table, parts }, own, status))
    }
}
