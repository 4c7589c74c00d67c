//! The host's side: it seats guests, hands out the pack, and passes messages to and from the game.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use super::link::{Door, Origin, Pipe};
use super::offer::{Offer, Reply, decode, encode, plain_line};
use crate::net::{Channel, Invitation, NetError, PeerEvent, PeerId, Server, Stats};

/// Guests over UDP are sent something in one of so many steps.
const UPDATE_INTERVAL: u64 = 3;
const LONGEST_NAME: usize = 16;
/// The steps for which a guest may hold a seat without playing, as while the pack comes.
const LONGEST_WAIT: u32 = 60 * 60 * 10;
const PACK_CHUNK: usize = 64 << 10;
/// More of the pack is queued while fewer bytes than the first wait. A guest who lets the second pile up is dropped.
const BACKLOG: [usize; 2] = [2 << 20, 4 << 20];
/// A guest's messages beyond so many in a step are dropped, or if they are reliable, end the connection.
const MOST_MESSAGES: u32 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GuestId {
    Local(u64),
    Remote(PeerId),
}

impl GuestId {
    /// Whether to send them the state at this tick. Those over UDP take turns, so that every step costs the same.
    pub fn is_due(self, tick: u32) -> bool {
        match self {
            Self::Local(_) => true,
            Self::Remote(peer) => (peer.number() + u64::from(tick)).is_multiple_of(UPDATE_INTERVAL),
        }
    }
}

/// What a step has for guests, and for the host's log.
#[derive(Default)]
pub struct Outbox {
    pub messages: Vec<(GuestId, Channel, Vec<u8>)>,
    pub errors: Vec<String>,
}

/// A game, as the lobby sees it. It has to take any bytes at all from a guest.
pub trait HostedGame {
    /// No other guest has the name.
    fn join(&mut self, guest: GuestId, name: &str, origin: Origin);
    fn leave(&mut self, guest: GuestId);
    fn receive(&mut self, guest: GuestId, channel: Channel, message: &[u8]);
    /// Ticks count from 1.
    fn step(&mut self, tick: u32, outbox: &mut Outbox);
}

struct Guest {
    origin: Origin,
    pipe: Option<Pipe>,
    /// None until they play.
    name: Option<String>,
    /// How much of the pack has been queued, once they have asked for it.
    pack_sent: Option<usize>,
    since: u32,
    messages: u32,
}

pub struct Lobby<G: ?Sized> {
    pub game: Box<G>,
    server: Server,
    offer: Offer,
    pack: Vec<u8>,
    most_guests: usize,
    guests: BTreeMap<GuestId, Guest>,
    door: (Door, Receiver<(Origin, Pipe)>),
    locals: u64,
    tick: u32,
    /// Each line with its kind, for standard error.
    log: Vec<(&'static str, String)>,
}

impl<G: HostedGame + ?Sized> Lobby<G> {
    /// With no `pack`, the game is Pong, which every guest has.
    pub fn new(game: Box<G>, server: Server, pack: Option<Vec<u8>>, most_guests: usize) -> Self {
        let (offer, (sender, arrivals)) = (pack.as_deref().map_or(Offer::Pong, Offer::of_pack), channel());
        let (pack, guests, door) = (pack.unwrap_or_default(), BTreeMap::new(), (Door(sender), arrivals));
        Self { game, server, offer, pack, most_guests, guests, door, locals: 0, tick: 0, log: Vec::new() }
    }

    pub fn invitation(&self) -> Invitation {
        self.server.invitation()
    }

    pub fn door(&self) -> Door {
        self.door.0.clone()
    }

    /// Of those who have come over UDP.
    pub fn stats(&self) -> impl Iterator<Item = Stats> {
        self.server.peers().filter_map(|peer| self.server.stats(peer))
    }

    pub fn take_log(&mut self) -> Vec<(&'static str, String)> {
        std::mem::take(&mut self.log)
    }

    /// Takes in what has come. Calls between steps keep the socket's buffer from filling.
    pub fn receive(&mut self, now: f64) {
        let mut events = Vec::new();
        self.server.receive(now, |peer, event| {
            events.push((
                GuestId::Remote(peer),
                match event {
                    PeerEvent::Connected => Ok(None),
                    PeerEvent::Message(channel, bytes) => Ok(Some((channel, bytes.to_vec()))),
                    PeerEvent::Disconnected(error) => Err(error),
                },
            ))
        });
        for (id, event) in events {
            match event {
                Ok(None) => self.seat(id, Origin::Udp, None),
                Ok(Some((channel, message))) => self.take(id, channel, &message),
                Err(NetError::Closed(_)) => self.remove(id, None),
                Err(error) => self.remove(id, Some(&error.to_string())),
            }
        }
        while let Ok((origin, pipe)) = self.door.1.try_recv() {
            self.locals += 1;
            self.seat(GuestId::Local(self.locals), origin, Some(pipe));
        }
        for id in Vec::from_iter(self.guests.keys().copied()) {
            while let Some(pipe) = self.guests.get(&id).and_then(|guest| guest.pipe.as_ref()) {
                match pipe.receiver.try_recv() {
                    Ok((channel, message)) => self.take(id, channel, &message),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => self.remove(id, None),
                }
            }
        }
    }

