//! A GPU ray tracer whose pixels can be characters.
//!
//! [`load`] a level or a model, or fill a [`Scene`] yourself. A [`Renderer`] turns it into a [`Grid`] of cells or a
//! [`Picture`]. Pixel art starts at [`Stencil`] and [`Sprite`], and a game at [`Game`].
//!
//! ```no_run
#![doc = include_str!("../examples/model.rs")]
//! ```
//!
//! | To | Go to |
//! |---|---|
//! | Read a file, or add a format | [`formats`], which gives a [`level`] |
//! | Say what a frame shows | [`scene`] |
//! | Draw it | [`render`], which gives a [`grid`] or a picture |
//! | Print it, or write a file | [`output`] |
//! | Write a game | [`engine`] and [`input`]; `host` plays it |
//! | Give it sound | `audio` |
//! | Play it over a network | `net` |
//! | Play a game of levels and scripts, with functions of your own | `stock` |
//! | Keep its entities, players and saves | [`world`]; `physics` has collision |
//!
//! The most used names are at the crate's root too.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod app;
#[cfg(feature = "audio")]
pub mod audio;
#[cfg(all(test, feature = "collision"))]
#[path = "../benches/shared/brushes.rs"]
mod brushes;
pub mod engine;
pub mod formats;
pub mod grid;
#[cfg(any(feature = "terminal", feature = "window", feature = "tabs"))]
pub mod host;
pub mod input;
pub mod level;
#[cfg(feature = "net")]
pub mod net;
pub mod output;
#[cfg(feature = "collision")]
pub mod physics;
#[cfg(all(test, feature = "net"))]
#[path = "../benches/shared/relay.rs"]
mod relay;
pub mod render;
pub mod scene;
#[cfg(feature = "cli")]
mod script;
#[cfg(feature = "cli")]
pub mod stock;
pub mod world;

pub use glam;

// The first release had these here. A new name goes in its module alone.
#[doc(no_inline)]
pub use engine::{Engine, Frame, Game, Moment, Recording, Refusal, Screen, Step};
#[doc(no_inline)]
pub use formats::{
    Converted, LoadError, Loaded, Loader, convert, load, load_embedded, load_picture, parse_level, revise_map,
};
#[doc(no_inline)]
pub use grid::{Cell, CellColor, Colors, Glyphs, Grid, GridFormat};
#[cfg(any(feature = "terminal", feature = "window", feature = "tabs"))]
#[doc(no_inline)]
pub use host::{PlayError, PlayOptions, play};
#[doc(no_inline)]
pub use input::{Actions, Button, Control, Event, Input, Key, Modifiers, Mouse};
#[doc(no_inline)]
pub use level::{Animation, Artwork, Entity, Level, Motion, Named, Sheet, Studio, Up, Value};
#[cfg(feature = "ratatui")]
#[doc(no_inline)]
pub use output::Viewport;
#[cfg(feature = "tabs")]
#[doc(no_inline)]
pub use output::Wall;
#[doc(no_inline)]
pub use output::{AtomicFile, Cast, Encoder, Film, Html, Svg, to_ansi, write_png};
#[cfg(feature = "terminal")]
#[doc(no_inline)]
pub use output::{Probe, Terminal, detect_format};
#[cfg(feature = "collision")]
#[doc(no_inline)]
pub use physics::{Body, Contact, Solids, Stride};
#[doc(no_inline)]
pub use render::{Adapter, Kernels, Pick, Profile, RenderError, Renderer};
#[doc(no_inline)]
pub use scene::{
    Billboard, Bounds, Camera, Color, Environment, Fade, Filter, Flame, Font, Group, Light, Material, Mesh,
    MeshBuilder, Object, Palette, Picture, Pose, Scene, Shape, Show, Sky, Smoke, Sprite, State, Stencil, StencilError,
    Storm, Texture, Vertex, View, Vista, Wrap,
};
