//! A model's parts: which are hidden, which is at a point, and the lines that are drawn on them.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::names::nodes_named;
use crate::app::facts::Topology;
use crate::app::options::InspectionFlags;
use crate::level::Level;
use crate::scene::{Color, Lines, Material, Mesh, Object, Shape};

const OPEN_EDGE: u32 = 0xff2a2a;
const NONMANIFOLD_EDGE: u32 = 0xffd21f;
/// More lines than this keep the width that they were read with, since new tubes would hold up a frame.
const MOST_LINES_TO_REDRAW: usize = 50_000;

/// What an object was before anything was hidden.
struct Original {
    shape: Shape,
    is_visible: bool,
    casts_shadows: bool,
}

/// It changes a level's objects in place, so that all else sees a level like any other.
#[derive(Default)]
pub struct Parts {
    originals: Vec<Original>,
    /// The nodes whose own parts are left out.
    pub hidden: BTreeSet<usize>,
    /// The objects that were added to show boundaries, each with the object that it is of.
    markers: Option<Vec<(usize, usize, Arc<Lines>)>>,
    /// What the level was last made to show: the hidden nodes, whether the markers, and the lines' radius.
    applied: (BTreeSet<usize>, bool, f32),
}

/// A node and those under it.
pub fn subtree(level: &Level, node: usize) -> Range<usize> {
    node..node + 1 + level.nodes[node + 1..].iter().take_while(|below| below.depth > level.nodes[node].depth).count()
}

impl Parts {
    /// Gives each object its index, from 1, for its id.
    pub(super) fn new(level: &mut Level, flags: &InspectionFlags) -> Self {
        let count = level.objects().len();
        (0..count).for_each(|index| level.edit_object(index).id = index as u32 + 1);
        let original = |it: &Object| Original {
            shape: it.shape.clone(),
            is_visible: it.is_visible,
            casts_shadows: it.casts_shadows,
        };
        let named = |names: &[String]| -> BTreeSet<_> {
            names.iter().flat_map(|name| nodes_named(level, name)).flat_map(|node| subtree(level, node)).collect()
        };
        let (mut hidden, isolated) = (named(&flags.hide), named(&flags.isolate));
        hidden.extend((0..level.nodes.len()).filter(|node| !isolated.is_empty() && !isolated.contains(node)));
        Self { originals: level.objects().map(original).collect(), hidden, ..Self::default() }
    }

    /// Makes the level show what it should. Lines get about this `radius`, unless it is 0.
    pub(super) fn apply(&mut self, level: &mut Level, shows_boundaries: bool, radius: f32) {
        let is_near = (0.7..1.4).contains(&(radius / self.applied.2)) || radius == 0.0;
        let wanted = (self.hidden.clone(), shows_boundaries, if is_near { self.applied.2 } else { radius });
        let before = std::mem::replace(&mut self.applied, wanted);
        if before.0 != self.hidden {
            self.hide(level);
        }
        if before != self.applied {
            self.draw_lines(level, before.2 != self.applied.2);
        }
    }

    fn hide(&mut self, level: &mut Level) {
        let mut gone = HashMap::<_, Vec<_>>::new();
        for part in self.hidden.iter().flat_map(|&node| &level.nodes[node].parts) {
            gone.entry(part.object).or_default().push(part.triangles.clone());
        }
        for (index, original) in self.originals.iter().enumerate() {
            let (object, gone) = (level.edit_object(index), gone.remove(&index).unwrap_or_default());
            let is_there = gone.iter().all(Option::is_some);
            (object.is_visible, object.casts_shadows) =
                (original.is_visible && is_there, original.casts_shadows && is_there);
            if let Shape::Mesh(mesh) = &original.shape
                && mesh.0.lines.is_none()
            {
                let mut is_wanted = vec![true; if gone.is_empty() || !is_there { 0 } else { mesh.triangle_count() }];
                gone.into_iter().flatten().filter(|_| is_there).for_each(|range| is_wanted[range].fill(false));
                object.shape =
                    if is_wanted.is_empty() { mesh.clone() } else { mesh.filtered(|triangle| is_wanted[triangle]) }
                        .into();
            }
        }
        // They were of other meshes.
        for (marker, ..) in self.markers.take().unwrap_or_default() {
            *level.edit_object(marker) = Object::new(Mesh::builder().build());
        }
    }

