//! The tables that have points of their own: reading those, and writing them back. It knows nothing of the screen.

mod brushes;
mod cage;
mod curves;
mod doorways;
mod elements;
mod meshes;
mod points;
mod textures;

pub use self::brushes::{faces_of, replace_brush, set_beside};
pub use self::cage::{Cage, Shape, Solid, degeneracy_of, rotation_of};
pub use self::doorways::{
    add_doorway, doorway_frame, move_doorway, remove_twins, resize_doorway, turn_doorway, twins_of,
};
pub use self::elements::{Element, ElementKind};
pub use self::points::rounded;
pub use self::textures::Retexture;
