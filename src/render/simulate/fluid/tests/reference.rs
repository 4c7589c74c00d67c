//! The method in plain Rust, in floating point, for a box with no solids.

use std::collections::HashMap;

use glam::{IVec3, Mat3, Vec3, ivec3};

use super::tank::Tank;
use crate::render::simulate::fluid::particles::Start;
use crate::scene::Fluid;

const DAMPING: f32 = 0.6 / 60.0;
const SETTLING: f32 = 0.5;

/// A face is its axis, and the cell above it.
type Face = (usize, IVec3);

struct Reference {
    size: IVec3,
    gravity: Vec3,
    /// Each a position, a velocity, and the gradients of that in columns.
    particles: Vec<(Vec3, Vec3, Mat3)>,
}

impl Reference {
    fn cells(&self) -> impl Iterator<Item = IVec3> + use<> {
        let IVec3 { x, y, z } = self.size;
        (0..x * y * z).map(move |index| ivec3(index % x, index / x % y, index / (x * y)))
    }

    fn is_wall(&self, (axis, cell): Face) -> bool {
        cell[axis] == 0 || cell[axis] == self.size[axis]
    }

    /// A cell's faces, each with the cell beyond it and the sign of the way out.
    fn faces_of(cell: IVec3) -> impl Iterator<Item = (Face, IVec3, f32)> {
        (0..3).flat_map(move |axis| {
            let step = IVec3::AXES[axis];
            [((axis, cell), cell - step, -1.0), ((axis, cell + step), cell + step, 1.0)]
        })
    }

    /// The faces round a point, each with its weight, that weight's gradient, and its offset from the point.
    fn stencil(&self, point: Vec3) -> impl Iterator<Item = (Face, f32, Vec3, Vec3)> + use<> {
        let size = self.size;
        (0..24).map(move |index| {
            let (axis, side) = (index as usize / 8, ivec3(index & 1, index >> 1 & 1, index >> 2 & 1));
            let staggered = point - 0.5 * (1.0 - Vec3::AXES[axis]);
            let place = staggered.floor() + side.as_vec3();
            let w = 1.0 - (place - staggered).abs();
            let gradient = Vec3::new(w.y * w.z, w.x * w.z, w.x * w.y) * (2 * side - 1).as_vec3();
            let cell = place.as_ivec3().clamp(IVec3::ZERO, size - 1 + IVec3::AXES[axis]);
            ((axis, cell), w.element_product(), gradient, place - staggered)
        })
    }

