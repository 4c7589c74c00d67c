//! The loop budget for old Mesa. `loop_budget.wgsl` is its other half.
//!
//! Mesa's software adapters before version 26 silently end an invocation's loops after 65,535 iterations in all. There,
//! lighting runs in rounds that each stay under the limit, and kernels set a flag if they were cut short all the same.

use glam::UVec2;

use super::bindings::Resource;
use super::commands::Commands;
use super::gpu::Gpu;
use crate::render::shader::Kernel;
use crate::render::shader::records::Round;

/// The invocations that a software adapter runs as one, and whose iterations count toward one limit.
const LANES: u64 = 8;
/// The most iterations that a node takes, and that a primitive with a cut-out does, for the two sides of eight rays.
const NODE_ITERATIONS: u64 = 5;
const CUTOUT_ITERATIONS: u64 = 20;
/// The most that a billboard's sprite primitive takes, for eight shadow rays.
pub(crate) const SPRITE_PRIMITIVE_ITERATIONS: u64 = 16;

/// What a packet may do in one dispatch, and stay within the adapter's loop limit.
#[derive(Clone, Copy)]
pub(crate) struct LoopBudget {
    /// It may trace this many shadow packets, even if each walks the whole scene.
    pub shadows: u32,
    /// It may start another while it has visited fewer nodes and primitives than this.
    steps: u32,
}

impl LoopBudget {
    pub const UNLIMITED: Self = Self { shadows: u32::MAX, steps: u32::MAX };

    /// For a scene whose whole BVH takes `iterations` to walk, lit by up to `lights` at a time.
    pub fn new(gpu: &Gpu, iterations: u64, has_cutouts: bool, lights: usize) -> Self {
        let Some(limit) = gpu.adapter.loop_limit() else { return Self::UNLIMITED };
        let whole_walk = iterations * if has_cutouts { CUTOUT_ITERATIONS } else { 1 };
        let shadows = (limit / LANES / (whole_walk + lights as u64)).max(1);
        // Half is left for that last shadow packet.
        let steps = limit / LANES / 2 / if has_cutouts { CUTOUT_ITERATIONS } else { NODE_ITERATIONS };
        Self { shadows: shadows as u32, steps: steps as u32 }
    }

    /// The rounds that a batch of lights takes at worst. `casts_shadows` has an item for each of them.
    pub fn rounds_for(self, casts_shadows: impl Iterator<Item = bool> + Clone) -> u32 {
        let shadows = casts_shadows.clone().filter(|&casts| casts).count() as u32;
        // A round that uses up its shadows may leave lights that cast none.
        let ends_unshadowed = casts_shadows.last() == Some(false);
        (shadows + u32::from(ends_unshadowed)).div_ceil(self.shadows).max(1)
    }
}

/// Dispatches a kernel in as many rounds as its budget needs.
pub(crate) struct Rounds(Option<RoundBuffers>);

struct RoundBuffers {
    this_round: wgpu::Buffer,
    progress: wgpu::Buffer,
    workgroups: wgpu::Buffer,
}

impl Rounds {
    /// For dispatches of up to `items`. It makes nothing on an adapter without a loop limit.
    pub fn new(gpu: &mut Gpu, items: UVec2) -> Self {
        Self(gpu.adapter.loop_limit().map(|_| RoundBuffers {
            this_round: gpu.uniform::<Round>("this round"),
            progress:
                gpu.storage(
                    "round progress",
                    size_of::<[u32; 3]>() + items.element_product() as usize * size_of::<u32>(),
                ),
            workgroups: gpu.workgroup_counts("round workgroups"),
        }))
    }

    /// As [`Commands::dispatch`], for round `index`. A kernel that does not run in rounds has only round 0.
    ///
    /// Later rounds are indirect and nearly always empty. The GPU decides that itself, so nothing is read back.
    pub fn dispatch(
        &self,
        commands: &mut Commands<'_>,
        kernel: Kernel,
        items: UVec2,
        resources: &[Resource<'_>],
        budget: LoopBudget,
        index: u32,
    ) {
        let RoundBuffers { this_round, progress, workgroups } = match &self.0 {
            Some(buffers) if kernel.runs_in_rounds(true) => buffers,
            _ => return commands.dispatch(kernel, items, resources),
        };
        commands.write(this_round, &[Round { index, shadows: budget.shadows, steps: budget.steps }]);
        let resources = [resources, &[("this_round", this_round), ("round_progress", progress)]].concat();
        if index == 0 {
            commands.dispatch(kernel, items, &resources);
        } else {
            commands.encoder.copy_buffer_to_buffer(progress, 0, workgroups, 0, workgroups.size());
            commands.encoder.clear_buffer(progress, 0, Some(workgroups.size()));
            commands.dispatch_indirect(kernel, workgroups, &resources);
        }
    }
}

/// A message for the user, if a kernel has been cut short since the last call.
pub(crate) fn take_loop_limit_warning(gpu: &mut Gpu) -> Option<String> {
    let flags = gpu.loop_limit_flags.clone()?;
    let readback = gpu.readback("loop limit flags", flags.size() as usize);
    let mut commands = Commands::new(gpu);
    commands.download(&flags, &readback);
    commands.encoder.clear_buffer(&flags, 0, None);
    let submission = commands.submit();
    let driver = &gpu.adapter.driver;
    gpu.read(&readback, &submission, |bytes| bytes[0] != 0).ok()?.then(|| {
        format!(
            "parts of the picture are black or wrong: the driver, {driver}, gives up where rays pass \
             through very many things. Mesa 26 or later, or a GPU, draws all of it"
        )
    })
}
