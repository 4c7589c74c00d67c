//! A cloth's settings and one step's, as the kernels take them: in metres, from an origin near the cloth.

use std::f64::consts::TAU;

use glam::{Affine3A, DVec3, Mat4, Vec2, Vec3};

use crate::render::shader::records::{CLOTH_BORDER, CLOTH_SUBSTEPS, ClothParams, ClothPin};
use crate::scene::{ClothData, SimulationStep};

/// A cloth's stretch and bend are measured under this gravity, whatever the world's.
const EARTH_GRAVITY: f32 = 9.81;
/// Half the air's density, times a flat plate's drag coefficient.
const AIR_PRESSURE: f32 = 0.5 * 1.2 * 1.2;
/// As `stretch`, along the diagonals. Woven cloth shears easily, which lets it drape over a ball.
const SHEAR: f32 = 1.0;

// In cells. A solid's edge pokes less than half a cell through a row of points, and a point this wide cannot slip
// between four others.
const THICKNESS: f32 = 0.4;
const DIAMETER: f32 = 1.25;
const HASH_CELL: f32 = 4.0;

/// What the kernels measure from, and in.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub origin: Vec3,
    pub unit: f32,
}

impl Space {
    pub fn solver_from_world(self) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(self.unit.recip())) * Affine3A::from_translation(-self.origin)
    }

    /// The origin comes off first, which loses nothing far from the world's.
    pub fn solver_from(self, world_from: Affine3A) -> Affine3A {
        let translation = (world_from.translation - glam::Vec3A::from(self.origin)) / self.unit;
        Affine3A { matrix3: world_from.matrix3 * self.unit.recip(), translation }
    }
}

/// Those that are the same in every step. `spacing` is in metres.
pub(super) fn material_params(cloth: &ClothData, spacing: Vec2) -> ClothParams {
    let (settings, cell) = (&cloth.settings, spacing.max_element());
    let fall = EARTH_GRAVITY * (SimulationStep::SECONDS / CLOTH_SUBSTEPS as f32).powi(2);
    let squares = spacing * spacing;
    ClothParams {
        size: settings.points,
        spacing,
        stretch: settings.stretch * squares / fall,
        // A fold that is tighter than a cell would show as a crease.
        bend: (spacing / settings.bend.max(cell)).powf(3.0) * spacing / fall,
        shear: (SHEAR + settings.stretch) * spacing.element_product() / fall,
        drag: AIR_PRESSURE / settings.weight,
        friction: settings.friction,
        thickness: THICKNESS * cell,
        diameter: if settings.collides_with_itself { DIAMETER * cell } else { 0.0 },
        slack: cloth.slack((spacing * (settings.points - 1).as_vec2()).length()),
        cell_size: HASH_CELL * cell,
        slot_mask: settings.points.element_product().next_power_of_two().max(8) - 1,
        ..Default::default()
    }
}

pub(super) fn step_params(material: &ClothParams, step: &SimulationStep, space: Space, shift: Vec3) -> ClothParams {
    let region = step.region.transformed(space.solver_from_world());
    let mut params = ClothParams {
        gravity: step.gravity / space.unit,
        wind: step.wind.velocity / space.unit,
        gusts: step.wind.gusts,
        phases: gust_phases(step.time, (space.origin / space.unit).as_dvec3()),
        shift,
        low: region.min,
        high: region.max,
        pin_count: step.pins.len() as u32,
        ..*material
    };
    for (record, pin) in params.pins.iter_mut().zip(&step.pins) {
        let matrix = Mat4::from(space.solver_from(pin.transform));
        let rows = [0, 1, 2].map(|row| matrix.row(row).to_array());
        *record = ClothPin { rows, first: pin.first + CLOTH_BORDER, last: pin.last + CLOTH_BORDER };
    }
    params
}

/// `wind_at` in `prepare.wgsl` has the same wave vectors. The periods share no factor, so the gusts never repeat.
fn gust_phases(time: f64, origin: DVec3) -> Vec3 {
    let waves = [([0.5, 0.2, 0.3], 1.13), ([-0.9, 1.1, 1.3], 3.71), ([2.3, 1.7, -1.9], 8.93)];
    Vec3::from(waves.map(|(vector, rate)| ((origin.dot(vector.into()) - rate * time) % TAU) as f32))
}
