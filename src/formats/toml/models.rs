//! `[[model]]`: objects from other files, without their lights.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use glam::{Affine3A, Vec3};

use super::assets::{Assets, file_names, read_frames};
use super::fields::{Field, Result, Table};
use super::objects::{Part, upright};
use crate::formats::read_model;
use crate::level::{Motion, Up};
use crate::scene::{Bounds, Color, Material, Mesh, Object, Shape, Vertex};

const USUAL_FRAME_TIME: f32 = 0.05;
/// For the parts of an unlit model that have no texture to show their shape.
const RELIEF: f32 = 0.5;

/// The objects of each file with Y up, lit or unlit. A file is read once, so its copies share their meshes.
#[derive(Default)]
pub(super) struct Models(HashMap<(PathBuf, bool), Vec<Object>>);

impl Models {
    /// The parts of a table, posed but not yet placed.
    pub fn parts(&mut self, table: &Table<'_>, posed: Affine3A, up: Up, assets: &mut Assets<'_>) -> Result<Vec<Part>> {
        let (file, frames) = (table.require("file", Ok)?, table.get("frames", read_frames)?);
        let frame_time = table.get("frame_time", Field::positive)?.unwrap_or(USUAL_FRAME_TIME);
        let flag = |key, usual| Ok(table.get(key, Field::flag)?.unwrap_or(usual));
        let (is_upright, is_centered, is_unlit) =
            (flag("upright", true)?, flag("centered", false)?, flag("unlit", false)?);

        let mut paths: Vec<_> = file_names(&file, frames)?.iter().map(|name| assets.locate(name)).collect();
        if paths.iter().any(|path| !self.0.contains_key(&(path.clone(), is_unlit)) && assets.files.check(path).is_err())
            && assets.excuses(file.text()?)
            && let Some(stand_ins) = &assets.stand_ins
        {
            let Some(model) = &stand_ins.model else {
                let mut marker = Object::new(MARKER.clone()).scaled(Vec3::splat(stand_ins.marker_size));
                marker.is_visible = posed.matrix3.determinant() != 0.0;
                return Ok(vec![(marker, None)]);
            };
            paths = vec![model.clone()];
        }

        let mut parts = Vec::new();
        for (index, path) in (0..).zip(&paths) {
            let frame = (paths.len() > 1).then_some(Motion::Frame { index, count: paths.len() as u32, frame_time });
            for object in self.objects(path, is_unlit, &file, assets)?.iter().cloned() {
                parts.push((if is_upright { upright(object, up) } else { object }.transformed(posed), frame));
            }
        }
        let bounds = is_centered.then(|| parts.iter().filter_map(|(object, _)| object.bounds()).reduce(Bounds::union));
        let shift = bounds.flatten().map_or(Vec3::ZERO, |bounds| -bounds.center());
        Ok(parts.into_iter().map(|(object, frame)| (object.translated(shift), frame)).collect())
    }

    fn objects(&mut self, path: &Path, is_unlit: bool, file: &Field<'_>, assets: &mut Assets<'_>) -> Result<&[Object]> {
        let key = (path.to_owned(), is_unlit);
        if !self.0.contains_key(&key) {
            let model = read_model(path, assets.files)
                .map_err(|error| if error.line().is_some() { error } else { file.error(error.headline()) })?;
            let objects = (0..model.objects().len()).map(|index| model.object_at(index, 0.0));
            self.0.insert(key.clone(), objects.map(|object| if is_unlit { unlit(object) } else { object }).collect());
        }
        Ok(&self.0[&key])
    }
}

fn unlit(mut object: Object) -> Object {
    if let Shape::Mesh(mesh) = &mut object.shape {
        *mesh = mesh.with_materials(|material| {
            let relief = if material.0.texture.is_some() { 0.0 } else { RELIEF };
            material.unlit().with_relief(relief)
        });
    }
    object
}

/// An octahedron, which stands in for a missing model.
static MARKER: LazyLock<Mesh> = LazyLock::new(|| {
    let mut builder = Mesh::builder();
    builder.set_material(&Material::new(Color::hex(0xe050e0)).unlit().with_relief(0.9));
    for corner in (Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) }).corners() {
        let face = Vec3::AXES.map(|axis| builder.add_vertex(Vertex::new(axis * corner)));
        builder.add_triangle(face);
    }
    builder.build()
});