    fn seat(&mut self, id: GuestId, origin: Origin, pipe: Option<Pipe>) {
        self.guests.insert(id, Guest { origin, pipe, name: None, pack_sent: None, since: self.tick, messages: 0 });
        if self.guests.len() > self.most_guests {
            self.remove(id, Some(&NetError::Full.to_string()));
        } else if origin == Origin::Udp {
            self.send(id, Channel::Reliable, encode(&self.offer));
        }
    }

    fn take(&mut self, id: GuestId, channel: Channel, message: &[u8]) {
        let Some(guest) = self.guests.get_mut(&id) else { return };
        guest.messages += 1;
        match (guest.messages > MOST_MESSAGES && guest.pipe.is_none(), guest.name.is_some(), channel) {
            (true, _, Channel::Reliable) => self.remove(id, Some("too many messages were sent")),
            (false, true, _) => self.game.receive(id, channel, message),
            (false, false, Channel::Reliable) => match decode(message) {
                Some(Reply::SendPack) => _ = guest.pack_sent.get_or_insert(0),
                Some(Reply::Ready(name)) => self.start_playing(id, &name),
                None => self.remove(id, Some(&NetError::Protocol.to_string())),
            },
            _ => {}
        }
    }

    fn start_playing(&mut self, id: GuestId, wanted: &str) {
        let wanted =
            Some(plain_line(wanted, LONGEST_NAME)).filter(|name| !name.is_empty()).unwrap_or("guest".to_owned());
        let mut names = [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted} {number}")));
        let name =
            names.find(|name| self.guests.values().all(|guest| guest.name.as_ref() != Some(name))).unwrap_or_default();
        let Some(guest) = self.guests.get_mut(&id) else { return };
        self.game.join(id, &name, guest.origin);
        self.log.push(("note", format!("{name} has joined")));
        (guest.name, guest.pack_sent) = (Some(name), None);
    }

    /// With a reason, it is not the guest's own choice.
    fn remove(&mut self, id: GuestId, reason: Option<&str>) {
        let Some(guest) = self.guests.remove(&id) else { return };
        match (id, guest.pipe, reason) {
            (GuestId::Remote(peer), _, Some(reason)) => self.server.disconnect(peer, reason),
            (_, Some(pipe), Some(reason)) => _ = pipe.ending.set(reason.to_owned()),
            _ => {}
        }
        if let Some(name) = guest.name {
            self.game.leave(id);
            self.log.push((
                "note",
                reason.map_or(format!("{name} has left"), |reason| format!("{name} is gone: {reason}")),
            ));
        }
    }

    fn send(&mut self, id: GuestId, channel: Channel, message: Vec<u8>) {
        if let GuestId::Remote(peer) = id {
            self.server.send(peer, channel, &message).unwrap_or_else(|error| self.remove(id, Some(&error.to_string())));
        } else if let Some(pipe) = self.guests.get(&id).and_then(|guest| guest.pipe.as_ref()) {
            let _ = pipe.sender.send((channel, message));
        }
    }

    pub fn step(&mut self, now: f64) {
        self.receive(now);
        self.tick += 1;
        let mut outbox = Outbox::default();
        self.game.step(self.tick, &mut outbox);
        outbox.messages.into_iter().for_each(|(id, channel, message)| self.send(id, channel, message));
        self.log.extend(outbox.errors.into_iter().map(|error| ("error", error)));
        Vec::from_iter(self.guests.keys().copied()).into_iter().for_each(|id| self.look_after(id));
        // A flush at every step would cost a datagram, if only of acknowledgements.
        let is_due =
            |id: GuestId| id.is_due(self.tick) || self.guests.get(&id).is_some_and(|it| it.pack_sent.is_some());
        self.server.flush_only(|peer| is_due(GuestId::Remote(peer)));
    }

    /// Sends more of the pack, or drops a guest who is getting nowhere.
    fn look_after(&mut self, id: GuestId) {
        let (GuestId::Remote(peer), Some(guest)) = (id, self.guests.get_mut(&id)) else { return };
        let backlog = self.server.stats(peer).map_or(0, |stats| stats.backlog);
        guest.messages = 0;
        if backlog > BACKLOG[1] || guest.name.is_none() && self.tick - guest.since > LONGEST_WAIT {
            self.remove(id, Some("the link is too slow for this game"));
        } else if let Some(sent) =
            guest.pack_sent.as_mut().filter(|sent| **sent < self.pack.len() && backlog < BACKLOG[0])
        {
            let chunk = self.pack[*sent..self.pack.len().min(*sent + PACK_CHUNK)].to_vec();
            *sent += chunk.len();
            self.send(id, Channel::Reliable, chunk);
        }
    }
}
