//! The stock game at a host. It draws nothing: it steps the level by its guests' intents, and tells each what they could see and hear.

mod feed;
mod outcomes;
mod queue;
mod seat;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use self::seat::Seat;
use super::TRANSITION_SECONDS;
use super::active_level::{ActiveLevel, Arrival, Turn};
use super::interface::{Choice, Readout, action_names};
use super::levels::Levels;
use super::protocol::{Deed, Header, Intents, LONGEST_CHAT, Notice, Status};
use crate::app::multiplayer::{GuestId, HostedGame, Origin, Outbox, decode, encode, plain_line};
use crate::app::options::Options;
use crate::engine::Step;
use crate::level::schema::game::StockChoice;
use crate::level::triggers::has_start;
use crate::net::Channel;
use crate::scene::Fade;
use crate::script::LONGEST_LAG;
use crate::world::replication::{Capture, Occluders, WorldSettings};
use crate::world::{Snapshot, World};

/// For the lines of sight of all guests' snapshots, one each.
const RAYS: usize = 1200;
/// A guest may say so many lines in a row, and then one a second.
const CHAT_BURST: f32 = 5.0;

/// A change of level that has been asked for.
enum Change {
    /// With the seconds since the fade began.
    Exit(PathBuf, f32),
    Retry,
    Restart,
}

pub struct HostedWalker {
    levels: Arc<Levels>,
    first_level: String,
    options: Options,
    /// Until the first player comes, it has a stand-in, and is not stepped.
    active: ActiveLevel,
    level: String,
    epoch: u32,
    actions: Vec<String>,
    occluders: Occluders,
    capture: Capture,
    seats: BTreeMap<GuestId, Seat>,
    /// With its level's name.
    checkpoint: Option<(String, Snapshot)>,
    change: Option<Change>,
    /// What a player who joins has missed: the music, and the screen that has ended the game.
    music: Option<Notice>,
    ending: Option<String>,
    errors: Vec<String>,
}

impl HostedWalker {
    pub fn new(levels: Arc<Levels>, first_level: &str, seed: u64) -> Result<Self, String> {
        let (level, path, options) =
            (levels.load(first_level)?, levels.path_of(first_level), Options { seed, ..Options::default() });
        if !has_start(&level) {
            return Err(format!("{}: the level has no player, so there is no game to host", path.display()));
        }
        let occluders = Occluders::of(&level);
        let active = ActiveLevel::hosted(&path, level, &options, Arrival::Afresh, &[""])?;
        let (capture, seats, checkpoint, change, music, ending, errors) = Default::default();
        let (first_level, level, actions) = (first_level.to_owned(), first_level.to_owned(), Vec::new());
        Ok(Self {
            levels,
            first_level,
            options,
            active,
            level,
            epoch: 0,
            actions,
            occluders,
            capture,
            seats,
            checkpoint,
            change,
            music,
            ending,
            errors,
        })
    }

    pub fn world(&self) -> &World {
        &self.active.world
    }

    /// Takes these guests to a level. If it fails, nothing has changed.
    fn enter(&mut self, name: &str, arrival: Arrival<'_>, guests: &[(GuestId, String, Origin)]) -> Result<(), String> {
        let (level, names) = (self.levels.load(name)?, Vec::from_iter(guests.iter().map(|(_, name, _)| name.as_str())));
        let mut active = ActiveLevel::hosted(&self.levels.path_of(name), level, &self.options, arrival, &names)?;
        let has_title = active.rules().is_some_and(|rules| rules.title.is_some());
        active.may_fly = !has_title && (self.epoch == 0 || self.active.may_fly);
        (self.actions, self.occluders) = (action_names(active.played()), Occluders::of(active.world.level()));
        (self.active, self.level, self.epoch) = (active, name.to_owned(), self.epoch + 1);
        (self.capture, self.music, self.ending) = Default::default();
        self.set_checkpoint();
        for (guest, name, origin) in guests {
            self.seat(*guest, name, *origin, matches!(arrival, Arrival::Afresh));
        }
        Ok(())
    }

    fn seat(&mut self, guest: GuestId, name: &str, origin: Origin, is_start: bool) {
        let player = self.active.named(name);
        let mut seat = Seat::new(name, origin, self.active.turn_to(player), &self.actions, is_start);
        let (level, actions) = (self.level.clone(), self.actions.clone());
        seat.notices.push(Notice::Enter { epoch: self.epoch, level, actions, may_fly: self.active.may_fly });
        seat.notices.extend(self.music.clone());
        self.ending.iter().for_each(|name| _ = seat.open_screen(name, &mut self.active));
        self.seats.insert(guest, seat);
    }

    fn set_checkpoint(&mut self) {
        self.checkpoint = Some((self.level.clone(), self.active.snapshot()));
    }

    fn tell_all(&mut self, notice: &Notice) {
        self.seats.values_mut().for_each(|seat| seat.tell(notice.clone()));
    }

    fn choose(&mut self, guest: GuestId, row: usize) -> Option<()> {
        let seat = self.seats.get_mut(&guest)?;
        let choice = seat.windows.front()?.choices.get(row)?.clone();
        seat.windows.pop_front();
        match choice {
            Choice::Answer(index) => self.active.turn_to(seat.player).answer(index),
            Choice::Stock(does, actions) => {
                actions.inspect(|actions| self.active.turn_to(seat.player).run(actions));
                match does {
                    StockChoice::Retry => self.change = Some(Change::Retry),
                    StockChoice::Restart => self.change = Some(Change::Restart),
                    _ => self.ending = None,
                }
            }
            Choice::Leave => {}
        }
        seat.readout = None;
        Some(())
    }

