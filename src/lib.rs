//! A GPU ray tracer whose pixels can be characters.
//!
//! [`load`] a level or a model, or fill a [`Scene`] yourself. A [`Renderer`] turns it into a [`Grid`]
//! of cells or a [`Picture`]; [`to_ansi`], [`Encoder`], [`Cast`], [`Svg`] and [`Html`] turn grids
//! into bytes, and [`Film`] makes a GIF of pictures.
//! Pixel art starts at [`Stencil`] and [`Sprite`], and a game at [`Game`].
//!
//! ```no_run
#![doc = include_str!("../examples/model.rs")]
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod app;
pub mod engine;
pub mod formats;
pub mod grid;
#[cfg(any(feature = "terminal", feature = "window", feature = "tabs"))]
pub mod host;
pub mod input;
pub mod level;
pub mod output;
#[cfg(feature = "collision")]
pub mod physics;
pub mod render;
pub mod scene;
pub mod world;

pub use glam;

pub use engine::{Engine, Frame, Game, Moment, Recording, Refusal, Screen, Step};
pub use formats::{
    Converted, LoadError, Loaded, Loader, convert, load, load_embedded, load_picture, parse_level, revise_map,
};
pub use grid::{Cell, CellColor, Colors, Glyphs, Grid, GridFormat};
#[cfg(any(feature = "terminal", feature = "window", feature = "tabs"))]
pub use host::{PlayError, PlayOptions, play};
pub use input::{Actions, Button, Control, Event, Input, Key, Modifiers, Mouse};
pub use level::{Animation, Artwork, Entity, Level, Motion, Named, Sheet, Studio, Up, Value};
#[cfg(feature = "ratatui")]
pub use output::Viewport;
#[cfg(feature = "tabs")]
pub use output::Wall;
pub use output::{AtomicFile, Cast, Encoder, Film, Html, Svg, to_ansi, write_png};
#[cfg(feature = "terminal")]
pub use output::{Probe, Terminal, detect_format};
#[cfg(feature = "collision")]
pub use physics::{Body, Contact, Solids, Stride};
pub use render::{Adapter, Pick, Profile, RenderError, Renderer};
pub use scene::{
    Billboard, Bounds, Camera, Color, Environment, Fade, Filter, Flame, Font, Group, Light, Material, Mesh,
    MeshBuilder, Object, Palette, Picture, Pose, Scene, Shape, Show, Sky, Smoke, Sprite, State, Stencil, StencilError,
    Storm, Texture, Vertex, View, Vista, Wrap,
};
