//! What a host and a guest say to each other before the game's own messages start.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::app::messages::printable;
use crate::grid::columns_of;

/// The number changes with any message's layout, and with anything that makes two releases build a level's entities differently.
pub const PROTOCOL: &str = concat!("glyphray ", env!("CARGO_PKG_VERSION"), " (protocol 1)");
pub const LARGEST_PACK: u64 = 256 << 20;

/// The host's first message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Offer {
    Pong,
    Pack { sha256: [u8; 32], bytes: u64 },
}

impl Offer {
    pub fn of_pack(pack: &[u8]) -> Self {
        Self::Pack { sha256: Sha256::digest(pack).into(), bytes: pack.len() as u64 }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// The pack's bytes then come, in messages of any length.
    SendPack,
    /// With the guest's name. All that follows is the game's.
    Ready(String),
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("it is plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// A guest's text as one line of so many characters, each of which shows and does nothing else.
pub fn plain_line(text: &str, longest: usize) -> String {
    let start = String::from_iter(text.trim().chars().take(longest)).replace(['\n', '\t'], " ");
    printable(&start).replace(|character| columns_of(character) == 0, "").trim().to_owned()
}
