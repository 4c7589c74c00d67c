//! What the `glyphray` command is made of: the viewer, the walker, the editor and the built-in games.
//!
//! It is public only so that the binary and the benchmarks can reach it, and may change in any release.

pub mod check;
pub mod contact_sheet;
mod data;
pub mod editor;
pub mod facts;
pub mod games;
pub mod hosting;
pub mod input;
pub mod job;
pub mod lighting;
pub mod loading;
pub mod logo;
pub mod messages;
pub mod multiplayer;
pub mod new_game;
pub mod options;
pub mod pack;
pub mod printing;
pub mod progress;
pub mod request;
mod scroller;
pub mod self_test;
pub mod session;
mod simulation;
pub mod soundtrack;
pub mod sources;
pub(crate) mod speaker;
mod stdin;
pub mod viewed_level;
pub mod viewer;
pub mod walker;
mod watch;
mod widgets;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
