//! Encrypted connections over UDP, which carry bytes and know no game. It needs the `net` feature.
//!
//! A [`Server`] gives out an [`Invitation`], with which a [`Client`] connects. In each step both `receive`, then `send`, and
//! then `flush`. None of those waits. `examples/tag.rs` is a whole game on them.
//!
//! ```
//! use glyphray::net::{Channel, Client, Server};
//!
//! let mut server = Server::bind("127.0.0.1:0", "counter 1", 8)?;
//! let mut client = Client::connect(&server.invitation(), "counter 1")?;
//!
//! let (start, mut seen) = (std::time::Instant::now(), Vec::new());
//! while seen != b"hello" {
//!     let now = start.elapsed().as_secs_f64();
//!     server.receive(now, |peer, event| println!("{peer:?}: {event:?}"));
//!     server.broadcast(Channel::Delta, |_, bytes| bytes.extend(b"hello"))?;
//!     server.flush();
//!
//!     client.receive(now, |_, bytes| seen = bytes.to_vec())?;
//!     client.flush();
//! }
//! # Ok::<(), glyphray::net::NetError>(())
//! ```

mod channels;
mod client;
mod connection;
mod delta;
mod error;
mod fragments;
mod handshake;
mod invitation;
mod server;
mod session;
#[cfg(test)]
mod tests;

pub use channels::Channel;
pub use client::Client;
pub use connection::Stats;
pub use error::NetError;
pub use invitation::Invitation;
pub use server::{PeerEvent, PeerId, Server};

#[cfg(feature = "cli")]
pub(crate) use channels::decode_any;
#[cfg(feature = "cli")]
pub(crate) use delta::{diff, patch};
#[cfg(feature = "ssh")]
pub(crate) use invitation::{Secret, reachable};
