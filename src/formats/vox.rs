//! MagicaVoxel: its models, and the scene that places them.

use std::collections::HashMap;

use dot_vox::{Dict, DotVoxData, Model, SceneNode};
use glam::{Affine3A, IVec3, Mat3, UVec3, Vec3};

use super::io::panics::catch_quietly;
use super::mesh::faces::vertex_color_material;
use crate::level::{Level, ModelNode, Studio, Up};
use crate::scene::{Color, Material, Mesh, Object, Vertex};

/// Nodes may share children, so a small file can describe any number of them.
const MOST_NODES: usize = 1 << 20;
const CHUNK_HEADER: usize = 12;
/// The file's signature and version, and the header of the chunk that holds all others.
const FIRST_CHUNK: usize = 8 + CHUNK_HEADER;

pub(super) fn read(bytes: &[u8]) -> Result<Level, String> {
    let model_count = check_chunks(bytes)?;
    let level = catch_quietly(|| {
        let file = dot_vox::load_bytes(bytes).ok().filter(|file| file.models.len() == model_count);
        read_scene(&file.ok_or("this MagicaVoxel file is damaged: one of its models cannot be read")?)
    });
    level.ok_or("this MagicaVoxel file is damaged: one of its transforms cannot be read")?
}

/// Counts the models. dot_vox would pass over a chunk that is cut short, and follow nested ones to any depth.
fn check_chunks(bytes: &[u8]) -> Result<usize, String> {
    let cut_short = |at| {
        format!("the file is damaged or cut short: it ends at byte {}, inside the chunk at byte {at}", bytes.len())
    };
    let sizes = |at: usize| {
        let header = bytes.get(at..at + CHUNK_HEADER).ok_or_else(|| cut_short(at))?;
        let [_, own, children] = bytemuck::pod_read_unaligned::<[u32; 3]>(header).map(|size| size as usize);
        if at + CHUNK_HEADER + own + children > bytes.len() { Err(cut_short(at)) } else { Ok((own, children)) }
    };
    if !bytes.starts_with(b"VOX ") {
        return Err("this is not a MagicaVoxel file, which starts with `VOX`".to_owned());
    }
    let (own, children) = sizes(8)?;
    let (mut at, mut models) = (FIRST_CHUNK + own, 0);
    while at < FIRST_CHUNK + own + children {
        let (size, 0) = sizes(at)? else {
            return Err(format!("byte {at}: this chunk holds others, and only the first may"));
        };
        models += usize::from(bytes[at..].starts_with(b"XYZI"));
        at += CHUNK_HEADER + size;
    }
    Ok(models)
}

fn read_scene(file: &DotVoxData) -> Result<Level, String> {
    let mut level = Level::new();
    level.set_up(Up::Z);
    level.studio = Studio::LightsAndFloor;
    let (mut mesher, mut meshes) = (Mesher::new(file), HashMap::new());
    let mut place = |level: &mut Level, index: usize, transform: Affine3A| {
        let model =
            file.models.get(index).ok_or_else(|| format!("its scene has model {index}, and the file has not"))?;
        let mesh: &Mesh = meshes.entry(index).or_insert_with(|| mesher.mesh(model));
        let pivot = (UVec3::new(model.size.x, model.size.y, model.size.z) / 2).as_vec3();
        if mesh.triangle_count() > 0 {
            level.add_object(Object::new(mesh.clone()).translated(-pivot).transformed(transform), &[]);
        }
        Ok::<_, String>(())
    };
    // With no scene, the models are the frames of an animation.
    if file.scenes.is_empty() && !file.models.is_empty() {
        place(&mut level, 0, Affine3A::IDENTITY)?;
    }

    let is_hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|flag| flag == "1");
    let (mut waiting, mut visited) = (Vec::from_iter(file.scenes.first().map(|_| (0, Affine3A::IDENTITY, 0))), 0);
    while let Some((index, transform, depth)) = waiting.pop() {
        visited += 1;
        if visited + waiting.len() > MOST_NODES {
            return Err(format!("its scene holds itself, or is over the limit of {MOST_NODES} nodes"));
        }
        match file.scenes.get(index as usize).ok_or_else(|| format!("its scene has no node {index}"))? {
            SceneNode::Transform { attributes, layer_id, .. }
                if is_hidden(attributes) || file.layers.get(*layer_id as usize).is_some_and(|layer| layer.hidden()) => {
            }
            SceneNode::Transform { attributes, frames, child, .. } => {
                let turn = frames.first().and_then(|frame| frame.orientation());
                let turn = turn.map_or(Mat3::IDENTITY, |turn| Mat3::from_cols_array_2d(&turn.to_cols_array_2d()));
                let at = frames.first().and_then(|frame| frame.position());
                let at = at.map_or(Vec3::ZERO, |at| IVec3::new(at.x, at.y, at.z).as_vec3());
                waiting.push((*child, transform * Affine3A::from_mat3_translation(turn, at), depth + 1));
                level.nodes.push(ModelNode::new(
                    attributes.get("_name").map(String::as_str),
                    index as usize,
                    depth,
                    0..0,
                ));
            }
            SceneNode::Group { children, .. } => {
                waiting.extend(children.iter().rev().map(|&child| (child, transform, depth)))
            }
            SceneNode::Shape { models, .. } => {
                let first = level.objects().len();
                models.first().map_or(Ok(()), |model| place(&mut level, model.model_id as usize, transform))?;
                let parts = ModelNode::new(None, 0, 0, first..level.objects().len()).parts;
                level.nodes.last_mut().into_iter().for_each(|node| node.parts.extend(parts.clone()));
            }
        }
    }
    if level.objects().len() == 0 { Err("there are no voxels in its scene".to_owned()) } else { Ok(level) }
}

