//! Pixel art as plain data: what it is drawn from, and where it goes, flat or in the traced world.

mod billboard;
mod flame;
mod font;
mod palette;
mod pose;
mod sprite;
mod state;
mod stencil;

pub use billboard::Billboard;
pub use flame::Flame;
pub use font::Font;
pub use palette::Palette;
pub use pose::Pose;
pub use sprite::Sprite;
pub use state::State;
pub use stencil::{Stencil, StencilError};

pub(crate) use billboard::Facing;
pub(crate) use palette::{Paint, PaletteData};
pub(crate) use pose::{Part, PoseData};
pub(crate) use sprite::{Art, Ink};
pub(crate) use stencil::StencilData;
