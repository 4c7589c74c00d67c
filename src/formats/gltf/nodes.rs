//! glTF's nodes and skins, as a rig.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf_json::{Accessor, Index};
use serde::Deserialize;

use super::document::Document;
use super::meshes::target_count;
use crate::scene::{Node, Rig};

/// A copy takes as much memory as this many vertices.
const COST_OF_A_COPY: usize = 16;

/// Every node of the file, under the same index, and no clips yet.
pub(super) fn read(document: &Document<'_>) -> Result<Rig, String> {
    let json = &document.root.nodes;
    let read_node = |node: &gltf_json::Node| {
        let mesh = node.mesh.and_then(|mesh| document.root.get(mesh));
        let mut weights = node.weights.clone().or_else(|| mesh?.weights.clone()).unwrap_or_default();
        weights.resize(mesh.map_or(0, target_count), 0.0);
        document.spend(weights.len())?;
        let matrix = node.matrix.map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(&matrix)));
        let placed = placed(node.translation, node.rotation.map(|rotation| rotation.0), node.scale);
        Ok(Node { matrix, weights, ..placed })
    };
    let mut nodes = json.iter().map(read_node).collect::<Result<Vec<_>, String>>()?;

    let twice = |index| format!("nodes[{index}]: it has two parents, or is its own ancestor");
    for (parent, node) in json.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            document.get("nodes", child).map_err(|cause| format!("nodes[{parent}]: {cause}"))?;
            if nodes[child.value()].parent.replace(parent).is_some() {
                return Err(twice(child.value()));
            }
        }
    }
    let order = with_descendants(document, (0..nodes.len()).filter(|&index| nodes[index].parent.is_none()).collect());
    // No root leads to the nodes of a cycle.
    let mut is_reached = vec![false; nodes.len()];
    for &index in &order {
        is_reached[index] = true;
    }
    if let Some(index) = is_reached.iter().position(|is_reached| !is_reached) {
        return Err(twice(index));
    }

    let skins = document.root.skins.iter().enumerate();
    let skins =
        skins.map(|(index, skin)| read_skin(document, skin).map_err(|cause| format!("skins[{index}]: {cause}")));
    Ok(Rig { nodes, order, skins: skins.collect::<Result<_, _>>()?, clips: Vec::new() })
}

/// Some nodes and their descendants, depth first. None of them may be in a cycle.
pub(super) fn with_descendants(document: &Document<'_>, mut waiting: Vec<usize>) -> Vec<usize> {
    let (mut found, mut is_found) = (Vec::new(), vec![false; document.root.nodes.len()]);
    waiting.reverse();
    while let Some(index) = waiting.pop() {
        if !std::mem::replace(&mut is_found[index], true) {
            found.push(index);
            waiting.extend(document.root.nodes[index].children.iter().flatten().rev().map(Index::value));
        }
    }
    found
}

fn placed(translation: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Node {
    Node {
        parent: None,
        matrix: None,
        translation: translation.unwrap_or_default().into(),
        rotation: rotation
            .and_then(|numbers| Vec4::from(numbers).try_normalize())
            .map_or(Quat::IDENTITY, Quat::from_vec4),
        scale: scale.map_or(Vec3::ONE, Vec3::from),
        weights: Vec::new(),
    }
}

fn read_skin(document: &Document<'_>, skin: &gltf_json::Skin) -> Result<Vec<(usize, Affine3A)>, String> {
    let matrices = skin.inverse_bind_matrices.map(|accessor| document.elements(accessor)).transpose()?;
    if let Some(matrices) = matrices.as_ref().filter(|matrices| matrices.count < skin.joints.len()) {
        return Err(format!("it has {} joints, but {} inverse bind matrices", skin.joints.len(), matrices.count));
    }
    let joint = |(place, &node): (usize, &Index<gltf_json::Node>)| {
        let matrix =
            matrices.as_ref().map_or(Mat4::IDENTITY, |matrices| Mat4::from_cols_array(&matrices.floats(place)));
        document.get("nodes", node).map(|_| (node.value(), Affine3A::from_mat4(matrix)))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// `EXT_mesh_gpu_instancing`: if the node's mesh has copies, adds a child for each, and returns their indices.
pub(super) fn add_copies(document: &Document<'_>, parent: usize, rig: &mut Rig) -> Result<Option<Vec<usize>>, String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "UPPERCASE")]
    struct Attributes {
        translation: Option<Index<Accessor>>,
        rotation: Option<Index<Accessor>>,
        scale: Option<Index<Accessor>>,
    }
    let extensions = document.root.nodes[parent].extensions.as_ref();
    let Some(json) = extensions.and_then(|all| all.others.get("EXT_mesh_gpu_instancing")?.get("attributes")) else {
        return Ok(None);
    };
    let Attributes { translation, rotation, scale } =
        Attributes::deserialize(json).map_err(|error| error.to_string())?;
    let open = |accessor: Option<_>| accessor.map(|accessor| document.elements(accessor)).transpose();
    let (translations, rotations, scales) = (open(translation)?, open(rotation)?, open(scale)?);
    let count =
        [&translations, &rotations, &scales].into_iter().flatten().map(|elements| elements.count).min().unwrap_or(0);
    let weights = rig.nodes[parent].weights.clone();
    document.spend(count.saturating_mul(COST_OF_A_COPY + weights.len()))?;

    let copies: Vec<_> = (rig.nodes.len()..).take(count).collect();
    rig.order.extend(&copies);
    rig.nodes.extend((0..count).map(|copy| {
        let [translation, scale] = [&translations, &scales].map(|elements| Some(elements.as_ref()?.floats(copy)));
        let placed = placed(translation, rotations.as_ref().map(|elements| elements.floats(copy)), scale);
        Node { parent: Some(parent), weights: weights.clone(), ..placed }
    }));
    Ok(Some(copies))
}
