//! What the modes with bounces take of the command: lightmap files, baking, and long path-traced exports.

mod bake;
mod level_lightmap;
mod traced_export;

pub use self::bake::Bake;
pub use self::level_lightmap::{LevelLightmap, lights_left_out, preview, takes_lightmap};
pub use self::traced_export::TracedExport;
