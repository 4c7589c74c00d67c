//! Shapes, meshes written in place, and models from other files.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};

use super::fields::{Field, Result, Table};
use super::materials::Materials;
use super::placing::{self, placements};
use crate::formats::files::{Files, locate};
use crate::formats::polygon::{MOST_CORNERS, triangulate};
use crate::formats::read_model;
use crate::level::{Level, Up};
use crate::scene::{Color, Material, Mesh, Object, Shape, Vertex};

pub(super) const KINDS: [&str; 7] = ["box", "pyramid", "frustum", "sphere", "disc", "mesh", "model"];

const KEYS: [&str; 4] = ["rotate", "material", "color", "shadows"];

fn own_keys(kind: &str) -> &'static [&'static str] {
    match kind {
        "frustum" => &["size", "top"],
        "sphere" | "disc" => &["size", "radius"],
        "mesh" => &["scale", "vertices", "faces", "normals", "uvs", "colors"],
        "model" => &["scale", "file"],
        _ => &["size"],
    }
}

/// Adds the objects in the order of the file.
pub(super) fn add(top: &Table<'_>, materials: &Materials<'_>, level: &mut Level, files: &mut Files) -> Result<()> {
    let mut models = HashMap::new();
    for field in top.each_of(&KINDS)? {
        let table = field.table(&[&placing::KEYS[..], own_keys(field.key), &KEYS].concat())?;
        let parts = match field.key {
            "model" => table.require("file", |file| model_parts(&file, level.up(), &mut models, files))?,
            "mesh" => vec![Object::new(read_mesh(&table)?)],
            _ => vec![upright(read_shape(&table)?, level.up())],
        };
        let material = match (table.field("material"), table.field("color")) {
            (Some(_), Some(color)) => return Err(color.error("`color` is short for a material: give one or the other")),
            (Some(material), None) => Some(materials.get(&material, files)?),
            (None, color) => color.map(Field::color).transpose()?.map(Material::new),
        };
        let casts_shadows = table.get("shadows", Field::flag)?.unwrap_or(true);
        let posed = pose(&table)?;
        for placement in placements(&table, level, parts.len(), 0)? {
            for part in &parts {
                let mut object = part.clone().transformed(placement.transform * posed).with_shadows(casts_shadows);
                object.material.clone_from(&material);
                level.add_object(object, &placement.motions);
            }
        }
    }
    Ok(())
}

/// Stands a Y-up object up in a level.
fn upright(object: Object, up: Up) -> Object {
    object.transformed(up.world_from_level().inverse())
}

/// Sizes, then turns about X, Y and Z in that order.
fn pose(table: &Table<'_>) -> Result<Affine3A> {
    let per_axis = |key| table.get(key, |field| field.per_axis(Field::positive).map(Vec3::from));
    let radius = table.get("radius", Field::positive)?.map(|radius| Vec3::splat(2.0 * radius));
    if let (Some(_), Some(size)) = (radius, table.field("size")) {
        return Err(size.error("give `size` or `radius`, not both"));
    }
    let scale = radius.or(per_axis("size")?).or(per_axis("scale")?).unwrap_or(Vec3::ONE);
    let angles = table.get("rotate", Field::vector)?.unwrap_or_default().map(f32::to_radians);
    Ok(Affine3A::from_scale_rotation_translation(
        scale,
        Quat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x),
        Vec3::ZERO,
    ))
}

fn read_shape(table: &Table<'_>) -> Result<Object> {
    Ok(Object::new(match table.whole.key {
        "pyramid" => Shape::Frustum { top: Vec2::ZERO },
        "frustum" => Shape::Frustum { top: table.require("top", |field| field.per_axis(Field::not_negative))?.into() },
        "sphere" => Shape::Sphere,
        "disc" => Shape::Disc,
        _ => Shape::Box,
    }))
}

/// A model's objects, without its lights. Each file is read once, so its copies share their meshes.
fn model_parts(
    file: &Field<'_>,
    up: Up,
    models: &mut HashMap<PathBuf, Vec<Object>>,
    files: &mut Files,
) -> Result<Vec<Object>> {
    let path = locate(file.source.path, file.text()?);
    if !models.contains_key(&path) {
        let model = read_model(&path, files)
            .map_err(|error| if error.line().is_some() { error } else { file.error(error.headline()) })?;
        let parts =
            model.objects().map(|object| upright(object.clone().transformed(model.up().world_from_level()), up));
        models.insert(path.clone(), parts.collect());
    }
    Ok(models[&path].clone())
}

fn read_mesh(table: &Table<'_>) -> Result<Mesh> {
    let positions: Vec<_> =
        table.require("vertices", |field| field.list()?.into_iter().map(Field::vector).collect())?;
    let mut vertices: Vec<_> = positions.iter().copied().map(Vertex::new).collect();
    let mut apply = |key, change: fn(Vertex, Field<'_>) -> Result<Vertex>| {
        table.get(key, |field| {
            let items = field.list()?;
            if items.len() != vertices.len() {
                return Err(field.error(format_args!(
                    "there are {} vertices, but {} {key}",
                    vertices.len(),
                    items.len()
                )));
            }
            vertices
                .iter_mut()
                .zip(items)
                .try_for_each(|(vertex, item)| change(*vertex, item).map(|changed| *vertex = changed))
        })
    };
    apply("normals", |vertex, item| Ok(vertex.with_normal(item.direction()?)))?;
    apply("uvs", |vertex, item| Ok(vertex.with_uv(item.pair()?)))?;
    let has_colors = apply("colors", |vertex, item| Ok(vertex.with_color(item.color()?)))?.is_some();

    let mut builder = Mesh::builder();
    if has_colors {
        builder.set_material(&Material::new(Color::WHITE));
    }
    for vertex in vertices {
        builder.add_vertex(vertex);
    }
    let read_index = |item: &Field<'_>| {
        let index = usize::try_from(item.integer()?).ok().filter(|&index| index < positions.len());
        index.ok_or_else(|| {
            item.error(format_args!("there is no such vertex: the mesh has {}, counted from 0", positions.len()))
        })
    };
    for face in table.require("faces", |field| field.list())? {
        let indices = face.list()?.iter().map(read_index).collect::<Result<Vec<_>>>()?;
        if !(3..=MOST_CORNERS).contains(&indices.len()) {
            return Err(face.error(format_args!("a face needs from 3 to {MOST_CORNERS} corners")));
        }
        let corners: Vec<_> = indices.iter().map(|&index| positions[index]).collect();
        triangulate(&corners, |triangle| builder.add_triangle(triangle.map(|corner| indices[corner] as u32)));
    }
    Ok(builder.build())
}
