//! The instances of a frame's fluids, and the copying of their voxels to the scene buffer.

use std::ops::Range;

use glam::Affine3A;

use crate::render::build::TlasInstance;
use crate::render::device::{Commands, Gpu, RenderError};
use crate::render::shader::Features;
use crate::render::shader::records::{FluidShape, Instance};
use crate::render::simulate::{FluidSolver, Simulator, Solver};
use crate::render::store::{ResourceCache, SceneBuffer};
use crate::scene::{Fluid, Object};

pub(super) struct Fluids<'a> {
    simulator: &'a Simulator,
    is_path_traced: bool,
    /// Each that is in the frame, and the rows that its voxels go to.
    copies: Vec<(&'a FluidSolver, Range<u32>)>,
}

impl<'a> Fluids<'a> {
    pub fn new(simulator: &'a Simulator, is_path_traced: bool) -> Self {
        Self { simulator, is_path_traced, copies: Vec::new() }
    }

    pub fn instance(
        &mut self,
        gpu: &mut Gpu,
        cache: &mut ResourceCache,
        object: &Object,
        fluid: &Fluid,
    ) -> Result<Option<TlasInstance>, RenderError> {
        let mut instance = match self.simulator.solver_of(object) {
            Some(Solver::Fluid(solver)) => self.of_voxels(gpu, cache, object, solver)?,
            _ => first_block(gpu, cache, object, fluid)?,
        };
        // The block asks for the same kernels, so that the first step compiles no others.
        if let Some(TlasInstance { features, .. }) = &mut instance {
            features.insert(Features::FLUIDS);
            // This makes a path lose light on its way to a thing that is under the surface.
            features.set(Features::LIQUIDS, self.is_path_traced || features.contains(Features::LIQUIDS));
        }
        Ok(instance)
    }

    fn of_voxels(
        &mut self,
        gpu: &mut Gpu,
        cache: &mut ResourceCache,
        object: &Object,
        solver: &'a FluidSolver,
    ) -> Result<Option<TlasInstance>, RenderError> {
        let Some(mut instance) = cache.instance(gpu, object, None)? else { return Ok(None) };
        let size = solver.surface.size;
        let rows = cache.scene_buffer.allocate_rows_for_frame(gpu, size.element_product() as usize)?;
        instance.record.kind = Instance::FLUID;
        instance.record.shape = bytemuck::cast(FluidShape { size, voxels: rows.start });
        // The shortest strides along the diagonal, for each ray of a packet.
        instance.summary.iterations = 16 * size.as_vec3().length() as u64;
        self.copies.push((solver, rows));
        Ok(Some(instance))
    }

    /// The scene buffer must have all the room that the frame's tracing needs.
    pub fn write(&self, commands: &mut Commands<'_>, scene_buffer: &SceneBuffer) -> Result<(), RenderError> {
        for (solver, rows) in &self.copies {
            let voxels = solver.voxels(commands)?;
            scene_buffer.texels.copy_rows(&mut commands.encoder, voxels, rows.clone());
        }
        Ok(())
    }
}

/// Before its first step, a fluid is the plain box that it starts as.
fn first_block(
    gpu: &mut Gpu,
    cache: &mut ResourceCache,
    object: &Object,
    fluid: &Fluid,
) -> Result<Option<TlasInstance>, RenderError> {
    let Some(fill) = fluid.0.fill else { return Ok(None) };
    let block = Affine3A::from_translation(fill.center()) * Affine3A::from_scale(fill.size());
    let transform = object.transform * fluid.0.shape_from_own() * block;
    cache.instance(gpu, &Object { transform, ..object.clone() }, None)
}
