//! Stanford PLY: meshes, lines and point clouds, as text or binary.

mod body;
mod header;

use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3, Vec2, Vec3};

use self::body::Body;
use self::header::{Element, Encoding, Header, Scalar, is_end_of_header};
use super::io::error::LoadError;
use super::io::files::Files;
use super::io::source::Source;
use super::io::text::decode;
use super::mesh::faces::Faces;
use super::mesh::positions::Positions;
use super::mesh::single::model;
use crate::level::Level;
use crate::scene::{Color, Material, Texture};

const LONGEST_HEADER: usize = 1 << 20;
/// The constant spherical harmonic, by which Gaussian splats give their colours.
const HARMONIC: f64 = 0.282_094_8;

pub(super) fn read(bytes: Vec<u8>, path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let binary_start = binary_start(&bytes);
    let (text, binary) = bytes.split_at(binary_start.unwrap_or(bytes.len()));
    let text = decode(text);
    let source = Source { path, text: &text };
    let header = Header::parse(source)?;
    if header.encoding != Encoding::Text && binary_start.is_none() {
        return Err(LoadError::new(path, "this binary PLY file has been saved as text, which spoils it"));
    }
    let mut body = Body::new(source, header.encoding, header.rest, binary, bytes.len());
    let vertex_count = header.elements.iter().find(|element| element.is("vertex")).map_or(0, |element| element.count);
    let mut ply = Ply { vertex_count, ..Ply::default() };
    for element in header.elements.iter().filter(|element| element.count > 0 && !element.properties.is_empty()) {
        body.check_room(element)?;
        if element.is("vertex") && ply.model.positions.is_empty() {
            ply.read_vertices(element, &mut body, source)?;
        } else if element.is("face") || element.is("tristrips") {
            ply.read_faces(element, &mut body, source)?;
        } else if let Some(ends) = element.find_all(&[["vertex1", "vertex2"]]).filter(|_| element.is("edge")) {
            ply.read_edges(element, ends, &mut body)?;
        } else {
            (0..element.count).try_for_each(|_| body.next_row(element))?;
        }
    }
    if ply.model.positions.is_empty() {
        return Err(LoadError::new(path, "there are no vertices in this PLY file"));
    }
    body.mistakes.report(source, files);
    let runs = (!ply.model.faces.is_empty()).then(|| ply.material_runs(&header, path, files));
    drop(text);
    drop(bytes);
    let lines = ply.model.to_lines();
    let mesh = match runs {
        Some(runs) => Some(ply.model.to_mesh(&runs)),
        None => lines.is_none().then(|| ply.model.into_cloud()),
    };
    Ok(model(mesh.into_iter().chain(lines), ply.origin, None))
}

/// Where the numbers of a binary file start.
fn binary_start(bytes: &[u8]) -> Option<usize> {
    let head = &bytes[..bytes.len().min(LONGEST_HEADER)];
    let ends_header = |line: &[u8]| str::from_utf8(line).is_ok_and(is_end_of_header);
    let names_binary = |line: &[u8]| line.starts_with(b"format") && line[6..].trim_ascii().starts_with(b"binary");
    let (mut start, mut is_binary) = (0, false);
    for line in head.split_inclusive(|&byte| byte == b'\n') {
        (start, is_binary) = (start + line.len(), is_binary || names_binary(&line.trim_ascii().to_ascii_lowercase()));
        if ends_header(line) {
            return is_binary.then_some(start);
        }
    }
    None
}

#[derive(Default)]
struct Ply {
    model: Faces,
    /// What the positions are measured from.
    origin: Vec3,
    /// As the header has it: the faces may come first.
    vertex_count: usize,
    /// The first face of each run, and the index of its texture.
    texture_runs: Vec<(usize, usize)>,
}

/// Reads the colour of an element's last row, if it has one.
fn color_reader(element: &Element<'_>) -> impl Fn(&Body<'_>) -> Option<Vec3> + use<> {
    let plain = element.find_all(&[
        ["red", "green", "blue"],
        ["diffuse_red", "diffuse_green", "diffuse_blue"],
        ["r", "g", "b"],
    ]);
    let scale = match plain.map(|[red, ..]| element.properties[red].scalar) {
        Some(Scalar::Unsigned(1)) => 255.0,
        Some(Scalar::Unsigned(2)) => 65535.0,
        _ => 1.0,
    };
    let splat = element.find_all(&[["f_dc_0", "f_dc_1", "f_dc_2"]]);
    move |body| {
        let of = |channels| DVec3::from(body.numbers(channels));
        let of_splat = || splat.map(|channels| (0.5 + HARMONIC * of(channels)).clamp(DVec3::ZERO, DVec3::ONE));
        plain.map(|channels| of(channels) / scale).or_else(of_splat).map(|color| color.as_vec3())
    }
}

/// PLY measures v from the bottom.
fn uv([u, v]: [f64; 2]) -> Vec2 {
    DVec2::new(u, 1.0 - v).as_vec2()
}

