//! Builds a mesh, or a point cloud, from [`Faces`].

use glam::Vec3;

use super::faces::Faces;
use super::normals::vertex_normals;
use super::points::cloud;
use super::polygon::{area_vector, triangulate};
use crate::scene::{Lines, Material, Mesh, Vertex};

impl Faces {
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

    /// The mesh of its lines, if it has any.
    pub fn to_lines(&self) -> Option<Mesh> {
        let (paint, mut builder) = (self.painter(), Mesh::builder());
        let mut add = |index: u32| {
            let color = self.colors.get(index as usize).copied().flatten();
            builder.add_vertex(paint(Vertex::new(self.positions[index as usize]), color))
        };
        let pairs = self.lines.iter().map(|pair| pair.map(&mut add)).collect();
        let tubes =
            Lines { source: builder.build(), pairs, are_tinted: true, material: self.plain_material() }.into_mesh();
        Some(tubes).filter(|tubes| tubes.triangle_count() > 0)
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
