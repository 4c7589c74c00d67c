//! Datagrams under a connection's keys: sealing them, refusing replays, and keeping the other side from timing out.

use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use snow::StatelessTransportState;

use super::handshake::DATA;

/// No datagram of ours is longer.
pub(super) const LONGEST_DATAGRAM: usize = 1500;
/// The kind and the nonce.
const HEADER: usize = 9;
const HEARTBEAT: Duration = Duration::from_millis(500);

/// The keys of one connection, and where it leads.
pub(super) struct Session {
    socket: Arc<UdpSocket>,
    pub address: SocketAddr,
    keys: StatelessTransportState,
    next_nonce: AtomicU64,
}

impl Session {
    pub fn new(socket: Arc<UdpSocket>, address: SocketAddr, keys: StatelessTransportState) -> Self {
        Self { socket, address, keys, next_nonce: AtomicU64::new(0) }
    }

    /// Gives the datagram's length. One that the system will not take is lost, as any may be.
    pub fn send(&self, plain: &[u8]) -> usize {
        let (nonce, mut datagram) = (self.next_nonce.fetch_add(1, Ordering::Relaxed), [DATA; LONGEST_DATAGRAM]);
        datagram[1..HEADER].copy_from_slice(&nonce.to_le_bytes());
        let Ok(length) = self.keys.write_message(nonce, plain, &mut datagram[HEADER..]) else { return 0 };
        self.socket.send_to(&datagram[..HEADER + length], self.address).unwrap_or(0)
    }

    /// The nonce and the contents of a datagram that the other side has sealed.
    pub fn open<'a>(&self, datagram: &[u8], plain: &'a mut [u8; LONGEST_DATAGRAM]) -> Option<(u64, &'a [u8])> {
        let (nonce, sealed) = datagram.strip_prefix(&[DATA])?.split_first_chunk()?;
        let nonce = u64::from_le_bytes(*nonce);
        let length = self.keys.read_message(nonce, sealed, plain).ok()?;
        Some((nonce, &plain[..length]))
    }
}

/// A sliding window of the nonces that have been seen, as in IPsec.
pub(super) struct ReplayWindow {
    /// One more than the nonce that each place last had.
    seen: Box<[u64; Self::SIZE]>,
}

impl ReplayWindow {
    const SIZE: usize = 1024;

    pub fn new() -> Self {
        Self { seen: Box::new([0; Self::SIZE]) }
    }

    /// Says whether a nonce is new, and notes it.
    pub fn admit(&mut self, nonce: u64) -> bool {
        let seen = &mut self.seen[(nonce % Self::SIZE as u64) as usize];
        let is_new = nonce >= *seen && nonce < u64::MAX;
        *seen = if is_new { nonce + 1 } else { *seen };
        is_new
    }
}

/// A thread that sends an empty datagram on each session that has been quiet. So a game that is held up, as while its
/// shaders compile, keeps its connections.
pub(super) struct Heartbeat(Sender<Weak<Session>>);

impl Heartbeat {
    pub fn start() -> Self {
        let (sender, added) = channel::<Weak<Session>>();
        std::thread::spawn(move || {
            let (mut sessions, mut due) = (Vec::new(), Instant::now());
            loop {
                match added.recv_timeout(due.saturating_duration_since(Instant::now())) {
                    Ok(session) => sessions.push((session, u64::MAX)),
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        sessions.retain_mut(|(session, sent)| session.upgrade().map(|it| beat(&it, sent)).is_some());
                        due = Instant::now() + HEARTBEAT;
                    }
                }
            }
        });
        Self(sender)
    }

    pub fn add(&self, session: &Arc<Session>) {
        let _ = self.0.send(Arc::downgrade(session));
    }
}

fn beat(session: &Session, sent_before: &mut u64) {
    if session.next_nonce.load(Ordering::Relaxed) == *sent_before {
        session.send(&[]);
    }
    *sent_before = session.next_nonce.load(Ordering::Relaxed);
}

/// Hands over the datagrams that have come, up to a number that a step has time for.
pub(super) fn drain(socket: &UdpSocket, mut take: impl FnMut(&[u8], SocketAddr)) {
    let mut datagram = [0; LONGEST_DATAGRAM];
    for _ in 0..2048 {
        match socket.recv_from(&mut datagram) {
            Ok((length, from)) => take(&datagram[..length], from),
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => break,
            // Windows reports here that an earlier datagram found no socket, or that this one is too long.
            Err(_) => {}
        }
    }
}
