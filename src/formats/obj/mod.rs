//! Wavefront OBJ.

mod maps;
mod mtl;
mod statements;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use glam::{DVec3, U8Vec3, Vec2, Vec3};

use self::statements::{Fault, Statement};
use super::io::error::LoadError;
use super::io::files::Files;
use super::io::source::{Mistakes, Source};
use super::io::text::{decode, encoding_of};
use super::mesh::faces::Faces;
use super::mesh::polygon::MOST_CORNERS;
use super::mesh::positions::Positions;
use super::mesh::single::model;
use crate::level::keys::quoted;
use crate::level::{Level, ModelNode, NodePart};

pub(super) fn read(bytes: Vec<u8>, path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let text = decode(&bytes);
    let source = Source { path, text: &text };
    let mut obj = Obj { is_smooth: true, ..Default::default() };
    for statement in source.statements() {
        obj.take(&statement).map_err(|(word, cause)| source.error(word, cause))?;
    }
    obj.check_forward_references().map_err(|(word, cause)| source.error(word, cause))?;
    let (positions, origin) = obj.positions.finish();
    let mut faces = obj.model;
    faces.positions = positions;
    if faces.positions.is_empty() {
        return Err(LoadError::new(path, "there are no vertices (`v` lines) in this OBJ file"));
    }
    obj.mistakes.report(source, files);
    if faces.colors.is_empty() {
        faces.colors = polypaint(&text);
    }
    let lines = faces.to_lines();
    if faces.faces.is_empty() && lines.is_some() {
        return Ok(model(lines, origin, None));
    }
    if faces.faces.is_empty() {
        files.warn(format_args!("{}: there are no faces (`f` lines), so its vertices show as points", path.display()));
        return Ok(model([faces.into_cloud()], origin, None));
    }
    let nodes = nodes_of(&obj.group_runs, &faces);
    let used = obj.material_runs.iter().map(|run| run.1);
    let materials = mtl::read_libraries(&obj.libraries, used, (path, encoding_of(&bytes)), files);
    let runs: Vec<_> = obj.material_runs.iter().map(|&(first, name)| (first, materials[name].clone())).collect();
    drop(text);
    drop(bytes);
    let mut level = model([faces.to_mesh(&runs)].into_iter().chain(lines), origin, None);
    level.nodes = nodes;
    Ok(level)
}

/// A node for each name, with the triangles of its runs. They all stay in one mesh, whose BVH is the quickest to trace.
fn nodes_of(runs: &[(usize, &str)], faces: &Faces) -> Vec<ModelNode> {
    let (mut nodes, mut index_of) = (Vec::new(), HashMap::new());
    let triangles_in =
        |run: Range<usize>| faces.faces[run].iter().map(|face| faces.corners_of(face).len() - 2).sum::<usize>();
    let starts = runs.first().map(|_| (0, "default")).into_iter().chain(runs.iter().copied());
    let (ends, mut done) = (runs.iter().map(|&(first, _)| first).chain([faces.faces.len()]), 0);
    for ((first, name), end) in starts.zip(ends).filter(|((first, _), end)| first < end) {
        let index = *index_of.entry(name).or_insert_with(|| {
            nodes.push(ModelNode::new(Some(name), nodes.len(), 0, 0..0));
            nodes.len() - 1
        });
        let triangles = done..done + triangles_in(first..end);
        done = triangles.end;
        nodes[index].parts.push(NodePart { object: 0, triangles: Some(triangles) });
    }
    nodes
}

/// ZBrush's vertex colours, which are in comments: eight hexadecimal digits each, of a mask, red, green and blue.
fn polypaint(text: &str) -> Vec<Option<Vec3>> {
    let runs = text.split("#MRGB").skip(1).filter_map(|after| after.lines().next());
    let color = |digits: &[u8; 8]| {
        let [_, rgb @ ..] = u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?.to_be_bytes();
        Some(U8Vec3::from(rgb).as_vec3() / 255.0)
    };
    let runs = runs.map(|run| run.trim().as_bytes()).filter(|run| run.iter().all(u8::is_ascii_hexdigit));
    runs.flat_map(|run| run.as_chunks().0).map(color).collect()
}

/// What a corner's three indices count.
const ELEMENTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];
const ABSENT: u32 = u32::MAX;

