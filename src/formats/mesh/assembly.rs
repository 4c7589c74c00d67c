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
        // Most corners repeat the last vertex that was made at their position. Each position keeps that vertex's index,
        // and a key: its uv and normal indices, unless its face gave it a colour or a normal. Equal keys mean equal vertices.
        let mut last_made = vec![(0, None); self.positions.len()];
        let (mut polygon, mut indices) = (Vec::new(), Vec::new());

        for (number, face) in self.faces.iter().enumerate() {
            while let Some((_, material)) = runs.next_if(|(first, _)| *first == number) {
                builder.set_material(material);
            }
            let (corners, face_color) = (self.corners_of(face), self.face_colors.get(number));
            let is_smooth = face.is_smooth && !made_normals.is_empty();
            indices.clear();
            for &[position, uv, normal] in corners {
                let (position, (index, last_key)) = (position as usize, &mut last_made[position as usize]);
                let shared =
                    self.normals.get(normal as usize).copied().or_else(|| is_smooth.then(|| made_normals[position])?);
                let key = (face_color.is_none() && shared.is_some()).then_some([uv, normal]);
                if key.is_none() || key != *last_key {
                    let flat = || area_vector(self.positions_of(corners, &mut polygon)).normalize_or_zero().as_vec3();
                    let vertex = Vertex::new(self.positions[position])
                        .with_normal(shared.or_else(|| is_smooth.then(flat)).unwrap_or_default())
                        .with_uv(self.uvs.get(uv as usize).copied().unwrap_or_default());
                    builder
                        .share_vertex(paint(vertex, *face_color.or(self.colors.get(position)).unwrap_or(&None)), index);
                    *last_key = key;
                }
                indices.push(*index);
            }
            match indices[..] {
                [a, b, c] => builder.add_triangle([a, b, c]),
                _ => triangulate(self.positions_of(corners, &mut polygon), |triangle| {
                    builder.add_triangle(triangle.map(|corner| indices[corner]));
                }),
            }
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