    fn step(&mut self) {
        // Particles to grid.
        let mut sums = HashMap::<Face, (f32, f32)>::new();
        for &(point, velocity, gradients) in &self.particles {
            for (face, weight, _, offset) in self.stencil(point) {
                let (sum, weight) = (sums.entry(face).or_default(), (120.0 * weight + 1.0) / 128.0);
                *sum = (sum.0 + weight * (velocity[face.0] + gradients.col(face.0).dot(offset)), sum.1 + weight);
            }
        }
        let weight = |face| sums.get(&face).map_or(0.0, |sum| sum.1) * if self.is_wall(face) { 2.0 } else { 1.0 };
        let fill_of = |cell| (cell, Self::faces_of(cell).map(|(face, ..)| weight(face)).sum::<f32>() / 48.0);
        let fills: HashMap<_, _> = self.cells().map(fill_of).collect();
        let kept = |cell| 1.0 - DAMPING * fills.get(&cell).map_or(0.0, |fill: &f32| fill.min(1.0));
        let velocity =
            |face: Face| sums.get(&face).map_or(0.0, |sum| sum.0 / sum.1) * kept(face.1) + self.gravity[face.0];
        let span = |a: f32, b: f32| if a.min(b) > 0.5 { 1.0 } else { ((a.max(b) - 0.5) / (a - b).abs()).max(0.02) };

        // The pressure and the potential, by Gauss-Seidel until they have settled.
        let liquid: Vec<_> = self.cells().filter(|cell| fills[cell] > 0.5).collect();
        let row_of = |cell: &IVec3| {
            let (mut right, mut diagonal, mut others, mut open) = ([0.0; 2], 0.0, Vec::new(), 0);
            for (face, other, sign) in Self::faces_of(*cell).filter(|&(face, ..)| !self.is_wall(face)) {
                right[0] -= sign * velocity(face);
                diagonal += span(fills[cell], fills[&other]).recip();
                others.extend(liquid.iter().position(|it| *it == other));
                open += 1;
            }
            right[1] = 0.5 * (fills[cell] - 1.0).clamp(if others.len() < open { 0.0 } else { -0.5 }, 0.5);
            (right, diagonal, others, if open < 6 { 0.0 } else { f32::MIN })
        };
        let (rows, mut unknowns): (Vec<_>, _) = (liquid.iter().map(row_of).collect(), vec![[0.0; 2]; liquid.len()]);
        for (index, (right, diagonal, others, least)) in rows.iter().enumerate().cycle().take(200 * rows.len()) {
            let solved = [0, 1].map(|k| (right[k] + others.iter().map(|&it| unknowns[it][k]).sum::<f32>()) / diagonal);
            unknowns[index] = [solved[0].max(*least), solved[1]];
        }
        let unknowns: HashMap<_, _> = liquid.into_iter().zip(unknowns).collect();

        // A velocity and a shift for each face.
        let wet = |face @ (axis, cell): Face| {
            let below = cell - IVec3::AXES[axis];
            let (one, other) = (*fills.get(&cell)?, *fills.get(&below)?);
            let [here, there] = [cell, below].map(|cell| unknowns.get(&cell).copied().unwrap_or_default());
            let falls = [0, 1].map(|k| (there[k] - here[k]) / span(one, other));
            (one.max(other) > 0.5).then(|| Vec3::new(velocity(face) + falls[0], falls[1], 1.0))
        };
        let dry = |face @ (axis, cell): Face| {
            let around: Vec3 = Self::faces_of(cell).filter_map(|(_, other, _)| wet((axis, other))).sum();
            match around.z > 0.0 {
                _ if self.is_wall(face) => Vec3::ZERO,
                true => around / around.z + Vec3::Y * SETTLING * self.gravity[axis],
                false => Vec3::X * velocity(face),
            }
        };
        let faces: HashMap<_, _> = sums.keys().map(|&face| (face, wet(face).unwrap_or_else(|| dry(face)))).collect();

        // Grid to particles.
        let advect = |&(point, ..): &(Vec3, Vec3, Mat3)| {
            let (mut velocity, mut shift, mut gradients) = (Vec3::ZERO, Vec3::ZERO, Mat3::ZERO);
            for (face, weight, gradient, _) in self.stencil(point) {
                velocity[face.0] += weight * faces[&face].x;
                shift[face.0] += weight * faces[&face].y;
                *gradients.col_mut(face.0) += gradient * faces[&face].x;
            }
            let end = point + velocity + 0.5 * gradients.transpose() * velocity + shift;
            let kept = 0.5 + 0.5 * (velocity.length_squared() / self.gravity.length() / 0.09).min(1.0);
            (end.clamp(Vec3::splat(0.1), self.size.as_vec3() - 0.1), velocity, gradients * kept)
        };
        self.particles = self.particles.iter().map(advect).collect();
    }
}

#[test]
fn a_block_collapses_as_the_reference_has_it() {
    const STEPS: u32 = 12;
    let mut tank = Tank::new(
        "[[fluid]]\nsize = [0.7, 0.6, 0.5]\ncell = 0.1\nfill = { at = [-0.2, -0.1, -0.1], size = [0.3, 0.4, 0.3] }",
    );
    let object = tank.world.level().object_at(0, 0.0);
    let fluid: &Fluid = object.fluid().unwrap();
    let start: Vec<_> = Start::new(&fluid.0).particles.iter().map(|particle| particle.position).collect();
    let mut reference = Reference {
        size: fluid.0.cells.as_ivec3(),
        gravity: Vec3::NEG_Y * 9.81 / 3600.0 / 0.1,
        particles: start.iter().map(|&point| (point, Vec3::ZERO, Mat3::ZERO)).collect(),
    };
    (0..STEPS).for_each(|_| reference.step());
    let ours: Vec<_> = tank.step(STEPS).slots().iter().map(|particle| particle.position).collect();
    let mean_distance = |others: &[Vec3]| {
        let distances = reference.particles.iter().zip(others).map(|(own, other)| own.0.distance(*other));
        distances.sum::<f32>() / others.len() as f32
    };
    let (travel, error) = (mean_distance(&start), mean_distance(&ours));
    assert!(travel > 0.5 && error < 0.02 * travel, "they went {travel} cells, and are {error} from the reference");
}
