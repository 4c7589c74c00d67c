//! The records of a mesh's trees: a BVH's nodes, then its triangles or points in the order of the leaves.

use glam::{Affine3A, Vec2, Vec3};

use super::bvh::{Bvh, Leaves};
use super::nodes::NodeFormat;
use crate::render::shader::Features;
use crate::render::shader::records::{self, Texel, leaf_ref, pack_normal, texels};
use crate::scene::{Bounds, MeshData, Triangle};

/// How a mesh's triangles or points are stored.
pub(crate) struct MeshRecords<'a> {
    pub mesh: &'a MeshData,
    pub space: StoredSpace,
    /// The texels from one to the next.
    pub stride: u32,
    pub node_format: NodeFormat,
    pub growth: Growth,
}

/// In a LOD that is thinned, each primitive up to some width is enlarged about its middle.
#[derive(Clone, Copy)]
pub(crate) struct Growth {
    pub widest: f32,
    pub factor: f32,
}

impl Growth {
    const NONE: Self = Self { widest: 0.0, factor: 1.0 };
}

/// Triangles or points with their BVH built, before they have an address.
pub(crate) struct Tree {
    /// Those that can be hit, in the order of the leaves.
    pub primitives: Vec<Triangle>,
    pub bvh: Bvh,
    growth: Growth,
}

/// Vertices are stored near the origin and at about unit size, so that the products in a triangle
/// test neither overflow nor vanish. The scale is a power of two, and so costs no precision.
#[derive(Clone, Copy)]
pub(crate) struct StoredSpace {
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

impl<'a> MeshRecords<'a> {
    /// There are none for an empty mesh.
    pub fn new(mesh: &'a MeshData, node_format: NodeFormat) -> Option<Self> {
        let stride = if mesh.is_cloud() {
            texels::<records::Point>()
        } else if !mesh.vertices.second_uvs.is_empty() {
            texels::<records::Triangle>() + texels::<[records::TriangleUvs; 2]>()
        } else if !mesh.vertices.uvs.is_empty() {
            texels::<records::Triangle>() + texels::<records::TriangleUvs>()
        } else if !mesh.vertices.colors.is_empty() || mesh.materials.len() > 1 {
            texels::<records::Triangle>()
        } else {
            texels::<[records::Vertex; 3]>()
        };
        Some(Self { mesh, space: StoredSpace::new(mesh.bounds?), stride, node_format, growth: Growth::NONE })
    }

    pub fn features(&self) -> Features {
        let mut features = Features::MESHES;
        if self.mesh.is_cloud() {
            features |= Features::POINT_CLOUDS;
        } else {
            features.set(Features::SINGLE_SIDED, self.mesh.is_single_sided);
            features.set(Features::SMOOTH, !self.mesh.vertices.normals.is_empty());
            features.set(Features::VERTEX_COLORS, !self.mesh.vertices.colors.is_empty());
        }
        features
    }

    pub fn positions_of(&self, primitive: &Triangle) -> [Vec3; 3] {
        self.mesh.positions_of(primitive.corners).map(|position| self.space.store(position))
    }

    /// A point's diameter, or a triangle's longest side, before it grows.
    pub fn width_of(&self, primitive: &Triangle) -> f32 {
        let [a, b, c] = self.positions_of(primitive);
        let radius = self.mesh.radii.get(primitive.corners[0] as usize);
        radius.map_or_else(
            || a.distance(b).max(b.distance(c)).max(c.distance(a)),
            |radius| 2.0 * radius / self.space.unit,
        )
    }

    fn growth_of(&self, primitive: &Triangle) -> Option<f32> {
        (self.growth.factor > 1.0 && self.width_of(primitive) <= self.growth.widest).then_some(self.growth.factor)
    }

    fn stored_corners(&self, triangle: &Triangle) -> [Vec3; 3] {
        let corners = self.positions_of(triangle);
        let Some(factor) = self.growth_of(triangle) else { return corners };
        let middle = corners.into_iter().sum::<Vec3>() / 3.0;
        corners.map(|corner| middle + (corner - middle) * factor)
    }

    fn stored_radius(&self, point: &Triangle) -> f32 {
        self.mesh.radii[point.corners[0] as usize] / self.space.unit * self.growth_of(point).unwrap_or(1.0)
    }

