//! The TLAS: a BVH over instances, and over the stored trees of groups.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};

use super::bvh::{Bvh, TreeSummary};
use super::nodes::NodeFormat;
use crate::render::shader::Features;
use crate::render::shader::records::{self, Instance, Texel, leaf_ref, texels};
use crate::scene::thickened;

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

        let (bvh, summary) = Bvh::over(&below, node_format)?;
        let ids = instances.iter().map(|instance| instance.id).collect();
        Some(Self { instances: records, ids, vistas, groups, bvh, summary, features })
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
        texels.extend_from_slice(bytemuck::cast_slice(&self.instances));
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

/// The columns of the inverse of a transform's matrix.
pub(crate) fn inverse_axes(transform: Affine3A) -> Option<[Vec3; 3]> {
    let inverse = Mat3::from(thickened(transform).matrix3).as_dmat3().try_inverse()?.as_mat3();
    (inverse.is_finite() && transform.is_finite()).then_some([inverse.x_axis, inverse.y_axis, inverse.z_axis])
}
