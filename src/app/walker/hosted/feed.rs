//! One guest's snapshots: what goes in them, and what they are deltas against.

use std::collections::{HashMap, VecDeque};

use crate::app::multiplayer::encode;
use crate::app::walker::active_level::ActiveLevel;
use crate::app::walker::protocol::{Acknowledgement, Baseline, Header, KEPT_SNAPSHOTS, Status};
use crate::world::EntityId;
use crate::world::replication::{Capture, Encoder, Occluders, OwnPlayer, Relevance};

/// The game's own rule is asked about each entity in one of so many snapshots, and about a new one at once.
const ASKED_EVERY: usize = 4;
/// A guest who has not acknowledged so many is held up, and gets one in so many ticks.
const STALLED: usize = 40;
const STALLED_INTERVAL: u32 = 30;

pub(super) struct Feed {
    relevance: Relevance,
    verdicts: HashMap<EntityId, Option<bool>, foldhash::fast::FixedState>,
    encoder: Encoder,
    baseline: Baseline,
    /// Each with whether it is a delta.
    unacknowledged: VecDeque<(Baseline, bool)>,
    count: usize,
}

impl Feed {
    pub fn new() -> Self {
        let (relevance, verdicts, baseline, unacknowledged) = Default::default();
        Self { relevance, verdicts, encoder: Encoder::new(), baseline, unacknowledged, count: 0 }
    }

    /// Does with those that have arrived what the guest has done, so that both have the same baseline.
    pub fn acknowledge(&mut self, arrived: &Acknowledgement) {
        let count = self.unacknowledged.iter().position(|(sent, _)| sent.table.tick == arrived.newest);
        let settled = self.unacknowledged.drain(..count.map_or(0, |last| last + 1));
        for (mut snapshot, is_delta) in settled.filter(|(sent, _)| arrived.has(sent.table.tick)) {
            if is_delta {
                snapshot.table.keep_fresher(&self.baseline.table);
            }
            self.baseline = snapshot;
        }
    }

    pub fn wants(&self, tick: u32) -> bool {
        let is_long_ago = |(last, _): &(Baseline, bool)| tick - last.table.tick >= STALLED_INTERVAL;
        self.unacknowledged.len() < STALLED || self.unacknowledged.back().is_some_and(is_long_ago)
    }

    /// For the player that the level is turned to. It may cast so many `rays`.
    pub fn snapshot(
        &mut self,
        active: &mut ActiveLevel,
        (capture, occluders, rays): (&Capture, &Occluders, usize),
        header: Header,
        status: &Status,
    ) -> Vec<u8> {
        self.count += 1;
        self.ask_game(active, capture);
        // The guest may have let go of a baseline that is so old.
        if self.unacknowledged.len() + 1 >= KEPT_SNAPSHOTS {
            (self.baseline, self.unacknowledged) = Default::default();
        }
        let (played, world) = (active.played(), &active.world);
        let eye = match world.is_flat() {
            true => played.camera.look_at.or(world.position_of(active.player)).unwrap_or_default(),
            false => played.camera(1.0).eye,
        };
        let figure = world.figure_of(active.player);
        let rule = |id| if id == figure { Some(true) } else { *self.verdicts.get(&id)? };
        let is_sent = self.relevance.select((world, capture, occluders), eye, rays, rule);
        let (bits, table) = self.encoder.encode(capture, &is_sent, eye, &self.baseline.table);
        let parts = [encode(&OwnPlayer::of(world, active.player)), status.encoded()];
        let message = self.baseline.write(header, &parts, &bits);
        self.unacknowledged.push_back((Baseline { table, parts }, self.baseline.table.tick != 0));
        message
    }

    fn ask_game(&mut self, active: &mut ActiveLevel, capture: &Capture) {
        if active.has_relevance_rule() {
            self.verdicts.retain(|&id, _| active.world.get(id).is_some());
            let is_due = |(index, id): &(usize, EntityId)| {
                (index + self.count).is_multiple_of(ASKED_EVERY) || !self.verdicts.contains_key(id)
            };
            let asked: Vec<_> = capture.ids().enumerate().filter(is_due).map(|(_, id)| id).collect();
            self.verdicts.extend(asked.iter().copied().zip(active.relevance(&asked)));
        }
    }
}
