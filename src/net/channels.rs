//! Messages to packets and back. renet numbers, acknowledges and resends them.

use std::collections::VecDeque;
use std::time::Duration;

use octets::Octets;
use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};

use super::delta::{DeltaReceiver, DeltaSender};
use super::error::NetError;
use super::fragments::{LONGEST_RELIABLE, LONGEST_UNRELIABLE, Malformed, Reassembler, cut_reliable, cut_unreliable};

/// How a message travels. None arrives twice, or in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// It arrives, and in order. It may have up to 16 MiB.
    Reliable,
    /// It may be lost, or overtaken. It may have up to 64 KiB, but is lost if any 1,100 bytes of it are.
    Unreliable,
    /// For a state that is sent again and again. As `Unreliable`, but one that has been overtaken is dropped, and only the bytes
    /// that differ from the last acknowledged state are sent. So keep each value at the same offset.
    Delta,
}

/// renet's channels, in the order in which they are served.
const UNRELIABLE: u8 = 0;
const RELIABLE: u8 = 1;
/// The first byte of an unreliable message.
const PLAIN: u8 = 0;
const DELTA: u8 = 1;
const DELTA_ACKNOWLEDGEMENT: u8 = 2;

const RESEND: Duration = Duration::from_millis(200);
const MOST_QUEUED: usize = 64 << 20;
/// A reliable fragment that is so far ahead of those that were delivered is dropped, and will be sent again.
const RECEIVE_WINDOW: u64 = 4096;
/// renet's limit on a channel, which the windows keep us under.
const MEMORY: usize = 8 << 20;
/// The bounds of the reliable bytes in flight; and the most that start in one flush, which a socket's buffer has to hold.
const SEND_WINDOW: [usize; 2] = [16 << 10, 1 << 20];
const BURST: usize = 64 << 10;

pub(super) struct Channels {
    pub renet: RenetClient,
    /// Reliable fragments that wait for room in the window.
    queue: VecDeque<Vec<u8>>,
    queued_bytes: usize,
    window: SendWindow,
    unreliable_count: u16,
    delivered: u64,
    reassembler: Reassembler,
    delta_sender: DeltaSender,
    delta_receiver: DeltaReceiver,
}

/// Congestion control, which renet lacks. The window is twice what the link has carried in a round trip, so it grows until
/// queues start to form.
struct SendWindow {
    size: usize,
    shortest_round_trip: f64,
    /// The seconds of this period so far, and the bytes that were acknowledged in it.
    period: (f64, usize),
    in_flight: usize,
}

impl SendWindow {
    fn update(&mut self, seconds: f64, round_trip: f64, in_flight: usize) {
        if round_trip > 0.0 {
            self.shortest_round_trip = self.shortest_round_trip.min(round_trip);
        }
        self.period = (self.period.0 + seconds, self.period.1 + self.in_flight.saturating_sub(in_flight));
        self.in_flight = in_flight;
        if self.period.0 >= self.shortest_round_trip + 0.03 {
            self.size = (2 * std::mem::take(&mut self.period).1).clamp(SEND_WINDOW[0], SEND_WINDOW[1]);
        }
    }
}

impl Channels {
    pub fn new() -> Self {
        let types = [(UNRELIABLE, SendType::Unreliable), (RELIABLE, SendType::ReliableOrdered { resend_time: RESEND })];
        let channels = types.map(|(channel_id, send_type)| ChannelConfig {
            channel_id,
            max_memory_usage_bytes: MEMORY,
            send_type,
        });
        let mut renet = RenetClient::new(ConnectionConfig {
            available_bytes_per_tick: 2 * BURST as u64,
            server_channels_config: channels.to_vec(),
            client_channels_config: channels.to_vec(),
        });
        renet.set_connected();
        Self {
            renet,
            queue: VecDeque::new(),
            queued_bytes: 0,
            window: SendWindow { size: SEND_WINDOW[0], shortest_round_trip: 1.0, period: (0.0, 0), in_flight: 0 },
            unreliable_count: 0,
            delivered: 0,
            reassembler: Reassembler::default(),
            delta_sender: DeltaSender::default(),
            delta_receiver: DeltaReceiver::default(),
        }
    }

    pub fn advance(&mut self, seconds: f64) {
        self.renet.update(Duration::from_secs_f64(seconds));
        self.window.update(seconds, self.renet.rtt(), self.in_flight());
    }

    fn in_flight(&self) -> usize {
        MEMORY - self.renet.channel_available_memory(RELIABLE)
    }

    /// The reliable bytes that have not been acknowledged.
    pub fn backlog(&self) -> usize {
        self.queued_bytes + self.in_flight()
    }

