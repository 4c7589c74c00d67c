//! An object's instance record.

use glam::Vec2;

use super::materials::StoredMaterial;
use super::meshes::StoredMesh;
use super::vistas::vista_record;
use crate::render::build::{TlasInstance, TreeSummary, inverse_axes, is_sampled_emitter};
use crate::render::shader::Features;
use crate::render::shader::records::{FrustumShape, Instance, MeshShape, NONE, Texel, pack_flags};
use crate::scene::{FaceLayout, Object, Shape, Vista};

/// None if it has nothing to hit or is not finite. `mesh` is its shape, if that is one, and `material` covers all of it.
pub(super) fn instance_of(
    object: &Object,
    mesh: Option<&StoredMesh>,
    material: Option<StoredMaterial>,
) -> Option<TlasInstance> {
    let (kind, shape, shape_features) = shape_of(object, mesh)?;
    let (transform, summary) = if let Some(mesh) = mesh {
        let transform = object.transform * mesh.space.mesh_from_stored();
        (transform, TreeSummary { bounds: mesh.summary.bounds.transformed(transform), ..mesh.summary })
    } else {
        (object.transform, TreeSummary { bounds: object.bounds()?, stack_depth: 0, iterations: 0 })
    };
    if !summary.bounds.size().is_finite() {
        return None;
    }
    let is_solid = material.is_some_and(|material| material.is_solid);
    let (material, mut features) = match material {
        Some(material) => (material.address, shape_features | material.features),
        None => (mesh.and_then(|mesh| mesh.material).unwrap_or(NONE), shape_features),
    };
    let flags = pack_flags([
        (Instance::VISIBLE, object.is_visible),
        (Instance::CASTS_SHADOWS, object.casts_shadows),
        (Instance::HAS_CUTOUT, features.contains(Features::CUTOUTS)),
        (Instance::CULLS_BACK_FACES, features.contains(Features::SINGLE_SIDED) && !is_solid),
        (Instance::HAS_GLASS, features.contains(Features::TRANSMISSION)),
        (Instance::SAMPLED_EMITTER, is_sampled_emitter(object)),
        (Instance::FILLED, object.vista == Some(Vista::Sky)),
    ]);
    let ([x_axis, y_axis, z_axis], position) = (inverse_axes(transform)?, transform.translation.into());
    let record = Instance { x_axis, kind, y_axis, flags, z_axis, material, position, vista: NONE, shape };
    let vista = object.vista.filter(|_| object.is_visible).map(|vista| vista_record(vista, object));
    features.set(Features::VISTAS, vista.is_some());
    Some(TlasInstance { record, id: object.id, vista, summary, features })
}

/// The instance's kind, the shape record of that kind, and the features that tracing it takes.
fn shape_of(object: &Object, mesh: Option<&StoredMesh>) -> Option<(u32, Texel, Features)> {
    let frustum = |top, face_layouts| bytemuck::cast(FrustumShape { top, face_layouts, padding: 0 });
    Some(match &object.shape {
        Shape::Box => {
            let (face_layouts, mut features) = (pack_face_layouts(object.face_layouts), Features::FRUSTA);
            features.set(Features::FACE_LAYOUTS, face_layouts != 0);
            (Instance::FRUSTUM, frustum(Vec2::ONE, face_layouts), features)
        }
        Shape::Frustum { top } => (Instance::FRUSTUM, frustum(top.max(Vec2::ZERO), 0), Features::FRUSTA),
        Shape::Sphere => (Instance::SPHERE, Texel::default(), Features::SPHERES),
        Shape::Disc => (Instance::DISC, Texel::default(), Features::DISCS),
        Shape::Mesh(_) => {
            let &StoredMesh { root, stride, features, .. } = mesh?;
            let kind = if features.contains(Features::POINT_CLOUDS) { Instance::POINT_CLOUD } else { Instance::MESH };
            (kind, bytemuck::cast(MeshShape { root, stride, ..Default::default() }), features)
        }
    })
}

/// Three bits a face: see `FrustumShape` in `records.wgsl`.
fn pack_face_layouts(layouts: [FaceLayout; 6]) -> u32 {
    let bits = layouts.iter().flat_map(|layout| [layout.swaps, layout.flips[0], layout.flips[1]]);
    bits.enumerate().map(|(place, bit)| u32::from(bit) << place).sum()
}
