use glam::{Vec2, Vec3};

use super::Color;

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub(crate) position: Vec3,
    /// Zero where the face is flat.
    pub(crate) normal: Vec3,
    pub(crate) uv: Vec2,
    pub(crate) second_uv: Vec2,
    /// sRGB, and alpha.
    pub(crate) color: [u8; 4],
}

impl Vertex {
    /// A white vertex that leaves its faces flat.
    pub fn new(position: Vec3) -> Self {
        Self { position, normal: Vec3::ZERO, uv: Vec2::ZERO, second_uv: Vec2::ZERO, color: [255; 4] }
    }

    /// Sets the normal. A triangle is smooth if all three of its vertices have one.
    #[must_use]
    pub fn with_normal(self, normal: Vec3) -> Self {
        Self { normal: normal.normalize_or_zero(), ..self }
    }

    /// Sets the texture coordinates.
    #[must_use]
    pub fn with_uv(self, uv: Vec2) -> Self {
        Self { uv, ..self }
    }

    /// Sets a colour that multiplies the material's.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        let [red, green, blue] = color.to_srgb8();
        Self { color: [red, green, blue, self.color[3]], ..self }
    }
}

/// A mesh's vertices, in columns. Each but the first ends at its last unusual value, so what a mesh lacks takes no memory.
#[derive(Clone, Default)]
pub(crate) struct Vertices {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub second_uvs: Vec<Vec2>,
    pub colors: Vec<[u8; 4]>,
}

impl Vertices {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn get(&self, index: u32) -> Vertex {
        let index = index as usize;
        let usual = Vertex::new(self.positions[index]);
        Vertex {
            normal: self.normals.get(index).copied().unwrap_or(usual.normal),
            uv: self.uvs.get(index).copied().unwrap_or(usual.uv),
            second_uv: self.second_uvs.get(index).copied().unwrap_or(usual.second_uv),
            color: self.colors.get(index).copied().unwrap_or(usual.color),
            ..usual
        }
    }

    /// Returns its index.
    pub fn push(&mut self, vertex: Vertex) -> u32 {
        fn put<T: Copy + PartialEq>(column: &mut Vec<T>, index: usize, value: T, usual: T) {
            if value != usual {
                column.resize(index, usual);
                column.push(value);
            }
        }
        let (index, usual) = (self.len(), Vertex::new(vertex.position));
        self.positions.push(vertex.position);
        put(&mut self.normals, index, vertex.normal, usual.normal);
        put(&mut self.uvs, index, vertex.uv, usual.uv);
        put(&mut self.second_uvs, index, vertex.second_uv, usual.second_uv);
        put(&mut self.colors, index, vertex.color, usual.color);
        index as u32
    }

    pub fn shrink_to_fit(&mut self) {
        self.positions.shrink_to_fit();
        self.normals.shrink_to_fit();
        self.uvs.shrink_to_fit();
        self.second_uvs.shrink_to_fit();
        self.colors.shrink_to_fit();
    }
}