    pub fn send(&mut self, channel: Channel, message: &[u8]) -> Result<(), NetError> {
        match channel {
            Channel::Reliable if message.len() > LONGEST_RELIABLE => return Err(NetError::TooLong(LONGEST_RELIABLE)),
            Channel::Reliable if self.queued_bytes + message.len() > MOST_QUEUED => return Err(NetError::Backlog),
            Channel::Reliable => self.queue.extend(cut_reliable(message).inspect(|it| self.queued_bytes += it.len())),
            _ if message.len() > LONGEST_UNRELIABLE => return Err(NetError::TooLong(LONGEST_UNRELIABLE)),
            Channel::Unreliable => self.send_unreliable(&[&[PLAIN], message].concat()),
            Channel::Delta => {
                let mut delta = vec![DELTA];
                self.delta_sender.encode(message, &mut delta);
                self.send_unreliable(&delta);
            }
        }
        Ok(())
    }

    fn send_unreliable(&mut self, message: &[u8]) {
        self.unreliable_count = self.unreliable_count.wrapping_add(1);
        cut_unreliable(message, self.unreliable_count).for_each(|it| self.renet.send_message(UNRELIABLE, it));
    }

    /// The packets that are due.
    pub fn packets(&mut self) -> Vec<Vec<u8>> {
        if let Some(acknowledgement) = self.delta_receiver.take_acknowledgement() {
            self.send_unreliable(&[&[DELTA_ACKNOWLEDGEMENT], &acknowledgement[..]].concat());
        }
        let mut room = self.window.size.saturating_sub(self.in_flight()).min(BURST);
        while let Some(fragment) = self.queue.pop_front_if(|fragment| fragment.len() <= room) {
            (room, self.queued_bytes) = (room - fragment.len(), self.queued_bytes - fragment.len());
            self.window.in_flight += fragment.len();
            self.renet.send_message(RELIABLE, fragment);
        }
        self.renet.get_packets_to_send()
    }

    /// Hands over each message that a packet completes.
    pub fn receive(&mut self, packet: &[u8], read: &mut dyn FnMut(Channel, &[u8])) -> Result<(), Malformed> {
        if highest_reliable_id(packet).ok_or(Malformed)? >= self.delivered + RECEIVE_WINDOW {
            return Ok(());
        }
        self.renet.process_packet(packet);
        while let Some(fragment) = self.renet.receive_message(RELIABLE) {
            self.delivered += 1;
            self.reassembler.add_reliable(&fragment)?.inspect(|message| read(Channel::Reliable, message));
        }
        while let Some(fragment) = self.renet.receive_message(UNRELIABLE) {
            match self.reassembler.add_unreliable(&fragment)?.as_deref() {
                None => {}
                Some([PLAIN, message @ ..]) => read(Channel::Unreliable, message),
                Some([DELTA, delta @ ..]) => {
                    _ = self.delta_receiver.decode(delta).inspect(|it| read(Channel::Delta, it))
                }
                Some([DELTA_ACKNOWLEDGEMENT, number @ ..]) => self.delta_sender.acknowledge(number),
                Some(_) => return Err(Malformed),
            }
        }
        if self.renet.is_disconnected() { Err(Malformed) } else { Ok(()) }
    }
}

/// Looks at one of renet's packets before renet does. None if it is a slice, which we never send, or is cut short.
fn highest_reliable_id(packet: &[u8]) -> Option<u64> {
    const RELIABLE_MESSAGES: u8 = 0;
    const UNRELIABLE_MESSAGES: u8 = 1;
    const ACKNOWLEDGEMENTS: u8 = 4;
    let mut packet = Octets::with_slice(packet);
    let kind = packet.get_u8().ok()?;
    if kind != RELIABLE_MESSAGES {
        return matches!(kind, UNRELIABLE_MESSAGES | ACKNOWLEDGEMENTS).then_some(0);
    }
    let (_sequence, _channel, count) = (packet.get_varint().ok()?, packet.get_u8().ok()?, packet.get_u16().ok()?);
    (0..count).try_fold(0, |highest, _| {
        let id = packet.get_varint().ok()?;
        packet.get_bytes_with_varint_length().ok().map(|_| id.max(highest))
    })
}

/// For fuzzing: takes any packets as if they had come under a connection's keys.
#[cfg(any(test, feature = "cli"))]
pub(crate) fn decode_any<'a>(packets: impl Iterator<Item = &'a [u8]>) {
    let mut channels = Channels::new();
    for packet in packets {
        channels.advance(0.1);
        let _ = channels.send(Channel::Reliable, packet).and(channels.send(Channel::Delta, packet));
        channels.packets();
        if channels.receive(packet, &mut |_, _| ()).is_err() {
            channels = Channels::new();
        }
    }
}
