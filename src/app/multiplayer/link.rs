//! A guest's end of its connection.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, OnceLock};

use super::offer::{Reply, encode};
use crate::net::{Channel, Client};

/// How a guest has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// They are at the host's own keys.
    Owner,
    Ssh,
    Udp,
}

/// One end of a connection within the process.
pub(super) struct Pipe {
    pub sender: Sender<(Channel, Vec<u8>)>,
    pub receiver: Receiver<(Channel, Vec<u8>)>,
    /// Why it has ended.
    pub ending: Arc<OnceLock<String>>,
}

/// Lets in guests who are in the host's process.
#[derive(Clone)]
pub struct Door(pub(super) Sender<(Origin, Pipe)>);

impl Door {
    pub fn enter(&self, name: &str, origin: Origin) -> Link {
        let ((up, from_guest), (down, from_host), ending) = (channel(), channel(), Arc::<OnceLock<_>>::default());
        let _ = self.0.send((origin, Pipe { sender: down, receiver: from_guest, ending: ending.clone() }));
        let pipe = Pipe { sender: up, receiver: from_host, ending: ending.clone() };
        Link { carrier: Carrier::Pipe(pipe), name: Some(name.to_owned()), ending, start: 0.0 }
    }
}

enum Carrier {
    Udp(Client),
    Pipe(Pipe),
}

pub struct Link {
    carrier: Carrier,
    /// It is sent in the first step, so that the player does not stand about while their screen starts.
    name: Option<String>,
    ending: Arc<OnceLock<String>>,
    /// The client's clock, when the game's is at 0.
    start: f64,
}

impl Link {
    /// For a client that has the game which it was offered. `now` is its clock.
    pub fn over(client: Client, name: &str, now: f64) -> Self {
        Self { carrier: Carrier::Udp(client), name: Some(name.to_owned()), ending: Arc::default(), start: now }
    }

    /// Asks for the pack that was offered.
    pub fn ask_for_pack(client: &mut Client) {
        let _ = client.send(Channel::Reliable, &encode(&Reply::SendPack));
    }

    /// It holds the reason, once anything but the guest's own choice has ended the link.
    pub fn ending(&self) -> Arc<OnceLock<String>> {
        self.ending.clone()
    }

    pub fn end(&self, reason: impl ToString) {
        self.ending.get_or_init(|| reason.to_string());
    }

    pub fn has_ended(&self) -> bool {
        self.ending.get().is_some()
    }

    pub fn round_trip(&self) -> f64 {
        if let Carrier::Udp(client) = &self.carrier { client.stats().map_or(0.0, |it| it.round_trip) } else { 0.0 }
    }

    /// What has come since the last call.
    pub fn receive(&mut self, now: f64) -> Vec<(Channel, Vec<u8>)> {
        if let Some(name) = self.name.take() {
            self.send(Channel::Reliable, &encode(&Reply::Ready(name)));
        }
        let mut messages = Vec::new();
        let failure = match &mut self.carrier {
            Carrier::Udp(client) => {
                let outcome =
                    client.receive(self.start + now, |channel, bytes| messages.push((channel, bytes.to_vec())));
                outcome.err().map(|error| error.to_string())
            }
            Carrier::Pipe(pipe) => loop {
                match pipe.receiver.try_recv() {
                    Ok(message) => messages.push(message),
                    Err(TryRecvError::Empty) => break None,
                    Err(TryRecvError::Disconnected) => break Some("the host has ended the game".to_owned()),
                }
            },
        };
        failure.into_iter().for_each(|reason| self.end(reason));
        messages
    }

    pub fn send(&mut self, channel: Channel, message: &[u8]) {
        match &mut self.carrier {
            Carrier::Udp(client) => client.send(channel, message).unwrap_or_else(|error| self.end(error)),
            Carrier::Pipe(pipe) => _ = pipe.sender.send((channel, message.to_vec())),
        }
    }

    pub fn flush(&mut self) {
        if let Carrier::Udp(client) = &mut self.carrier {
            client.flush();
        }
    }
}
