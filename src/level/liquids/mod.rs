//! Joins liquids that touch, as the cells of a map do, so that no face shows between them.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::scene::{Mesh, Object, Pbr, Plane, Shape, Vertex, Volume};

/// How far the sides and the bottom are pushed out, over the size. They are then inside a neighbour, or behind a pool's wall.
const OVERLAP: f32 = 2e-3;
/// This keeps a heap of liquids from taking quadratic time.
const MOST_NEIGHBOURS: usize = 64;

type Polygon = Vec<Vec3>;

/// A liquid as it is drawn.
struct Piece {
    volume: Volume,
    /// Points this near a plane lie on it.
    thin: f32,
    is_clear: bool,
}

/// Gives each box and frustum that touches another the faces that are in the open, as a mesh. Y is up after `upright`.
pub(super) fn join(mut objects: Vec<&mut Object>, upright: glam::Affine3A) {
    let pieces: Vec<_> = objects.iter().map(|object| Piece::of(&Object::clone(object).transformed(upright))).collect();
    let entry = |(index, piece): (usize, &Option<Piece>)| {
        Some(GeomWithData::new(Rectangle::from(piece.as_ref()?.volume.envelope()), index))
    };
    let tree = RTree::bulk_load(pieces.iter().enumerate().filter_map(entry).collect());
    let mut meshes = HashMap::new();
    for (index, object) in objects.iter_mut().enumerate() {
        let Some(piece) = &pieces[index] else { continue };
        let near = tree.locate_in_envelope_intersecting(piece.volume.envelope()).filter(|other| other.data != index);
        let others = near.filter_map(|other| pieces[other.data].as_ref());
        let others: Vec<_> = others.filter(|other| other.is_clear == piece.is_clear).take(MOST_NEIGHBOURS).collect();
        if others.is_empty() {
            continue;
        }
        let vertices = triangles(&piece.open_faces(&others), &Object::clone(object).transformed(upright), piece);
        let rounded = |&(at, uv): &(Vec3, Vec2)| ((at * 1e4).round().as_ivec3(), (uv * 1e4).round().as_ivec2());
        let mesh = meshes.entry(Vec::from_iter(vertices.iter().map(rounded))).or_insert_with(|| mesh_of(&vertices));
        object.is_visible = !vertices.is_empty();
        object.shape = Shape::Mesh(mesh.clone());
    }
}

impl Piece {
    fn of(object: &Object) -> Option<Self> {
        let is_plain = object.is_visible && matches!(object.shape, Shape::Box | Shape::Frustum { .. });
        let mut volume = object.volumes().next().filter(|_| is_plain)?;
        let overlap = OVERLAP * volume.bounds.size().min_element();
        volume.planes.iter_mut().filter(|plane| plane.normal.y < 0.999).for_each(|plane| plane.distance += overlap);
        (volume.bounds.min, volume.bounds.max) = (volume.bounds.min - overlap, volume.bounds.max + overlap);
        let is_clear = object.whole_material()?.0.pbr.as_ref().is_some_and(Pbr::is_solid);
        Some(Self { volume, thin: overlap / 4.0, is_clear })
    }

    /// Each with its normal. They count from the middle, which keeps them exact far from the origin.
    fn open_faces(&self, others: &[&Self]) -> Vec<(Vec3, Polygon)> {
        let center = self.volume.bounds.center();
        let planes_of = |piece: &Self| Vec::from_iter(piece.volume.planes.iter().map(|plane| plane.seen_from(center)));
        let (own, others) = (planes_of(self), Vec::from_iter(others.iter().map(|other| planes_of(other))));
        let mut faces = Vec::new();
        for &plane in &own {
            let across = plane.normal.any_orthonormal_vector() * self.volume.bounds.size().length();
            let (middle, along) = (plane.normal * plane.distance, plane.normal.cross(across));
            let square = [across + along, along - across, -across - along, across - along].map(|it| middle + it);
            let mut parts = vec![own.iter().fold(square.to_vec(), |face, &other| self.clipped(face, other))];
            // Faces that lie in one plane and look the same way both stay.
            let is_level_with = |other: &Plane| {
                other.normal.dot(plane.normal) > 0.9999 && (other.distance - plane.distance).abs() <= self.thin
            };
            for other in others.iter().filter(|other| !other.iter().any(is_level_with)) {
                if parts.len() < MOST_NEIGHBOURS {
                    parts = parts.into_iter().flat_map(|part| self.outside(part, other)).collect();
                }
            }
            faces.extend(parts.into_iter().map(|part| (plane.normal, part)));
        }
        faces
    }

    /// The part of a convex polygon that is not above a plane.
    fn clipped(&self, polygon: Polygon, plane: Plane) -> Polygon {
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (plane.height(from), plane.height(to));
            if start <= self.thin {
                kept.push(from);
            }
            if start.min(end) < -self.thin && start.max(end) > self.thin {
                kept.push(from.lerp(to, start / (start - end)));
            }
        }
        if kept.len() < 3 { Vec::new() } else { kept }
    }

    /// The parts of a polygon that are outside a convex volume.
    fn outside(&self, polygon: Polygon, planes: &[Plane]) -> Vec<Polygon> {
        let (mut inside, mut parts) = (polygon.clone(), Vec::new());
        for &plane in planes {
            if inside.iter().any(|&corner| plane.height(corner) > self.thin) {
                parts.push(self.clipped(inside.clone(), plane.flipped()));
                inside = self.clipped(inside, plane);
            }
        }
        if inside.is_empty() { vec![polygon] } else { parts }
    }
}

/// The corners of the faces' triangles, in the space of the object's shape, each with its texture coordinates.
fn triangles(faces: &[(Vec3, Polygon)], object: &Object, piece: &Piece) -> Vec<(Vec3, Vec2)> {
    let (bounds, shape_from_world) = (piece.volume.bounds, object.transform.matrix3.inverse());
    let offset = bounds.center() - Vec3::from(object.transform.translation);
    let tile = object.whole_material().and_then(|material| material.0.tile_size);
    let mut vertices = Vec::new();
    for (normal, polygon) in faces {
        let [across, down] = [[2, 1], [0, 2], [0, 1]][normal.abs().max_position()];
        let vertex = |corner: Vec3| {
            let uv = corner / tile.map_or(bounds.size(), Vec3::splat) + 0.5;
            (shape_from_world * (corner + offset), Vec2::new(uv[across], uv[down]))
        };
        for edge in polygon.windows(2).skip(1) {
            // A mirror turns the order round.
            let [second, third] = if shape_from_world.determinant() > 0.0 { [0, 1] } else { [1, 0] };
            vertices.extend([polygon[0], edge[second], edge[third]].map(vertex));
        }
    }
    vertices
}

fn mesh_of(vertices: &[(Vec3, Vec2)]) -> Mesh {
    let mut builder = Mesh::builder();
    for corners in vertices.as_chunks::<3>().0 {
        let corners = corners.map(|(at, uv)| builder.add_vertex(Vertex::new(at).with_uv(uv)));
        builder.add_triangle(corners);
    }
    builder.build()
}
