//! glTF's meshes. The triangles of one share a BVH.

use std::collections::{BTreeSet, HashMap};

use glam::Vec3;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;

use super::accessor::Elements;
use super::document::Document;
use super::materials::{Materials, Surface};
use crate::formats::io::files::Files;
use crate::formats::mesh::points::cloud;
use crate::scene::{Color, Influence, Lines, Material, Mesh, MeshBuilder, MorphDelta, Vertex};

/// A vertex has four joints in each set.
const MOST_JOINT_SETS: u32 = 4;
/// For the vertices of a skinned mesh that nothing pulls on.
const FIRST_JOINT: Influence = Influence { joints: [0; 4], weights: [1, 0, 0, 0] };

/// What a node shows of a mesh: its triangles of one sidedness, or a primitive of lines or of points. The material, if there is one,
/// takes the place of the mesh's own.
pub(super) type Part = (Mesh, Option<Material>);

/// The parts of each of the meshes that are `wanted`. Those that differ only in their material share one [`Mesh`].
pub(super) fn read_all(
    document: &Document<'_>,
    wanted: BTreeSet<usize>,
    files: &mut Files,
) -> Result<HashMap<usize, Vec<Part>>, String> {
    // All is counted before any is built, so that a file which describes too much is refused at once.
    let (mut materials, mut first_with_key, mut plans) = (Materials::new(document), HashMap::new(), Vec::new());
    for index in wanted {
        let json = &document.root.meshes[index];
        let surfaces: Vec<_> =
            json.primitives.iter().map(|one| surface_of(document, one, &mut materials, files)).collect();
        let first = *first_with_key.entry(sharing_key(json, &surfaces)).or_insert(index);
        if first == index {
            let lists = joint_sets(json) + target_count(json);
            for_each_primitive(json, index, |_, primitive| spend_on(document, primitive, lists))?;
        }
        plans.push((index, first, surfaces));
    }
    let mut meshes = HashMap::<_, Vec<Part>>::new();
    for (index, first, surfaces) in plans {
        let parts = match meshes.get(&first) {
            Some(shared) => {
                let own = may_be_overridden(&surfaces).then(|| surfaces[0].material.clone());
                shared.iter().map(|(mesh, _)| (mesh.clone(), own.clone())).collect()
            }
            None => read(document, index, &surfaces)?.into_iter().map(|mesh| (mesh, None)).collect(),
        };
        meshes.insert(index, parts);
    }
    Ok(meshes)
}

fn surface_of(document: &Document<'_>, primitive: &Primitive, materials: &mut Materials, files: &mut Files) -> Surface {
    match primitive.material {
        Some(index) => materials.get(document, index, files),
        None if has(primitive, Semantic::Colors(0)) => {
            Surface { material: Material::new(Color::WHITE), ..Surface::default() }
        }
        None => Surface::default(),
    }
}

/// An object's material stands for a whole mesh, and does not blend.
fn may_be_overridden(surfaces: &[Surface]) -> bool {
    matches!(surfaces, [surface] if !surface.material.0.blends)
}

/// It is the same for meshes that can share their triangles.
fn sharing_key(json: &gltf_json::Mesh, surfaces: &[Surface]) -> String {
    let key = |(primitive, surface): (&Primitive, &Surface)| {
        let Primitive { attributes, indices, mode, targets, .. } = primitive;
        let material = (!may_be_overridden(surfaces)).then_some(primitive.material);
        format!("{:?}", (attributes, indices, mode, targets, material, &surface.uv_sets, surface.is_single_sided))
    };
    json.primitives.iter().zip(surfaces).map(key).collect()
}

fn for_each_primitive(
    json: &gltf_json::Mesh,
    index: usize,
    mut visit: impl FnMut(usize, &Primitive) -> Result<(), String>,
) -> Result<(), String> {
    json.primitives.iter().enumerate().try_for_each(|(place, primitive)| {
        visit(place, primitive).map_err(|cause| format!("meshes[{index}].primitives[{place}]: {cause}"))
    })
}

/// Each vertex has an item in so many `lists` of joints and of deltas.
fn spend_on(document: &Document<'_>, primitive: &Primitive, lists: usize) -> Result<(), String> {
    let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(()) };
    let available = document.elements(positions)?.count;
    let count = primitive.indices.map_or(Ok(available), |indices| document.elements(indices).map(|all| all.count))?;
    document.spend(count.saturating_add(count.min(available).saturating_mul(lists)))
}

