//! One `.model` file of a 3MF package: its objects, and the items of its build.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Affine3A, Vec3};

use super::properties::Properties;
use super::xml::{Tag, for_each_tag};
use crate::formats::io::error::LoadError;
use crate::formats::io::files::Files;
use crate::formats::io::source::{Source, parse_finite};
use crate::formats::io::text::decode;
use crate::scene::{Material, Mesh, MeshBuilder, Vertex};

/// An object of some part, placed.
#[derive(Clone)]
pub(super) struct Reference {
    pub part: PathBuf,
    pub id: u32,
    pub transform: Affine3A,
}

pub(super) struct Definition {
    pub name: Option<String>,
    pub mesh: Option<Mesh>,
    pub components: Vec<Reference>,
}

#[derive(Default)]
pub(super) struct Part {
    pub objects: HashMap<u32, Definition>,
    pub items: Vec<Reference>,
}

/// The object that is being read.
#[derive(Default)]
struct OpenObject {
    id: Option<u32>,
    name: Option<String>,
    /// The group and the index of the property of triangles that name none.
    property: (Option<u32>, Option<usize>),
    positions: Vec<Vec3>,
    /// The vertex that was last made at each position.
    last_made: Vec<u32>,
    builder: MeshBuilder,
    components: Vec<Reference>,
}

/// The path of what a part calls `name`, which counts from the top of the archive.
pub(super) fn locate(archive: &Path, name: &str, files: &mut Files) -> PathBuf {
    let name = name.trim_start_matches('/');
    let decoded = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
    [name, &decoded].iter().find_map(|name| files.folders.ignoring_case(archive, name)).unwrap_or(archive.join(name))
}

impl Part {
    pub fn read(path: &Path, archive: &Path, files: &mut Files) -> Result<Self, LoadError> {
        let bytes = files.read(path)?;
        let (mut part, mut open, mut properties) = (Self::default(), OpenObject::default(), Properties::new());
        let plain = Material::default();
        for_each_tag(Source { path, text: &decode(&bytes) }, |tag| {
            let mut file_of =
                |tag: &Tag<'_>| tag.text("path").map_or(path.to_owned(), |name| locate(archive, &name, files));
            match tag.name() {
                b"vertex" => open.positions.push(Vec3::new(tag.number("x")?, tag.number("y")?, tag.number("z")?)),
                b"triangle" => open.add_triangle(tag, &properties, &plain)?,
                b"object" => part.close(std::mem::replace(&mut open, OpenObject::new(tag)?)),
                b"component" => open.components.push(reference(tag, file_of(tag))?),
                b"item" => part.items.push(reference(tag, file_of(tag))?),
                b"texture2d" => properties.add_texture(tag, &file_of(tag), files),
                _ => properties.take(tag),
            }
            Ok(())
        })?;
        part.close(open);
        Ok(part)
    }

    fn close(&mut self, OpenObject { id, name, builder, components, .. }: OpenObject) {
        let mesh = Some(builder.build()).filter(|mesh| mesh.triangle_count() > 0);
        self.objects.extend(id.map(|id| (id, Definition { name, mesh, components })));
    }
}

impl OpenObject {
    fn new(tag: &Tag<'_>) -> Result<Self, String> {
        let (id, name) = (Some(tag.required_index("id")?), tag.text("name").map(Into::into));
        Ok(Self { id, name, property: (tag.index("pid"), tag.index("pindex")), ..Self::default() })
    }

    fn add_triangle(&mut self, tag: &Tag<'_>, properties: &Properties, plain: &Material) -> Result<(), String> {
        let (group, first) = match tag.index("p1") {
            Some(first) => (tag.index("pid").or(self.property.0), Some(first)),
            None => self.property,
        };
        let property_at = |index: Option<usize>| properties.get(group?, index?);
        self.builder.set_material(property_at(first).map_or(plain, |property| &property.material));
        self.last_made.resize(self.positions.len(), 0);
        let mut corners = [0; 3];
        for (corner, [vertex, property]) in corners.iter_mut().zip([["v1", "p1"], ["v2", "p2"], ["v3", "p3"]]) {
            let (index, count) = (tag.required_index::<usize>(vertex)?, self.positions.len());
            let position = self.positions.get(index);
            let vertex = Vertex::new(
                *position.ok_or_else(|| format!("there is no vertex {index}: the mesh has {count}, counted from 0"))?,
            );
            let property = group.and_then(|_| property_at(tag.index(property).or(first)));
            *corner =
                self.builder.share_vertex(property.map_or(vertex, |it| it.paint(vertex)), &mut self.last_made[index]);
        }
        self.builder.add_triangle(corners);
        Ok(())
    }
}

fn reference(tag: &Tag<'_>, part: PathBuf) -> Result<Reference, String> {
    let parse = |text: &str| {
        let numbers: Option<Vec<_>> = text.split_whitespace().map(|word| Some(parse_finite(word)? as f32)).collect();
        Some(Affine3A::from_cols_array(&numbers?.try_into().ok()?))
    };
    let transform = tag.text("transform").map_or(Some(Affine3A::IDENTITY), |text| parse(&text));
    Ok(Reference {
        part,
        id: tag.required_index("objectid")?,
        transform: transform.ok_or_else(|| tag.fault("transform", "12 numbers"))?,
    })
}
