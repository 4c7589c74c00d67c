//! From the solid things of a scene to a picture.

use glam::UVec2;

use super::RenderError;
use super::bender::Bender;
use super::commands::Commands;
use super::gpu::{Gpu, Texture};
use super::kernel::Kernel;
use super::lights::Allowance;
use super::picker::{Pick, Picker};
use super::records;
use super::residents::Residents;
use super::shot::{PACKET_SIZE, Shot};
use super::world::World;
use crate::scene::{Scene, Show};

/// The most pixels in one dispatch. It bounds both its time and the memory between passes.
const TILE_PIXELS: u32 = 1 << 18;

/// What the passes hand each other, for pictures of one size. All but the picture hold one tile.
struct Targets {
    places: Texture,
    looks: Texture,
    radiance: wgpu::Buffer,
    sums: wgpu::Buffer,
    progress: wgpu::Buffer,
    picture: Texture,
}

impl Targets {
    fn new(gpu: &mut Gpu, size: UVec2) -> Self {
        let tile = UVec2::new(size.x, size.y.min(TILE_PIXELS / size.x / PACKET_SIZE.y * PACKET_SIZE.y));
        let [places, looks] = ["places", "looks"].map(|label| gpu.table(label, tile));
        let [radiance, sums] =
            ["radiance", "sums"].map(|label| gpu.storage(label, tile.element_product() as usize * 16));
        let progress =
            gpu.storage("progress", (3 + (tile / PACKET_SIZE).element_product() as usize) * size_of::<u32>());
        Self { places, looks, radiance, sums, progress, picture: gpu.picture("picture", size) }
    }

    /// The origin and size of each tile: bands, from the top down.
    fn tiles(&self) -> impl Iterator<Item = (UVec2, UVec2)> {
        let (tile, height) = (self.places.size(), self.picture.size().y);
        (0..height).step_by(tile.y as usize).map(move |top| (UVec2::new(0, top), tile.with_y(tile.y.min(height - top))))
    }
}

pub(super) struct Tracer {
    pub shadow_ray_count: wgpu::Buffer,
    bender: Bender,
    view: wgpu::Buffer,
    slice: wgpu::Buffer,
    next_round: wgpu::Buffer,
    targets: Targets,
    outlined: Option<Texture>,
    picker: Option<Picker>,
}

