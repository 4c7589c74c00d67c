//! The device: opening it, its resources and pipelines, and the recording of commands.

mod adapter;
mod bindings;
mod commands;
mod compile_watch;
mod compiler;
mod error;
mod failure;
mod gpu;
mod loop_budget;
mod pass_timer;
mod pipelines;
mod profile;
mod readback;
mod texture;
mod work_budget;

pub use adapter::Adapter;
pub(super) use adapter::{Display, Origin};
pub(super) use bindings::{Bindable, Resource};
pub(super) use commands::{Commands, SWIZZLE_STRIDE};
pub(crate) use compile_watch::CompileListener;
pub use error::RenderError;
pub(super) use error::checked_size;
pub(super) use gpu::{Gpu, Submission};
pub(super) use loop_budget::{LoopBudget, Rounds, SPRITE_PRIMITIVE_ITERATIONS, take_loop_limit_warning};
#[cfg(feature = "window")]
pub(super) use pipelines::FullScreenPipeline;
pub use profile::Profile;
pub(super) use profile::Profiler;
pub(super) use readback::PictureReadback;
pub(super) use texture::{Texture, extent, rows_of};
#[cfg(test)]
pub(super) use work_budget::WorkBudget;
