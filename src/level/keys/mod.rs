//! The typed key reader. It takes a table's keys, their ranges and their defaults from the [schema](super::schema).
//!
//! It works on any [`Node`]: the loader's TOML, whose errors have a caret; an entity's properties; and the editor's tree.
//!
//! ```text
//! let light = field.table()?;                         // an unknown key is an error
//! let intensity: f32 = light.value("intensity")?;     // within its range, or else its default
//! let range: Option<f32> = light.get("range")?;       // for a key that may be absent
//! ```

mod geometry;
mod messages;
mod node;
mod ranges;
mod reader;
mod rigid;
mod values;

pub(crate) use geometry::{face_table, read_alignment, read_brush, read_curve, read_patch, read_room};
pub(crate) use messages::{is_odd_space, printable, quoted, suggestion};
pub(crate) use node::{Node, ValueNode};
pub(crate) use ranges::Ranges;
pub(crate) use reader::{Field, FromField, Table};
pub(crate) use rigid::{read_body, read_joint};
