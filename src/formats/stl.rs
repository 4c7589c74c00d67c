//! STL, as text or binary, with either kind of facet colours.

use std::path::Path;

use glam::Vec3;

use super::LoadError;
use super::error::quoted;
use super::faces::{model, under_colors};
use super::files::{Files, decode};
use super::polygon::{MOST_CORNERS, triangulate};
use super::source::{Source, words};
use crate::level::{Level, Up};
use crate::scene::{Mesh, MeshBuilder, Object, Vertex};

const HEADER: usize = 84;
const FACET: usize = 50;
/// A facet's corners are nearly always among the last few thousand.
const RECENT_BITS: u32 = 16;

pub(super) fn read(bytes: Vec<u8>, path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let mut welder = Welder { builder: Mesh::builder(), recent: vec![0; 1 << RECENT_BITS] };
    if !has_binary_length(&bytes) && starts_as_text(&bytes) {
        read_text(Source { path, text: &decode(bytes) }, &mut welder, files)?;
    } else {
        read_binary(&bytes, &mut welder).map_err(|cause| LoadError::new(path, cause))?;
    }
    let mesh = welder.builder.build();
    if mesh.triangle_count() == 0 {
        return Err(LoadError::new(path, "there are no facets in this STL file"));
    }
    Ok(model(Object::new(mesh), Some(Up::Z)))
}

fn claimed_facets(bytes: &[u8]) -> Option<usize> {
    bytes.get(HEADER - 4..)?.first_chunk().map(|count| u32::from_le_bytes(*count) as usize)
}

/// The only sure sign of a binary file: its header may start with `solid`, or with anything else.
pub(super) fn has_binary_length(bytes: &[u8]) -> bool {
    claimed_facets(bytes).is_some_and(|count| count > 0 && (bytes.len() - HEADER) as u64 == count as u64 * FACET as u64)
}

/// For a file that may be cut short, and has no name to go by: whether its first facets have unit normals, or none.
pub(super) fn starts_as_binary(bytes: &[u8]) -> bool {
    let facets = bytes.get(HEADER..).unwrap_or_default().as_chunks::<FACET>().0;
    let length = |facet: &[u8; FACET]| bytemuck::pod_read_unaligned::<Vec3>(&facet[..12]).length();
    claimed_facets(bytes) > Some(0)
        && facets.len() >= 4
        && facets[..4].iter().map(length).all(|length| length == 0.0 || (length - 1.0).abs() < 0.01)
}

fn starts_as_text(bytes: &[u8]) -> bool {
    let start = decode(bytes[..bytes.len().min(1024)].to_vec());
    !start.contains(|character: char| character.is_ascii_control() && !character.is_ascii_whitespace())
}

/// Shares the vertices that facets repeat, in constant memory.
struct Welder {
    builder: MeshBuilder,
    recent: Vec<u32>,
}

impl Welder {
    fn add(&mut self, corners: [Vec3; 3], [red, green, blue]: [u8; 3]) {
        let indices = corners.map(|position| {
            let vertex = Vertex { color: [red, green, blue, 255], ..Vertex::new(position) };
            let mix = |hash: u32, number: f32| (hash.rotate_left(13) ^ number.to_bits()).wrapping_mul(0x9e37_79b1);
            let slot = &mut self.recent[(position.to_array().into_iter().fold(0, mix) >> (32 - RECENT_BITS)) as usize];
            self.builder.share_vertex(vertex, slot)
        });
        self.builder.add_triangle(indices);
    }
}

