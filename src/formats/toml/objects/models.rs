//! `[[model]]`: objects from other files, without their lights.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec3};

use crate::formats::io::files::Files;
use crate::formats::model;
use crate::formats::toml::assets::{Assets, file_names};
use crate::formats::toml::definitions::Posing;
use crate::formats::toml::document::{Field, Result, Table};
use crate::level::keys::Node;
use crate::level::{Level, Motion, Up};
use crate::scene::{Bounds, Color, Material, Mesh, Object, Shape, Vertex};

/// For the parts of an unlit model that have no texture to show their shape.
const RELIEF: f32 = 0.5;

/// One of the objects that a table stands for, and the frame of a flip-book that it belongs to.
pub(super) type Part = (Object, Option<Motion>);

/// Stands a Y-up object up in a level.
pub(super) fn upright(object: Object, up: Up) -> Object {
    object.transformed(up.world_from_level().inverse())
}

/// The parts of a table, scaled and rotated by `transform` but not yet placed.
pub(super) fn parts(
    table: Table<'_>,
    transform: Affine3A,
    up: Up,
    mut posing: Option<&mut Posing>,
    assets: &mut Assets<'_>,
) -> Result<Vec<Part>> {
    let (file, frames, frame_time) = (table.require("file")?, table.get("frames")?, table.value("frame_time")?);
    let (is_upright, is_centered, is_unlit): (bool, bool, bool) =
        (table.value("upright")?, table.value("centered")?, table.value("unlit")?);

    let mut paths: Vec<_> = file_names(file, frames)?.iter().map(|name| assets.locate(file, name)).collect();
    let is_missing = paths.iter().any(|path| {
        !assets.files.cache.models.contains_key(&(path.clone(), is_unlit)) && assets.files.check(path).is_err()
    });
    if is_missing
        && assets.allows_missing(file.text()?)
        && let Some(placeholders) = &assets.placeholders
    {
        let Some(model) = &placeholders.model else {
            let mut marker = Object::new(MARKER.clone()).scaled(Vec3::splat(placeholders.marker_size));
            marker.is_visible = transform.matrix3.determinant() != 0.0;
            return Ok(vec![(marker, None)]);
        };
        paths = vec![model.clone()];
    }

    let mut parts = Vec::new();
    for (index, path) in (0..).zip(&paths) {
        let frame = (paths.len() > 1).then_some(Motion::Frame { index, count: paths.len() as u32, frame_time });
        let (level, default_animations) = cached_model(path, is_unlit, file, assets.files)?;
        let own = table.get_with("animation", |field| animation(field, level))?;
        let names = level.animations().iter().map(|animation| animation.name.as_str());
        let posed = posing.as_mut().and_then(|posing| posing.choose(names, own.is_some()));
        level.play(&posed.map(|index| vec![index]).or(own).unwrap_or_else(|| default_animations.clone()));
        for object in level.objects().map(|object| object.clone().transformed(level.up().world_from_level())) {
            parts.push((if is_upright { upright(object, up) } else { object }.transformed(transform), frame));
        }
    }
    let bounds = is_centered.then(|| parts.iter().filter_map(|(object, _)| object.bounds()).reduce(Bounds::union));
    let shift = bounds.flatten().map_or(Vec3::ZERO, |bounds| -bounds.center());
    Ok(parts.into_iter().map(|(object, frame)| (object.translated(shift), frame)).collect())
}

/// Each file is read once, so that its copies share their meshes.
fn cached_model<'f>(
    path: &Path,
    is_unlit: bool,
    file: Field<'_>,
    files: &'f mut Files,
) -> Result<&'f mut (Level, Vec<usize>)> {
    let key = (path.to_owned(), is_unlit);
    if !files.cache.models.contains_key(&key) {
        let mut level = model::read_file(path, files)
            .map_err(|error| if error.line().is_some() { error } else { file.error(error.headline()) })?;
        if is_unlit {
            make_unlit(&mut level);
        }
        let default_animations = level.playing().to_vec();
        files.cache.models.insert(key.clone(), (level, default_animations));
    }
    Ok(files.cache.models.get_mut(&key).expect("it was just read"))
}

/// A name, or `false` for the model at rest.
fn animation(field: Field<'_>, model: &Level) -> Result<Vec<usize>> {
    if field.node.as_flag() == Some(false) {
        return Ok(Vec::new());
    }
    let by_name = model.animations().iter().enumerate().map(|(index, animation)| (animation.name.as_str(), index));
    Ok(vec![*field.lookup("animation", &by_name.rev().collect())?])
}

fn make_unlit(level: &mut Level) {
    let unlit = |material: Material| {
        let relief = if material.0.texture.is_some() { 0.0 } else { RELIEF };
        material.unlit().with_relief(relief)
    };
    // Each with the mesh that it was made from, which keeps that address from being used again.
    let mut copies = HashMap::new();
    let count = level.objects().len();
    for index in 0..count {
        let object = level.object_mut(index);
        object.material = object.material.take().map(unlit);
        if let Shape::Mesh(mesh) = &mut object.shape {
            let (_, copy) =
                copies.entry(Arc::as_ptr(&mesh.0)).or_insert_with(|| (mesh.clone(), mesh.with_materials(unlit)));
            *mesh = copy.clone();
        }
    }
}

/// An octahedron, the placeholder for a missing model.
static MARKER: LazyLock<Mesh> = LazyLock::new(|| {
    let mut builder = Mesh::builder();
    builder.set_material(&Material::new(Color::hex(0xe050e0)).unlit().with_relief(0.9));
    for corner in (Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) }).corners() {
        let face = Vec3::AXES.map(|axis| builder.add_vertex(Vertex::new(axis * corner)));
        builder.add_triangle(face);
    }
    builder.build()
});