/// The mesh of its two-sided triangles, that of its single-sided ones, and one for each primitive of lines or of points.
fn read(document: &Document<'_>, index: usize, surfaces: &[Surface]) -> Result<Vec<Mesh>, String> {
    let json = &document.root.meshes[index];
    let mut sides = [Mesh::builder(), Mesh::builder().single_sided()]
        .map(|builder| Parts::new(builder, joint_sets(json), target_count(json)));
    for_each_primitive(json, index, |place, primitive| {
        sides[usize::from(surfaces[place].is_single_sided)].add(document, primitive, surfaces[place].clone())
    })?;
    let meshes = |parts: Parts| {
        let triangles = parts.builder.build_rigged(parts.influences, parts.targets);
        Some(triangles).filter(|mesh| mesh.triangle_count() > 0).into_iter().chain(parts.others)
    };
    Ok(sides.into_iter().flat_map(meshes).collect())
}

fn joint_sets(json: &gltf_json::Mesh) -> usize {
    let has_set = |&set: &u32| json.primitives.iter().any(|primitive| has(primitive, Semantic::Joints(set)));
    (0..MOST_JOINT_SETS).take_while(has_set).count()
}

pub(super) fn target_count(json: &gltf_json::Mesh) -> usize {
    json.primitives.iter().filter_map(|primitive| Some(primitive.targets.as_ref()?.len())).max().unwrap_or(0)
}

fn has(primitive: &Primitive, semantic: Semantic) -> bool {
    primitive.attributes.contains_key(&Valid(semantic))
}

struct Parts {
    builder: MeshBuilder,
    influences: Vec<Vec<Influence>>,
    targets: Vec<Vec<MorphDelta>>,
    /// Those of lines and of points.
    others: Vec<Mesh>,
}

impl Parts {
    fn new(builder: MeshBuilder, joint_sets: usize, targets: usize) -> Self {
        Self {
            builder,
            influences: vec![Vec::new(); joint_sets],
            targets: vec![Vec::new(); targets],
            others: Vec::new(),
        }
    }

    fn add(&mut self, document: &Document<'_>, primitive: &Primitive, surface: Surface) -> Result<(), String> {
        let Valid(mode) = primitive.mode else { return Err("its mode is unknown".to_owned()) };
        let Some(attributes) = Attributes::open(document, primitive, &surface.uv_sets)? else { return Ok(()) };
        let listed = primitive.indices.map(|accessor| document.elements(accessor)).transpose()?;
        let available = attributes.positions.count;
        let count = listed.as_ref().map_or(available, |listed| listed.count);
        let indices = (0..count).map(|place| match listed.as_ref().map_or(place, |listed| listed.integer(place)) {
            index if index < available => Ok(index),
            index => Err(format!("index {index} is past its {available} vertices")),
        });
        if mode == Mode::Points {
            let vertices =
                indices.map(|index| index.map(|index| attributes.vertex(index))).collect::<Result<_, _>>()?;
            self.others.push(cloud(vertices, surface.material));
            return Ok(());
        }
        if matches!(mode, Mode::Lines | Mode::LineStrip | Mode::LineLoop) {
            document.spend(
                count.saturating_mul(2 * Lines::SIDES as usize * (1 + self.influences.len() + self.targets.len())),
            )?;
            let mut own = Self::new(Mesh::builder(), self.influences.len(), self.targets.len());
            let mut path: Vec<_> =
                indices.map(|index| Ok(own.add_vertex(&attributes, index?))).collect::<Result<_, String>>()?;
            path.extend(path.first().copied().filter(|_| mode == Mode::LineLoop));
            let pairs = path.array_windows().step_by(if mode == Mode::Lines { 2 } else { 1 }).copied().collect();
            let source = own.builder.build_rigged(own.influences, own.targets);
            let tubes = Lines { source, pairs, are_tinted: true, material: surface.material }.into_mesh();
            self.others.extend(Some(tubes).filter(|tubes| tubes.triangle_count() > 0));
            return Ok(());
        }

        // Only the vertices in use are kept. A table of them all would be slow for a small part of a large accessor.
        let (mut table, mut map) = (vec![None; if available <= 4 * count { available } else { 0 }], HashMap::new());
        let keep = |index: usize| {
            let kept = if table.is_empty() { map.entry(index).or_default() } else { &mut table[index] };
            *kept.get_or_insert_with(|| self.add_vertex(&attributes, index))
        };
        let indices = indices.collect::<Result<Vec<_>, _>>()?.into_iter().map(keep).collect::<Vec<_>>();
        self.builder.set_material(&surface.material);
        for (place, three) in indices.windows(3).step_by(if mode == Mode::Triangles { 3 } else { 1 }).enumerate() {
            self.builder.add_triangle(match mode {
                Mode::TriangleFan => [indices[0], three[1], three[2]],
                Mode::TriangleStrip if place % 2 == 1 => [three[0], three[2], three[1]],
                _ => [three[0], three[1], three[2]],
            });
        }
        Ok(())
    }

