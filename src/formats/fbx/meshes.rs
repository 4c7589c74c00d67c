//! FBX's meshes, with their skins and blend shapes.

use glam::{DVec2, DVec3, Vec3};

use super::values::vec3;
use crate::formats::mesh::faces::vertex_color_material;
use crate::formats::mesh::polygon::{MOST_CORNERS, triangulate};
use crate::scene::{Material, Mesh, MorphDelta, Vertex};

/// ufbx puts the heaviest first.
const MOST_JOINTS: usize = 16;

pub(super) fn skin(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    mesh.skin_deformers.first().map(|skin| &**skin).filter(|skin| !skin.clusters.is_empty())
}

/// One for each morph target.
pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// Its morph targets may take no more than `deltas_left`.
pub(super) fn read(source: &ufbx::Mesh, materials: &[Material], deltas_left: &mut usize) -> Result<Mesh, String> {
    // Exporters write vertex colours that a material never shows.
    let has_colors = source.vertex_color.exists && materials.iter().all(|material| material.0.texture.is_none());
    let plain = if has_colors { vertex_color_material() } else { Material::default() };
    let (mut builder, mut last_made) = (Mesh::builder(), vec![u32::MAX; source.num_vertices]);
    // The file's vertex for each of ours.
    let mut origins = Vec::new();
    for (number, face) in source.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        if face.num_indices as usize > MOST_CORNERS {
            return Err(format!("a face has {} corners, and the limit is {MOST_CORNERS}", face.num_indices));
        }
        let material = materials.get(source.face_material.get(number).map_or(0, |&index| index as usize));
        builder.set_material(material.unwrap_or(&plain));
        let corners = face.index_begin as usize..(face.index_begin + face.num_indices) as usize;
        let add = |corner: usize| {
            let origin = source.vertex_indices[corner] as usize;
            let index = builder.share_vertex(vertex_at(source, corner, has_colors), &mut last_made[origin]);
            origins.resize(origins.len().max(index as usize + 1), origin);
            index
        };
        let indices: Vec<_> = corners.clone().map(add).collect();
        let positions: Vec<_> = corners.map(|corner| vec3(source.vertex_position[corner])).collect();
        triangulate(&positions, |triangle| builder.add_triangle(triangle.map(|corner| indices[corner])));
    }

    let mut mesh = builder.build();
    if let Some(skin) = skin(source) {
        mesh = mesh
            .with_joint_weights(origins.iter().map(|&origin| weights_of(skin, origin)))
            .map_err(|error| error.to_string())?;
    }
    let deltas = channels(source).count().saturating_mul(origins.len());
    *deltas_left =
        deltas_left.checked_sub(deltas).ok_or("its blend shapes are over the limit for a file of this size")?;
    if deltas > 0 {
        let targets = channels(source).map(|channel| {
            let offsets = offsets_of(channel, source.num_vertices);
            origins.iter().map(move |&origin| offsets[origin])
        });
        mesh = mesh.with_morph_targets(targets).map_err(|error| error.to_string())?;
    }
    Ok(mesh)
}

fn vertex_at(mesh: &ufbx::Mesh, corner: usize, has_colors: bool) -> Vertex {
    let mut vertex = Vertex::new(vec3(mesh.vertex_position[corner]));
    if mesh.vertex_normal.exists {
        vertex = vertex.with_normal(vec3(mesh.vertex_normal[corner]));
    }
    if mesh.vertex_uv.exists {
        vertex = vertex.with_uv(DVec2::new(mesh.vertex_uv[corner].x, 1.0 - mesh.vertex_uv[corner].y).as_vec2());
    }
    if has_colors {
        let ufbx::Vec4 { x, y, z, .. } = mesh.vertex_color[corner];
        vertex.color = (DVec3::new(x, y, z) * 255.0 + 0.5).as_u8vec3().extend(255).to_array();
    }
    vertex
}

/// A vertex that no bone moves goes with the joint after the last.
fn weights_of(skin: &ufbx::SkinDeformer, vertex: usize) -> Vec<(usize, f32)> {
    let all = skin
        .vertices
        .get(vertex)
        .map_or(&[][..], |own| &skin.weights.as_ref()[own.weight_begin as usize..][..own.num_weights as usize]);
    let weights = all.iter().map(|weight| (weight.cluster_index as usize, weight.weight as f32));
    let weights: Vec<_> = weights.filter(|&(_, weight)| weight > 0.0 && weight.is_finite()).take(MOST_JOINTS).collect();
    if weights.is_empty() { vec![(skin.clusters.len(), 1.0)] } else { weights }
}

/// For each of the file's vertices. Of a channel with shapes in between, the last is taken.
fn offsets_of(channel: &ufbx::BlendChannel, count: usize) -> Vec<MorphDelta> {
    let mut offsets = vec![MorphDelta::default(); count];
    for shape in channel.target_shape.iter() {
        for (place, (&vertex, &offset)) in shape.offset_vertices.iter().zip(shape.position_offsets.iter()).enumerate() {
            let normal = shape.normal_offsets.get(place).map_or(Vec3::ZERO, |&normal| vec3(normal));
            offsets
                .get_mut(vertex as usize)
                .into_iter()
                .for_each(|delta| *delta = MorphDelta::new(vec3(offset)).with_normal(normal));
        }
    }
    offsets
}