fn read_binary(bytes: &[u8], welder: &mut Welder) -> Result<(), String> {
    let claimed = claimed_facets(bytes).ok_or("it is too short for a binary STL file, and it is not text")?;
    let (header, facets) = (&bytes[..HEADER - 4], bytes[HEADER..].as_chunks::<FACET>().0);
    // Programs that stream their facets leave the count at 0.
    let facets = facets.get(..if claimed == 0 { facets.len() } else { claimed }).ok_or_else(|| {
        format!("the header claims {claimed} facets, but the file ends at byte {} after {}", bytes.len(), facets.len())
    })?;

    let color_of = facet_colors(header);
    let colors = || facets.iter().map(|&[.., low, high]| color_of(u16::from_le_bytes([low, high])));
    // Many programs leave the same rubbish in every facet, and mean no colour by it.
    let is_colored = colors().any(|color| color.is_some())
        && (whole_color(header).is_some() || colors().any(|color| color != colors().next().flatten()));
    if is_colored {
        welder.builder.set_material(&under_colors());
    }
    for (facet, color) in facets.iter().zip(colors()) {
        let number = |index: usize| f32::from_le_bytes(facet.as_chunks().0[3 + index]);
        let corners = [0, 3, 6].map(|first| Vec3::new(number(first), number(first + 1), number(first + 2)));
        welder.add(corners, color.filter(|_| is_colored).unwrap_or([255; 3]));
    }
    Ok(())
}

/// The colour of the whole part, as Materialise writes it.
fn whole_color(header: &[u8]) -> Option<[u8; 3]> {
    header.windows(9).find_map(|window| window.strip_prefix(b"COLOR=")?.try_into().ok())
}

/// A facet's last word holds five bits each of three channels. Materialise puts red lowest, and clears the top bit where
/// the facet has a colour; VisCAM and SolidView put blue lowest, and set it.
fn facet_colors(header: &[u8]) -> impl Fn(u16) -> Option<[u8; 3]> {
    let whole = whole_color(header);
    move |word| {
        let channels = |shifts: [u16; 3]| shifts.map(|shift| ((word >> shift & 31) * 255 / 31) as u8);
        match (whole, word >> 15) {
            (Some(_), 0) => Some(channels([0, 5, 10])),
            (None, 1) => Some(channels([10, 5, 0])),
            _ => whole,
        }
    }
}

fn read_text(source: Source<'_>, welder: &mut Welder, files: &mut Files) -> Result<(), LoadError> {
    let (mut corners, mut has_ended, mut is_in_normal) = (Vec::new(), false, false);
    for line in source.text.lines() {
        let mut words = words(line);
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if is("vertex") {
                let mut number =
                    || match words.next().map(|word| Ok((word, source.number(word)? as f32))).transpose()? {
                        Some((_, number)) if number.is_finite() => Ok(number),
                        Some((word, _)) => {
                            Err(source.error(word, format_args!("{} is not a finite number", quoted(word))))
                        }
                        None => Err(source.error(word, "a vertex needs three numbers")),
                    };
                corners.push(Vec3::new(number()?, number()?, number()?));
                is_in_normal = false;
            } else if is("endloop") || !corners.is_empty() {
                if !is("endloop") {
                    return Err(
                        source.error(word, format_args!("expected `vertex` or `endloop`, not {}", quoted(word)))
                    );
                }
                if !(3..=MOST_CORNERS).contains(&corners.len()) {
                    return Err(source
                        .error(word, format_args!("a facet needs three vertices, and this has {}", corners.len())));
                }
                triangulate(&corners, |triangle| welder.add(triangle.map(|corner| corners[corner]), [255; 3]));
                corners.clear();
            } else if is("solid") || is("endsolid") || is("end") || is("color") || word.starts_with(['#', ';']) {
                has_ended |= is("endsolid") || is("end");
                // A name runs to the end of its line, unless the whole file is on one.
                is_in_normal = line.contains("endloop");
                if !is_in_normal {
                    break;
                }
            } else if is("facet") {
                (is_in_normal, has_ended) = (true, false);
            } else if !is_in_normal && !is("endfacet") {
                return Err(source.error(word, format_args!("expected `facet` or `endsolid`, not {}", quoted(word))));
            }
        }
    }
    if !corners.is_empty() {
        return Err(source.error(source.end(), "the file is cut short inside a facet"));
    }
    if !has_ended {
        files.warn(format_args!("{}: there is no `endsolid`, so the file may be cut short", source.path.display()));
    }
    Ok(())
}
