//! A fluid's sources and drains, as the kernels get them in each substep.

use std::f32::consts::PI;

use glam::{Affine3A, Mat4, Vec3};

use super::grid::Grid;
use crate::render::shader::records::{self, DrainBox, Nozzle, TOP_SPEED};
use crate::scene::{FluidData, FluidSource};

pub(super) struct Outlets {
    /// For each source, the particles that it has made, with the share of the next.
    made: Vec<f64>,
    per_cell: f32,
    capacity: u32,
}

impl Outlets {
    pub fn new(fluid: &FluidData, per_cell: f32, capacity: u32) -> Self {
        Self { made: vec![0.0; fluid.sources.len()], per_cell, capacity }
    }

    /// Those of the next substep. `places` are from the space of each source and then each drain to cells, if it is on.
    pub fn next(&mut self, fluid: &FluidData, grid: &Grid, places: &[Option<Affine3A>]) -> records::Outlets {
        let mut outlets = records::Outlets::default();
        for ((source, made), place) in fluid.sources.iter().zip(&mut self.made).zip(places) {
            let Some((nozzle, volume)) = place.and_then(|place| nozzle_of(source, grid, place)) else { continue };
            let before = *made as u64;
            *made += f64::from((volume * self.per_cell).min(self.capacity as f32));
            let nozzle = Nozzle { first: outlets.new_particles, made: before as u32, ..nozzle };
            outlets.nozzles[outlets.nozzle_count as usize] = nozzle;
            outlets.nozzle_count += 1;
            outlets.new_particles += (*made as u64 - before) as u32;
        }
        outlets.new_particles = outlets.new_particles.min(self.capacity);

        for (drain, place) in fluid.drains.iter().zip(places.iter().skip(fluid.sources.len())) {
            let own_from_box = Affine3A::from_translation(drain.at) * Affine3A::from_scale(drain.size);
            let box_from_cells = place.map(|place| Mat4::from((place * own_from_box).inverse()));
            if let Some(matrix) = box_from_cells.filter(Mat4::is_finite) {
                let rows = [0, 1, 2].map(|row| matrix.row(row).to_array());
                outlets.drains[outlets.drain_count as usize] = DrainBox { rows };
                outlets.drain_count += 1;
            }
        }
        outlets
    }
}

/// And the cells that it fills in a substep. None if it is outside the box, or not finite.
fn nozzle_of(source: &FluidSource, grid: &Grid, cells_from_own: Affine3A) -> Option<(Nozzle, f32)> {
    let (across, along) = source.velocity.normalize().any_orthonormal_pair();
    let [across, along] = [across, along].map(|axis| cells_from_own.transform_vector3(axis * source.radius));
    let velocity = cells_from_own.transform_vector3(source.velocity * grid.substep_seconds());
    let (center, velocity) = (cells_from_own.transform_point3(source.at), velocity.clamp_length_max(TOP_SPEED));
    let volume = PI * across.cross(along).dot(velocity).abs();
    // One that is on a wall counts as inside.
    let is_inside = center.cmpge(Vec3::NEG_ONE).all() && center.cmple(grid.size.as_vec3() + 1.0).all();
    let [across, along] = [across, along].map(|radius| radius.extend(0.0).to_array());
    (is_inside && volume.is_finite()).then_some((Nozzle { center, velocity, across, along, first: 0, made: 0 }, volume))
}
