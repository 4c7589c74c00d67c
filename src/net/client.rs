//! The side that connects.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;

use super::channels::{Channel, Channels};
use super::connection::{Clock, Connection, Stats, TIMEOUT, say_goodbye};
use super::error::NetError;
use super::handshake::{Initiator, LONGEST_PROTOCOL};
use super::invitation::Invitation;
use super::session::{Heartbeat, Session, drain};

/// Seconds from one hello to the next.
const RETRY: f64 = 0.1;
/// A refusal has no seal, so a real answer is waited for this much longer.
const DOUBT: f64 = 0.5;

struct Connecting {
    initiator: Initiator,
    /// They hold what is sent meanwhile.
    channels: Channels,
    waited: f64,
    next_hello: f64,
    /// When to give up, and why.
    failure: (f64, NetError),
}

enum State {
    Connecting(Box<Connecting>),
    Connected(Box<Connection>),
    Closed,
}

/// A connection to a [`Server`](super::Server). The [module](super) has an example. To drop it ends the connection.
pub struct Client {
    socket: Arc<UdpSocket>,
    server: SocketAddr,
    state: State,
    clock: Clock,
    heartbeat: Heartbeat,
}

impl Client {
    /// Starts to connect, and waits only to look a name up. [`Self::receive`] tells of a failure within five seconds.
    ///
    /// `protocol` has to be the server's.
    pub fn connect(invitation: &Invitation, protocol: &str) -> Result<Self, NetError> {
        if protocol.len() > LONGEST_PROTOCOL {
            return Err(NetError::TooLong(LONGEST_PROTOCOL));
        }
        let server = invitation.resolve()?;
        let own: IpAddr = match (server.is_ipv4(), server.ip().is_loopback()) {
            (true, true) => Ipv4Addr::LOCALHOST.into(),
            (true, false) => Ipv4Addr::UNSPECIFIED.into(),
            (false, true) => Ipv6Addr::LOCALHOST.into(),
            (false, false) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((own, 0)).and_then(|socket| socket.set_nonblocking(true).map(|()| socket));
        let connecting = Connecting {
            initiator: Initiator::new(invitation.secret, protocol),
            channels: Channels::new(),
            waited: 0.0,
            next_hello: 0.0,
            failure: (TIMEOUT, NetError::NoAnswer(invitation.address())),
        };
        Ok(Self {
            socket: Arc::new(socket.map_err(|error| NetError::Address(invitation.address(), error))?),
            server,
            state: State::Connecting(Box::new(connecting)),
            clock: Clock::default(),
            heartbeat: Heartbeat::start(),
        })
    }

    /// None until the server has accepted it, and after the connection has ended.
    pub fn stats(&self) -> Option<Stats> {
        if let State::Connected(connection) = &self.state { Some(connection.stats()) } else { None }
    }

    /// Hands `read` each message that has come. `now` is in seconds, from any moment. After an error, the connection is over.
    pub fn receive(&mut self, now: f64, mut read: impl FnMut(Channel, &[u8])) -> Result<(), NetError> {
        let seconds = self.clock.advance(now);
        self.state = match std::mem::replace(&mut self.state, State::Closed) {
            State::Connecting(connecting) => self.await_answer(connecting, seconds)?,
            State::Connected(mut connection) => {
                let mut outcome = Ok(true);
                connection.advance(seconds);
                drain(&self.socket, |datagram, _| {
                    if outcome.is_ok() {
                        outcome = connection.receive(datagram, &mut read);
                    }
                });
                outcome?;
                if connection.has_timed_out() {
                    return Err(NetError::TimedOut);
                }
                State::Connected(connection)
            }
            State::Closed => return Err(NetError::Closed(String::new())),
        };
        Ok(())
    }

    /// A host with several addresses may answer from another, so only what a datagram holds is looked at.
    fn await_answer(&self, mut connecting: Box<Connecting>, seconds: f64) -> Result<State, NetError> {
        let Connecting { initiator, waited, failure, .. } = &mut *connecting;
        *waited += seconds;
        let mut verdict = None;
        drain(&self.socket, |datagram, _| match initiator.read_refusal(datagram) {
            Some(error) => *failure = (failure.0.min(*waited + DOUBT), error),
            None => verdict = verdict.take().or_else(|| initiator.read_answer(datagram)),
        });
        match verdict.transpose()? {
            Some(()) => {
                let session =
                    Arc::new(Session::new(self.socket.clone(), self.server, connecting.initiator.into_keys()));
                self.heartbeat.add(&session);
                Ok(State::Connected(Box::new(Connection::new(session, connecting.channels))))
            }
            None if connecting.waited >= connecting.failure.0 => Err(connecting.failure.1),
            None => Ok(State::Connecting(connecting)),
        }
    }

    /// Queues a message for the next [flush](Self::flush). Until the server has accepted it, only reliable ones are kept.
    pub fn send(&mut self, channel: Channel, message: &[u8]) -> Result<(), NetError> {
        match &mut self.state {
            State::Connected(connection) => connection.channels.send(channel, message),
            State::Connecting(connecting) if channel == Channel::Reliable => connecting.channels.send(channel, message),
            _ => Ok(()),
        }
    }

    /// Sends what is queued, and what is due again. Call it once in each step.
    pub fn flush(&mut self) {
        match &mut self.state {
            State::Connected(connection) => connection.flush(),
            State::Connecting(connecting) if connecting.waited >= connecting.next_hello => {
                let _ = self.socket.send_to(&connecting.initiator.hello, self.server);
                connecting.next_hello = connecting.waited + RETRY;
            }
            _ => {}
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let State::Connected(connection) = &self.state {
            say_goodbye(&connection.session, &NetError::Closed(String::new()));
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Client(of {})", self.server)
    }
}
