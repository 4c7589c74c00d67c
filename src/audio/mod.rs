//! Plays the sounds that a level defines in its `[sounds]` table. See [`Speaker`].
//!
//! Nothing here tells a game anything that could change how it runs.

#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "only the stock game places sounds"))]

mod device;
mod limiter;
mod listener;
mod mixer;
mod output;
mod source;
mod speaker;
mod synth;
#[cfg(test)]
mod tests;
mod wavetable;

pub use self::speaker::Speaker;

pub(crate) use self::device::Device;
pub(crate) use self::listener::Listener;
pub(crate) use self::mixer::{Cue, Mixer};
pub(crate) use self::output::{Output, SAMPLE_RATE};