impl Ply {
    fn read_vertices(
        &mut self,
        element: &Element<'_>,
        body: &mut Body<'_>,
        source: Source<'_>,
    ) -> Result<(), LoadError> {
        let position = element.find_all(&[["x", "y", "z"]]);
        let position =
            position.ok_or_else(|| source.error(element.name, "a vertex needs the properties x, y and z"))?;
        let normal = element.find_all(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]);
        let uvs = element.find_all(&[["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]]);
        let (color, model) = (color_reader(element), &mut self.model);
        // Faces that came first have their own.
        let uvs = uvs.filter(|_| model.uvs.is_empty());
        let mut positions = Positions::default();
        for _ in 0..element.count {
            body.next_row(element)?;
            positions.push(body.numbers(position).into());
            if let Some(normal) = normal {
                model.normals.push(DVec3::from(body.numbers(normal)).as_vec3());
            }
            if let Some(uvs) = uvs {
                model.uvs.push(uv(body.numbers(uvs)));
            }
            if let Some(color) = color(body) {
                model.colors.push(Some(color));
            }
        }
        (model.positions, self.origin) = positions.finish();
        // Some programs fill these with zeros when they have nothing to say.
        if model.normals.iter().all(|&normal| normal == Vec3::ZERO) {
            model.normals = Vec::new();
        }
        if model.colors.iter().all(|&color| color == Some(Vec3::ZERO)) {
            model.colors = Vec::new();
        }
        Ok(())
    }

    fn read_faces(&mut self, element: &Element<'_>, body: &mut Body<'_>, source: Source<'_>) -> Result<(), LoadError> {
        let indices = element.vertex_indices();
        let indices = indices.ok_or_else(|| source.error(element.name, "a face needs the list vertex_indices"))?;
        let (uvs, texture, color) = (element.find(&["texcoord"]), element.find(&["texnumber"]), color_reader(element));
        let is_strip = element.is("tristrips");
        for _ in 0..element.count {
            body.next_row(element)?;
            let list = body.list(indices);
            let is_sound = |index: f64| f64::from(index as u32) == index && (index as usize) < self.vertex_count;
            if let Some(index) = list.iter().find(|&&index| !(is_sound(index) || is_strip && index == -1.0)) {
                let count = self.vertex_count;
                return Err(
                    body.error(format_args!("there is no vertex {index}: the file has {count}, counted from 0"))
                );
            }
            if is_strip {
                let triangles = list.split(|&index| index == -1.0).flat_map(|strip| strip.windows(3).enumerate());
                for (place, three) in triangles {
                    self.add_face(&[three[place % 2], three[1 - place % 2], three[2]], &[]);
                }
            } else if list.len() >= 3 {
                let texture = texture.map_or(0, |texture| body.numbers([texture])[0] as usize);
                if self.texture_runs.last().map_or(0, |run| run.1) != texture {
                    self.texture_runs.push((self.model.faces.len(), texture));
                }
                if let Some(color) = color(body) {
                    self.model.face_colors.push(Some(color));
                }
                self.add_face(list, uvs.map_or(&[], |uvs| body.list(uvs)));
            }
        }
        Ok(())
    }

    fn read_edges(&mut self, element: &Element<'_>, ends: [usize; 2], body: &mut Body<'_>) -> Result<(), LoadError> {
        for _ in 0..element.count {
            body.next_row(element)?;
            let ends = body.numbers(ends);
            // The faces do without an edge that is at fault.
            if ends.iter().all(|end| (0.0..self.vertex_count as f64).contains(end)) {
                self.model.lines.push(ends.map(|end| end as u32));
            }
        }
        Ok(())
    }

    fn add_face(&mut self, indices: &[f64], uvs: &[f64]) {
        let mut own_uvs = uvs.as_chunks().0.iter();
        for index in indices.iter().map(|&index| index as u32) {
            let own = own_uvs.next().map(|&pair| {
                self.model.uvs.push(uv(pair));
                self.model.uvs.len() as u32 - 1
            });
            self.model.corners.push([index, own.unwrap_or(index), index]);
        }
        self.model.end_face(true);
    }

    fn material_runs(&self, header: &Header<'_>, path: &Path, files: &mut Files) -> Vec<(usize, Material)> {
        let paths: Vec<_> = header.texture_files.iter().map(|name| files.folders.locate(path, name)).collect();
        for path in &paths {
            files.track(path);
        }
        let material = |path: &PathBuf| match files.read_picture(path) {
            Ok(picture) => Material::new(Color::WHITE).with_texture(Texture::new(picture)),
            Err(error) => {
                files.warn(format_args!("{}; the texture is left out", error.headline()));
                self.model.plain_material()
            }
        };
        let materials: Vec<_> = paths.iter().filter(|_| !self.model.uvs.is_empty()).map(material).collect();
        let runs = [(0, 0)].iter().chain(&self.texture_runs);
        runs.filter_map(|&(first, texture)| Some((first, materials.get(texture)?.clone()))).collect()
    }
}