    fn add_vertex(&mut self, attributes: &Attributes<'_>, index: usize) -> u32 {
        let is_loose = (0..self.influences.len()).all(|set| attributes.influence(set, index).weights == [0; 4]);
        for (set, influences) in self.influences.iter_mut().enumerate() {
            influences.push(if is_loose { FIRST_JOINT } else { attributes.influence(set, index) });
        }
        for (target, deltas) in self.targets.iter_mut().enumerate() {
            deltas.push(attributes.delta(target, index));
        }
        self.builder.add_vertex(attributes.vertex(index))
    }
}

struct Attributes<'a> {
    positions: Elements<'a>,
    normals: Option<Elements<'a>>,
    colors: Option<Elements<'a>>,
    uvs: Option<Elements<'a>>,
    second_uvs: Option<Elements<'a>>,
    /// Joints and weights.
    skin: Vec<[Option<Elements<'a>>; 2]>,
    /// Positions and normals.
    targets: Vec<[Option<Elements<'a>>; 2]>,
}

impl<'a> Attributes<'a> {
    /// A primitive without positions is to be skipped.
    fn open(document: &'a Document<'_>, primitive: &Primitive, uv_sets: &[u32]) -> Result<Option<Self>, String> {
        let open = |accessor: Option<_>| accessor.map(|accessor| document.elements(accessor)).transpose();
        let attribute = |semantic| open(primitive.attributes.get(&Valid(semantic)).copied());
        let Some(positions) = attribute(Semantic::Positions)? else { return Ok(None) };
        let uvs = |place: usize| uv_sets.get(place).map_or(Ok(None), |&set| attribute(Semantic::TexCoords(set)));
        let skin =
            (0..MOST_JOINT_SETS).map(|set| Ok([attribute(Semantic::Joints(set))?, attribute(Semantic::Weights(set))?]));
        let targets =
            primitive.targets.iter().flatten().map(|target| Ok([open(target.positions)?, open(target.normals)?]));
        Ok(Some(Self {
            positions,
            normals: attribute(Semantic::Normals)?,
            colors: attribute(Semantic::Colors(0))?,
            uvs: uvs(0)?,
            second_uvs: uvs(1)?,
            skin: skin.collect::<Result<_, String>>()?,
            targets: targets.collect::<Result<_, String>>()?,
        }))
    }

    fn vertex(&self, index: usize) -> Vertex {
        let mut vertex = Vertex::new(self.positions.floats(index).into())
            .with_normal(floats(&self.normals, index).into())
            .with_uv(floats(&self.uvs, index).into());
        vertex.second_uv = floats(&self.second_uvs, index).into();
        if let Some(colors) = self.colors.as_ref().filter(|colors| index < colors.count) {
            let [red, green, blue, alpha] = colors.floats(index);
            vertex = vertex.with_color(Color::linear(red, green, blue));
            vertex.color[3] = if colors.width == 4 { (alpha * 255.0).round() as u8 } else { 255 };
        }
        vertex
    }

    fn influence(&self, set: usize, index: usize) -> Influence {
        let [joints, weights] = self.skin[set].each_ref().map(|elements| floats::<4>(elements, index));
        Influence {
            joints: joints.map(|joint| joint as u16),
            weights: weights.map(|weight| (weight * 65535.0).round() as u16),
        }
    }

    fn delta(&self, target: usize, index: usize) -> MorphDelta {
        let Some(target) = self.targets.get(target) else { return MorphDelta::default() };
        let finite = |elements| Some(Vec3::from(floats(elements, index))).filter(|delta| delta.is_finite());
        let [position, normal] = target.each_ref().map(|elements| finite(elements).unwrap_or_default());
        MorphDelta { position, normal }
    }
}

fn floats<const N: usize>(elements: &Option<Elements<'_>>, index: usize) -> [f32; N] {
    elements.as_ref().map_or([0.0; N], |elements| elements.floats(index))
}
