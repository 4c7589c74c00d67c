//! glTF 2 and GLB: the default scene.

mod accessor;
mod animations;
mod cameras;
#[cfg(feature = "formats")]
mod compression;
mod document;
mod json;
mod lights;
mod materials;
mod meshes;
mod nodes;
mod pbr;
mod recenter;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use gltf_json::Index;

use self::document::Document;
use super::io::error::LoadError;
use super::io::files::Files;
use crate::level::{AnimationPlayer, Level, Studio, name_or_number};
use crate::scene::{Binding, Mesh, Object, Playback, Rig, Shape};

pub(super) fn read(bytes: &[u8], path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let document = Document::parse(bytes, path, files);
    #[cfg(feature = "formats")]
    let document = document.and_then(|mut document| compression::decompress(&mut document).map(|()| document));
    document.and_then(|document| read_scene(&document, files)).map_err(|cause| LoadError::new(path, cause))
}

fn in_node<T>(index: usize, result: Result<T, String>) -> Result<T, String> {
    result.map_err(|cause| format!("nodes[{index}]: {cause}"))
}

fn read_scene(document: &Document<'_>, files: &mut Files) -> Result<Level, String> {
    let mut rig = nodes::read(document)?;
    let shown = nodes::with_descendants(document, top_nodes(document, &rig)?);
    let copies = shown.iter().map(|&index| in_node(index, nodes::add_copies(document, index, &mut rig)));
    let copies = copies.collect::<Result<Vec<_>, _>>()?;
    let animations = animations::add(document, &mut rig, files);
    let origin = recenter::recenter(document, &mut rig, &shown);
    let (at_rest, moves) = (rig.pose(&[], 0.0).rig_from_node, rig.moving_nodes());
    let (clips, mut depths) = (rig.default_clips(), vec![0; rig.nodes.len()]);
    for &index in &shown {
        depths[index] = rig.nodes[index].parent.map_or(0, |parent| depths[parent] + 1);
    }
    let playback = Playback::new(Arc::new(rig), clips);
    let bind = |node: usize, skin| Binding::new(&playback, node, skin, at_rest[node]);
    let bind_if_moving = |node: usize| moves[node].then(|| bind(node, None));

    let mesh_of = |&index: &usize| {
        let mesh = document.root.nodes[index].mesh?;
        Some(in_node(index, document.get("meshes", mesh)).map(|_| mesh.value()))
    };
    let mut meshes = meshes::read_all(document, shown.iter().filter_map(mesh_of).collect::<Result<_, _>>()?, files)?;
    let mut level = Level::new();
    let (mut animator, mut lights) =
        (AnimationPlayer { animations, playback: Some(playback.clone()), ..AnimationPlayer::default() }, Vec::new());
    for (&index, copies) in shown.iter().zip(copies) {
        let node = &document.root.nodes[index];
        if !at_rest[index].is_finite() {
            return in_node(index, Err("its transform is not finite".to_owned()));
        }
        let first_object = level.objects().len();
        if let Some(parts) = node.mesh.and_then(|mesh| meshes.get_mut(&mesh.value())) {
            let copies = copies.unwrap_or_else(|| vec![index]);
            document.spend(copies.len().saturating_mul(parts.len()))?;
            for (part, material) in parts {
                let skin = in_node(index, skin_for(document, node, part))?;
                // Joints that mirror a mesh turn its triangles over.
                if skin.is_some() && at_rest[index].matrix3.determinant() < 0.0 {
                    *part = part.two_sided();
                }
                for &copy in &copies {
                    let mut object = Object::new(part.clone()).transformed(at_rest[copy]);
                    object.material.clone_from(material);
                    object.is_solid = part.0.lines.is_none();
                    object.binding = (moves[copy] || part.0.rigging.is_some()).then(|| Arc::new(bind(copy, skin)));
                    level.add_object(object, &[]);
                }
            }
        }
        let name = node.name.as_deref().or_else(|| document.root.get(node.mesh?)?.name.as_deref());
        level.add_node(name, index, depths[index], first_object);
        if let Some(punctual) = node.extensions.as_ref().and_then(|extensions| extensions.khr_lights_punctual.as_ref())
        {
            match document.get("lights", punctual.light).and_then(lights::read) {
                Ok(light) => {
                    if let Some(binding) = bind_if_moving(index) {
                        animator.lights.insert(lights.len(), binding);
                    }
                    lights.push(light.transformed(at_rest[index]));
                }
                Err(cause) => document.leave_out(files, format_args!("the light of nodes[{index}]"), cause),
            }
        }
    }
    if level.objects().len() == 0 {
        return Err("there are no triangles, lines or points in its scene".to_owned());
    }

    let bounds = (!document.root.cameras.is_empty()).then(|| level.bounds()).flatten();
    for &index in &shown {
        let node = &document.root.nodes[index];
        if let Some(json) = node.camera.and_then(|camera| document.root.get(camera))
            && let Some(camera) = bounds.and_then(|bounds| cameras::read(json, at_rest[index], bounds))
        {
            let name = name_or_number(node.name.as_deref().or(json.name.as_deref()), animator.cameras.len());
            animator.cameras.push((name, camera, bind_if_moving(index)));
        }
    }
    if animator.cameras.is_empty() && shows_only_backs(&level) {
        let advice = "look from the other side, or set `doubleSided` on their material";
        files.warn(format_args!(
            "{}: its faces are single-sided, and all turned away: {advice}",
            document.path.display()
        ));
    }
    lights::add_exposed(&mut level, lights);
    (level.animator, level.studio) = (animator, Studio::LightsAndFloor);
    if let Some(origin) = origin {
        level.translate(origin);
    }
    Ok(level)
}

/// The default scene's nodes; in a file with no scenes, every node that has no parent.
fn top_nodes(document: &Document<'_>, rig: &Rig) -> Result<Vec<usize>, String> {
    if document.root.scenes.is_empty() {
        return Ok((0..rig.nodes.len()).filter(|&index| rig.nodes[index].parent.is_none()).collect());
    }
    let scene = document.get("scenes", document.root.scene.unwrap_or(Index::new(0)))?;
    scene.nodes.iter().map(|&index| document.get("nodes", index).map(|_| index.value())).collect()
}

fn skin_for(document: &Document<'_>, node: &gltf_json::Node, mesh: &Mesh) -> Result<Option<usize>, String> {
    let needed = mesh.0.rigging.as_ref().map_or(0, |rigging| rigging.joint_count());
    let Some(index) = node.skin.filter(|_| needed > 0) else { return Ok(None) };
    match document.get("skins", index)?.joints.len() {
        count if count < needed => Err(format!("its mesh uses {needed} joints, and skins[{index}] has {count}")),
        _ => Ok(Some(index.value())),
    }
}

/// Whether the first view of it would be empty.
fn shows_only_backs(level: &Level) -> bool {
    let all_turn_from = |toward_eye: Vec3| {
        level.objects().all(|object| {
            let Shape::Mesh(mesh) = &object.shape else { return false };
            let toward_eye = object.transform.matrix3.inverse() * toward_eye;
            mesh.0.is_single_sided && mesh.triangles().all(|[a, b, c]| (b - a).cross(c - a).dot(toward_eye) <= 0.0)
        })
    };
    // A solid has a front from every side, so it need not be framed.
    let mut sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    sides.any(all_turn_from) && {
        let camera = level.framing(1.0);
        all_turn_from(camera.eye - camera.look_at)
    }
}
