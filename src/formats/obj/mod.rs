//! Wavefront OBJ.

mod mtl;
mod statements;

use std::path::Path;

use glam::{Vec2, Vec3};

use self::statements::Statement;
use super::LoadError;
use super::error::quoted;
use super::faces::{Faces, model};
use super::files::Files;
use super::polygon::MOST_CORNERS;
use super::source::Source;
use crate::level::Level;
use crate::scene::Object;

pub(super) fn read(text: String, path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let source = Source { path, text: &text };
    let mut obj = Obj { is_smooth: true, ..Default::default() };
    for statement in source.statements() {
        obj.take(&statement)?;
    }
    obj.check_forward_references(source)?;
    if obj.model.positions.is_empty() {
        return Err(LoadError::new(path, "there are no vertices (`v` lines) in this OBJ file"));
    }
    if obj.model.faces.is_empty() {
        files.warn(format_args!("{}: there are no faces (`f` lines), so its vertices show as points", path.display()));
        return Ok(model(Object::new(obj.model.into_cloud()), None));
    }
    let materials = mtl::read_libraries(&obj.libraries, obj.material_runs.iter().map(|run| run.1), path, files);
    let runs: Vec<_> = obj.material_runs.iter().map(|&(first, name)| (first, materials[name].clone())).collect();
    let faces = obj.model;
    drop(text);
    Ok(model(Object::new(faces.to_mesh(&runs)), None))
}

/// What a corner's three indices count.
const ELEMENTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];
const ABSENT: u32 = u32::MAX;

#[derive(Default)]
struct Obj<'a> {
    model: Faces,
    is_smooth: bool,
    libraries: Vec<&'a str>,
    /// The first face of each run, and the name of its material.
    material_runs: Vec<(usize, &'a str)>,
    /// For each element, the greatest index that ran ahead of those read, and where it is written.
    forward_references: [Option<(u32, &'a str)>; 3],
}

impl<'a> Obj<'a> {
    fn take(&mut self, statement: &Statement<'a>) -> Result<(), LoadError> {
        match statement.keyword {
            "v" | "V" => {
                let ([x, y, z, red, green, blue], count) = statement.numbers(3)?;
                if count == 6 {
                    self.model.colors.resize(self.model.positions.len(), None);
                    self.model.colors.push(Some(Vec3::new(red, green, blue)));
                }
                self.model.positions.push(Vec3::new(x, y, z));
            }
            // Exporters write NaN for what they could not work out. The face still shows without it.
            "vt" | "VT" | "vn" | "VN" if statement.words().any(|word| word.to_lowercase().contains("nan")) => {
                if statement.keyword.eq_ignore_ascii_case("vt") {
                    self.model.uvs.push(Vec2::ZERO)
                } else {
                    self.model.normals.push(Vec3::ZERO)
                }
            }
            "vt" | "VT" => self.model.uvs.push(statement.numbers(1).map(|([u, v], _)| Vec2::new(u, 1.0 - v))?),
            "vn" | "VN" => self.model.normals.push(statement.numbers(3)?.0.into()),
            "f" | "F" => self.take_face(statement)?,
            "s" => self.is_smooth = !matches!(statement.arguments, "off" | "0"),
            "mtllib" => self.libraries.push(statement.arguments),
            "usemtl" => self.material_runs.push((self.model.faces.len(), statement.arguments)),
            _ => {}
        }
        Ok(())
    }

    fn counts(&self) -> [usize; 3] {
        [self.model.positions.len(), self.model.uvs.len(), self.model.normals.len()]
    }

    fn take_face(&mut self, statement: &Statement<'a>) -> Result<(), LoadError> {
        for word in statement.words() {
            let mut corner = [ABSENT; 3];
            for (element, index) in
                word.splitn(3, '/').enumerate().filter(|&(element, index)| element == 0 || !index.is_empty())
            {
                corner[element] = self.resolve(element, index).map_err(|cause| statement.source.error(index, cause))?;
            }
            self.model.corners.push(corner);
        }
        let count = self.model.loose_corners();
        if !(3..=MOST_CORNERS).contains(&count) {
            let cause = format_args!("a face needs from 3 to {MOST_CORNERS} corners, and this has {count}");
            return Err(statement.source.error(statement.keyword, cause));
        }
        self.model.end_face(self.is_smooth);
        Ok(())
    }

    fn resolve(&mut self, element: usize, written: &'a str) -> Result<u32, String> {
        let (name, count) = (ELEMENTS[element], self.counts()[element]);
        match written.parse::<i32>() {
            Ok(index @ 1..) => {
                let index = index as u32 - 1;
                if index as usize >= count
                    && self.forward_references[element].is_none_or(|(greatest, _)| index > greatest)
                {
                    self.forward_references[element] = Some((index, written));
                }
                Ok(index)
            }
            Ok(0) if element > 0 => Ok(ABSENT),
            Ok(0) => Err("there is no vertex 0: OBJ counts from 1".to_owned()),
            Ok(back) => (count as u32)
                .checked_add_signed(back)
                .ok_or_else(|| format!("there is no {name} {back}: only {count} come before")),
            Err(_) => Err(format!("{} is not the number of a {name}", quoted(written))),
        }
    }

    /// Files that refer to texture coordinates or normals, and have none at all, do without.
    fn check_forward_references(&self, source: Source<'_>) -> Result<(), LoadError> {
        for (element, count) in self.counts().into_iter().enumerate() {
            if let Some((index, written)) = self.forward_references[element]
                && index as usize >= count
                && (element == 0 || count > 0)
            {
                return Err(source.error(
                    written,
                    format_args!("there is no {} {written}: the file has {count}", ELEMENTS[element]),
                ));
            }
        }
        Ok(())
    }
}
