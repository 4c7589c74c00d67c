//! The upper level of the BVH: a tree over instances, and over the stored trees of groups.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::RenderError;
use super::bvh::{Bvh, Summary};
use super::gpu::Gpu;
use super::kernel::Features;
use super::meshes::StoredMesh;
use super::records::{self, Instance, NONE, Texel, leaf_link, texels};
use super::residents::Residents;
use super::vistas::vista_record;
use crate::scene::{FaceLayout, Object, Shape, Vista, thickened};

/// A tree of instances that is in the heap. Its summary takes in the meshes below it.
#[derive(Clone, Copy)]
pub(super) struct Subtree {
    pub link: u32,
    pub summary: Summary,
    pub features: Features,
}

/// The ids of a tree's instances, and the address of the first.
#[derive(Clone)]
pub(super) struct Ids(u32, Arc<[u32]>);

impl Ids {
    /// That of the instance at an address, if it is in this tree.
    pub fn at(&self, address: u32) -> Option<u32> {
        self.1.get((address.checked_sub(self.0)? / texels::<Instance>()) as usize).copied()
    }
}

/// A tree that is built, before it has a place in the heap.
pub(super) struct TopTree {
    instances: Vec<Instance>,
    ids: Arc<[u32]>,
    /// Each with the index of its instance.
    vistas: Vec<(usize, records::Vista)>,
    /// The BVH's primitives are the instances, then these.
    groups: Vec<Subtree>,
    bvh: Bvh,
    summary: Summary,
    features: Features,
}

impl TopTree {
    /// There is no tree if there is nothing to hit.
    pub fn build(placed: Vec<Placed>, groups: Vec<Subtree>) -> Option<Self> {
        let instances = placed.iter().map(|placed| placed.instance).collect();
        let vistas = placed.iter().enumerate().filter_map(|(index, placed)| Some((index, placed.vista?))).collect();
        let mut below: Vec<_> = placed.iter().map(|placed| placed.summary).collect();
        let mut features: Features = placed.iter().map(|placed| placed.features).collect();
        below.extend(groups.iter().map(|group| group.summary));
        features.extend(groups.iter().map(|group| group.features));

        let (bvh, summary) = Bvh::over(&below)?;
        let ids = placed.iter().map(|placed| placed.id).collect();
        Some(Self { instances, ids, vistas, groups, bvh, summary, features })
    }

    pub fn texel_count(&self) -> usize {
        self.instances.len() * texels::<Instance>() as usize
            + self.bvh.node_texels()
            + self.vistas.len() * texels::<records::Vista>() as usize
    }

    pub fn ids(&self, address: u32) -> Ids {
        Ids(address, self.ids.clone())
    }

    /// The records, as they are to be stored from `address`.
    pub fn pack(&self, address: u32) -> (Subtree, Vec<Texel>) {
        let address_of = |instance: usize| address + instance as u32 * texels::<Instance>();
        let (link, nodes) = self.bvh.pack(address_of(self.instances.len()), |place, _| {
            let primitive = self.bvh.order[place as usize] as usize;
            match primitive.checked_sub(self.instances.len()) {
                Some(group) => self.groups[group].link,
                None => leaf_link(address_of(primitive), 1),
            }
        });
        let mut texels: Vec<Texel> = [bytemuck::cast_slice(&self.instances), bytemuck::cast_slice(&nodes)].concat();
        for (index, vista) in &self.vistas {
            let vista_address = address + texels.len() as u32;
            let instances = &mut texels[..(address_of(self.instances.len()) - address) as usize];
            bytemuck::cast_slice_mut::<_, Instance>(instances)[*index].vista = vista_address;
            texels.extend(bytemuck::cast::<_, [Texel; 4]>(*vista));
        }
        (Subtree { link, summary: self.summary, features: self.features }, texels)
    }
}

#[derive(Clone)]
pub(super) struct Placed {
    pub instance: Instance,
    pub id: u32,
    pub vista: Option<records::Vista>,
    pub summary: Summary,
    pub features: Features,
}

impl Placed {
    /// The same mesh, for the tree of what blends.
    pub fn blended(&self) -> Self {
        let flags = Instance::VISIBLE | Instance::BLENDED | self.instance.flags & Instance::CULLS_BACK_FACES;
        let instance = Instance { flags, ..self.instance };
        Self { instance, features: self.features | Features::BLENDS | Features::TRANSLUCENCY, ..*self }
    }
}

