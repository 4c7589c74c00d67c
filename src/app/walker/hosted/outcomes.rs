//! What a step of the level leads to: lines, sounds, windows, other levels and errors.

use super::{Change, HostedWalker};
use crate::app::multiplayer::{Origin, Outbox};
use crate::app::walker::TRANSITION_SECONDS;
use crate::app::walker::active_level::Arrival;
use crate::app::walker::protocol::Notice;
use crate::engine::Step;
use crate::world::{EntityId, Request, WorldEvent};

impl HostedWalker {
    pub(super) fn follow_events(&mut self) {
        for event in self.active.world.events().to_vec() {
            match event {
                WorldEvent::Say { player, text } => {
                    let listeners = self.seats.values_mut().filter(|seat| player.is_none_or(|it| it == seat.player));
                    listeners.for_each(|seat| seat.tell(Notice::Say(text.clone())));
                }
                WorldEvent::Exit { level: None, .. } => self.follow(Request::Screen("won".to_owned()), None),
                WorldEvent::Exit { level: Some(path), .. } => _ = self.change.get_or_insert(Change::Exit(path, 0.0)),
                _ => {}
            }
        }
    }

    pub(super) fn follow_requests(&mut self) {
        self.active.take_requests().into_iter().for_each(|request| self.follow(request, None));
    }

    /// For one `player`, or else for all.
    fn follow(&mut self, request: Request, player: Option<EntityId>) {
        let Self { active, seats, .. } = self;
        let seats = seats.values_mut().filter(|seat| player.is_none_or(|player| player == seat.player));
        match request {
            Request::For(figure, request) => {
                if let player @ Some(_) = active.world.player_of(figure) {
                    self.follow(*request, player);
                }
            }
            Request::Sound { name, at, volume, pitch } => {
                let (world, sound) = (&active.world, active.rules().and_then(|rules| rules.sounds.get(&name)));
                // A little more, since the player may have come nearer by the time that it arrives.
                let range = (sound.map_or(0.0, |sound| sound.range) + 4.0) * world.unit();
                let is_in_range =
                    |player| at.zip(world.position_of(player)).is_none_or(|(at, ears)| at.distance(ears) < range);
                for seat in seats.filter(|seat| seat.origin != Origin::Ssh && is_in_range(seat.player)) {
                    seat.tell(Notice::Sound { name: name.clone(), at, volume, pitch });
                }
            }
            Request::Music(name) => {
                for seat in seats {
                    seat.notices.retain(|notice| !matches!(notice, Notice::Music(_)));
                    seat.notices.push(Notice::Music(name.clone()));
                }
                self.music = Some(Notice::Music(name));
            }
            Request::Screen(name) => {
                if seats.fold(false, |_, seat| seat.open_screen(&name, active)) && player.is_none() {
                    self.ending = Some(name);
                }
            }
            Request::Dialogue { speaker, text, choices } => {
                seats.for_each(|seat| seat.open_dialogue(speaker.clone(), text.clone(), choices.clone()));
            }
            Request::Checkpoint => self.set_checkpoint(),
            Request::Restart => self.change = Some(Change::Retry),
        }
    }

    /// Whoever reaches an exit takes everyone along.
    pub(super) fn follow_change(&mut self) {
        let Some(change) = self.change.take() else { return };
        let guests = Vec::from_iter(self.seats.iter().map(|(&guest, seat)| (guest, seat.name.clone(), seat.origin)));
        let outcome = match (change, self.checkpoint.clone()) {
            (Change::Exit(path, seconds @ ..TRANSITION_SECONDS), _) => {
                self.change = Some(Change::Exit(path, seconds + Step::SECONDS));
                Ok(())
            }
            (Change::Exit(path, _), _) => {
                let snapshot = self.active.snapshot();
                self.levels.name_of(&path).and_then(|name| self.enter(&name, Arrival::ByExit(&snapshot), &guests))
            }
            (Change::Retry, Some((name, checkpoint))) => self.enter(&name, Arrival::AtCheckpoint(&checkpoint), &guests),
            _ => self.enter(&self.first_level.clone(), Arrival::Afresh, &guests),
        };
        self.errors.extend(outcome.err());
    }

    /// They name the host's files, so only its own player is shown them.
    pub(super) fn report_errors(&mut self, outbox: &mut Outbox) {
        outbox.errors.extend(std::mem::take(&mut self.errors).into_iter().chain(self.active.take_errors()));
        for seat in self.seats.values_mut().filter(|seat| seat.origin == Origin::Owner) {
            outbox.errors.iter().for_each(|error| seat.tell(Notice::Error(error.clone())));
        }
    }
}
