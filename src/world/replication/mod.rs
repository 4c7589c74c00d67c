//! A copy of a world that is kept up over a network. `docs/network.md` has the design.
//!
//! The host takes a [`Capture`] after each step. For each guest, [`Relevance`] picks from it, and an [`Encoder`] writes how that
//! differs from a [`Table`] which the guest is known to have. The guest's [`Replica`] shows the tables, and predicts its own player.

mod capture;
mod codec;
mod command;
mod encoder;
mod motion;
mod own_player;
mod relevance;
mod replica;
mod settings;
mod table;

pub(crate) use self::capture::Capture;
pub(crate) use self::codec::decode;
pub(crate) use self::command::PackedCommand;
pub(crate) use self::encoder::Encoder;
pub(crate) use self::own_player::OwnPlayer;
pub(crate) use self::relevance::{Occluders, Relevance};
pub(crate) use self::replica::Replica;
pub(crate) use self::settings::WorldSettings;
pub(crate) use self::table::Table;
