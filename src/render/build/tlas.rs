//! The TLAS: a BVH over instances, and over the stored trees of groups.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};

use super::bvh::{Bvh, TreeSummary};
use super::nodes::NodeFormat;
use crate::render::shader::Features;
use crate::render::shader::records::{self, Instance, MeshShape, Texel, leaf_ref, texels};
use crate::scene::{Bounds, thickened};

/// Fewer instances are as quick to trace as their impostor.
const LEAST_IN_CLUSTER: usize = 4;

/// A TLAS that has an address. Its summary includes the meshes below it.
#[derive(Clone, Copy)]
pub(crate) struct StoredTlas {
    pub root: u32,
    pub summary: TreeSummary,
    pub features: Features,
}

/// The ids of a tree's instances, and the address of the first.
#[derive(Clone)]
pub(crate) struct InstanceIds {
    first_address: u32,
    ids: Arc<[u32]>,
}

impl InstanceIds {
    /// That of the instance at an address, if it is in this tree.
    pub fn at(&self, address: u32) -> Option<u32> {
        self.ids.get((address.checked_sub(self.first_address)? / texels::<Instance>()) as usize).copied()
    }
}

/// A TLAS that is built, before it has an address.
pub(crate) struct Tlas {
    /// With those of its clusters last. They have no ids, and their roots count from the tree's address.
    instances: Vec<Instance>,
    ids: Arc<[u32]>,
    /// Each with the index of its instance.
    vistas: Vec<(usize, records::Vista)>,
    /// The BVH's primitives are the instances, then these.
    groups: Vec<StoredTlas>,
    bvh: Bvh,
    summary: TreeSummary,
    features: Features,
}

impl Tlas {
    /// There is no tree if there is nothing to hit.
    pub fn build(instances: Vec<TlasInstance>, groups: Vec<StoredTlas>, node_format: NodeFormat) -> Option<Self> {
        let records = instances.iter().map(|instance| instance.record).collect();
        let vistas =
            instances.iter().enumerate().filter_map(|(index, instance)| Some((index, instance.vista?))).collect();
        let mut below: Vec<_> = instances.iter().map(|instance| instance.summary).collect();
        let mut features: Features = instances.iter().map(|instance| instance.features).collect();
        below.extend(groups.iter().map(|group| group.summary));
        features.extend(groups.iter().map(|group| group.features));
        // They go before the BVH is built, which is when memory peaks.
        let ids = instances.into_iter().map(|instance| instance.id).collect();

        let (bvh, summary) = Bvh::over(&below, node_format)?;
        Some(Self { instances: records, ids, vistas, groups, bvh, summary, features })
    }

    /// Gathers the instances of a tree that has no groups into clusters of up to `most`, where one impostor can stand for
    /// them all. Gives the clusters' records, which follow those of the instances, and their boxes.
    pub fn cluster(&mut self, most: usize) -> Vec<(&mut Instance, Bounds)> {
        debug_assert!(self.groups.is_empty());
        let flags_of = |&index: &u32| {
            let is_vista = self.vistas.binary_search_by_key(&(index as usize), |&(index, _)| index).is_ok();
            let record = &self.instances[index as usize];
            can_be_in_impostor(record, is_vista).then_some(record.flags & (Instance::VISIBLE | Instance::CASTS_SHADOWS))
        };
        let shared_flags = |members: &[u32]| {
            flags_of(&members[0]).filter(|&flags| members.iter().all(|member| flags_of(member) == Some(flags)))
        };
        let (cut, first) = (self.bvh.cut_subtrees(LEAST_IN_CLUSTER..=most, shared_flags), self.instances.len());
        self.instances.extend(cut.iter().map(|(subtree, flags)| {
            let shape = bytemuck::cast(MeshShape { root: subtree.offset, ..Default::default() });
            let record = Instance { kind: Instance::CLUSTER, flags: *flags, shape, ..Default::default() };
            only_moved(record, subtree.bounds.center())
        }));
        self.features.set(Features::IMPOSTORS, self.features.contains(Features::IMPOSTORS) || !cut.is_empty());
        self.instances[first..].iter_mut().zip(cut).map(|(record, (subtree, _))| (record, subtree.bounds)).collect()
    }