struct Mesher {
    /// The material and the vertex colour of each index of the palette.
    palette: Vec<(Material, [u8; 4])>,
    /// One more than the index at each place of the model in hand, or 0. A model is at most 256 a side.
    grid: Vec<u16>,
}

impl Mesher {
    fn new(file: &DotVoxData) -> Self {
        let plain = vertex_color_material();
        let color = |index: usize| file.palette.get(index).map_or([255; 4], |color| [color.r, color.g, color.b, 255]);
        let mut palette: Vec<_> = (0..256).map(|index| (plain.clone(), color(index))).collect();
        for described in &file.materials {
            let Some((material, color)) = palette.get_mut((described.id as usize).wrapping_sub(1)) else { continue };
            if let Some(own) = material_of(described, Color::hex(u32::from_be_bytes(*color) >> 8)) {
                (*material, *color) = (own.named(format!("colour {}", described.id)), [255; 4]);
            }
        }
        Self { palette, grid: vec![0; 1 << 24] }
    }

    /// A square for each side of a voxel that can be seen. They are not merged, so the surface has no cracks.
    fn mesh(&mut self, model: &Model) -> Mesh {
        let offset = |at: IVec3| {
            at.to_array().iter().try_fold(0, |sum, &along| Some(sum << 8 | usize::from(u8::try_from(along).ok()?)))
        };
        let voxels =
            || model.voxels.iter().map(|voxel| (IVec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into()), voxel.i));
        let fill = |grid: &mut [u16], is_there: bool| {
            for (place, index) in voxels().filter_map(|(at, index)| Some((offset(at)?, index))) {
                grid[place] = if is_there { u16::from(index) + 1 } else { 0 };
            }
        };
        fill(&mut self.grid, true);
        let is_glass = |index: usize| self.palette[index].0.0.pbr.as_ref().is_some_and(|pbr| pbr.transmission > 0.0);
        let mut builder = Mesh::builder();
        for (at, index) in voxels().map(|(at, index)| (at, usize::from(index))) {
            let (material, color) = &self.palette[index];
            builder.set_material(material);
            for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]) {
                let [out, right, up] = [0, 1, 2].map(|step| IVec3::AXES[(axis + step) % 3]);
                let beside = offset(at + out * sign).and_then(|place| usize::from(self.grid[place]).checked_sub(1));
                if beside.is_some_and(|beside| is_glass(index) || !is_glass(beside)) {
                    continue;
                }
                let (corner, [right, up]) = if sign > 0 { (at + out, [right, up]) } else { (at, [up, right]) };
                let [a, b, c, d] = [corner, corner + right, corner + right + up, corner + up]
                    .map(|corner| builder.add_vertex(Vertex { color: *color, ..Vertex::new(corner.as_vec3()) }));
                builder.add_triangle([a, b, c]);
                builder.add_triangle([a, c, d]);
            }
        }
        fill(&mut self.grid, false);
        builder.build()
    }
}

/// None for one that is only diffuse.
fn material_of(described: &dot_vox::Material, color: Color) -> Option<Material> {
    let share =
        |own: Option<f32>| own.or(described.weight()).filter(|share| share.is_finite()).unwrap_or(0.0).clamp(0.0, 1.0);
    let material = Material::new(color).with_roughness(share(described.roughness().or(Some(0.1))));
    match described.material_type()? {
        "_metal" => Some(material.with_metallic(share(described.metalness()))),
        "_glass" => Some(material.with_transmission(share(described.transparency().or(described.opacity())))),
        "_emit" => Some(material.with_emission(color * (2.0 * share(described.emission())))),
        _ => None,
    }
}
