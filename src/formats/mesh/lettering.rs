//! Extruded text: a font's outlines as a closed solid.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use ab_glyph::{Font, FontRef, GlyphId, OutlineCurve, Point};
use glam::{DVec2, Vec2, Vec3};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::scene::{Bounds, Mesh, MeshBuilder, Vertex};

pub(in crate::formats) const MOST_CHARACTERS: usize = 2000;
const MOST_SIDES_OF_A_GLYPH: usize = 10_000;
/// How far a curve may stray from its straight sides, in ems.
const TOLERANCE: f32 = 0.001;
/// The cosine of the sharpest corner at which a wall is still shaded smoothly.
const CREASE: f32 = 0.85;

/// Lines of text that face +Z, each centred, with the middle of them all at the origin. An em is 1.
/// With no `font` file, it is DejaVu Sans Bold.
pub(in crate::formats) fn extrude(text: &str, font: Option<&[u8]>, depth: f32) -> Result<Mesh, String> {
    let font = FontRef::try_from_slice(font.unwrap_or(dejavu::sans::bold())).ok();
    let (font, em) = font
        .and_then(|font| Some((font.clone(), font.units_per_em()?)))
        .ok_or("the font is not TrueType or OpenType")?;
    let (mut shapes, mut placed) = (HashMap::new(), Vec::new());
    for (row, line) in text.lines().enumerate() {
        let (first, mut last) = (placed.len(), None);
        let mut pen = Vec2::NEG_Y * row as f32 * (font.height_unscaled() + font.line_gap_unscaled()) / em;
        for character in line.chars().map(|character| if character == '\t' { ' ' } else { character }) {
            let id = font.glyph_id(character);
            if id.0 == 0 {
                return Err(format!("the font has no {character:?}"));
            }
            if let Entry::Vacant(entry) = shapes.entry(id) {
                let shape = Shape::of(&outline_of(&font, id, em));
                entry.insert(shape.ok_or_else(|| format!("the font's {character:?} is damaged, or too intricate"))?);
            }
            pen.x += last.replace(id).map_or(0.0, |last| font.kern_unscaled(last, id)) / em;
            placed.push((id, pen));
            pen.x += font.h_advance_unscaled(id) / em;
        }
        placed[first..].iter_mut().for_each(|(_, at)| at.x -= pen.x / 2.0);
    }

    let points =
        placed.iter().flat_map(|(id, at)| shapes[id].walls.iter().map(move |[from, _]| (from + at).extend(0.0)));
    let middle = Bounds::around(points).ok_or("the text has nothing to draw")?.center().truncate();
    let mut builder = Mesh::builder();
    for (id, at) in placed {
        shapes[&id].add_to(&mut builder, at - middle, depth);
    }
    Ok(builder.build())
}

/// A glyph's outline as straight sides, in ems.
fn outline_of(font: &FontRef<'_>, id: GlyphId, em: f32) -> Vec<[Vec2; 2]> {
    let flatten = |curve: &OutlineCurve| {
        let in_ems = |points: &[Point]| Vec::from_iter(points.iter().map(|point| Vec2::new(point.x, point.y) / em));
        let controls = match *curve {
            OutlineCurve::Line(a, b) => in_ems(&[a, b]),
            OutlineCurve::Quad(a, b, c) => in_ems(&[a, b, c]),
            OutlineCurve::Cubic(a, b, c, d) => in_ems(&[a, b, c, d]),
        };
        let bend = controls.array_windows().map(|[a, b, c]| (a - 2.0 * b + c).length()).fold(0.0, f32::max);
        let steps = (bend / TOLERANCE / 2.0).sqrt().ceil().clamp(1.0, 32.0);
        let at = move |step: u32| bezier(&controls, step as f32 / steps);
        (0..steps as u32).map(move |step| [at(step), at(step + 1)])
    };
    let curves = font.outline(id).map(|outline| outline.curves).unwrap_or_default();
    curves.iter().flat_map(flatten).filter(|[from, to]| from != to).take(MOST_SIDES_OF_A_GLYPH + 1).collect()
}

