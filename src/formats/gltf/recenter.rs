//! Scenes whose nodes lie far from the origin. The JSON has their places in full, and 32 bits would not keep them.

use glam::{DMat3, DVec3, Vec3};
use serde::Deserialize;

use super::document::Document;
use crate::level::{FAR, distant_center};
use crate::scene::{Property, Rig};

#[derive(Deserialize)]
struct Places {
    nodes: Vec<Place>,
}

#[derive(Deserialize)]
struct Place {
    translation: Option<[f64; 3]>,
    matrix: Option<[f64; 16]>,
}

/// Moves the nodes to lie round the origin, if all the `shown` meshes are far from it. Returns the way back.
pub(super) fn recenter(document: &Document<'_>, rig: &mut Rig, shown: &[usize]) -> Option<Vec3> {
    let is_far = rig.nodes.iter().any(|node| node.parent_from_node().translation.abs().max_element() > FAR);
    if !is_far || !rig.skins.is_empty() {
        return None;
    }
    let places = serde_json::Deserializer::from_str(&document.text).into_iter::<Places>().next()?.ok()?.nodes;
    let own_place = |index: usize| match places.get(index) {
        Some(Place { matrix: Some(matrix), .. }) => DVec3::from_slice(&matrix[12..]),
        Some(Place { translation: Some(translation), .. }) => DVec3::from(*translation),
        _ => rig.nodes[index].translation.as_dvec3(),
    };
    let mut in_scene = vec![(DMat3::IDENTITY, DVec3::ZERO); rig.nodes.len()];
    let parent_of = |index: usize, in_scene: &[_]| {
        rig.nodes[index].parent.map_or((DMat3::IDENTITY, DVec3::ZERO), |parent| in_scene[parent])
    };
    for &index in &rig.order {
        let (axes, place) = parent_of(index, &in_scene);
        let own_axes = glam::Mat3::from(rig.nodes[index].parent_from_node().matrix3).as_dmat3();
        in_scene[index] = (axes * own_axes, place + axes * own_place(index));
    }
    let meshes =
        shown.iter().filter(|&&index| document.root.nodes[index].mesh.is_some()).map(|&index| in_scene[index].1);
    let origin = distant_center(meshes.clone().reduce(DVec3::min)?, meshes.reduce(DVec3::max)?)?.as_dvec3();

    // Each node that lies out there is moved, unless its parent has been.
    let shift = |place: DVec3| if place.distance(origin) < place.length() { -origin } else { DVec3::ZERO };
    let mut moved = Vec::new();
    for index in 0..rig.nodes.len() {
        let (axes, parent) = parent_of(index, &in_scene);
        let by = shift(in_scene[index].1) - shift(parent);
        moved.push(if by == DVec3::ZERO {
            None
        } else {
            Some((own_place(index) + axes.try_inverse()? * by).as_vec3())
        });
    }
    // A clip would put such a node back.
    let mut tracks = rig.clips.iter().flat_map(|clip| &clip.tracks);
    if tracks.any(|track| track.property == Property::Translation && moved[track.node].is_some()) {
        return None;
    }
    for (node, place) in rig.nodes.iter_mut().zip(moved).filter_map(|(node, place)| Some((node, place?))) {
        node.translation = place;
        if let Some(matrix) = &mut node.matrix {
            matrix.translation = place.into();
        }
    }
    Some(origin.as_vec3())
}
