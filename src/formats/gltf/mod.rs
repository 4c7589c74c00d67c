//! glTF 2 and GLB: the default scene, at rest.

mod accessor;
mod document;
mod lights;
mod materials;
mod meshes;

use std::path::Path;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf_json::{Index, Node, Root};

use self::document::Document;
use self::meshes::MeshReader;
use super::LoadError;
use super::files::Files;
use crate::level::{Level, Studio};
use crate::scene::{Mesh, Object};

pub(super) fn read(bytes: &[u8], path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    Document::parse(bytes, path, files)
        .and_then(|document| read_scene(&document, files))
        .map_err(|cause| LoadError::new(path, cause))
}

fn read_scene(document: &Document<'_>, files: &mut Files) -> Result<Level, String> {
    let mut reader = MeshReader::default();
    let mut meshes: Vec<Option<Mesh>> = vec![None; document.root.meshes.len()];
    let (mut level, mut lights) = (Level::new(), Vec::new());

    let mut is_placed = vec![false; document.root.nodes.len()];
    let mut waiting: Vec<_> = top_nodes(document)?.into_iter().rev().map(|index| (index, Affine3A::IDENTITY)).collect();
    while let Some((index, world_from_parent)) = waiting.pop() {
        let node = document.get("nodes", index)?;
        let in_node = |cause| format!("nodes[{index}]: {cause}");
        if std::mem::replace(&mut is_placed[index.value()], true) {
            return Err(in_node("it has two parents, or is its own ancestor".to_owned()));
        }
        let world_from_node = world_from_parent * transform_of(node);
        if !world_from_node.is_finite() {
            return Err(in_node("its transform is not finite".to_owned()));
        }
        waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, world_from_node)));

        if let Some(index) = node.mesh {
            let json = document.get("meshes", index).map_err(in_node)?;
            let mesh = match &mut meshes[index.value()] {
                Some(mesh) => mesh,
                unread => unread
                    .insert(reader.read(document, json, files).map_err(|cause| format!("meshes[{index}].{cause}"))?),
            };
            level.add_object(Object::new(mesh.clone()).transformed(world_from_node), &[]);
        }
        if let Some(punctual) = node.extensions.as_ref().and_then(|extensions| extensions.khr_lights_punctual.as_ref())
        {
            let light = document.get("lights", punctual.light).and_then(lights::read).map_err(in_node)?;
            lights.push(light.transformed(world_from_node));
        }
    }
    if level.triangle_count() == 0 {
        return Err("there are no triangles in its scene".to_owned());
    }
    lights::add_exposed(&mut level, lights);
    level.studio = Studio::LightsAndFloor;
    Ok(level)
}

/// The default scene's nodes; in a file with no scenes, every node that has no parent.
fn top_nodes(document: &Document<'_>) -> Result<Vec<Index<Node>>, String> {
    let Root { scene, scenes, nodes, .. } = &document.root;
    if scenes.is_empty() {
        let children: std::collections::HashSet<_> =
            nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
        return Ok((0..nodes.len() as u32).map(Index::new).filter(|index| !children.contains(index)).collect());
    }
    Ok(document.get("scenes", scene.unwrap_or(Index::new(0)))?.nodes.clone())
}

fn transform_of(node: &Node) -> Affine3A {
    if let Some(matrix) = node.matrix {
        return Affine3A::from_mat4(Mat4::from_cols_array(&matrix));
    }
    let rotation = node
        .rotation
        .and_then(|rotation| Vec4::from(rotation.0).try_normalize())
        .map_or(Quat::IDENTITY, Quat::from_vec4);
    let (scale, translation) = (node.scale.map_or(Vec3::ONE, Vec3::from), node.translation.unwrap_or_default().into());
    Affine3A::from_scale_rotation_translation(scale, rotation, translation)
}
