//! What every hosted game shares: the lobby that lets guests in, and a guest's link to it.
//!
//! The host only simulates. Whoever plays is a guest: over UDP, or in the same process, as the host's own player and those
//! who come by SSH are. So all of them see and do the same.

mod link;
mod lobby;
mod offer;

pub use self::link::{Door, Link, Origin};
pub use self::lobby::{GuestId, HostedGame, Lobby, Outbox};
pub use self::offer::{LARGEST_PACK, Offer, PROTOCOL};

pub(in crate::app) use self::offer::{decode, encode, plain_line};

/// For fuzzing: takes any packets as if they had come under a connection's keys.
pub fn decode_packets<'a>(packets: impl Iterator<Item = &'a [u8]>) {
    crate::net::decode_any(packets);
}
