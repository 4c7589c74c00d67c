//! Polygons whose corners index lists of attributes, as OBJ and PLY have them.

use glam::{Vec2, Vec3};

use super::points::cloud;
use super::polygon::{area_vector, triangulate};
use super::smooth::vertex_normals;
use crate::level::{Level, Studio, Up};
use crate::scene::{Bounds, Color, Material, Mesh, Object, Vertex};

/// The indices of a position, a texture coordinate and a normal. The last two may be past their lists.
pub(super) type Corner = [u32; 3];

pub(super) struct Face {
    first_corner: u32,
    corner_count: u16,
    /// Whether it may be given normals where it has none.
    pub is_smooth: bool,
}

#[derive(Default)]
pub(super) struct Faces {
    pub positions: Vec<Vec3>,
    /// Of the first positions, in sRGB: from 0 to 1, or else all from 0 to 255.
    pub colors: Vec<Option<Vec3>>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub corners: Vec<Corner>,
    pub faces: Vec<Face>,
    /// Of the first faces. They take the place of their corners' colours.
    pub face_colors: Vec<Option<Vec3>>,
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

    /// For faces that have no material.
    pub fn plain_material(&self) -> Material {
        let is_colored = !self.colors.is_empty() || !self.face_colors.is_empty();
        if is_colored { under_colors() } else { Material::default() }
    }

    fn painter(&self) -> impl Fn(Vertex, Option<Vec3>) -> Vertex + use<> {
        let is_in_bytes = self.colors.iter().chain(&self.face_colors).flatten().any(|color| color.max_element() > 2.0);
        let scale = if is_in_bytes { 1.0 } else { 255.0 };
        move |vertex, color| {
            let [red, green, blue] = color.map_or([255; 3], |color| (color * scale + 0.5).as_u8vec3().to_array());
            Vertex { color: [red, green, blue, 255], ..vertex }
        }
    }

    /// `materials` has the first face of each run, in order, and its material.
    pub fn to_mesh(&self, materials: &[(usize, Material)]) -> Mesh {
        let (made_normals, paint, mut builder) = (vertex_normals(self), self.painter(), Mesh::builder());
        let mut runs = materials.iter().peekable();
        builder.set_material(&self.plain_material());
        // Most corners repeat the last vertex that was made at their position.
        let mut last_made = vec![0; self.positions.len()];
        let (mut positions, mut indices) = (Vec::new(), Vec::new());

        for (number, face) in self.faces.iter().enumerate() {
            while let Some((_, material)) = runs.next_if(|(first, _)| *first == number) {
                builder.set_material(material);
            }
            positions.clear();
            positions.extend(self.corners_of(face).iter().map(|corner| self.positions[corner[0] as usize]));
            indices.clear();
            for &corner in self.corners_of(face) {
                let [position, uv, normal] = corner.map(|index| index as usize);
                let made =
                    || made_normals[position].unwrap_or_else(|| area_vector(&positions).normalize_or_zero().as_vec3());
                let normal = self
                    .normals
                    .get(normal)
                    .copied()
                    .or_else(|| (face.is_smooth && !made_normals.is_empty()).then(made));
                let vertex = Vertex::new(self.positions[position])
                    .with_normal(normal.unwrap_or_default())
                    .with_uv(self.uvs.get(uv).copied().unwrap_or_default());
                let vertex =
                    paint(vertex, *self.face_colors.get(number).or(self.colors.get(position)).unwrap_or(&None));
                indices.push(builder.share_vertex(vertex, &mut last_made[position]));
            }
            triangulate(&positions, |triangle| builder.add_triangle(triangle.map(|corner| indices[corner])));
        }
        builder.build()
    }

    /// The positions as points, for a file that has no faces.
    pub fn into_cloud(self) -> Mesh {
        let (paint, material) = (self.painter(), self.plain_material());
        let vertex = |(index, &position): (usize, &Vec3)| {
            let normal = self.normals.get(index).copied().unwrap_or_default();
            paint(Vertex::new(position).with_normal(normal), self.colors.get(index).copied().flatten())
        };
        let vertices = self.positions.iter().enumerate().map(vertex).collect();
        drop(self);
        cloud(vertices, material)
    }
}

/// For a model whose colours are all in its vertices.
pub(super) fn under_colors() -> Material {
    Material::new(Color::WHITE * 0.85).with_highlight(0.05, 0.5)
}

/// A level of one mesh, to be shown off. Its positions are measured from `origin`. If its format does not say which way
/// is `up`, that is guessed.
pub(super) fn model(mesh: Mesh, origin: Vec3, up: Option<Up>) -> Level {
    let mut level = Level::new();
    level.set_up(up.or(mesh.0.bounds.map(guess_up)).unwrap_or_default());
    level.add_object(Object::new(mesh).translated(origin), &[]);
    level.studio = Studio::LightsAndFloor;
    level
}

/// Most files mean Y. But a model that stands on z = 0 and straddles y = 0 comes from a program where it is Z.
fn guess_up(bounds: Bounds) -> Up {
    let below = -bounds.min / bounds.size();
    if below.z.abs() < 0.005 && (0.1..0.9).contains(&below.y) { Up::Z } else { Up::Y }
}
