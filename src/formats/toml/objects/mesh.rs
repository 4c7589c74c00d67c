//! `[[mesh]]`: polygons that are written in place.

use crate::formats::mesh::polygon::{MOST_CORNERS, triangulate};
use crate::formats::mesh::positions::Positions;
use crate::formats::toml::document::{Field, Result, Table};
use crate::level::keys::FromField;
use crate::scene::{Color, Material, Mesh, Object, Vertex};

pub(super) fn read(table: Table<'_>) -> Result<Object> {
    let mut positions = Positions::default();
    for vertex in table.require("vertices")?.list()? {
        positions.push(vertex.read()?);
    }
    let (positions, origin) = positions.finish();
    let mut vertices: Vec<_> = positions.iter().copied().map(Vertex::new).collect();
    read_attribute(table, "normals", &mut vertices, Vertex::with_normal)?;
    read_attribute(table, "uvs", &mut vertices, Vertex::with_uv)?;
    read_attribute(table, "colors", &mut vertices, Vertex::with_color)?;

    let mut builder = Mesh::builder();
    if table.has("colors") {
        builder.set_material(&Material::new(Color::WHITE));
    }
    for vertex in vertices {
        builder.add_vertex(vertex);
    }
    for face in table.require("faces")?.list()? {
        let indices = face.list()?.into_iter().map(|item| read_index(item, positions.len()));
        let indices = indices.collect::<Result<Vec<_>>>()?;
        if !(3..=MOST_CORNERS).contains(&indices.len()) {
            return Err(face.error(format_args!("a face needs from 3 to {MOST_CORNERS} corners")));
        }
        let corners: Vec<_> = indices.iter().map(|&index| positions[index]).collect();
        triangulate(&corners, |triangle| builder.add_triangle(triangle.map(|corner| indices[corner] as u32)));
    }
    Ok(Object::new(builder.build()).translated(origin))
}

/// Reads a list that has an item for each vertex, if the table has it.
fn read_attribute<'a, T: FromField<'a>>(
    table: Table<'a>,
    key: &str,
    vertices: &mut [Vertex],
    set: fn(Vertex, T) -> Vertex,
) -> Result<()> {
    let Some(field) = table.field(key) else { return Ok(()) };
    let items = field.list()?;
    if items.len() != vertices.len() {
        return Err(field.error(format_args!("there are {} vertices, but {} {key}", vertices.len(), items.len())));
    }
    for (vertex, item) in vertices.iter_mut().zip(items) {
        *vertex = set(*vertex, item.read()?);
    }
    Ok(())
}

fn read_index(item: Field<'_>, count: usize) -> Result<usize> {
    let index = usize::try_from(item.integer_in(i64::MIN, i64::MAX)?).ok().filter(|&index| index < count);
    index.ok_or_else(|| item.error(format_args!("there is no such vertex: the mesh has {count}, counted from 0")))
}
