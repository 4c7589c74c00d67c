//! Adding faces to a mesh.

use glam::DVec3;

use super::cage::Cage;
use super::points::rounded;
use crate::app::editor::source::{KeyPath, Source};
use crate::formats::toml_writer::{list, numbers};

impl Cage {
    /// That of a face, in the level's coordinates.
    pub fn normal_of(&self, face: usize) -> DVec3 {
        let corners: Vec<_> = self.faces[face].iter().map(|&index| self.point(index)).collect();
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        sides.map(|(from, to)| (from - corners[0]).cross(to - corners[0])).sum::<DVec3>().normalize_or_zero()
    }

    /// Moves a copy of a mesh's face outward, and joins it to where it was.
    pub fn extrude_mesh(
        &self,
        source: &mut Source,
        key_path: &KeyPath,
        face: usize,
        distance: f64,
    ) -> Result<(), String> {
        let (ring, first) = (&self.faces[face], self.points.len());
        let by = self.place.inverse().transform_vector3(self.normal_of(face) * distance);
        for &index in ring {
            source.add_item(
                &key_path.join("vertices"),
                &list(numbers(rounded(self.points[index] + by, 4))),
                usize::MAX,
            )?;
            for attribute in ["normals", "uvs", "colors"].map(|key| key_path.join(key)) {
                if let Some(value) = source.get(&attribute.join(index)).map(|node| node.inline()) {
                    source.add_item(&attribute, &value, usize::MAX)?;
                }
            }
        }
        for (corner, next) in (0..ring.len()).map(|corner| (corner, (corner + 1) % ring.len())) {
            let side = [ring[corner], ring[next], first + next, first + corner];
            source.add_item(&key_path.join("faces"), &list(side.map(|index| index.to_string())), usize::MAX)?;
        }
        source.set_items(
            &key_path.join("faces").join(face),
            &Vec::from_iter((first..first + ring.len()).map(|it| it.to_string())),
        )
    }
}
