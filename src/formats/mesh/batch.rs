//! Static batching: brushes and patches that stand still together become a few meshes, each with one BVH.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use super::overlaps::Overlaps;
use super::patches::tessellate;
use crate::level::geometry::{Brush, Face, Patch, UvMap};
use crate::scene::{Haze, Liquid, Material, MeshBuilder, Object, Vertex, Volume};

/// How a mesh takes part in a level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::formats) struct Presence {
    pub is_visible: bool,
    pub is_solid: bool,
    pub casts_shadows: bool,
}

impl Presence {
    pub const WALL: Self = Self { is_visible: true, is_solid: true, casts_shadows: true };
}

#[derive(Default)]
pub(in crate::formats) struct Batch {
    meshes: BTreeMap<Presence, MeshBuilder>,
    /// Apart from the brushes, since a lightmap gives them texels on both sides.
    patches: BTreeMap<Presence, MeshBuilder>,
    liquids: Vec<Volume>,
}

/// Moves a brush's corners to multiples of its tolerance. Neighbouring faces must agree on them to the last bit, or light
/// would leak between them.
pub(in crate::formats) fn snapped<T>(mut brush: Brush<T>) -> Brush<T> {
    for corner in brush.faces.iter_mut().flat_map(|face| &mut face.polygon) {
        *corner = (*corner / brush.tolerance).round() * brush.tolerance;
    }
    brush
}

impl Batch {
    /// Each brush comes with whether it hides what is inside it. A face that is not `is_shown` is at most solid.
    pub fn add_brushes<T: Clone>(
        &mut self,
        brushes: &[(Brush<T>, bool)],
        presence: Presence,
        is_shown: impl Fn(&T) -> bool,
        mut surface: impl FnMut(&Face<T>) -> (Material, UvMap),
    ) {
        let (overlaps, unseen) =
            (Overlaps::new(brushes), Presence { is_visible: false, casts_shadows: false, ..presence });
        for (index, (brush, _)) in brushes.iter().enumerate() {
            for face in &brush.faces {
                let presence = if is_shown(&face.data) { presence } else { unseen };
                for polygon in overlaps.visible(index, face) {
                    let builder = self.meshes.entry(presence).or_default();
                    let (material, map) = presence.is_visible.then(|| surface(face)).unzip();
                    material.iter().for_each(|material| builder.set_material(material));
                    let uv = |corner: DVec3| map.unwrap_or_default().at(corner).as_vec2();
                    let vertex =
                        |&corner: &DVec3| builder.add_vertex(Vertex::new(corner.as_vec3()).with_uv(uv(corner)));
                    let corners: Vec<_> = polygon.iter().map(vertex).collect();
                    corners
                        .array_windows()
                        .skip(1)
                        .for_each(|&[from, to]| builder.add_triangle([corners[0], from, to]));
                }
            }
        }
    }

    pub fn add_patch(&mut self, patch: &Patch, presence: Presence, material: &Material) {
        let builder = self.patches.entry(presence).or_insert_with(|| MeshBuilder::default().thin());
        builder.set_material(material);
        tessellate(patch, builder);
    }

    /// What there is to swim in. Its faces are added apart, as brushes that are neither solid nor cast shadows.
    pub fn add_liquid<T: Clone>(&mut self, brush: &Brush<T>, liquid: Liquid, haze: Haze) {
        let corners: Vec<_> = brush.corners().map(|corner| corner.as_vec3()).collect();
        let volume = Volume::around(&corners, brush.faces.iter().map(|face| face.plane.normal.as_vec3()), liquid);
        self.liquids.extend(volume.map(|volume| Volume { haze: Some(haze), ..volume }));
    }

    pub fn finish(self) -> Vec<Object> {
        let object = |(Presence { is_visible, is_solid, casts_shadows }, builder): (Presence, MeshBuilder)| Object {
            is_visible,
            is_solid,
            casts_shadows,
            ..Object::new(builder.build())
        };
        let mut objects: Vec<_> = self.patches.into_iter().chain(self.meshes).map(object).collect();
        if let Some(surface) = objects.iter_mut().rfind(|it| !it.is_solid && !it.casts_shadows) {
            surface.filling = (!self.liquids.is_empty()).then(|| Arc::new(self.liquids));
        }
        objects
    }
}
