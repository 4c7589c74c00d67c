//! The side that listens.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt;
use std::net::{SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::Arc;

use super::channels::{Channel, Channels};
use super::connection::{Clock, Connection, Stats, TIMEOUT, say_goodbye};
use super::error::NetError;
use super::handshake::{self, DATA, HELLO, LONGEST_PROTOCOL};
use super::invitation::{Invitation, Secret};
use super::session::{Heartbeat, LONGEST_DATAGRAM, Session, drain};

/// In one call of `receive`.
const MOST_HELLOS: usize = 32;
const MOST_HALF_OPEN: usize = 256;

/// Names one connection of a [`Server`]. No other gets the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(u64);

impl PeerId {
    #[cfg(feature = "cli")]
    pub(crate) fn number(self) -> u64 {
        self.0
    }
}

/// What a peer has done.
#[derive(Debug)]
#[non_exhaustive]
pub enum PeerEvent<'a> {
    /// It has shown that it has the secret.
    Connected,
    /// It has sent these bytes.
    Message(Channel, &'a [u8]),
    /// It is gone, for this reason.
    Disconnected(NetError),
}

/// A hello that was accepted. Anyone could have replayed it, so it counts for nothing until a datagram comes under its keys.
struct HalfOpen {
    hello: Vec<u8>,
    answer: Vec<u8>,
    session: Session,
    age: f64,
}

/// Listens on one UDP port, for [`Client`](super::Client)s that have its [invitation](Self::invitation).
///
/// The [module](super) has an example. To drop it ends every connection.
pub struct Server {
    socket: Arc<UdpSocket>,
    invitation: Invitation,
    protocol: String,
    most_peers: usize,
    peers: BTreeMap<PeerId, Connection>,
    by_address: HashMap<SocketAddr, PeerId>,
    half_open: VecDeque<HalfOpen>,
    count: u64,
    clock: Clock,
    heartbeat: Heartbeat,
}

impl Server {
    /// Listens at an address, such as `"0.0.0.0:7777"`, with a new secret. Port 0 picks a free one.
    ///
    /// `protocol` names the game and its version in up to 200 bytes, and a client has to give the same.
    pub fn bind(
        address: impl ToSocketAddrs + fmt::Display,
        protocol: &str,
        most_peers: usize,
    ) -> Result<Self, NetError> {
        if protocol.len() > LONGEST_PROTOCOL {
            return Err(NetError::TooLong(LONGEST_PROTOCOL));
        }
        let open = || {
            let socket = UdpSocket::bind(&address)?;
            socket.set_nonblocking(true).and(socket.local_addr()).map(|bound| (socket, bound))
        };
        let (socket, bound) = open().map_err(|error| NetError::Address(address.to_string(), error))?;
        Ok(Self {
            socket: Arc::new(socket),
            invitation: Invitation::new(bound, Secret::random()),
            protocol: protocol.to_owned(),
            most_peers,
            peers: BTreeMap::new(),
            by_address: HashMap::new(),
            half_open: VecDeque::new(),
            count: 0,
            clock: Clock::default(),
            heartbeat: Heartbeat::start(),
        })
    }

    /// What to give to those who may connect. If it listens on every address, this has the one on the local network.
    pub fn invitation(&self) -> Invitation {
        self.invitation.clone()
    }

    /// Those that are connected, the oldest first.
    pub fn peers(&self) -> impl Iterator<Item = PeerId> {
        self.peers.keys().copied()
    }

    /// None for a peer that is gone.
    pub fn stats(&self, peer: PeerId) -> Option<Stats> {
        self.peers.get(&peer).map(Connection::stats)
    }

    /// Tells `read` of all that has happened since the last call. `now` is in seconds, from any moment.
    pub fn receive(&mut self, now: f64, mut read: impl FnMut(PeerId, PeerEvent<'_>)) {
        let (seconds, mut hellos) = (self.clock.advance(now), 0..MOST_HELLOS);
        self.peers.values_mut().for_each(|connection| connection.advance(seconds));
        self.half_open.iter_mut().for_each(|half_open| half_open.age += seconds);
        self.half_open.retain(|half_open| half_open.age < TIMEOUT);
        drain(&self.socket.clone(), |datagram, from| match datagram.first() {
            Some(&HELLO) if hellos.next().is_some() => self.answer(datagram, from),
            Some(&DATA) if !self.deliver(datagram, from, &mut read) && self.confirm(datagram, from, &mut read) => {
                self.deliver(datagram, from, &mut read);
            }
            _ => {}
        });
        for peer in Vec::from_iter(self.peers().filter(|peer| self.peers[peer].has_timed_out())) {
            self.close(peer, &NetError::TimedOut);
            read(peer, PeerEvent::Disconnected(NetError::TimedOut));
        }
    }

    fn answer(&mut self, hello: &[u8], from: SocketAddr) {
        if let Some(known) = self.half_open.iter().find(|it| it.session.address == from && it.hello == hello) {
            return drop(self.socket.send_to(&known.answer, from));
        }
        let is_full = self.peers.len() >= self.most_peers;
        let Some((answer, keys)) = handshake::respond(hello, self.invitation.secret, &self.protocol, is_full) else {
            return;
        };
        let _ = self.socket.send_to(&answer, from);
        if let Some(keys) = keys {
            let session = Session::new(self.socket.clone(), from, keys);
            self.half_open.drain(..self.half_open.len().saturating_sub(MOST_HALF_OPEN - 1));
            self.half_open.push_back(HalfOpen { hello: hello.to_vec(), answer, session, age: 0.0 });
        }
    }

    /// Says whether the datagram was a peer's.
    fn deliver(&mut self, datagram: &[u8], from: SocketAddr, read: &mut impl FnMut(PeerId, PeerEvent<'_>)) -> bool {
        let Some((peer, connection)) = self.by_address.get(&from).and_then(|&it| Some((it, self.peers.get_mut(&it)?)))
        else {
            return false;
        };
        connection
            .receive(datagram, &mut |channel, bytes| read(peer, PeerEvent::Message(channel, bytes)))
            .unwrap_or_else(|error| {
                self.close(peer, &NetError::Closed(String::new()));
                read(peer, PeerEvent::Disconnected(error));
                true
            })
    }

    /// Says whether the datagram has made a peer of a half-open connection.
    fn confirm(&mut self, datagram: &[u8], from: SocketAddr, read: &mut impl FnMut(PeerId, PeerEvent<'_>)) -> bool {
        let opens = |it: &HalfOpen| {
            it.session.address == from && it.session.open(datagram, &mut [0; LONGEST_DATAGRAM]).is_some()
        };
        let Some(HalfOpen { session, .. }) =
            self.half_open.iter().position(opens).and_then(|it| self.half_open.remove(it))
        else {
            return false;
        };
        // A router has given the port of one who has gone to another.
        if let Some(&earlier) = self.by_address.get(&from) {
            self.close(earlier, &NetError::TimedOut);
            read(earlier, PeerEvent::Disconnected(NetError::TimedOut));
        }
        if self.peers.len() >= self.most_peers {
            say_goodbye(&session, &NetError::Full);
            return false;
        }
        let (peer, session) = (PeerId(self.count), Arc::new(session));
        self.count += 1;
        self.heartbeat.add(&session);
        self.peers.insert(peer, Connection::new(session, Channels::new()));
        self.by_address.insert(from, peer);
        read(peer, PeerEvent::Connected);
        true
    }

    /// Queues a message for the next [flush](Self::flush). One for a peer that is gone is dropped.
    pub fn send(&mut self, peer: PeerId, channel: Channel, message: &[u8]) -> Result<(), NetError> {
        self.peers.get_mut(&peer).map_or(Ok(()), |connection| connection.channels.send(channel, message))
    }

    /// Queues for each peer what `write` puts in an empty buffer for it. If any fails, the others are still served.
    pub fn broadcast(&mut self, channel: Channel, mut write: impl FnMut(PeerId, &mut Vec<u8>)) -> Result<(), NetError> {
        let (mut message, mut outcome) = (Vec::new(), Ok(()));
        for (&peer, connection) in &mut self.peers {
            message.clear();
            write(peer, &mut message);
            outcome = outcome.and(connection.channels.send(channel, &message));
        }
        outcome
    }

    /// Sends what is queued, and what is due again. Call it once in each step.
    pub fn flush(&mut self) {
        self.flush_only(|_| true);
    }

    pub(crate) fn flush_only(&mut self, is_due: impl Fn(PeerId) -> bool) {
        self.peers.iter_mut().filter(|(peer, _)| is_due(**peer)).for_each(|(_, connection)| connection.flush());
    }

    /// Ends a connection at once, and drops what is queued for it. The client gets `reason` as [`NetError::Closed`].
    #[doc(alias = "kick")]
    pub fn disconnect(&mut self, peer: PeerId, reason: &str) {
        self.close(peer, &NetError::Closed(reason.to_owned()));
    }

    fn close(&mut self, peer: PeerId, reason: &NetError) {
        if let Some(connection) = self.peers.remove(&peer) {
            self.by_address.remove(&connection.session.address);
            say_goodbye(&connection.session, reason);
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        Vec::from_iter(self.peers()).into_iter().for_each(|peer| self.disconnect(peer, "the host has ended the game"));
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Server({} peers at {})", self.peers.len(), self.invitation.address())
    }
}
