//! The meshes that cloth and fluid collide with, as BVHs for nearest points. `simulate/collision_mesh.wgsl` has the layout.
//!
//! The tracer's trees will not do: they have LODs, need a stack, and leave out what is never seen.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::Vec3;

use crate::render::device::{Gpu, RenderError};
use crate::render::shader::records::Texel;
use crate::scene::{Bounds, Collider, ColliderShape, Mesh, MeshData};

/// In all the meshes that one cloth or fluid can reach.
const MOST_TRIANGLES: usize = 1 << 20;
const LEAF_SIZE: usize = 4;

pub(super) struct CollisionMeshes {
    pub texels: wgpu::Buffer,
    /// By the mesh's address, which the `Weak` keeps from any other. A mesh with no triangles has no root.
    roots: HashMap<usize, (Weak<MeshData>, Option<u32>)>,
    used: usize,
}

impl CollisionMeshes {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self { texels: gpu.storage("collision meshes", size_of::<Texel>()), roots: HashMap::new(), used: 0 }
    }

    pub fn root_of(&self, mesh: &Mesh) -> Option<u32> {
        self.roots.get(&address_of(mesh))?.1
    }

    /// Adds those that are new. When there is no room, it starts again in a larger buffer, with these alone.
    pub fn store(&mut self, gpu: &mut Gpu, colliders: &[Collider]) -> Result<(), RenderError> {
        let as_mesh = |it: &Collider| if let ColliderShape::Mesh(mesh) = &it.shape { Some(mesh.clone()) } else { None };
        let mut meshes: Vec<_> = colliders.iter().filter_map(as_mesh).collect();
        meshes.sort_by_key(address_of);
        meshes.dedup_by_key(|mesh| address_of(mesh));
        let triangles: usize = meshes.iter().map(Mesh::triangle_count).sum();
        if triangles > MOST_TRIANGLES {
            return Err(RenderError::Invalid(format!(
                "the solid meshes near a cloth or a fluid have {triangles} triangles, and may have {MOST_TRIANGLES}: \
                 give the largest `solid = false`"
            )));
        }
        let new = meshes.iter().filter(|mesh| !self.roots.contains_key(&address_of(mesh)));
        let room = self.texels.size() as usize / size_of::<Texel>();
        if self.used + most_texels(new.map(Mesh::triangle_count).sum()) > room {
            let texels = (2 * room).min(most_texels(MOST_TRIANGLES)).max(most_texels(triangles));
            let texels = gpu.storage("collision meshes", texels * size_of::<Texel>());
            *self = Self { texels, roots: HashMap::new(), used: 0 };
        }
        for mesh in &meshes {
            self.roots.entry(address_of(mesh)).or_insert_with(|| {
                let is_finite = |corners: &[Vec3; 3]| corners.iter().all(|corner| corner.is_finite());
                let (root, mut tree) = (self.used as u32, Vec::new());
                add_subtree(&mut mesh.triangles().filter(is_finite).collect::<Vec<_>>(), root, &mut tree);
                let offset = (self.used * size_of::<Texel>()) as u64;
                gpu.queue.write_buffer(&self.texels, offset, bytemuck::cast_slice(&tree));
                self.used += tree.len();
                (Arc::downgrade(&mesh.0), (!tree.is_empty()).then_some(root))
            });
        }
        Ok(())
    }
}

fn address_of(mesh: &Mesh) -> usize {
    Arc::as_ptr(&mesh.0).addr()
}

/// A leaf that is not a root has two triangles or more, so there is at most a node for each.
fn most_texels(triangles: usize) -> usize {
    5 * triangles
}

/// By median splits. `root` is the address that `tree` will have.
fn add_subtree(triangles: &mut [[Vec3; 3]], root: u32, tree: &mut Vec<Texel>) {
    let Some(bounds) = Bounds::around(triangles.iter().flatten().copied()) else { return };
    let texel = |point: Vec3, word: usize| [point.x.to_bits(), point.y.to_bits(), point.z.to_bits(), word as u32];
    let (node, is_leaf) = (tree.len(), triangles.len() <= LEAF_SIZE);
    tree.extend([texel(bounds.min, 0), texel(bounds.max, if is_leaf { triangles.len() } else { 0 })]);
    if is_leaf {
        tree.extend(triangles.iter().flatten().map(|&corner| texel(corner, 0)));
    } else {
        let center = |[a, b, c]: &[Vec3; 3]| a + b + c;
        let axis = Bounds::around(triangles.iter().map(center)).map_or(0, |centers| centers.size().max_position());
        let middle = triangles.len() / 2;
        triangles.select_nth_unstable_by(middle, |a, b| center(a)[axis].total_cmp(&center(b)[axis]));
        let (low, high) = triangles.split_at_mut(middle);
        add_subtree(low, root, tree);
        add_subtree(high, root, tree);
    }
    tree[node][3] = root + tree.len() as u32;
}
