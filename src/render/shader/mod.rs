//! The WGSL of each kernel variant, and the records that Rust and WGSL share. Nothing here needs a device.

mod cell_sampling;
mod constants;
mod features;
mod files;
mod frame_params;
mod kernel;
mod linking;
mod paper;
mod preprocess;
mod prune;
pub(super) mod records;
mod target;
#[cfg(test)]
mod tests;
#[cfg(all(test, target_os = "linux"))]
mod tint;

#[cfg(any(feature = "terminal", feature = "window", feature = "tabs"))]
pub(crate) use cell_sampling::FINENESS;
pub(super) use cell_sampling::{CellSampling, GLYPHS_IN_A_ROW};
pub(super) use features::{Features, Traversal};
pub(super) use frame_params::{FrameParams, Ink, round_up};
#[cfg(any(feature = "terminal", test))]
pub(super) use kernel::PaletteKernel;
pub(super) use kernel::{CellSource, CellStyle, ClothKernel, FluidKernel, Kernel};
pub(super) use linking::LinkedShaders;
pub use paper::{Background, Paper};
pub(super) use preprocess::{Binding, BindingKind};
pub(super) use prune::prune;
pub use target::Kernels;
pub(super) use target::Target;
#[cfg(test)]
pub(super) use tests::test_kernel;
