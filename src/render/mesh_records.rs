//! A mesh's records: its BVH's nodes, then its triangles or points in the order of the leaves, then any rigging.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::bvh::{Bvh, Summary};
use super::kernel::Features;
use super::records::{self, Corner, Texel, leaf_link, pack_normal, texels};
use super::rigging_records::{RiggingRecords, StoredRigging};
use crate::scene::{Bounds, MeshData, Vertex};

const LEAF_SIZE: u32 = 4;

/// A mesh with its BVH built, before it has a place in the heap.
pub(super) struct MeshRecords<'a> {
    mesh: &'a MeshData,
    /// The triangles or points that can be hit, in the order of the leaves.
    solid: Vec<u32>,
    bvh: Bvh,
    space: StoredSpace,
    has_uvs: bool,
}

/// Vertices are stored near the origin and at about unit size, so that the products in a triangle
/// test neither overflow nor vanish. The scale is a power of two, and so costs no precision.
#[derive(Clone, Copy)]
pub(super) struct StoredSpace {
    pub origin: Vec3,
    pub unit: f32,
}

impl StoredSpace {
    pub fn new(bounds: Bounds) -> Self {
        let exponent = bounds.size().max_element().to_bits() >> 23;
        let unit = if bounds.size() == Vec3::ZERO { 1.0 } else { f32::from_bits(exponent.clamp(1, 254) << 23) };
        Self { origin: Vec3::ZERO.clamp(bounds.min, bounds.max), unit }
    }

    pub fn store(self, point: Vec3) -> Vec3 {
        (point - self.origin) / self.unit
    }

    pub fn mesh_from_stored(self) -> Affine3A {
        Affine3A::from_translation(self.origin) * Affine3A::from_scale(Vec3::splat(self.unit))
    }
}

/// What an instance needs to know of its mesh.
#[derive(Clone)]
pub(super) struct StoredMesh {
    pub root: u32,
    pub stride: u32,
    pub space: StoredSpace,
    pub summary: Summary,
    pub features: Features,
    pub rigging: Option<Arc<StoredRigging>>,
}

impl<'a> MeshRecords<'a> {
    /// There are none if there is nothing to hit.
    pub fn build(mesh: &'a MeshData) -> Option<Self> {
        let space = StoredSpace::new(mesh.bounds?);
        let triangles = (0..).zip(&mesh.triangles).filter_map(|(index, triangle)| {
            let [a, b, c] = mesh.vertices_of(triangle).map(|vertex| space.store(vertex.position));
            let normal = (b - a).cross(c - a);
            // Bending may open a triangle that has no area.
            let is_solid = normal.is_finite() && (normal != Vec3::ZERO || mesh.rigging.is_some());
            is_solid.then(|| (index, Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }))
        });
        let points = (0..).zip(mesh.vertices.iter().zip(&mesh.radii)).map(|(index, (vertex, radius))| {
            let (center, radius) = (space.store(vertex.position), radius / space.unit);
            (index, Bounds { min: center - radius, max: center + radius })
        });
        let (found, boxes): (Vec<u32>, Vec<_>) = triangles.chain(points).unzip();
        let bvh = Bvh::build(&boxes, LEAF_SIZE)?;
        let solid = bvh.order.iter().map(|&primitive| found[primitive as usize]).collect();
        let has_uvs = mesh.vertices.iter().any(|vertex| vertex.uv != glam::Vec2::ZERO);
        Some(Self { mesh, solid, bvh, space, has_uvs })
    }

    fn is_cloud(&self) -> bool {
        !self.mesh.radii.is_empty()
    }

    fn stride(&self) -> u32 {
        if self.is_cloud() {
            return texels::<records::Point>();
        }
        texels::<records::Triangle>() + u32::from(self.has_uvs) * texels::<records::TriangleUvs>()
    }

    fn rigging(&self) -> Option<RiggingRecords<'_>> {
        Some(RiggingRecords {
            mesh: self.mesh,
            rigging: self.mesh.rigging.as_ref()?,
            solid: &self.solid,
            bvh: &self.bvh,
        })
    }

    pub fn texel_count(&self) -> usize {
        let rigging = self.rigging().map_or(0, |rigging| rigging.texel_count());
        self.bvh.node_texels() + self.solid.len() * self.stride() as usize + rigging
    }

    /// Hands the records to `write` a piece at a time, each with its address.
    /// `materials` has the address of each of the mesh's materials.
    pub fn pack(&self, address: u32, materials: &[u32], mut write: impl FnMut(u32, &[Texel])) -> StoredMesh {
        let (stride, first_primitive) = (self.stride(), address + self.bvh.node_texels() as u32);
        let (root, nodes) = self.bvh.pack(address, |first, count| leaf_link(first_primitive + first * stride, count));
        write(address, bytemuck::cast_slice(&nodes));

        let pack = if self.is_cloud() { Self::pack_point } else { Self::pack_triangle };
        let mut next = first_primitive;
        for primitives in self.solid.chunks(1 << 14) {
            let mut piece = Vec::new();
            primitives.iter().for_each(|&primitive| pack(self, primitive as usize, materials, &mut piece));
            write(next, &piece);
            next += piece.len() as u32;
        }
        let rigging = self.rigging().map(|rigging| Arc::new(rigging.pack(address..next, stride, write)));

        let vertices = &self.mesh.vertices;
        let mut features = Features::MESHES;
        if self.is_cloud() {
            features |= Features::POINTS;
        } else {
            features.set(Features::SMOOTH, vertices.iter().any(|vertex| vertex.normal != Vec3::ZERO));
            features.set(Features::VERTEX_COLORS, vertices.iter().any(|vertex| vertex.color != [255; 4]));
        }
        StoredMesh { root, stride, space: self.space, summary: self.bvh.summary, features, rigging }
    }

    fn pack_point(&self, index: usize, materials: &[u32], texels: &mut Vec<Texel>) {
        let vertex = &self.mesh.vertices[index];
        texels.extend_from_slice(bytemuck::cast_slice(&[records::Point {
            position: self.space.store(vertex.position),
            radius: self.mesh.radii[index] / self.space.unit,
            normal: pack_normal(vertex.normal),
            color: u32::from_le_bytes(vertex.color),
            material: materials[0],
            padding: 0,
        }]));
    }

    fn pack_triangle(&self, index: usize, materials: &[u32], texels: &mut Vec<Texel>) {
        let triangle = &self.mesh.triangles[index];
        let vertices = self.mesh.vertices_of(triangle);
        let is_smooth = vertices.iter().all(|vertex| vertex.normal != Vec3::ZERO);
        let corner = |vertex: &Vertex| Corner {
            position: self.space.store(vertex.position),
            normal: if is_smooth { pack_normal(vertex.normal) } else { 0 },
        };
        texels.extend_from_slice(bytemuck::cast_slice(&[records::Triangle {
            corners: vertices.map(corner),
            colors: vertices.map(|vertex| u32::from_le_bytes(vertex.color)),
            material: materials[triangle.material as usize],
        }]));
        if self.has_uvs {
            let uvs = vertices.map(|vertex| if vertex.uv.is_finite() { vertex.uv } else { glam::Vec2::ZERO });
            texels.extend_from_slice(bytemuck::cast_slice(&[records::TriangleUvs { uvs, padding: [0; 2] }]));
        }
    }
}
