//! A fluid's grid: how its cells are numbered, how they lie in the world, and how finely time is cut for them.

use glam::{Affine3A, Mat3A, UVec2, UVec3, Vec3, Vec3A, uvec2, uvec3};

use crate::render::shader::records::{FLUID_WIDTH, FluidParams};
use crate::scene::{FluidData, SimulationStep};

/// The cells that its fastest liquid should cross in a substep. The kernels stop it at twice this.
const CELLS_IN_A_SUBSTEP: f32 = 1.5;
const MOST_SUBSTEPS: f32 = 8.0;

/// The sides of a box, once it is scaled, are held between these.
const SMALLEST: Vec3 = Vec3::splat(1e-6);
const LARGEST: Vec3 = Vec3::splat(1e9);

/// It is settled at a fluid's first step, since the velocities on the grid are in its units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub size: UVec3,
    pub strides: UVec3,
    /// A cell's sides over their mean.
    pub stretch: Vec3,
    pub substeps: u32,
    /// Of over-relaxation, in a substep.
    pub sweeps: u32,
    /// The kinematic viscosity, in cells and substeps.
    pub diffusion: f32,
}

impl Grid {
    pub fn new(fluid: &FluidData, first: &SimulationStep) -> Self {
        let (size, axes) = (fluid.cells, first.transform.matrix3);
        let sides = Vec3::from([axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3A::length)).clamp(SMALLEST, LARGEST);
        let cell = (sides / size.as_vec3()).element_product().cbrt();
        let stretch = sides / size.as_vec3() / cell;

        // The speed of a fall through the whole box, from the fastest source.
        let scale = (sides / fluid.size).max_element();
        let poured = fluid.sources.iter().map(|source| source.velocity.length() * scale).fold(0.0, f32::max);
        let fall = (axes.transpose() * first.gravity).abs().element_sum();
        let cells = (poured * poured + 2.0 * fall).sqrt() * SimulationStep::SECONDS / cell;
        let substeps = (cells / CELLS_IN_A_SUBSTEP).ceil().clamp(1.0, MOST_SUBSTEPS);

        let padded = (size + 1) | 1;
        Self {
            size,
            strides: uvec3(1, padded.x * padded.z, padded.x),
            stretch,
            substeps: substeps as u32,
            sweeps: (size.y / 3).clamp(6, 32),
            diffusion: fluid.viscosity * (first.unit / cell).powi(2) * SimulationStep::SECONDS / substeps,
        }
    }

    /// Those that a pass takes.
    pub fn cell_count(&self) -> u32 {
        self.strides.y * self.size.y
    }

    /// With a layer of padding below and one above.
    pub fn padded_count(&self) -> u32 {
        self.cell_count() + 2 * self.strides.y
    }

    pub fn texture_size(&self) -> UVec2 {
        uvec2(FLUID_WIDTH, self.padded_count().div_ceil(FLUID_WIDTH))
    }

    pub fn substep_seconds(&self) -> f32 {
        SimulationStep::SECONDS / self.substeps as f32
    }

    /// Jacobi's method spreads momentum by a cell each time, so it takes more for a thicker liquid.
    pub fn diffusions(&self) -> u32 {
        if self.diffusion > 0.0 { (8.0 * self.diffusion).ceil().clamp(1.0, 24.0) as u32 } else { 0 }
    }

    /// From the world to cells, for an object with this transform. None if that is flat or not finite.
    pub fn cells_from_world(&self, transform: Affine3A) -> Option<Affine3A> {
        let size = self.size.as_vec3();
        let cells_from_shape = Affine3A::from_mat3_translation(Mat3A::from_diagonal(size).into(), size / 2.0);
        let is_solid = transform.matrix3.determinant().is_normal();
        is_solid.then(|| cells_from_shape * transform.inverse()).filter(Affine3A::is_finite)
    }

    /// Those that never change.
    pub fn params(&self) -> FluidParams {
        FluidParams {
            size: self.size,
            end: self.strides.y + self.cell_count(),
            strides: self.strides,
            stretch: self.stretch,
            // A pressure that starts from the last is stable only if the sweeps leave under a third of its error.
            relaxation: 1.0 + 0.05_f32.powf(1.0 / self.sweeps as f32).min(0.8),
            diffusion: self.diffusion,
            substep_seconds: self.substep_seconds(),
            substeps: self.substeps as f32,
            ..Default::default()
        }
    }
}
