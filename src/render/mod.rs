//! The renderer, which turns a [`Scene`](crate::Scene) into character cells or pixels on the GPU.
//!
//! Make one [`Renderer`] and keep it. It compiles kernels for the features that a scene uses, uploads each mesh and
//! picture when it first sees it, and frees it when you drop it.
//!
//! | To get | Call |
//! |---|---|
//! | One grid of cells | [`Renderer::render`] |
//! | The grids of an animation, each building on the last | [`Renderer::submit`], then [`Renderer::receive`] |
//! | Plain pixels | [`Renderer::render_pixels`] |
//! | Radiance, before the tone map | [`Renderer::render_hdr`] |
//! | The pixels of a grid, as a terminal would draw it | [`Renderer::paint`] |
//! | What is under the mouse, as a [`Pick`] | [`Renderer::pick`] |
//! | Cloth and fluid stepped on, with no picture | [`Renderer::simulate`] |
//! | The time of each pass, as a [`Profile`] | [`Renderer::profile`] |
//!
//! It runs on Vulkan, Metal, DX12 or GL. Without a GPU, it runs on a software adapter such as Mesa's lavapipe,
//! with [`Kernels`] that are made for that. [`Adapter::all`] lists what there is, and [`Renderer::with_adapter`] chooses one.

// The layers, each of which imports only those before it: shader, device, build, store, simulate, sprites, trace, transport, post, cells.
// The files beside them stand on top. `docs/renderer.md` has the map.
mod build;
mod cells;
mod device;
mod frame;
mod plan;
mod post;
#[cfg(feature = "window")]
mod presenter;
mod renderer;
#[cfg(feature = "terminal")]
mod screen_pixels;
mod shader;
mod simulate;
mod sprites;
mod store;
#[cfg(test)]
mod tests;
#[cfg(feature = "tabs")]
mod tile_downsampler;
mod trace;
mod transport;

#[cfg(feature = "cli")]
pub(crate) use cells::Typeface;
pub use device::{Adapter, Profile, RenderError};
#[cfg(feature = "window")]
pub(crate) use presenter::{Layout, Presenter, Request, Shown};
pub use renderer::Renderer;
#[cfg(feature = "ssh")]
pub(crate) use renderer::ScreenState;
#[cfg(any(feature = "terminal", feature = "window", feature = "tabs"))]
pub(crate) use shader::FINENESS;
pub use shader::Kernels;
pub(crate) use shader::{Background, Paper};
#[cfg(feature = "tabs")]
pub(crate) use tile_downsampler::{Tile, TileDownsampler, Tiling};
pub use trace::Pick;
#[cfg(feature = "terminal")]
pub(crate) use {post::IndexedPicture, screen_pixels::PixelRequest};
