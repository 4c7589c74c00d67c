//! The part of a solid that is in liquids: its triangles are clipped by their planes, and each cut is closed again.

use glam::{Mat3, Vec3};

use crate::scene::{Bounds, Plane, Volume};

/// Cutting overlaps out of a solid stops at this many pieces, so that a heap of liquids takes bounded time.
const MOST_PIECES: usize = 64;

/// A closed surface, whose triangles run anticlockwise from outside.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Polyhedron(pub Vec<[Vec3; 3]>);

/// The integrals over a solid of 1, of the position, and of its outer product.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Moments {
    pub volume: f32,
    pub first: Vec3,
    pub second: Mat3,
}

impl Polyhedron {
    pub fn of_box(bounds: Bounds) -> Self {
        const FACES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corners = bounds.corners();
        Self(
            FACES
                .into_iter()
                .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
                .map(|it| it.map(|at| corners[at]))
                .collect(),
        )
    }

    pub fn mapped(&self, place: impl Fn(Vec3) -> Vec3) -> Self {
        Self(self.0.iter().map(|corners| corners.map(&place)).collect())
    }

    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.0.as_flattened().iter().copied())
    }

    /// Summed over the tetrahedra between the origin and its triangles.
    pub fn moments(&self) -> Moments {
        let outer = |it: Vec3| Mat3::from_cols(it * it.x, it * it.y, it * it.z);
        self.0.iter().fold(Moments { volume: 0.0, first: Vec3::ZERO, second: Mat3::ZERO }, |sum, &[a, b, c]| {
            let volume = a.dot(b.cross(c)) / 6.0;
            Moments {
                volume: sum.volume + volume,
                first: sum.first + (a + b + c) * (volume / 4.0),
                second: sum.second + (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (volume / 20.0),
            }
        })
    }

    /// The least and the greatest height of its corners over a plane.
    fn reach(&self, plane: Plane) -> (f32, f32) {
        let heights = self.0.as_flattened().iter().map(|&corner| plane.height(corner));
        heights.fold((f32::MAX, f32::MIN), |(least, most), height| (least.min(height), most.max(height)))
    }

    /// What is under a plane. Each edge of the cut is joined to one point of it, so the edges need no sorting.
    fn clipped(&self, plane: Plane) -> Self {
        let (mut kept, mut hub) = (Vec::with_capacity(2 * self.0.len()), None);
        for triangle in &self.0 {
            let heights = triangle.map(|corner| plane.height(corner));
            let under = heights.iter().filter(|&&height| height <= 0.0).count();
            // The corner that is alone on its side.
            let Some(lone) = heights.iter().position(|&height| (height <= 0.0) == (under == 1)) else {
                kept.push(*triangle);
                continue;
            };
            if under == 0 {
                continue;
            }
            let [a, b, c] = [0, 1, 2].map(|turn| (lone + turn) % 3);
            // From the lower end, so that both triangles of an edge find the very same point.
            let cut = |from: usize, to: usize| {
                triangle[from].lerp(triangle[to], heights[from] / (heights[from] - heights[to]))
            };
            let [ab, ac] = [b, c].map(|other| if under == 1 { cut(a, other) } else { cut(other, a) });
            let hub = *hub.get_or_insert(ab);
            if under == 1 {
                kept.extend([[triangle[a], ab, ac], [hub, ac, ab]]);
            } else {
                kept.extend([[ab, triangle[b], triangle[c]], [ab, triangle[c], ac], [hub, ab, ac]]);
            }
        }
        Self(kept)
    }

    /// Its part in each of the volumes, less what is in an earlier one, with that volume's index. Its corners count from `origin`.
    pub fn parts_in<'v>(self, volumes: impl IntoIterator<Item = &'v Volume>, origin: Vec3) -> Vec<(Self, usize)> {
        let thin = 1e-5 * self.bounds().map_or(0.0, |bounds| bounds.size().max_element());
        let (mut left, mut parts, mut volumes) = (vec![self], Vec::new(), volumes.into_iter().enumerate().peekable());
        while let Some((index, volume)) = volumes.next() {
            let planes = || volume.planes.iter().map(|plane| plane.seen_from(origin));
            let is_last = volumes.peek().is_none();
            for mut piece in std::mem::take(&mut left) {
                if planes().any(|plane| piece.reach(plane).0 >= -thin) {
                    left.push(piece);
                    continue;
                }
                for plane in planes() {
                    if piece.reach(plane).1 > thin {
                        left.extend((!is_last && left.len() < MOST_PIECES).then(|| piece.clipped(plane.flipped())));
                        piece = piece.clipped(plane);
                    }
                }
                parts.extend((!piece.0.is_empty()).then_some((piece, index)));
            }
        }
        parts
    }
}
