//! The kernels' method in plain Rust, a constraint at a time: for a pinned cloth above a floor, in a steady wind.

use glam::{IVec2, Vec3, ivec2};

use crate::render::shader::records::{CLOTH_SUBSTEPS, ClothParams};
use crate::scene::SimulationStep;

const STEP: f32 = SimulationStep::SECONDS;
const SUBSTEP: f32 = STEP / CLOTH_SUBSTEPS as f32;

pub(super) struct Reference {
    pub params: ClothParams,
    pub pins: Vec<IVec2>,
    pub positions: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
}

impl Reference {
    fn index(&self, point: IVec2) -> Option<usize> {
        let size = self.params.size.as_ivec2();
        (point.cmpge(IVec2::ZERO).all() && point.cmplt(size).all()).then(|| (point.y * size.x + point.x) as usize)
    }

    fn points(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.params.size.as_ivec2();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
    }

    fn rest(&self, a: IVec2, b: IVec2) -> f32 {
        ((a - b).as_vec2() * self.params.spacing).length()
    }

    fn inverse_mass(&self, point: IVec2) -> f32 {
        if self.pins.contains(&point) { 0.0 } else { 1.0 }
    }

    /// The floor is at a height of 0.
    pub fn step(&mut self) {
        let accelerations: Vec<_> = self.points().map(|point| self.acceleration(point)).collect();
        for _ in 0..CLOTH_SUBSTEPS {
            let before = self.positions.clone();
            self.positions.iter_mut().zip(&self.velocities).for_each(|(at, &velocity)| *at += velocity * SUBSTEP);
            for offset in [2, 0] {
                let corners = self.points().filter(|point| *point % 4 == IVec2::ZERO);
                let more = corners.flat_map(|corner| [0, 1, 2, 3].map(|it| corner + 4 * ivec2(it % 2, it / 2)));
                let firsts: std::collections::BTreeSet<_> = more.map(|corner| (corner - offset).to_array()).collect();
                firsts.into_iter().for_each(|first| self.constrain_patch(first.into()));
            }
            for (index, point) in
                self.points().enumerate().filter(|(_, it)| !self.pins.contains(it)).collect::<Vec<_>>()
            {
                self.positions[index] = self.collided(self.tethered(point), before[index]);
                self.velocities[index] =
                    (self.positions[index] - before[index]) / SUBSTEP + accelerations[index] * SUBSTEP;
            }
        }
    }

    fn acceleration(&self, point: IVec2) -> Vec3 {
        let at = |offset: IVec2| self.positions[self.index(point + offset).or(self.index(point)).unwrap()];
        let normal = (at(IVec2::Y) - at(IVec2::NEG_Y)).cross(at(IVec2::X) - at(IVec2::NEG_X)).normalize();
        let airflow = self.params.wind - self.velocities[self.index(point).unwrap()];
        let [across, along] = [1.0, 0.03].map(|share| self.params.drag * airflow.length() * share + 0.4);
        let push = |part: Vec3, rate: f32| part * rate / (1.0 + rate * STEP);
        self.params.gravity + push(airflow.project_onto(normal), across) + push(airflow.reject_from(normal), along)
    }

    fn constrain_patch(&mut self, first: IVec2) {
        let ClothParams { shear, stretch, bend, .. } = self.params;
        for row in [0, 2, 1] {
            for (from, to) in [(ivec2(0, 0), ivec2(1, 1)), (ivec2(0, 1), ivec2(1, 0))] {
                for column in 0..3 {
                    let (cell, tilings) =
                        (first + ivec2(column, row), if row % 2 + column % 2 == 0 { 2.0 } else { 1.0 });
                    self.keep_apart(cell + from, cell + to, shear * tilings);
                }
            }
        }
        for (along, axis) in [(IVec2::Y, 1), (IVec2::X, 0)] {
            for line in 0..4 {
                let [a, b, c, d] = [0, 1, 2, 3].map(|place| first + along * place + (1 - along) * line);
                self.straighten([a, b, c], bend[axis]);
                self.straighten([b, c, d], bend[axis]);
                self.keep_apart(a, b, 2.0 * stretch[axis]);
                self.keep_apart(c, d, 2.0 * stretch[axis]);
                self.keep_apart(b, c, stretch[axis]);
            }
        }
    }

    fn keep_apart(&mut self, a: IVec2, b: IVec2, compliance: f32) {
        let (Some(i), Some(j)) = (self.index(a), self.index(b)) else { return };
        let (apart, [of_a, of_b]) = (self.positions[j] - self.positions[i], [a, b].map(|it| self.inverse_mass(it)));
        let impulse = apart.normalize() * (apart.length() - self.rest(a, b)) / (of_a + of_b + compliance + 1e-6);
        self.positions[i] += impulse * of_a;
        self.positions[j] -= impulse * of_b;
    }

    fn straighten(&mut self, points: [IVec2; 3], compliance: f32) {
        let [Some(i), Some(j), Some(k)] = points.map(|point| self.index(point)) else { return };
        let [a, b, c] = points.map(|point| self.inverse_mass(point));
        let impulse =
            (self.positions[i] - 2.0 * self.positions[j] + self.positions[k]) / (a + 4.0 * b + c + compliance);
        self.positions[i] -= impulse * a;
        self.positions[j] += impulse * 2.0 * b;
        self.positions[k] -= impulse * c;
    }

    fn tethered(&self, point: IVec2) -> Vec3 {
        let pin = *self.pins.iter().min_by(|a, b| self.rest(point, **a).total_cmp(&self.rest(point, **b))).unwrap();
        let [at, anchor] = [point, pin].map(|it| self.positions[self.index(it).unwrap()]);
        anchor + (at - anchor).clamp_length_max(self.params.slack * self.rest(point, pin))
    }

    fn collided(&self, position: Vec3, before: Vec3) -> Vec3 {
        let depth = (self.params.thickness - position.y).max(0.0);
        position + Vec3::Y * depth - (position - before).with_y(0.0).clamp_length_max(self.params.friction * depth)
    }
}
