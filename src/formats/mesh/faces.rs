//! Polygons whose corners index lists of attributes, as OBJ and PLY have them.

use glam::{Vec2, Vec3};

use crate::scene::{Color, Material};

/// The indices of a position, a texture coordinate and a normal. The last two may be past their lists.
pub(in crate::formats) type Corner = [u32; 3];

pub(in crate::formats) struct Face {
    first_corner: u32,
    corner_count: u16,
    /// Whether it may be given normals where it has none.
    pub is_smooth: bool,
}

#[derive(Default)]
pub(in crate::formats) struct Faces {
    pub positions: Vec<Vec3>,
    /// Of the first positions, in sRGB: from 0 to 1, or else all from 0 to 255.
    pub colors: Vec<Option<Vec3>>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub corners: Vec<Corner>,
    pub faces: Vec<Face>,
    /// Of the first faces. They take the place of their corners' colours.
    pub face_colors: Vec<Option<Vec3>>,
    /// Each joins two positions.
    pub lines: Vec<[u32; 2]>,
}

impl Faces {
    /// How many corners have been added since the last face.
    pub fn loose_corners(&self) -> usize {
        self.corners.len()
            - self.faces.last().map_or(0, |face| face.first_corner as usize + usize::from(face.corner_count))
    }

    /// Makes a face of them.
    pub fn end_face(&mut self, is_smooth: bool) {
        let count = self.loose_corners();
        self.faces.push(Face {
            first_corner: (self.corners.len() - count) as u32,
            corner_count: count as u16,
            is_smooth,
        });
    }

    pub fn corners_of(&self, face: &Face) -> &[Corner] {
        &self.corners[face.first_corner as usize..][..face.corner_count.into()]
    }

    pub fn position_of(&self, corner: &Corner) -> Vec3 {
        self.positions[corner[0] as usize]
    }

    /// The positions of some corners, gathered in `scratch`.
    pub fn positions_of<'a>(&self, corners: &[Corner], scratch: &'a mut Vec<Vec3>) -> &'a [Vec3] {
        scratch.clear();
        scratch.extend(corners.iter().map(|corner| self.position_of(corner)));
        scratch
    }

    /// For faces that have no material.
    pub fn plain_material(&self) -> Material {
        let is_colored = !self.colors.is_empty() || !self.face_colors.is_empty();
        if is_colored { vertex_color_material() } else { Material::default() }
    }
}

/// For a model whose colours are all in its vertices.
pub(in crate::formats) fn vertex_color_material() -> Material {
    Material::new(Color::WHITE * 0.85).with_highlight(0.05, 0.5)
}
