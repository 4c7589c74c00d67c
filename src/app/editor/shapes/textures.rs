//! Aligning the texture on a face of a brush.

use glam::{DVec2, DVec3};

use super::cage::typed;
use crate::app::editor::source::{KeyPath, Source};
use crate::formats::toml_writer::{number, numbers};
use crate::level::Level;
use crate::level::geometry::{Alignment, Face};
use crate::level::keys::read_alignment;

#[derive(Clone, Copy)]
pub enum Retexture {
    /// Rightward and downward, in repeats.
    Shift(DVec2),
    /// Degrees, clockwise.
    Turn(f64),
    Scale(DVec2),
    /// So that it covers the face once.
    Fit,
    Reset,
}

impl Retexture {
    /// `brush` is the key path of the table, and the `level` has the materials.
    pub fn apply(
        self,
        source: &mut Source,
        brush: &KeyPath,
        face: &Face<Option<usize>>,
        level: &Level,
    ) -> Result<(), String> {
        let (table, index) = source.get(brush).zip(face.data).ok_or("it is gone")?;
        let (key_path, at) = (brush.join("faces").join(index), table.vector("at").unwrap_or(DVec3::ZERO));
        let keys = typed(table, "brush").and_then(|it| it.each("faces").ok()?.get(index)?.unchecked_table().ok());
        let mut alignment = keys.and_then(|keys| read_alignment(keys).ok()).ok_or("that face has a fault")?;
        let material = source.get(&key_path.join("material")).or(table.get("material"));
        let of_named = |name: &str| level.materials.get(name)?.0.tile_size.map(f64::from);
        let tile = material.and_then(|it| it.as_text().map_or(it.number("tile"), of_named)).unwrap_or(1.0);
        let map_of = |alignment: Alignment| alignment.map(face.plane.normal, level.up(), tile, at);
        let uv_bounds = |alignment: Alignment| {
            let uvs = face.polygon.iter().map(|&corner| map_of(alignment).at(corner));
            uvs.fold((DVec2::MAX, DVec2::MIN), |(low, high), uv| (low.min(uv), high.max(uv)))
        };

        // It turns and grows about the middle of the face.
        let middle = face.polygon.iter().sum::<DVec3>() / face.polygon.len() as f64;
        let (old, mut wanted) = (alignment, map_of(alignment).at(middle));
        match self {
            Self::Shift(by) => wanted -= by,
            Self::Turn(degrees) => alignment.rotation = (alignment.rotation + degrees) % 360.0,
            Self::Scale(factor) => alignment.scale *= factor,
            Self::Fit => {
                let (low, high) = uv_bounds(alignment);
                (alignment.scale, wanted) = (alignment.scale * (high - low), (wanted - low) / (high - low));
            }
            Self::Reset => {
                return ["offset", "scale", "rotate", "axes"]
                    .iter()
                    .try_for_each(|key| source.remove(&key_path.join(key)));
            }
        }
        let tidy = |pair: DVec2| numbers((pair * 1e4).round() / 1e4);
        if alignment.scale != old.scale {
            source.set_items(&key_path.join("scale"), &tidy(alignment.scale))?;
        }
        if alignment.rotation != old.rotation {
            source.set(&key_path.join("rotate"), &number(alignment.rotation))?;
        }
        let offset = wanted - map_of(Alignment { offset: Some(DVec2::ZERO), ..alignment }).at(middle);
        source.set_items(&key_path.join("offset"), &tidy(offset))
    }
}