impl Tracer {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            shadow_ray_count: gpu.storage("shadow ray count", size_of::<u32>()),
            bender: Bender::new(gpu),
            view: gpu.uniform::<records::View>("view"),
            slice: gpu.uniform::<records::Slice>("slice"),
            next_round: gpu.workgroup_counts("next round"),
            targets: Targets::new(gpu, PACKET_SIZE),
            outlined: None,
            picker: None,
        }
    }

    /// Records the shot. The picture may be a little larger than it, to hold whole packets.
    pub fn trace(
        &mut self,
        commands: &mut Commands<'_>,
        residents: &mut Residents,
        scene: &Scene,
        shot: &Shot,
    ) -> Result<&Texture, RenderError> {
        let padded = shot.padded_size();
        if self.targets.picture.size() != padded {
            self.targets = Targets::new(commands.gpu, padded);
        }
        let world = World::upload(commands, residents, &mut self.bender, scene, shot)?;
        commands.gpu.pipelines.prepare([Kernel::Trace(world.traversal), shading_kernel(&world, shot)]);
        commands.write(&self.view, &[world.view]);
        let outlined = shot.has_outlines.then(|| commands.gpu.canvas_in(&mut self.outlined, padded).clone());

        let slices = self.targets.tiles().flat_map(|tile| (0..shot.samples).map(move |sample| (tile, sample)));
        for (index, ((origin, size), sample_index)) in slices.enumerate() {
            if index > 0 {
                commands.submit_part()?;
            }
            let (jitter, counts_rays) = (shot.jitter(sample_index), commands.profiler.is_some().into());
            let slice = records::Slice { origin, size, jitter, sample_index, counts_rays, ..Default::default() };
            self.record_slice(commands, &residents.heap.texture, &world, shot, slice);
            if let Some(outlined) = outlined.as_ref().filter(|_| sample_index + 1 == shot.samples) {
                let Targets { places, looks, picture, .. } = &self.targets;
                let [places, looks, plain, outlined] = &[places, looks, picture, outlined].map(Texture::binding);
                let [view, slice] = &[&self.view, &self.slice].map(wgpu::Buffer::as_entire_binding);
                let kernel = Kernel::Outline { is_colorless: shot.is_colorless };
                commands.dispatch(kernel, size / PACKET_SIZE, &[view, slice, places, looks, plain, outlined]);
            }
        }
        Ok(self.outlined.as_ref().filter(|_| shot.has_outlines).unwrap_or(&self.targets.picture))
    }

    /// Uploads a scene, and starts on the one kernel that it is sure to need.
    pub fn prepare(
        &mut self,
        mut commands: Commands<'_>,
        residents: &mut Residents,
        scene: &Scene,
        shot: &Shot,
    ) -> Result<(), RenderError> {
        let world = World::upload(&mut commands, residents, &mut self.bender, scene, shot)?;
        commands.gpu.pipelines.prepare((!scene.environment.has_console_ramp).then_some(Kernel::Trace(world.traversal)));
        commands.submit();
        Ok(())
    }

    pub fn pick(
        &mut self,
        mut commands: Commands<'_>,
        residents: &mut Residents,
        scene: &Scene,
        shot: &Shot,
        pixel: UVec2,
    ) -> Result<Option<Pick>, RenderError> {
        let world = World::upload(&mut commands, residents, &mut self.bender, scene, shot)?;
        let picker = self.picker.get_or_insert_with(|| Picker::new(commands.gpu));
        commands.write(&self.view, &[records::View { report: records::View::PICK, ..world.view }]);
        commands.write(&self.slice, &[Picker::slice(pixel)]);
        let [view, slice] = &[&self.view, &self.slice].map(wgpu::Buffer::as_entire_binding);
        let [heap, places, reports] = &[&residents.heap.texture, &picker.places, &picker.reports].map(Texture::binding);
        commands.dispatch(Kernel::Trace(world.traversal), UVec2::ONE, &[view, slice, heap, places, reports]);
        picker.read(commands, &world, shot, pixel)
    }

    /// The passes of a frame, for one sample of one tile.
    fn record_slice(
        &self,
        commands: &mut Commands<'_>,
        heap: &Texture,
        world: &World,
        shot: &Shot,
        this: records::Slice,
    ) {
        let Targets { places, looks, radiance, sums, progress, picture } = &self.targets;
        let [heap, places, looks, picture] = &[heap, places, looks, picture].map(Texture::binding);
        let [view, slice, radiance, sums, ray_count, progress] =
            &[&self.view, &self.slice, radiance, sums, &self.shadow_ray_count, progress]
                .map(wgpu::Buffer::as_entire_binding);
        let (packets, kernel) = (this.size / PACKET_SIZE, shading_kernel(world, shot));
        let (items, resources): (_, &[_]) = match kernel {
            Kernel::Light { .. } => {
                (packets, &[view, slice, heap, places, looks, radiance, sums, picture, ray_count, progress])
            }
            Kernel::Console(_) => (packets, &[view, slice, heap, places, looks, radiance, picture]),
            Kernel::Mask(_) => (packets, &[view, slice, heap, places, looks, picture]),
            _ => (this.size, &[view, slice, places, looks, picture]),
        };
        let Allowance { shadows: shadows_a_round, steps: steps_a_round } = world.allowance;

        commands.write(&self.slice, &[this]);
        commands.dispatch(Kernel::Trace(world.traversal), packets, &[view, slice, heap, places, looks]);
        for (index, batch) in world.batches.iter().enumerate() {
            let (lights, is_last_batch) = (batch.addresses, (index + 1 == world.batches.len()).into());
            let this = records::Slice { lights, is_last_batch, shadows_a_round, steps_a_round, ..this };
            commands.write(&self.slice, &[records::Slice { is_first_batch: (index == 0).into(), ..this }]);
            commands.dispatch(kernel, items, resources);
            // These are nearly always empty, and the GPU says so itself: nothing is read back.
            for round in 1..batch.rounds {
                commands.take_workgroup_counts(&self.targets.progress, &self.next_round);
                commands.write(&self.slice, &[records::Slice { round, ..this }]);
                commands.dispatch_counted(kernel, &self.next_round, resources);
            }
        }
    }
}

/// What follows `trace`.
fn shading_kernel(world: &World, shot: &Shot) -> Kernel {
    let traversal = world.shadow_traversal;
    match shot.show {
        Show::Color if shot.is_console => Kernel::Console(traversal),
        Show::Color => Kernel::Light { traversal, batched: world.is_batched, averages: shot.samples > 1 },
        Show::Shadows => Kernel::Mask(traversal),
        show => Kernel::Inspect(show),
    }
}