    /// From the tree's address to that of its first cluster's record.
    pub fn offset_of_clusters(&self) -> u32 {
        self.bvh.node_texels() as u32 + self.ids.len() as u32 * texels::<Instance>()
    }

    /// The nodes come first, then the instances, then their vistas.
    pub fn texel_count(&self) -> usize {
        self.bvh.node_texels()
            + self.instances.len() * texels::<Instance>() as usize
            + self.vistas.len() * texels::<records::Vista>() as usize
    }

    pub fn ids(&self, address: u32) -> InstanceIds {
        InstanceIds { first_address: address + self.bvh.node_texels() as u32, ids: self.ids.clone() }
    }

    /// The records, as they are to be stored from `address`.
    pub fn pack(&self, address: u32) -> (StoredTlas, Vec<Texel>) {
        let address_of =
            |instance: usize| address + self.bvh.node_texels() as u32 + instance as u32 * texels::<Instance>();
        let (root, mut texels) = self.bvh.pack(address, |place, _| {
            let primitive = self.bvh.order[place as usize] as usize;
            match primitive.checked_sub(self.instances.len()) {
                Some(group) => self.groups[group].root,
                None => leaf_ref(address_of(primitive), 1),
            }
        });
        let (own, clusters) = self.instances.split_at(self.ids.len());
        texels.extend_from_slice(bytemuck::cast_slice(own));
        for mut cluster in clusters.iter().copied() {
            bytemuck::cast_mut::<_, MeshShape>(&mut cluster.shape).root += address;
            texels.extend_from_slice(bytemuck::cast_slice(&[cluster]));
        }
        for (index, vista) in &self.vistas {
            let vista_address = address + texels.len() as u32;
            let instances = &mut texels[self.bvh.node_texels()..(address_of(self.instances.len()) - address) as usize];
            bytemuck::cast_slice_mut::<_, Instance>(instances)[*index].vista = vista_address;
            texels.extend(bytemuck::cast::<_, [Texel; 4]>(*vista));
        }
        (StoredTlas { root, summary: self.summary, features: self.features }, texels)
    }
}

/// An instance's record, and what its TLAS needs to know of it.
#[derive(Clone)]
pub(crate) struct TlasInstance {
    pub record: Instance,
    pub id: u32,
    pub vista: Option<records::Vista>,
    pub summary: TreeSummary,
    pub features: Features,
}

impl TlasInstance {
    /// The same mesh, for the TLAS of blended things.
    pub fn blended(&self) -> Self {
        let flags = Instance::VISIBLE | Instance::BLENDED | self.record.flags & Instance::CULLS_BACK_FACES;
        let record = Instance { flags, ..self.record };
        Self { record, features: self.features | Features::BLENDS | Features::TRANSLUCENCY, ..*self }
    }
}

/// Whether a view that names only a triangle or a point is enough to draw it. Other shapes are shaded by where they are hit.
pub(crate) fn can_be_in_impostor(record: &Instance, is_vista: bool) -> bool {
    !is_vista
        && matches!(record.kind, Instance::MESH | Instance::POINT_CLOUD)
        && record.flags & (Instance::VISIBLE | Instance::HAS_GLASS) == Instance::VISIBLE
}

/// The record with a transform that neither turns nor scales.
pub(crate) fn only_moved(record: Instance, position: Vec3) -> Instance {
    Instance { x_axis: Vec3::X, y_axis: Vec3::Y, z_axis: Vec3::Z, position, ..record }
}

/// The columns of the inverse of a transform's matrix.
pub(crate) fn inverse_axes(transform: Affine3A) -> Option<[Vec3; 3]> {
    let inverse = Mat3::from(thickened(transform).matrix3).as_dmat3().try_inverse()?.as_mat3();
    (inverse.is_finite() && transform.is_finite()).then_some([inverse.x_axis, inverse.y_axis, inverse.z_axis])
}
