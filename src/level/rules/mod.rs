//! What makes a level a game with no Rust: variables, kinds, behaviours, sounds and screens, as data.

#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the stock game plays by all of them"))]

mod behaviour;
mod declaration;
mod described;
mod interface;
mod kind;
mod place;
mod player;
pub(crate) mod stock;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use self::behaviour::{Attachment, Behaviour, Snippet, SnippetKind};
pub(crate) use self::declaration::{DeclaredItem, Fault, STOCK_BEHAVIOURS, declared_by, with_declarations};
pub use self::described::json_schema;
#[cfg(feature = "cli")]
pub(crate) use self::described::level_keys;
pub(crate) use self::interface::{ChoiceSetup, HudItem, Icon, Interface, STOCK_SCREENS, ScreenSetup};
pub(crate) use self::kind::{Setup, TextMap};
pub(crate) use self::place::{Place, SourceFile};
pub(crate) use self::player::PlayerSetup;
use super::Value;
pub(crate) use super::schema::game::PlayerView;
use super::sound::Sound;

/// A level has these if it uses any of the keys of a game. One that has none costs no script and no sound.
///
/// Its points are in the world's coordinates, or on the canvas with a Z of 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    /// With a title, it is a finished game: it has a title screen, nobody flies, and quitting asks first.
    pub title: Option<String>,
    /// The name of the sound that plays in a loop.
    pub music: Option<String>,
    /// The value that each variable starts with, unless an earlier level has given it one.
    pub variables: BTreeMap<String, Value>,
    /// Those that the level uses, stock or not.
    pub behaviours: BTreeMap<String, Arc<Behaviour>>,
    /// The behaviours of the game itself.
    pub game: Vec<Attachment>,
    /// What an entity of each kind gets when it is spawned. `Level::looks` has the rest.
    pub kinds: BTreeMap<String, Arc<Setup>>,
    /// By the index in `Level::entities`, for each entity that is of a kind or has behaviours.
    pub placed: BTreeMap<usize, Arc<Setup>>,
    pub maps: Vec<TextMap>,
    /// Every expression and template in the level, so that a fault in one has a place.
    pub snippets: Vec<Snippet>,
    /// Each sound by its name in `[sounds]`, or by its file's name as the level writes it.
    pub sounds: BTreeMap<String, Sound>,
    /// The levels that its actions lead to, from its own folder.
    pub exits: Vec<String>,
    pub interface: Interface,
    pub player: PlayerSetup,
}
