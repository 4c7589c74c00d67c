//! STL, as text or binary, with either kind of facet colours.

use std::cell::LazyCell;
use std::path::Path;

use glam::{DVec3, Vec3};

use super::io::error::LoadError;
use super::io::files::Files;
use super::io::source::{Mistakes, Source, parse_finite, words};
use super::io::text::decode;
use super::mesh::faces::vertex_color_material;
use super::mesh::polygon::{MOST_CORNERS, triangulate};
use super::mesh::positions::Positions;
use super::mesh::single::model;
use crate::level::keys::quoted;
use crate::level::{Level, Up};
use crate::scene::{Mesh, MeshBuilder, Vertex};

const HEADER: usize = 84;
const FACET: usize = 50;
/// A facet's corners are nearly always among the last few thousand.
const RECENT_BITS: u32 = 16;

pub(super) fn read(bytes: Vec<u8>, path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let mut welder = Welder { builder: Mesh::builder(), recent: vec![0; 1 << RECENT_BITS] };
    let origin = if !has_binary_length(&bytes) && starts_as_text(&bytes) {
        read_text(bytes, path, &mut welder, files)?
    } else {
        read_binary(&bytes, &mut welder).map_err(|cause| LoadError::new(path, cause))?;
        Vec3::ZERO
    };
    let mesh = welder.builder.build();
    if mesh.triangle_count() == 0 {
        return Err(LoadError::new(path, "there are no facets in this STL file"));
    }
    Ok(model([mesh], origin, Some(Up::Z)))
}

fn claimed_facets(bytes: &[u8]) -> Option<usize> {
    bytes.get(HEADER - 4..)?.first_chunk().map(|count| u32::from_le_bytes(*count) as usize)
}

/// The only sure sign of a binary file: its header may start with `solid`, or with anything else.
pub(super) fn has_binary_length(bytes: &[u8]) -> bool {
    claimed_facets(bytes).is_some_and(|count| count > 0 && (bytes.len() - HEADER) as u64 == count as u64 * FACET as u64)
}

/// For a file that may be cut short, and has no name to go by: whether its first facets are triangles with unit normals,
/// or none.
pub(super) fn starts_as_binary(bytes: &[u8]) -> bool {
    let facets = bytes.get(HEADER..).unwrap_or_default().as_chunks::<FACET>().0;
    let is_facet = |facet: &[u8; FACET]| {
        let [normal, a, b, c] = bytemuck::pod_read_unaligned::<[Vec3; 4]>(&facet[..FACET - 2]);
        (normal == Vec3::ZERO || (normal.length() - 1.0).abs() < 0.01) && (b - a).cross(c - a).length().is_normal()
    };
    claimed_facets(bytes) > Some(0) && facets.len() >= 4 && facets[..4].iter().all(is_facet)
}

fn starts_as_text(bytes: &[u8]) -> bool {
    let start = decode(&bytes[..bytes.len().min(1024)]);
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
        welder.builder.set_material(&vertex_color_material());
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

/// Returns the point that the positions are measured from.
fn read_text(bytes: Vec<u8>, path: &Path, welder: &mut Welder, files: &mut Files) -> Result<Vec3, LoadError> {
    let (positions, corner_counts) = parse_text(Source { path, text: &decode(&bytes) }, files)?;
    drop(bytes);
    let (positions, origin) = positions.finish();
    let mut rest = &positions[..];
    for count in corner_counts {
        let corners;
        (corners, rest) = rest.split_at(count.into());
        triangulate(corners, |triangle| welder.add(triangle.map(|corner| corners[corner]), [255; 3]));
    }
    Ok(origin)
}

fn starts_with(word: &str, keyword: &str) -> bool {
    word.get(..keyword.len()).is_some_and(|start| start.eq_ignore_ascii_case(keyword))
}

/// If the word is `vertex`, perhaps misspelt by a letter, the number that is joined to it or else nothing.
fn after_vertex(word: &str) -> Option<&str> {
    let joined = starts_with(word, "vertex").then(|| &word[6..]);
    let is_misspelt =
        || starts_with(word, "v") && word.len() <= 7 && strsim::osa_distance(&word.to_lowercase(), "vertex") == 1;
    joined.filter(|rest| rest.is_empty() || parse_finite(rest).is_some()).or_else(|| is_misspelt().then_some(""))
}

/// The vertices, and how many each facet has. Any keyword ends a facet, so it matters little how the others are spelt.
fn parse_text(source: Source<'_>, files: &mut Files) -> Result<(Positions, Vec<u16>), LoadError> {
    let (mut positions, mut corner_counts, mut mistakes) = (Positions::default(), Vec::new(), Mistakes::default());
    let (mut corners, mut has_ended, mut is_free_text) = (0, false, false);
    for line in source.text.lines() {
        let mut words = words(line).take_while(|word| !word.starts_with(['#', ';']));
        let holds_facets = LazyCell::new(|| line.to_ascii_lowercase().contains("endloop"));
        while let Some(word) = words.next() {
            if let Some(joined) = after_vertex(word) {
                let mut numbers = Some(joined).filter(|joined| !joined.is_empty()).into_iter().chain(&mut words);
                let mut next = || coordinate(source, word, numbers.next());
                positions.push(DVec3::new(next()?, next()?, next()?));
                (corners, has_ended, is_free_text) = (corners + 1, false, false);
                continue;
            }
            if corners > 0 {
                if parse_finite(word).is_some() {
                    return Err(
                        source.error(word, format_args!("expected `vertex` or `endloop`, not {}", quoted(word)))
                    );
                }
                if !(3..=MOST_CORNERS).contains(&corners) {
                    return Err(
                        source.error(word, format_args!("a facet needs three vertices, and this has {corners}"))
                    );
                }
                corner_counts.push(std::mem::take(&mut corners) as u16);
            }
            let is = |keywords: &[&str]| keywords.iter().any(|keyword| starts_with(word, keyword));
            has_ended |= is(&["endsolid", "end_solid"]) || word.eq_ignore_ascii_case("end");
            if is(&["solid", "endsolid", "end_solid", "color"]) {
                // A name runs to the end of its line, unless the whole file is on one.
                is_free_text = *holds_facets;
                if !is_free_text {
                    break;
                }
            } else if is(&["facet", "normal"]) {
                is_free_text = true;
            } else if !is_free_text && !is(&["end", "outer", "loop"]) {
                mistakes.add(word, format_args!("{} is not a keyword of STL", quoted(word)));
            }
        }
    }
    if corners > 0 {
        return Err(source.error(source.end(), "the file is cut short inside a facet"));
    }
    mistakes.report(source, files);
    if !has_ended {
        files.warn(format_args!("{}: there is no `endsolid`, so the file may be cut short", source.path.display()));
    }
    Ok((positions, corner_counts))
}

fn coordinate(source: Source<'_>, keyword: &str, word: Option<&str>) -> Result<f64, LoadError> {
    let word = word.ok_or_else(|| source.error(keyword, "a vertex needs three numbers"))?;
    let number = Some(source.number(word)?).filter(|&number| (number as f32).is_finite());
    number.ok_or_else(|| source.error(word, format_args!("{} is not a finite number", quoted(word))))
}
