//! glTF's meshes. The primitives of one share a BVH.

use glam::Vec3;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::{Invalid, Valid};

use super::document::Document;
use super::materials::{Look, Materials};
use crate::formats::files::Files;
use crate::scene::{Color, Material, Mesh, MeshBuilder, Vertex};

/// Primitives may share accessors, so a small file can describe any number of triangles.
const MOST_ELEMENTS: usize = 100_000_000;

#[derive(Default)]
pub(super) struct MeshReader {
    materials: Materials,
    /// The vertices and triangles read so far.
    elements: usize,
}

impl MeshReader {
    pub fn read(&mut self, document: &Document<'_>, json: &gltf_json::Mesh, files: &mut Files) -> Result<Mesh, String> {
        let mut builder = Mesh::builder();
        for (index, primitive) in json.primitives.iter().enumerate() {
            self.add(document, primitive, &mut builder, files)
                .map_err(|cause| format!("primitives[{index}]: {cause}"))?;
        }
        Ok(builder.build())
    }

    fn add(
        &mut self,
        document: &Document<'_>,
        primitive: &Primitive,
        builder: &mut MeshBuilder,
        files: &mut Files,
    ) -> Result<(), String> {
        let mode = match primitive.mode {
            Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
            Valid(_) => {
                files.warn(format_args!("{}: points and lines are left out", document.path.display()));
                return Ok(());
            }
            Invalid => return Err("its mode is unknown".to_owned()),
        };
        let look = match primitive.material {
            Some(index) => self.materials.get(document, index, files)?,
            None if primitive.attributes.contains_key(&Valid(Semantic::Colors(0))) => {
                Look { material: Material::new(Color::WHITE), uv_set: None }
            }
            None => Look::default(),
        };
        let Some(vertices) = read_vertices(document, primitive, look.uv_set)? else { return Ok(()) };
        let indices = match primitive.indices {
            Some(accessor) => document.integers(accessor)?,
            None => (0..vertices.len() as u32).collect(),
        };
        self.elements += vertices.len() + indices.len() / 3;
        if self.elements > MOST_ELEMENTS {
            return Err(format!("the file is over the limit of {MOST_ELEMENTS} vertices and triangles"));
        }

        // Only the vertices in use are kept: primitives often share one large accessor.
        let mut kept = vec![None; vertices.len()];
        let mut keep = |index: u32| {
            let vertex = *vertices
                .get(index as usize)
                .ok_or_else(|| format!("index {index} is past its {} vertices", vertices.len()))?;
            Ok(*kept[index as usize].get_or_insert_with(|| builder.add_vertex(vertex)))
        };
        let indices = indices.into_iter().map(&mut keep).collect::<Result<Vec<_>, String>>()?;
        builder.set_material(&look.material);
        // Triangles are two-sided, so a strip's alternating winding does not matter.
        for three in indices.windows(3).step_by(if mode == Mode::Triangles { 3 } else { 1 }) {
            builder.add_triangle([if mode == Mode::TriangleFan { indices[0] } else { three[0] }, three[1], three[2]]);
        }
        Ok(())
    }
}

/// A primitive without positions is to be skipped.
fn read_vertices(
    document: &Document<'_>,
    primitive: &Primitive,
    uv_set: Option<u32>,
) -> Result<Option<Vec<Vertex>>, String> {
    let attribute = |semantic| {
        primitive.attributes.get(&Valid(semantic)).map(|&accessor| document.floats::<3>(accessor)).transpose()
    };
    let Some(positions) = attribute(Semantic::Positions)? else { return Ok(None) };
    let mut vertices: Vec<_> = positions.into_iter().map(|position| Vertex::new(position.into())).collect();

    let mut apply = |semantic, change: fn(Vertex, Vec3) -> Vertex| {
        for (vertex, value) in vertices.iter_mut().zip(attribute(semantic)?.unwrap_or_default()) {
            *vertex = change(*vertex, value.into());
        }
        Ok::<_, String>(())
    };
    apply(Semantic::Normals, Vertex::with_normal)?;
    apply(Semantic::Colors(0), |vertex, color| vertex.with_color(Color(color)))?;
    if let Some(set) = uv_set {
        apply(Semantic::TexCoords(set), |vertex, uv| vertex.with_uv(uv.truncate()))?;
    }
    Ok(Some(vertices))
}
