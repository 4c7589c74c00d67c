//! One level at a guest: its replica, and the intents that the host has yet to carry out.

use std::collections::VecDeque;

use super::timeline::Timeline;
use crate::app::walker::played::Played;
use crate::app::walker::protocol::{Header, Intent, Intents, MOST_INTENTS, Status};
use crate::input::Input;
use crate::level::Level;
use crate::scene::Fade;
use crate::world::replication::{OwnPlayer, Replica};
use crate::world::{Command, Players};

/// If the host is so many steps behind, the player is not predicted any further.
const MOST_PENDING: usize = 120;

pub(super) struct GuestLevel {
    pub epoch: u32,
    pub status: Status,
    actions: Vec<String>,
    may_fly: bool,
    players: Players,
    /// The level, until the first snapshot says who the player is.
    unstarted: Option<Level>,
    replica: Option<Replica>,
    timeline: Timeline,
    /// That of a snapshot which has come in this step.
    correction: Option<OwnPlayer>,
    /// The last has the number `count - 1`.
    pending: VecDeque<Intent>,
    count: u32,
    received: u32,
}

impl GuestLevel {
    pub fn new(epoch: u32, level: Level, players: Players, actions: Vec<String>, may_fly: bool) -> Self {
        let (status, replica, timeline, correction, pending) = Default::default();
        Self {
            epoch,
            status,
            actions,
            may_fly,
            players,
            unstarted: Some(level),
            replica,
            timeline,
            correction,
            pending,
            count: 0,
            received: 0,
        }
    }

    /// None until the first snapshot has come.
    pub fn played(&self) -> Option<Played<'_>> {
        let (Replica { world, player, .. }, Status { shake, camera, .. }) = (self.replica.as_ref()?, &self.status);
        Some(Played {
            world,
            players: &self.players,
            player: *player,
            may_fly: self.may_fly,
            shake: *shake,
            camera: *camera,
        })
    }

    pub fn fade(&self) -> Option<Fade> {
        self.status.fade.map(|(is_out, progress)| if is_out { Fade::Out(progress) } else { Fade::In(progress) })
    }

    pub fn newest_tick(&self) -> u32 {
        self.timeline.newest()
    }

    /// Says whether the status has changed.
    pub fn take_snapshot(&mut self, message: &[u8]) -> Option<bool> {
        let (header, bits) =
            postcard::take_from_bytes::<Header>(message).ok().filter(|(it, _)| it.epoch == self.epoch)?;
        let (own, status) = self.timeline.add(&header, bits)?;
        if let Some(level) = self.unstarted.take() {
            self.replica = Some(Replica::new(level, &self.players, &own));
        }
        let left = self.count.saturating_sub(header.applied) as usize;
        self.pending.drain(..self.pending.len().saturating_sub(left));
        (self.received, self.correction) = (header.received, Some(own));
        let has_changed = status != self.status;
        if has_changed {
            status.settings.apply(&mut self.replica.as_mut()?.world);
            self.status = status;
        }
        Some(has_changed)
    }

    /// With no `input`, the player does nothing. Gives what to send, and says whether an entity has changed.
    pub fn step(&mut self, input: Option<&Input>) -> Option<(Intents, bool)> {
        let (replica, players, is_waiting) = (self.replica.as_mut()?, &self.players, self.status.is_waiting);
        let intent = input.map_or_else(Intent::default, |input| {
            let mut command = players.command(input);
            command.toggles_flight &= self.may_fly;
            Intent { command: command.into(), actions: input.states(&self.actions) }
        });
        // A frame runs a step behind.
        let seen = (self.timeline.shown() - 0.5).max(0.0).round() as u32;
        if let Some(own) = self.correction.take() {
            replica.reconcile(players, &own, self.pending.iter().filter(|_| !is_waiting).map(|it| it.command.into()));
        }
        let (table, next, ticks, time) = self.timeline.advance(is_waiting)?;
        let has_changed = replica.show(table, next, ticks, time);
        if self.pending.len() < MOST_PENDING {
            replica.predict(players, (!is_waiting).then(|| Command::from(intent.command)));
            self.pending.push_back(intent);
            self.count += 1;
        }

        let unsent = (self.count.saturating_sub(self.received) as usize).min(MOST_INTENTS).min(self.pending.len());
        let intents = self.pending.make_contiguous();
        let intents = &intents[intents.len() - unsent..];
        let runs = intents.chunk_by(|a, b| a == b).map(|run| (run.len() as u8, run[0].clone())).collect();
        let (acknowledged, first) = (self.timeline.acknowledgement(), self.count - unsent as u32);
        Some((Intents { epoch: self.epoch, acknowledged, seen, first, runs }, has_changed))
    }
}