    fn draw_lines(&mut self, level: &mut Level, is_resized: bool) {
        let (_, shows_boundaries, radius) = self.applied;
        let mut tubes = HashMap::new();
        let mut redraw = |object: &mut Object, lines: &Arc<Lines>, radius: f32| {
            let radius = radius / object.transform.matrix3.determinant().abs().cbrt().max(f32::MIN_POSITIVE);
            // Copies that are of about one size share their tubes.
            object.shape = Mesh::clone(
                tubes.entry((Arc::as_ptr(lines), radius.to_bits() >> 22)).or_insert_with(|| lines.tubes(radius)),
            )
            .into();
        };
        let lines_of =
            |original: &Original| if let Shape::Mesh(mesh) = &original.shape { mesh.0.lines.clone() } else { None };
        let own: Vec<_> = self
            .originals
            .iter()
            .enumerate()
            .filter_map(|(index, original)| Some((index, lines_of(original)?)))
            .collect();
        if is_resized && own.iter().map(|(_, lines)| lines.pairs.len()).sum::<usize>() <= MOST_LINES_TO_REDRAW {
            own.iter().for_each(|(index, lines)| redraw(level.edit_object(*index), lines, radius));
        }
        if shows_boundaries && self.markers.is_none() {
            self.markers = Some(add_markers(level, self.originals.len()));
        }
        for (marker, of, lines) in self.markers.iter().flatten() {
            let is_visible = shows_boundaries && level.object(*of).is_some_and(|object| object.is_visible);
            let marker = level.edit_object(*marker);
            marker.is_visible = is_visible;
            if is_visible {
                redraw(marker, lines, 1.5 * radius);
            }
        }
    }

    /// How many open and non-manifold edges are marked.
    pub fn marked_edges(&self) -> usize {
        self.markers.iter().flatten().map(|(.., lines)| lines.pairs.len()).sum()
    }

    /// What the thing with this id is called at a point of the world, and its node if it has one.
    pub fn identify(&self, level: &Level, id: u32, point: Vec3, time: f64) -> (Option<usize>, Option<String>) {
        let picked = (id as usize).wrapping_sub(1);
        let index =
            self.markers.iter().flatten().find(|(marker, ..)| *marker == picked).map_or(picked, |&(_, of, _)| of);
        let Some(original) = self.originals.get(index) else { return (None, None) };
        let in_object = level.object_at(index, time).transform.inverse().transform_point3(point);
        let distance_to = |triangles: &Option<Range<usize>>| match (triangles, &original.shape) {
            (Some(range), Shape::Mesh(mesh)) => {
                let distances = mesh.0.triangles[range.clone()]
                    .iter()
                    .map(|&corners| distance_from(mesh.0.positions_of(corners), in_object));
                distances.fold(f32::MAX, f32::min)
            }
            _ => 0.0,
        };
        let nodes = level.nodes.iter().enumerate().filter(|(node, _)| !self.hidden.contains(node));
        let parts = nodes
            .flat_map(|(node, it)| it.parts.iter().map(move |part| (node, part)))
            .filter(|(_, part)| part.object == index);
        let node = parts.map(|(node, part)| (distance_to(&part.triangles).to_bits(), node)).min().map(|(_, node)| node);
        let in_level =
            || level.names.iter().find(|(_, named)| named.objects.contains(&index)).map(|(name, _)| name.clone());
        (node, node.map(|node| level.nodes[node].name.clone()).or_else(in_level))
    }
}

/// Adds an object for the open edges of each of the first so many, and one for the non-manifold ones.
fn add_markers(level: &mut Level, count: usize) -> Vec<(usize, usize, Arc<Lines>)> {
    let materials = [OPEN_EDGE, NONMANIFOLD_EDGE].map(|color| Material::new(Color::hex(color)).unlit());
    let (mut known, mut markers) = (HashMap::new(), Vec::new());
    for index in 0..count {
        let Some(object @ Object { shape: Shape::Mesh(mesh), simulation: None, .. }) = &level.object(index).cloned()
        else {
            continue;
        };
        let both = known.entry(Arc::as_ptr(&mesh.0)).or_insert_with(|| {
            let Topology { open_edges, nonmanifold_edges, .. } = Topology::of(&mesh.0);
            let lines =
                |(pairs, material)| Arc::new(Lines { source: mesh.clone(), pairs, are_tinted: false, material });
            Vec::from_iter([open_edges, nonmanifold_edges].into_iter().zip(materials.clone()).map(lines))
        });
        for lines in both.iter().filter(|lines| !lines.pairs.is_empty()) {
            let (id, motions) = (level.objects().len() as u32 + 1, level.motions_of(index).to_vec());
            let marker = Object {
                id,
                transform: object.transform,
                binding: object.binding.clone(),
                ..Object::new(Mesh::builder().build())
            };
            markers.push((level.add_object(marker.with_shadows(false), &motions), index, lines.clone()));
        }
    }
    markers
}

/// From a point to a triangle.
fn distance_from([a, b, c]: [Vec3; 3], point: Vec3) -> f32 {
    let (normal, sides) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if sides.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs();
    }
    let to_side = |(from, to): (Vec3, Vec3)| {
        point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
    };
    sides.into_iter().map(to_side).fold(f32::MAX, f32::min)
}
