//! A mesh's records: its BVH's nodes, then its triangles in the order of the leaves.

use glam::{Affine3A, Vec3};

use super::bvh::{Bvh, Summary};
use super::kernel::Features;
use super::records::{self, Corner, Texel, leaf_link, pack_normal, pack_rgb, texels};
use crate::scene::{Bounds, MeshData, Vertex};

const LEAF_SIZE: u32 = 4;

/// A mesh with its BVH built, before it has a place in the heap.
pub(super) struct MeshRecords<'a> {
    mesh: &'a MeshData,
    /// The triangles that can be hit, which the BVH's primitives index.
    solid: Vec<u32>,
    bvh: Bvh,
    space: StoredSpace,
    has_uvs: bool,
}

/// Vertices are stored near the origin and at about unit size, so that the products in a triangle
/// test neither overflow nor vanish. The scale is a power of two, and so costs no precision.
#[derive(Clone, Copy)]
struct StoredSpace {
    origin: Vec3,
    unit: f32,
}

impl StoredSpace {
    fn new(bounds: Bounds) -> Self {
        let exponent = bounds.size().max_element().to_bits() >> 23;
        Self { origin: Vec3::ZERO.clamp(bounds.min, bounds.max), unit: f32::from_bits(exponent.clamp(1, 254) << 23) }
    }

    fn position(self, vertex: &Vertex) -> Vec3 {
        (vertex.position - self.origin) / self.unit
    }
}

/// What an instance needs to know of its mesh.
#[derive(Clone, Copy)]
pub(super) struct StoredMesh {
    pub root: u32,
    pub stride: u32,
    pub mesh_from_stored: Affine3A,
    pub summary: Summary,
    pub features: Features,
}

impl<'a> MeshRecords<'a> {
    /// There are none if no triangle has an area.
    pub fn build(mesh: &'a MeshData) -> Option<Self> {
        let space = StoredSpace::new(mesh.bounds?);
        let (mut solid, mut boxes) = (Vec::new(), Vec::new());
        for (index, triangle) in (0..).zip(&mesh.triangles) {
            let [a, b, c] = mesh.vertices_of(triangle).map(|vertex| space.position(vertex));
            let normal = (b - a).cross(c - a);
            if normal.is_finite() && normal != Vec3::ZERO {
                solid.push(index);
                boxes.push(Bounds { min: a.min(b).min(c), max: a.max(b).max(c) });
            }
        }
        let has_uvs = mesh.vertices.iter().any(|vertex| vertex.uv != glam::Vec2::ZERO);
        Some(Self { mesh, solid, bvh: Bvh::build(&boxes, LEAF_SIZE)?, space, has_uvs })
    }

    fn stride(&self) -> u32 {
        texels::<records::Triangle>() + u32::from(self.has_uvs) * texels::<records::TriangleUvs>()
    }

    pub fn texel_count(&self) -> usize {
        self.bvh.node_texels() + self.solid.len() * self.stride() as usize
    }

    /// Hands the records to `write` a piece at a time, each with its address.
    /// `materials` has the address of each of the mesh's materials.
    pub fn pack(&self, address: u32, materials: &[u32], mut write: impl FnMut(u32, &[Texel])) -> StoredMesh {
        let (stride, first_triangle) = (self.stride(), address + self.bvh.node_texels() as u32);
        let (root, nodes) = self.bvh.pack(address, |first, count| leaf_link(first_triangle + first * stride, count));
        write(address, bytemuck::cast_slice(&nodes));

        let mut next = first_triangle;
        for primitives in self.bvh.order.chunks(1 << 14) {
            let mut piece = Vec::new();
            for &primitive in primitives {
                self.pack_triangle(self.solid[primitive as usize], materials, &mut piece);
            }
            write(next, &piece);
            next += piece.len() as u32;
        }

        let vertices = &self.mesh.vertices;
        let mut features = Features::MESHES;
        features.set(Features::SMOOTH, vertices.iter().any(|vertex| vertex.normal != Vec3::ZERO));
        features.set(Features::VERTEX_COLORS, vertices.iter().any(|vertex| vertex.color != [255; 3]));
        let mesh_from_stored =
            Affine3A::from_translation(self.space.origin) * Affine3A::from_scale(Vec3::splat(self.space.unit));
        StoredMesh { root, stride, mesh_from_stored, summary: self.bvh.summary, features }
    }

    fn pack_triangle(&self, index: u32, materials: &[u32], texels: &mut Vec<Texel>) {
        let triangle = &self.mesh.triangles[index as usize];
        let vertices = self.mesh.vertices_of(triangle);
        let is_smooth = vertices.iter().all(|vertex| vertex.normal != Vec3::ZERO);
        let corner = |vertex: &Vertex| Corner {
            position: self.space.position(vertex),
            normal: if is_smooth { pack_normal(vertex.normal) } else { 0 },
        };
        texels.extend_from_slice(bytemuck::cast_slice(&[records::Triangle {
            corners: vertices.map(corner),
            colors: vertices.map(|vertex| pack_rgb(vertex.color)),
            material: materials[triangle.material as usize],
        }]));
        if self.has_uvs {
            let uvs = vertices.map(|vertex| if vertex.uv.is_finite() { vertex.uv } else { glam::Vec2::ZERO });
            texels.extend_from_slice(bytemuck::cast_slice(&[records::TriangleUvs { uvs, padding: [0; 2] }]));
        }
    }
}
