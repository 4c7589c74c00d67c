//! FBX, binary or text, through ufbx: its nodes, meshes, skins, blend shapes and animations.

mod animations;
mod materials;
mod meshes;
mod values;

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::path::Path;

use ufbx::{CoordinateAxis, FileFormat, IndexErrorHandling, InheritModeHandling, LoadOpts};

use self::materials::Materials;
use self::values::{affine, allocator, explain, quat, vec3};
use super::io::error::LoadError;
use super::io::files::Files;
use super::io::panics::catch_quietly;
use crate::level::{Level, ModelNode, RigBuilder, Studio, Up};
use crate::scene::{Node, Object};

/// ufbx may take the first of these in bytes, and the second for each byte of the file.
const ALLOWANCE: [usize; 2] = [256 << 20, 200];
const DEEPEST: u32 = 4096;

pub(super) fn read(bytes: &[u8], path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let memory = ALLOWANCE[0] + ALLOWANCE[1].saturating_mul(bytes.len());
    let options = LoadOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        file_format: FileFormat::Fbx,
        index_error_handling: IndexErrorHandling::Clamp,
        node_depth_limit: DEEPEST,
        inherit_mode_handling: InheritModeHandling::HelperNodes,
        generate_missing_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        ..Default::default()
    };
    let read = || read_scene(&*ufbx::load_memory(bytes, options).map_err(explain)?, memory, path, files);
    let level = catch_quietly(AssertUnwindSafe(read)).unwrap_or(Err("this FBX file is damaged".to_owned()));
    level.map_err(|cause| LoadError::new(path, cause))
}

fn read_scene(scene: &ufbx::Scene, memory: usize, path: &Path, files: &mut Files) -> Result<Level, String> {
    let mut rig = RigBuilder::new();
    for node in &scene.nodes {
        let local = &node.local_transform;
        rig.add_node(Node {
            parent: node.parent.as_ref().map(|parent| parent.element.typed_id as usize),
            weights: node
                .mesh
                .iter()
                .flat_map(|mesh| meshes::channels(mesh))
                .map(|channel| channel.weight as f32)
                .collect(),
            ..Node::new()
                .with_translation(vec3(local.translation))
                .with_rotation(quat(local.rotation))
                .with_scale(vec3(local.scale))
        });
    }

    let (mut materials, mut meshes, mut nodes) = (Materials::new(path), HashMap::new(), Vec::new());
    let (mut waiting, mut objects) =
        (Vec::from_iter(scene.root_node.children.iter().rev().map(|node| (&**node, 0))), 0);
    let mut deltas_left = memory / size_of::<crate::scene::MorphDelta>();
    while let Some((node, depth)) = waiting.pop() {
        let (index, first) = (node.element.typed_id as usize, objects);
        if let Some(source) = node.mesh.as_deref().filter(|mesh| node.visible && mesh.num_triangles > 0) {
            let key = (source.element.typed_id, Vec::from_iter(node.materials.iter().map(|one| one.element.typed_id)));
            if !meshes.contains_key(&key) {
                let own: Vec<_> = node.materials.iter().map(|material| materials.get(material, files)).collect();
                let mesh = meshes::read(source, &own, &mut deltas_left)
                    .map_err(|cause| format!("{}: {cause}", node.element.name))?;
                meshes.insert(key.clone(), mesh);
            }
            let object = Object::new(meshes[&key].clone()).transformed(affine(&node.geometry_to_node));
            objects = 1 + match meshes::skin(source) {
                Some(skin) => {
                    let bone = |cluster: &ufbx::SkinCluster| {
                        let bone = cluster.bone_node.as_ref().map_or(index, |bone| bone.element.typed_id as usize);
                        (bone, affine(&cluster.geometry_to_bone))
                    };
                    // The last joint is for the vertices that no bone moves.
                    let joints = skin.clusters.iter().map(|cluster| bone(cluster)).chain([(index, object.transform)]);
                    let skin = rig.add_skin(joints);
                    rig.add_skinned_object(index, skin, object)
                }
                None => rig.add_object(index, object),
            };
        }
        if !node.is_scale_helper || objects > first {
            nodes.push(ModelNode::new(Some(&node.element.name), index, depth, first..objects));
        }
        waiting.extend(node.children.iter().rev().map(|child| (&**child, depth + usize::from(!node.is_scale_helper))));
    }
    if objects == 0 {
        return Err("there are no meshes in this FBX file; it may hold only animation".to_owned());
    }
    animations::add(scene, &mut rig, memory, |cause| {
        files.warn(format_args!("{}: {cause}; it is left out", path.display()))
    });

    let mut level = rig.build().map_err(|error| format!("this FBX file is damaged: {error}"))?;
    level.set_up(match scene.settings.axes.up {
        CoordinateAxis::PositiveX => Up::X,
        CoordinateAxis::NegativeX => Up::NegativeX,
        CoordinateAxis::NegativeY => Up::NegativeY,
        CoordinateAxis::PositiveZ => Up::Z,
        CoordinateAxis::NegativeZ => Up::NegativeZ,
        _ => Up::Y,
    });
    (level.nodes, level.studio) = (nodes, Studio::LightsAndFloor);
    Ok(level)
}