    /// None if it cannot be hit.
    fn bounds_of(&self, primitive: &Triangle) -> Option<Bounds> {
        if self.mesh.is_cloud() {
            let (center, radius) = (self.positions_of(primitive)[0], self.stored_radius(primitive));
            return Some(Bounds { min: center - radius, max: center + radius });
        }
        let [a, b, c] = self.stored_corners(primitive);
        let normal = (b - a).cross(c - a);
        // Deformation may open a triangle that has no area.
        let is_solid = normal.is_finite() && (normal != Vec3::ZERO || self.mesh.rigging.is_some());
        is_solid.then(|| Bounds { min: a.min(b).min(c), max: a.max(b).max(c) })
    }

    /// There is no tree if there is nothing to hit.
    pub fn build(&self, primitives: impl Iterator<Item = Triangle>, leaves: Leaves) -> Option<Tree> {
        let (solid, boxes): (Vec<_>, Vec<_>) =
            without_repeats(primitives).filter_map(|primitive| Some((primitive, self.bounds_of(&primitive)?))).unzip();
        let bvh = Bvh::build(&boxes, leaves, self.node_format)?;
        Some(Tree {
            primitives: bvh.order.iter().map(|&index| solid[index as usize]).collect(),
            bvh,
            growth: self.growth,
        })
    }

    pub fn texel_count(&self, tree: &Tree) -> usize {
        self.node_format.align(tree.bvh.node_texels() + tree.primitives.len() * self.stride as usize)
    }

    /// A tree's node reference, and its records as they are to be stored from `address`.
    /// `materials` has the address of each of the mesh's materials.
    pub fn pack(&self, tree: &Tree, address: u32, materials: &[u32]) -> (u32, Vec<Texel>) {
        let first_primitive = address + tree.bvh.node_texels() as u32;
        let (root, mut texels) =
            tree.bvh.pack(address, |first, count| leaf_ref(first_primitive + first * self.stride, count));
        texels.reserve_exact(self.texel_count(tree) - texels.len());
        let pack = if self.mesh.is_cloud() { Self::pack_point } else { Self::pack_triangle };
        let grown = Self { growth: tree.growth, ..*self };
        for primitive in &tree.primitives {
            pack(&grown, primitive, materials[primitive.material as usize], &mut texels);
        }
        texels.resize(self.texel_count(tree), Texel::default());
        (root, texels)
    }

    fn pack_point(&self, point: &Triangle, material: u32, texels: &mut Vec<Texel>) {
        let vertex = self.mesh.vertices.get(point.corners[0]);
        texels.extend_from_slice(bytemuck::cast_slice(&[records::Point {
            position: self.space.store(vertex.position),
            radius: self.stored_radius(point),
            normal: pack_normal(vertex.normal),
            color: u32::from_le_bytes(vertex.color),
            material,
            padding: 0,
        }]));
    }

    fn pack_triangle(&self, triangle: &Triangle, material: u32, texels: &mut Vec<Texel>) {
        let vertices = triangle.corners.map(|corner| self.mesh.vertices.get(corner));
        let is_smooth = vertices.iter().all(|vertex| vertex.normal != Vec3::ZERO);
        let corners = self.stored_corners(triangle);
        let record = |corner: usize| records::Vertex {
            position: corners[corner],
            normal: if is_smooth { pack_normal(vertices[corner].normal) } else { records::Vertex::NO_NORMAL },
        };
        let colors = vertices.map(|vertex| u32::from_le_bytes(vertex.color));
        let uv_set = |uvs: [Vec2; 3]| records::TriangleUvs {
            uvs: uvs.map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }),
            padding: [0; 2],
        };
        let uv_sets = [vertices.map(|vertex| vertex.uv), vertices.map(|vertex| vertex.second_uv)].map(uv_set);
        let end = texels.len() + self.stride as usize;
        texels.extend_from_slice(bytemuck::cast_slice(&[records::Triangle {
            vertices: std::array::from_fn(record),
            colors,
            material,
        }]));
        texels.extend_from_slice(bytemuck::cast_slice(&uv_sets));
        texels.truncate(end);
    }
}

/// Leaves out each triangle that repeats a recent one: no tree can separate them, so a ray would test every copy.
fn without_repeats(triangles: impl Iterator<Item = Triangle>) -> impl Iterator<Item = Triangle> {
    let mut recent = vec![None; triangles.size_hint().0.clamp(1, 1 << 12).next_power_of_two()];
    triangles.filter(move |&Triangle { corners, material }| {
        let hash =
            corners.iter().fold(material, |hash, corner| (hash ^ corner).wrapping_mul(0x9e37_79b1).rotate_left(15));
        let slot = hash as usize & (recent.len() - 1);
        recent[slot].replace((corners, material)) != Some((corners, material))
    })
}
