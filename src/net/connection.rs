//! One end of a connection: its channels' packets in sealed datagrams, and its time-out.

use std::sync::Arc;

use super::channels::{Channel, Channels};
use super::error::{NetError, text_of};
use super::session::{LONGEST_DATAGRAM, ReplayWindow, Session};

/// Seconds of silence, after which the other side is taken to be gone.
pub(super) const TIMEOUT: f64 = 4.0;
const KEEP_ALIVE: f64 = 0.2;
/// The first byte under the seal. With no byte at all, a datagram only keeps the connection alive.
const PACKETS: u8 = 0;
const GOODBYE: u8 = 1;
const FULL: u8 = 2;
/// Packets share a datagram up to this length and this number.
const SHARED_LENGTH: usize = 1200;
const MOST_PACKETS: usize = 8;
/// From one flush to the next. So a peer's flood costs a step little.
const MOST_DATAGRAMS: u32 = 256;
const LONGEST_REASON: usize = 500;

/// How a connection is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The seconds from a packet to its acknowledgement, smoothed. It is 0 until there has been one.
    #[doc(alias = "rtt")]
    #[doc(alias = "ping")]
    pub round_trip: f64,
    /// The share of the packets of the last few seconds that were not acknowledged.
    pub loss: f64,
    /// The bytes of all its datagrams so far, without the headers of UDP and IP.
    pub bytes_sent: u64,
    /// The same, the other way.
    pub bytes_received: u64,
    /// The bytes of reliable messages that have yet to be acknowledged.
    pub backlog: usize,
}

pub(super) struct Connection {
    pub session: Arc<Session>,
    pub channels: Channels,
    replays: ReplayWindow,
    /// The seconds since a datagram last came, and since one last went.
    silence: f64,
    quiet: f64,
    datagrams_left: u32,
    bytes: [u64; 2],
}

impl Connection {
    pub fn new(session: Arc<Session>, channels: Channels) -> Self {
        let (replays, datagrams_left) = (ReplayWindow::new(), MOST_DATAGRAMS);
        Self { session, channels, replays, silence: 0.0, quiet: KEEP_ALIVE, datagrams_left, bytes: [0; 2] }
    }

    pub fn advance(&mut self, seconds: f64) {
        (self.silence, self.quiet) = (self.silence + seconds, self.quiet + seconds);
        self.channels.advance(seconds);
    }

    pub fn has_timed_out(&self) -> bool {
        self.silence > TIMEOUT
    }

    /// Says whether the datagram has this connection's seal. An error ends the connection.
    pub fn receive(&mut self, datagram: &[u8], read: &mut dyn FnMut(Channel, &[u8])) -> Result<bool, NetError> {
        let mut plain = [0; LONGEST_DATAGRAM];
        let Some((nonce, plain)) = self.session.open(datagram, &mut plain) else { return Ok(false) };
        if self.datagrams_left == 0 || !self.replays.admit(nonce) {
            return Ok(true);
        }
        (self.silence, self.datagrams_left) = (0.0, self.datagrams_left - 1);
        self.bytes[1] += datagram.len() as u64;
        let mut rest = match plain {
            [] => return Ok(true),
            [PACKETS, packets @ ..] => packets,
            [GOODBYE, reason @ ..] => return Err(NetError::Closed(text_of(reason))),
            [FULL] => return Err(NetError::Full),
            _ => return Err(NetError::Protocol),
        };
        for _ in 0..MOST_PACKETS {
            let Some((length, after)) = rest.split_first_chunk() else { break };
            let packet;
            (packet, rest) = after.split_at_checked(u16::from_le_bytes(*length).into()).ok_or(NetError::Protocol)?;
            self.channels.receive(packet, read).map_err(|_| NetError::Protocol)?;
        }
        Ok(true)
    }

    pub fn flush(&mut self) {
        self.datagrams_left = MOST_DATAGRAMS;
        let (mut plain, mut count) = (vec![PACKETS], 0);
        for packet in self.channels.packets() {
            if count == MOST_PACKETS || count > 0 && plain.len() + packet.len() > SHARED_LENGTH {
                self.send(&std::mem::replace(&mut plain, vec![PACKETS]));
                count = 0;
            }
            plain.extend((packet.len() as u16).to_le_bytes().into_iter().chain(packet));
            count += 1;
        }
        if count > 0 || self.quiet >= KEEP_ALIVE {
            self.send(&plain);
        }
    }

    fn send(&mut self, plain: &[u8]) {
        self.bytes[0] += self.session.send(plain) as u64;
        self.quiet = 0.0;
    }

    pub fn stats(&self) -> Stats {
        let (renet, [bytes_sent, bytes_received]) = (&self.channels.renet, self.bytes);
        let loss = Some(renet.packet_loss()).filter(|loss| loss.is_finite()).map_or(0.0, |loss| loss.clamp(0.0, 1.0));
        Stats { round_trip: renet.rtt(), loss, bytes_sent, bytes_received, backlog: self.channels.backlog() }
    }
}

/// Nothing acknowledges it, so it goes several times. If all are lost, the other side times out.
pub(super) fn say_goodbye(session: &Session, reason: &NetError) {
    let plain = match reason {
        NetError::Full => vec![FULL],
        NetError::Closed(text) => [&[GOODBYE], &text.as_bytes()[..text.floor_char_boundary(LONGEST_REASON)]].concat(),
        _ => vec![GOODBYE],
    };
    (0..8).for_each(|_| _ = session.send(&plain));
}

/// The seconds from one call to the next.
#[derive(Default)]
pub(super) struct Clock(Option<f64>);

impl Clock {
    /// A long gap counts as a second: it was this side that was not listening.
    pub fn advance(&mut self, now: f64) -> f64 {
        let before = self.0.replace(now).unwrap_or(now);
        Some(now - before).filter(|&seconds| seconds > 0.0).map_or(0.0, |seconds| seconds.min(1.0))
    }
}
