//! Writing a cage's points back.

use glam::{DAffine3, DVec3};

use super::brushes::replace_brush;
use super::cage::{Cage, Shape};
use crate::app::editor::source::{KeyPath, Source};
use crate::formats::toml_writer::numbers;

pub fn rounded(vector: DVec3, decimals: i32) -> DVec3 {
    (vector * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

impl Cage {
    /// Moves the points that are held, by a transform of the level's coordinates. Returns the table's key path from now on.
    pub fn move_points(
        &self,
        source: &mut Source,
        key_path: &KeyPath,
        is_held: &[bool],
        transform: DAffine3,
    ) -> Result<KeyPath, String> {
        let own = self.place.inverse() * transform * self.place;
        if !own.is_finite() {
            return Err("it has a scale of 0".to_owned());
        }
        let moved =
            |index: usize| if is_held[index] { own.transform_point3(self.points[index]) } else { self.points[index] };
        let (key, width, length) = match &self.shape {
            Shape::Brush(solid) => {
                let solid = solid.reshaped(&Vec::from_iter((0..self.points.len()).map(moved)));
                let solid = solid.map_err(|cause| format!("the brush would not be valid: {cause}"))?;
                return replace_brush(source, key_path, &solid);
            }
            Shape::Mesh => ("vertices", None, 3),
            Shape::Patch { width } => ("points", Some(*width), 3),
            Shape::Curve { is_lathe, .. } => ("points", None, if *is_lathe { 2 } else { 3 }),
            Shape::Room(_) => return Ok(key_path.clone()),
        };
        let list = |index: usize| {
            let indices = width.map_or(vec![index], |width| vec![index / width, index % width]);
            (indices, numbers(rounded(moved(index), 4))[..length].to_vec())
        };
        let lists: Vec<_> =
            (0..self.points.len()).filter(|&index| moved(index) != self.points[index]).map(list).collect();
        source.set_numbers(&key_path.join(key), &lists).map(|()| key_path.clone())
    }
}
