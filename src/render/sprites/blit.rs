//! The `blit` pass: primitives are binned, and drawn in the tiles that they touch.

use glam::Vec4;

use super::bins::{Bins, TILE_SIDE};
use crate::render::device::{Commands, Gpu, RenderError, Resource, Texture};
use crate::render::shader::Kernel;
use crate::render::shader::records::{Bin, BlitParams, SpritePrimitive, TILES_PER_WORKGROUP};
use crate::render::store::SceneBuffer;

/// What a primitive in one tile counts for in the work budget: its 64 pixels, each far cheaper than a ray.
const RAYS_PER_ENTRY: u64 = 8;

pub(super) struct Blit<'a> {
    pub kernel: Kernel,
    pub canvas: &'a Texture,
    pub atlas: Option<&'a Texture>,
    /// As in `BlitParams`.
    pub foreground: Vec4,
    pub background: Vec4,
}

pub(super) struct BlitBuffers {
    params: wgpu::Buffer,
    bins: wgpu::Buffer,
    entries: wgpu::Buffer,
    primitives: wgpu::Buffer,
}

impl BlitBuffers {
    pub fn new(gpu: &mut Gpu) -> Self {
        let [bins, entries, primitives] = ["bins", "entries", "primitives"].map(|label| gpu.storage(label, 1 << 16));
        Self { params: gpu.uniform::<BlitParams>("blit"), bins, entries, primitives }
    }

    /// The primitives are from front to back. Those that are off the canvas are removed.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        scene_buffer: &SceneBuffer,
        blit: &Blit<'_>,
        primitives: &mut Vec<SpritePrimitive>,
    ) -> Result<(), RenderError> {
        let Bins { bins, entries } = Bins::new(primitives, blit.canvas.size() / TILE_SIDE)?;
        commands.write_growing(&mut self.bins, "bins", &bins);
        commands.write_growing(&mut self.entries, "entries", &entries);
        commands.write_growing(&mut self.primitives, "primitives", primitives);
        let mut resources: Vec<Resource<'_>> = vec![
            ("params", &self.params),
            ("bins", &self.bins),
            ("entries", &self.entries),
            ("primitives", &self.primitives),
            ("scene_buffer", &scene_buffer.texels),
            ("canvas", blit.canvas),
        ];
        if let Some(atlas) = blit.atlas {
            resources.push(("atlas", atlas));
        }
        let mut first_bin = 0;
        while let Some(first) = bins.get(first_bin) {
            let rays_up_to = |last: &Bin| u64::from(last.end - first.first) * RAYS_PER_ENTRY;
            let budget = commands.gpu.work_budget.rays();
            let count = bins[first_bin..].partition_point(|bin| rays_up_to(bin) <= budget).max(1);
            let end = first_bin + count;
            commands.reserve(rays_up_to(&bins[end - 1]))?;
            let params = BlitParams {
                foreground: blit.foreground.into(),
                background: blit.background.into(),
                first_bin: first_bin as u32,
                end_of_bins: end as u32,
                padding: [0; 2],
            };
            commands.write(&self.params, &[params]);
            commands.dispatch_groups(blit.kernel, (count as u32).div_ceil(TILES_PER_WORKGROUP), &resources);
            first_bin = end;
        }
        Ok(())
    }
}
