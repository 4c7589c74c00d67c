//! A skinned model among a prefab's objects, and the flesh on each of its nodes.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::hull::Hull;
use crate::scene::{Binding, Object, Rig, Shape};

/// Of a larger mesh, only so many triangles are looked at.
const MOST_TRIANGLES: usize = 20_000;

#[derive(Clone)]
pub(super) struct Model {
    pub rig: Arc<Rig>,
    pub prefab_from_rig: Affine3A,
    /// At rest.
    pub prefab_from_node: Vec<Affine3A>,
}

/// Where an object that has not been posed puts its rig.
pub(super) fn rig_placement(object: &Object, binding: &Binding) -> Affine3A {
    object.transform * binding.node_from_rig
}

impl Model {
    /// That of the first object that has a skin.
    pub fn among(objects: &[Object]) -> Option<Self> {
        let object = objects.iter().find(|object| object.is_skinned())?;
        let binding = object.binding.as_ref()?;
        let (rig, prefab_from_rig) = (binding.playback.rig.clone(), rig_placement(object, binding));
        let prefab_from_node = rig.pose(&[], 0.0).rig_from_node.iter().map(|&it| prefab_from_rig * it).collect();
        Some(Self { rig, prefab_from_rig, prefab_from_node })
    }

    /// If the object is this model's, and not another's or a copy's.
    pub fn binding_of<'o>(&self, object: &'o Object) -> Option<&'o Binding> {
        let slack = 1e-3 * (self.prefab_from_rig.x_axis.length() + self.prefab_from_rig.translation.length());
        object.binding.as_deref().filter(|binding| {
            Arc::ptr_eq(&binding.playback.rig, &self.rig)
                && rig_placement(object, binding).abs_diff_eq(self.prefab_from_rig, slack)
        })
    }

    pub fn pivot(&self, node: usize) -> Vec3 {
        self.prefab_from_node[node].translation.into()
    }

    /// For each node, the hull of the vertices on which it weighs most, and of the parts that hang on it.
    pub fn flesh(&self, objects: &[Object]) -> Vec<Hull> {
        let mut hulls = vec![Hull::default(); self.rig.nodes.len()];
        for object in objects {
            let Some(binding) = self.binding_of(object) else { continue };
            let Shape::Mesh(mesh) = &object.shape else {
                let corners = object.bounds().into_iter().flat_map(|bounds| bounds.corners());
                corners.for_each(|corner| hulls[binding.node].add(corner));
                continue;
            };
            let skin = binding.skin.map(|skin| &self.rig.skins[skin]).zip(mesh.0.rigging.as_ref());
            let place = |vertex: u32| {
                let position = mesh.0.vertices.positions[vertex as usize];
                let Some((joints, rigging)) = skin.filter(|_| object.is_skinned()) else {
                    return Some((binding.node, object.transform.transform_point3(position)));
                };
                let weights = rigging.influences.iter().flat_map(|set| set[vertex as usize].weighted_joints());
                let (joint, _) = weights.max_by(|a, b| a.1.total_cmp(&b.1))?;
                let &(node, node_from_mesh) = joints.get(joint)?;
                Some((node, self.prefab_from_node[node].transform_point3(node_from_mesh.transform_point3(position))))
            };
            let mut is_added = vec![false; mesh.0.vertices.positions.len()];
            for corners in mesh.0.triangles.iter().step_by(1 + mesh.0.triangles.len() / MOST_TRIANGLES) {
                let placed = corners.map(place);
                for corner in 0..3 {
                    let Some(((node, point), (next_node, next))) = placed[corner].zip(placed[(corner + 1) % 3]) else {
                        continue;
                    };
                    if !std::mem::replace(&mut is_added[corners[corner] as usize], true) {
                        hulls[node].add(point);
                    }
                    // A bone of a coarse mesh may have only one ring of vertices, so the edges between two are shared.
                    if node != next_node {
                        [node, next_node].into_iter().for_each(|node| hulls[node].add(point.midpoint(next)));
                    }
                }
            }
        }
        hulls
    }
}