/// Stores what the objects refer to.
pub(super) fn place_all(
    gpu: &mut Gpu,
    residents: &mut Residents,
    objects: &[Object],
) -> Result<Vec<Placed>, RenderError> {
    objects.iter().filter_map(|object| place(gpu, residents, object, None).transpose()).collect()
}

/// An object's record, unless it has nothing to hit or is not finite. `bent` takes the place of its mesh.
pub(super) fn place(
    gpu: &mut Gpu,
    residents: &mut Residents,
    object: &Object,
    bent: Option<StoredMesh>,
) -> Result<Option<Placed>, RenderError> {
    if !object.is_visible && !object.casts_shadows {
        return Ok(None);
    }
    let mut instance = Instance { top: Vec2::ONE, material: NONE, ..Default::default() };
    let (mut transform, mut inside) = (object.transform, None);
    let mut features;
    (instance.kind, features) = match &object.shape {
        Shape::Box => {
            instance.root = pack_layouts(object.face_layouts);
            (
                Instance::FRUSTUM,
                if instance.root == 0 { Features::FRUSTA } else { Features::FRUSTA | Features::FACE_LAYOUTS },
            )
        }
        Shape::Frustum { top } => {
            instance.top = top.max(Vec2::ZERO);
            (Instance::FRUSTUM, Features::FRUSTA)
        }
        Shape::Sphere => (Instance::SPHERE, Features::SPHERES),
        Shape::Disc => (Instance::DISC, Features::DISCS),
        Shape::Mesh(mesh) => {
            let Some(mesh) = bent.or(residents.mesh(gpu, mesh)?) else { return Ok(None) };
            (instance.root, instance.stride) = (mesh.root, mesh.stride);
            instance.material = mesh.material.unwrap_or(NONE);
            transform *= mesh.space.mesh_from_stored();
            inside = Some(Summary { bounds: mesh.summary.bounds.transformed(transform), ..mesh.summary });
            (
                if mesh.features.contains(Features::POINTS) { Instance::POINT_CLOUD } else { Instance::MESH },
                mesh.features,
            )
        }
    };
    if let Some(material) = object.whole_material() {
        let material = residents.material(gpu, material)?;
        instance.material = material.address;
        features |= material.features;
    }

    let summary = inside.or_else(|| Some(Summary { bounds: object.bounds()?, stack_depth: 0, turns: 0 }));
    let summary = summary.filter(|summary| summary.bounds.size().is_finite());
    let (Some(summary), Some(axes)) = (summary, inverse_axes(transform)) else { return Ok(None) };
    [instance.x_axis, instance.y_axis, instance.z_axis] = axes;
    instance.position = transform.translation.into();
    instance.flags = (u32::from(object.casts_shadows) * Instance::CASTS_SHADOWS)
        | (u32::from(features.contains(Features::CUTOUTS)) * Instance::HAS_CUTOUT)
        | (u32::from(features.contains(Features::SINGLE_SIDED)) * Instance::CULLS_BACK_FACES)
        | (u32::from(object.is_visible) * Instance::VISIBLE)
        | (u32::from(object.vista == Some(Vista::Sky)) * Instance::FILLED);
    let vista = object.vista.filter(|_| object.is_visible).map(|vista| vista_record(vista, object));
    features.set(Features::VISTAS, vista.is_some());
    Ok(Some(Placed { instance, id: object.id, vista, summary, features }))
}

/// Three bits a face: see `laid_out` in `geometry.wgsl`.
fn pack_layouts(layouts: [FaceLayout; 6]) -> u32 {
    let bits = layouts.iter().flat_map(|layout| [layout.swaps, layout.flips[0], layout.flips[1]]);
    bits.enumerate().map(|(place, bit)| u32::from(bit) << place).sum()
}

/// The columns of the inverse of a transform's matrix.
pub(super) fn inverse_axes(transform: Affine3A) -> Option<[Vec3; 3]> {
    let inverse = Mat3::from(thickened(transform).matrix3).as_dmat3().try_inverse()?.as_mat3();
    (inverse.is_finite() && transform.is_finite()).then_some([inverse.x_axis, inverse.y_axis, inverse.z_axis])
}
