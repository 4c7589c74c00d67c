//! Wavefront OBJ.

mod mtl;
mod smooth;
mod statements;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use glam::{Vec2, Vec3};

use self::statements::{Source, Statement};
use super::LoadError;
use super::error::quoted;
use super::files::Files;
use super::polygon::{MOST_CORNERS, area_vector, triangulate};
use crate::level::{Level, Studio, Up};
use crate::scene::{Bounds, Color, Material, Mesh, Object, Vertex};

pub(super) fn read(text: &str, path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let mut obj = Obj { is_smooth: true, ..Default::default() };
    for statement in (Source { path, text }).statements() {
        obj.take(&statement)?;
    }
    obj.check_forward_references(Source { path, text })?;
    if obj.faces.is_empty() {
        return Err(LoadError::new(path, "there are no faces (`f` lines) in this OBJ file"));
    }
    let materials = mtl::read_libraries(&obj.libraries, obj.material_runs.iter().map(|run| run.1), path, files);

    let mut level = Level::new();
    level.add_object(Object::new(obj.to_mesh(&materials)), &[]);
    level.studio = Studio::LightsAndFloor;
    level.set_up(level.bounds().map_or(Up::Y, guess_up));
    Ok(level)
}

/// OBJ does not say which way is up, and most files mean Y. But a model that stands on z = 0 and
/// straddles y = 0 comes from a program where it is Z.
fn guess_up(bounds: Bounds) -> Up {
    let below = -bounds.min / bounds.size();
    if below.z.abs() < 0.005 && (0.1..0.9).contains(&below.y) { Up::Z } else { Up::Y }
}

/// What a corner's three indices count.
const ELEMENTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];
const ABSENT: u32 = u32::MAX;

/// Indices from 0, in the order of `ELEMENTS`.
type Corner = [u32; 3];

struct Face {
    corners: Range<u32>,
    /// Whether it may be given normals where it has none.
    is_smooth: bool,
}

#[derive(Default)]
struct Obj<'a> {
    positions: Vec<Vec3>,
    /// Empty until some vertex has a colour.
    colors: Vec<Option<Vec3>>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    corners: Vec<Corner>,
    faces: Vec<Face>,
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
                    self.colors.resize(self.positions.len(), None);
                    self.colors.push(Some(Vec3::new(red, green, blue)));
                }
                self.positions.push(Vec3::new(x, y, z));
            }
            // Exporters write NaN for what they could not work out. The face still shows without it.
            "vt" | "VT" | "vn" | "VN" if statement.words().any(|word| word.to_lowercase().contains("nan")) => {
                if statement.keyword.eq_ignore_ascii_case("vt") {
                    self.uvs.push(Vec2::ZERO)
                } else {
                    self.normals.push(Vec3::ZERO)
                }
            }
            "vt" | "VT" => self.uvs.push(statement.numbers(1).map(|([u, v], _)| Vec2::new(u, 1.0 - v))?),
            "vn" | "VN" => self.normals.push(statement.numbers(3)?.0.into()),
            "f" | "F" => self.take_face(statement)?,
            "s" => self.is_smooth = !matches!(statement.arguments, "off" | "0"),
            "mtllib" => self.libraries.push(statement.arguments),
            "usemtl" => self.material_runs.push((self.faces.len(), statement.arguments)),
            _ => {}
        }
        Ok(())
    }

    fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    fn take_face(&mut self, statement: &Statement<'a>) -> Result<(), LoadError> {
        let first = self.corners.len();
        for word in statement.words() {
            let mut corner = [ABSENT; 3];
            for (element, index) in
                word.splitn(3, '/').enumerate().filter(|&(element, index)| element == 0 || !index.is_empty())
            {
                corner[element] = self.resolve(element, index).map_err(|cause| statement.source.error(index, cause))?;
            }
            self.corners.push(corner);
        }
        let count = self.corners.len() - first;
        if !(3..=MOST_CORNERS).contains(&count) {
            let cause = format_args!("a face needs from 3 to {MOST_CORNERS} corners, and this has {count}");
            return Err(statement.source.error(statement.keyword, cause));
        }
        self.faces.push(Face { corners: first as u32..self.corners.len() as u32, is_smooth: self.is_smooth });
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

    fn corners_of(&self, face: &Face) -> &[Corner] {
        &self.corners[face.corners.start as usize..face.corners.end as usize]
    }

    fn to_mesh(&self, materials: &HashMap<&str, Material>) -> Mesh {
        let made_normals = smooth::vertex_normals(self);
        let color_scale =
            if self.colors.iter().flatten().any(|color| color.max_element() > 2.0) { 1.0 / 255.0 } else { 1.0 };
        let mut builder = Mesh::builder();
        let mut runs = self.material_runs.iter().peekable();
        // Most corners repeat the last vertex that was made at their position.
        let mut last_made: Vec<Option<(Vertex, u32)>> = vec![None; self.positions.len()];
        let (mut positions, mut indices) = (Vec::new(), Vec::new());

        for (number, face) in self.faces.iter().enumerate() {
            while let Some((_, name)) = runs.next_if(|(first, _)| *first == number) {
                builder.set_material(&materials[name]);
            }
            positions.clear();
            positions.extend(self.corners_of(face).iter().map(|corner| self.positions[corner[0] as usize]));
            indices.clear();
            for &corner in self.corners_of(face) {
                let [position, uv, normal] = corner.map(|index| index as usize);
                let made =
                    || made_normals[position].unwrap_or_else(|| area_vector(&positions).normalize_or_zero().as_vec3());
                let normal = self.normals.get(normal).copied().or_else(|| face.is_smooth.then(made));
                let mut vertex = Vertex::new(self.positions[position]).with_normal(normal.unwrap_or_default());
                vertex.uv = self.uvs.get(uv).copied().unwrap_or_default();
                if let Some(color) = self.colors.get(position).and_then(|&color| Some(color? * color_scale)) {
                    vertex = vertex.with_color(Color::srgb(color.x, color.y, color.z));
                }
                last_made[position].take_if(|(last, _)| *last != vertex);
                indices.push(last_made[position].get_or_insert_with(|| (vertex, builder.add_vertex(vertex))).1);
            }
            triangulate(&positions, |triangle| builder.add_triangle(triangle.map(|corner| indices[corner])));
        }
        builder.build()
    }
}