/// By de Casteljau's algorithm. It gives the ends exactly, so that curves meet.
fn bezier(controls: &[Vec2], share: f32) -> Vec2 {
    match controls {
        [only] => *only,
        _ => bezier(&Vec::from_iter(controls.array_windows().map(|[a, b]| a * (1.0 - share) + b * share)), share),
    }
}

/// What a glyph inks. Both lists run anticlockwise round that.
struct Shape {
    triangles: Vec<[Vec2; 3]>,
    walls: Vec<[Vec2; 2]>,
}

impl Shape {
    /// Fills an outline by the non-zero rule, so contours may overlap, as a variable font's do.
    fn of(sides: &[[Vec2; 2]]) -> Option<Self> {
        let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        for side in sides {
            let [from, to] = side.map(|end| mesh.insert(end.as_dvec2().to_array().into()).ok());
            mesh.add_constraint_and_split(from?, to?, |crossing| crossing);
            if mesh.num_vertices().max(sides.len()) > MOST_SIDES_OF_A_GLYPH {
                return None;
            }
        }
        let point = |at: Point2<f64>| DVec2::new(at.x, at.y);
        let mut is_inked = vec![false; mesh.num_all_faces()];
        for face in mesh.inner_faces() {
            is_inked[face.index()] = winding_number(sides, point(face.center())) != 0;
        }
        let inked = || mesh.inner_faces().filter(|face| is_inked[face.index()]);
        let walls = inked().flat_map(|face| face.adjacent_edges()).filter(|edge| !is_inked[edge.rev().face().index()]);
        Some(Self {
            triangles: inked().map(|face| face.positions().map(|at| point(at).as_vec2())).collect(),
            walls: walls.map(|edge| edge.positions().map(|at| point(at).as_vec2())).collect(),
        })
    }

    fn add_to(&self, builder: &mut MeshBuilder, offset: Vec2, depth: f32) {
        let vertex = |at: Vec2, side: f32| Vertex::new((at + offset).extend(side * depth / 2.0));
        for &[a, b, c] in &self.triangles {
            for (corners, side) in [([a, b, c], 1.0), ([a, c, b], -1.0)] {
                let corners = corners.map(|at| builder.add_vertex(vertex(at, side)));
                builder.add_triangle(corners);
            }
        }
        let (key, normal_of) = (
            |at: Vec2| at.to_array().map(f32::to_bits),
            |[from, to]: [Vec2; 2]| (from - to).perp().normalize_or_zero(),
        );
        let [starting, ending] = [0, 1]
            .map(|end| HashMap::<_, _>::from_iter(self.walls.iter().map(|&wall| (key(wall[end]), normal_of(wall)))));
        for &wall in &self.walls {
            let normal = normal_of(wall);
            let [[a, b], [c, d]] = [(wall[0], &ending), (wall[1], &starting)].map(|(at, neighbours)| {
                let beside = neighbours.get(&key(at)).copied().filter(|beside| beside.dot(normal) > CREASE);
                let smooth = Vec3::from((normal + beside.unwrap_or_default(), 0.0));
                [1.0, -1.0].map(|side| builder.add_vertex(vertex(at, side).with_normal(smooth)))
            });
            builder.add_triangle([a, b, d]);
            builder.add_triangle([a, d, c]);
        }
    }
}

fn winding_number(sides: &[[Vec2; 2]], point: DVec2) -> i32 {
    let crossing = |side: &[Vec2; 2]| {
        let [from, to] = side.map(|end| end.as_dvec2() - point);
        let direction = i32::from(to.y > 0.0) - i32::from(from.y > 0.0);
        if from.perp_dot(to) * f64::from(direction) > 0.0 { direction } else { 0 }
    };
    sides.iter().map(crossing).sum()
}
