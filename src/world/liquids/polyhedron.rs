//! The part of a solid that is in liquids: its faces are clipped by their planes, and each cut is closed again.

use glam::{Affine3A, Mat3, Vec3};

use crate::scene::{Bounds, Plane, Volume};

/// Cutting overlaps out of a solid stops at this many pieces, so that a heap of liquids takes bounded time.
const MOST_PIECES: usize = 64;

/// A convex solid, whose faces run anticlockwise from outside.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Polyhedron {
    /// Those of each face in turn, and where each face ends.
    corners: Vec<Vec3>,
    ends: Vec<usize>,
}

/// The integrals over a solid of 1, of the position, and of its outer product.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Moments {
    pub volume: f32,
    pub first: Vec3,
    pub second: Mat3,
}

impl Polyhedron {
    pub fn of_triangles(triangles: Vec<[Vec3; 3]>) -> Self {
        Self { ends: (1..=triangles.len()).map(|count| 3 * count).collect(), corners: triangles.into_flattened() }
    }

    /// Only the transform's axes count.
    pub fn of_box(bounds: Bounds, transform: Affine3A) -> Self {
        const FACES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corners = bounds.corners().map(|corner| transform.transform_vector3(corner));
        let mut corners: Vec<_> = FACES.as_flattened().iter().map(|&index| corners[index]).collect();
        if transform.matrix3.determinant() < 0.0 {
            corners.reverse();
        }
        Self { corners, ends: (1..=FACES.len()).map(|count| 4 * count).collect() }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.corners.iter().copied())
    }

    fn faces(&self) -> impl Iterator<Item = &[Vec3]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.corners[std::mem::replace(start, end)..end]))
    }

    /// Makes a face of the corners since the last, if there are enough.
    fn end_face(&mut self) {
        let start = self.ends.last().copied().unwrap_or(0);
        if self.corners.len() >= start + 3 {
            self.ends.push(self.corners.len());
        } else {
            self.corners.truncate(start);
        }
    }

    /// Summed over the tetrahedra between the origin and a fan of each face.
    pub fn moments(&self) -> Moments {
        let outer = |it: Vec3| Mat3::from_cols(it * it.x, it * it.y, it * it.z);
        let fans = self.faces().flat_map(|face| face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
        fans.fold(Moments { volume: 0.0, first: Vec3::ZERO, second: Mat3::ZERO }, |sum, [a, b, c]| {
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
        let heights = self.corners.iter().map(|&corner| plane.height(corner));
        heights.fold((f32::MAX, f32::MIN), |(least, most), height| (least.min(height), most.max(height)))
    }

    /// What is under a plane.
    fn clipped(&self, plane: Plane) -> Self {
        let (mut kept, mut cap) = (Self::default(), Vec::new());
        for face in self.faces() {
            for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
                let (start, end) = (plane.height(from), plane.height(to));
                kept.corners.extend((start <= 0.0).then_some(from));
                if (start <= 0.0) != (end <= 0.0) {
                    // From the lower end, so that both faces of an edge find the very same point.
                    let crossing = match start <= 0.0 {
                        true => from.lerp(to, start / (start - end)),
                        false => to.lerp(from, end / (end - start)),
                    };
                    kept.corners.push(crossing);
                    // The edge's other face crosses it the other way.
                    cap.extend((start <= 0.0).then_some(crossing));
                }
            }
            kept.end_face();
        }
        let (middle, across) = (cap.iter().sum::<Vec3>() / cap.len() as f32, plane.normal.any_orthonormal_vector());
        let angle =
            |corner: &Vec3| (corner - middle).dot(plane.normal.cross(across)).atan2((corner - middle).dot(across));
        cap.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        kept.corners.extend(cap);
        kept.end_face();
        kept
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
                parts.extend((!piece.ends.is_empty()).then_some((piece, index)));
            }
        }
        parts
    }
}