#[derive(Default)]
struct Obj<'a> {
    /// All but its positions.
    model: Faces,
    positions: Positions,
    mistakes: Mistakes,
    is_smooth: bool,
    libraries: Vec<&'a str>,
    /// The first face of each run, and the name of its material.
    material_runs: Vec<(usize, &'a str)>,
    /// The same for the names of objects and groups.
    group_runs: Vec<(usize, &'a str)>,
    /// For each element, the greatest index that ran ahead of those read, and where it is written.
    forward_references: [Option<(u32, &'a str)>; 3],
}

impl<'a> Obj<'a> {
    fn take(&mut self, statement: &Statement<'a>) -> Result<(), Fault<'a>> {
        let is = |keyword: &str| statement.keyword.eq_ignore_ascii_case(keyword);
        if is("v") {
            self.take_vertex(statement)?;
        } else if is("f") {
            self.take_face(statement)?;
        } else if is("l") {
            self.take_line(statement);
        } else if (is("o") || is("g")) && !statement.arguments.is_empty() {
            self.group_runs.push((self.model.faces.len(), statement.arguments));
        } else if is("vt") {
            let uv = self.attribute(statement, 1).map(|[u, v]| Vec2::new(u, 1.0 - v));
            self.model.uvs.push(uv.unwrap_or_default());
        } else if is("vn") {
            let normal = self.attribute(statement, 3);
            self.model.normals.push(normal.unwrap_or_default().into());
        } else if is("s") {
            self.is_smooth = statement.arguments != "0" && !statement.arguments.eq_ignore_ascii_case("off");
        } else if is("mtllib") {
            self.libraries.push(statement.arguments);
        } else if is("usemtl") {
            self.material_runs.push((self.model.faces.len(), statement.arguments));
        } else if !statement.keyword.is_ascii() {
            self.mistakes.add(statement.keyword, "this is no keyword of OBJ, so the file may be damaged");
        }
        Ok(())
    }

    fn take_vertex(&mut self, statement: &Statement<'a>) -> Result<(), Fault<'a>> {
        let ([x, y, z, red, green, blue], count) = statement.numbers(3).or_else(|(word, cause)| {
            // A fault in the colour need not cost the position.
            let ([x, y, z], count) = statement.numbers(3)?;
            self.mistakes.add(word, cause);
            Ok::<_, Fault<'a>>(([x, y, z, 0.0, 0.0, 0.0], count))
        })?;
        if count == 6 {
            self.model.colors.resize(self.positions.len(), None);
            self.model.colors.push(Some(DVec3::new(red, green, blue).as_vec3()));
        }
        self.positions.push(DVec3::new(x, y, z));
        Ok(())
    }

    /// A texture coordinate or a normal. A face still shows without it.
    fn attribute<const N: usize>(&mut self, statement: &Statement<'a>, least: usize) -> Option<[f32; N]> {
        match statement.numbers(least) {
            Ok((numbers, _)) => return Some(numbers.map(|number| number as f32)),
            // Exporters write this for what they could not work out.
            Err((word, _)) if word.to_lowercase().contains("nan") => {}
            Err((word, cause)) => self.mistakes.add(word, cause),
        }
        None
    }

    fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.model.uvs.len(), self.model.normals.len()]
    }

    fn take_face(&mut self, statement: &Statement<'a>) -> Result<(), Fault<'a>> {
        for word in statement.words() {
            let mut corner = [ABSENT; 3];
            for (element, index) in
                word.splitn(3, '/').enumerate().filter(|&(element, index)| element == 0 || !index.is_empty())
            {
                match self.resolve(element, index) {
                    Ok(resolved) => corner[element] = resolved,
                    Err(cause) if element == 0 => return Err((index, cause)),
                    Err(cause) => self.mistakes.add(index, cause),
                }
            }
            self.model.corners.push(corner);
        }
        let count = self.model.loose_corners();
        if !(3..=MOST_CORNERS).contains(&count) {
            let cause = format!("a face needs from 3 to {MOST_CORNERS} corners, and this has {count}");
            return Err((statement.keyword, cause));
        }
        self.model.end_face(self.is_smooth);
        Ok(())
    }

    /// The faces do without a line that is at fault.
    fn take_line(&mut self, statement: &Statement<'a>) {
        let mut last = None;
        for word in statement.words().filter_map(|word| word.split('/').next()) {
            let count = self.positions.len() as i64;
            let index = word.parse::<i64>().ok().map(|index| if index < 0 { count + index } else { index - 1 });
            let index = index.filter(|index| (0..count).contains(index)).map(|index| index as u32);
            if index.is_none() {
                self.mistakes.add(word, format_args!("there is no vertex {} before this line", quoted(word)));
            }
            self.model.lines.extend(std::mem::replace(&mut last, index).zip(index).map(<[u32; 2]>::from));
        }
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
    fn check_forward_references(&mut self) -> Result<(), Fault<'a>> {
        for (element, count) in self.counts().into_iter().enumerate() {
            if let Some((index, written)) = self.forward_references[element]
                && index as usize >= count
                && (element == 0 || count > 0)
            {
                let cause = format!("there is no {} {written}: the file has {count}", ELEMENTS[element]);
                if element == 0 {
                    return Err((written, cause));
                }
                self.mistakes.add(written, cause);
            }
        }
        Ok(())
    }
}