    fn chat(&mut self, guest: GuestId, text: &str) {
        let (Some(seat), text) = (self.seats.get_mut(&guest), plain_line(text, LONGEST_CHAT)) else { return };
        if seat.chat_allowance >= 1.0 && !text.is_empty() {
            seat.chat_allowance -= 1.0;
            let line = Notice::Say(format!("{}: {text}", seat.name));
            if !self.active.turn_to(seat.player).chat(&text) {
                self.tell_all(&line);
            }
        }
    }

    /// One player alone stops the game by a window, and so do all together.
    fn is_waiting(&self) -> bool {
        self.seats.values().all(|seat| !seat.windows.is_empty())
    }

    fn play(&mut self, tick: u32) {
        let (is_waiting, mut turns) = (self.is_waiting(), Vec::new());
        for seat in self.seats.values_mut() {
            seat.chat_allowance = (seat.chat_allowance + Step::SECONDS).min(CHAT_BURST);
            let (intent, seen) = seat.queue.take();
            seat.input.set_states(&intent.actions);
            let lag = (tick - 1).saturating_sub(seen).min(LONGEST_LAG);
            turns.push(Turn { player: seat.player, command: intent.command.into(), input: &seat.input, lag });
        }
        if !is_waiting {
            self.active.advance(&mut turns);
            self.follow_events();
            for seat in self.seats.values_mut() {
                seat.watch_screens(&mut self.active);
                seat.readout = None;
            }
        }
    }

    fn send_snapshots(&mut self, tick: u32, outbox: &mut Outbox) {
        self.capture.update(&self.active.world, tick);
        let (is_waiting, settings, rays) =
            (self.is_waiting(), WorldSettings::of(&self.active.world), RAYS / self.seats.len());
        let exit = if let Some(Change::Exit(_, seconds)) = self.change {
            Some(Fade::Out(seconds / TRANSITION_SECONDS))
        } else {
            None
        };
        let fade = self.active.fade().or(exit).map(|fade| match fade {
            Fade::Out(progress) => (true, progress),
            Fade::In(progress) => (false, progress),
        });
        for (&guest, seat) in self.seats.iter_mut().filter(|(guest, seat)| guest.is_due(tick) && seat.feed.wants(tick))
        {
            let active = self.active.turn_to(seat.player);
            // Scripts get no more time while the game waits, so the HUD is not worked out again.
            let readout = seat.readout.get_or_insert_with(|| Readout::of(active)).clone();
            let (played, settings) = (active.played(), settings.clone());
            let status = Status { is_waiting, camera: played.camera, shake: played.shake, fade, settings, readout };
            let (received, applied, time) = (seat.queue.received, seat.queue.applied, active.world.time());
            let header = Header { epoch: self.epoch, tick, time, received, applied, ..Header::default() };
            let snapshot = seat.feed.snapshot(active, (&self.capture, &self.occluders, rays), header, &status);
            outbox.messages.push((guest, Channel::Unreliable, snapshot));
        }
    }
}

impl HostedGame for HostedWalker {
    fn join(&mut self, guest: GuestId, name: &str, origin: Origin) {
        self.tell_all(&Notice::Say(format!("{name} has joined.")));
        // Scripts count on a player from their first hook on, so the game starts only now.
        if self.epoch == 0 {
            let outcome = self.enter(&self.first_level.clone(), Arrival::Afresh, &[(guest, name.to_owned(), origin)]);
            outcome.expect("it was entered as the host started");
        }
        self.active.join(name);
        if !self.seats.contains_key(&guest) {
            self.seat(guest, name, origin, false);
        }
    }

    fn leave(&mut self, guest: GuestId) {
        if let Some(seat) = self.seats.remove(&guest) {
            self.active.leave(seat.player);
            self.tell_all(&Notice::Say(format!("{} has left.", seat.name)));
        }
    }

    fn receive(&mut self, guest: GuestId, channel: Channel, message: &[u8]) {
        if channel == Channel::Reliable {
            match decode(message) {
                Some(Deed::Choose { epoch, row }) if epoch == self.epoch => _ = self.choose(guest, row),
                Some(Deed::Say(text)) => self.chat(guest, &text),
                _ => {}
            }
        } else if let Some(intents) = decode::<Intents>(message).filter(|intents| intents.epoch == self.epoch)
            && let Some(seat) = self.seats.get_mut(&guest)
        {
            seat.feed.acknowledge(&intents.acknowledged);
            seat.queue.add(&intents);
        }
    }

    fn step(&mut self, tick: u32, outbox: &mut Outbox) {
        if self.seats.is_empty() {
            return self.report_errors(outbox);
        }
        self.play(tick);
        self.follow_requests();
        self.follow_change();
        self.report_errors(outbox);
        for (&guest, seat) in self.seats.iter_mut().filter(|(_, seat)| !seat.notices.is_empty()) {
            outbox.messages.push((guest, Channel::Reliable, encode(&(tick, std::mem::take(&mut seat.notices)))));
        }
        self.send_snapshots(tick, outbox);
    }
}
