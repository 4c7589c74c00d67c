//! The scene buffer: the texture that holds every record of a scene, and the allocation of its texels.

use std::ops::Range;

use glam::UVec2;
use range_alloc::RangeAllocator;

use crate::render::device::{Commands, Gpu, RenderError, Texture, extent, rows_of};
use crate::render::shader::records::{NONE, SCENE_BUFFER_WIDTH as WIDTH, Texel};

const FIRST_HEIGHT: u32 = 8;
/// Just under 2 GiB, past which a signed 32-bit offset would overflow.
const MOST_ROWS: u32 = 16_383;

pub(crate) struct SceneBuffer {
    pub texture: Texture,
    allocator: RangeAllocator<u32>,
    /// What only the frame that is being recorded uses.
    for_frame: Vec<Range<u32>>,
}

impl SceneBuffer {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            texture: gpu.table("scene buffer", UVec2::new(WIDTH, FIRST_HEIGHT)),
            allocator: RangeAllocator::new(NONE + 1..WIDTH * FIRST_HEIGHT),
            for_frame: Vec::new(),
        }
    }

    /// Finds room for at least one texel, growing the texture if it must.
    pub fn allocate(&mut self, gpu: &mut Gpu, length: usize) -> Result<Range<u32>, RenderError> {
        let most_rows = most_rows(gpu);
        let too_large = RenderError::SceneTooLarge { limit: u64::from(most_rows * WIDTH) * size_of::<Texel>() as u64 };
        let length = u32::try_from(length.max(1)).map_err(|_| too_large.clone())?;
        if let Ok(range) = self.allocator.allocate_range(length) {
            return Ok(range);
        }
        if length < most_rows * WIDTH {
            self.grow(gpu, length as usize);
        }
        self.allocator.allocate_range(length).map_err(|_| too_large)
    }

    /// Grows now, if there is not room for this many texels in all.
    pub fn reserve(&mut self, gpu: &mut Gpu, length: usize) {
        if let Some(lacking @ 1..) = length.checked_sub(self.allocator.total_available() as usize) {
            self.grow(gpu, lacking);
        }
    }

    /// As [`Self::allocate`], for texels that are free again after [`Self::end_frame`]. Gives the first.
    pub fn allocate_for_frame(&mut self, gpu: &mut Gpu, length: usize) -> Result<u32, RenderError> {
        let range = self.allocate(gpu, length)?;
        self.for_frame.push(range.clone());
        Ok(range.start)
    }

    /// As [`Self::allocate_for_frame`], in whole rows, for [`Self::copy_rows`].
    pub fn allocate_rows_for_frame(&mut self, gpu: &mut Gpu, length: usize) -> Result<Range<u32>, RenderError> {
        let length = length.next_multiple_of(WIDTH as usize);
        let start = self.allocate_for_frame(gpu, length + WIDTH as usize)?.next_multiple_of(WIDTH);
        Ok(start..start + length as u32)
    }

    /// Fills whole rows from the start of a buffer, for the dispatches that follow.
    pub fn copy_rows(&self, commands: &mut Commands<'_>, buffer: &wgpu::Buffer, texels: Range<u32>) {
        let source = wgpu::TexelCopyBufferInfo { buffer, layout: rows_of(WIDTH * size_of::<Texel>() as u32) };
        let [origin, size] = [UVec2::new(0, texels.start / WIDTH), UVec2::new(WIDTH, texels.len() as u32 / WIDTH)];
        commands.encoder.copy_buffer_to_texture(source, self.texture.at(origin), extent(size));
    }

    /// Nothing may be allocated from now until the frame is submitted: [`Self::write`] would go ahead of it.
    pub fn end_frame(&mut self) {
        self.for_frame.drain(..).for_each(|range| self.allocator.free_range(range));
    }

    /// Adds at least `length` texels, as far as the adapter allows.
    fn grow(&mut self, gpu: &mut Gpu, length: usize) {
        let had = self.texture.size().y as usize;
        let wanted = had + length.div_ceil(WIDTH as usize).max(had / 2) + FIRST_HEIGHT as usize;
        let rows = wanted.min(most_rows(gpu) as usize) as u32;
        if rows as usize == had {
            return;
        }
        let old = std::mem::replace(&mut self.texture, gpu.table("scene buffer", UVec2::new(WIDTH, rows)));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(old.at(UVec2::ZERO), self.texture.at(UVec2::ZERO), extent(old.size()));
        gpu.queue.submit([encoder.finish()]);
        self.allocator.grow_to(WIDTH * rows);
    }

    /// The queue runs in order, so frames in flight are done before the texels are written again.
    pub fn free(&mut self, range: Range<u32>) {
        self.allocator.free_range(range);
    }

    /// Writes records that stay.
    pub fn write(&self, gpu: &Gpu, address: u32, texels: &[Texel]) {
        for (origin, row) in rows(address, texels) {
            let (bytes, size) = (bytemuck::cast_slice(row), extent(UVec2::new(row.len() as u32, 1)));
            gpu.queue.write_texture(self.texture.at(origin), bytes, rows_of(bytes.len() as u32), size);
        }
    }

    /// Writes one frame's records, without making a buffer.
    pub fn write_for_frame(&self, commands: &mut Commands<'_>, address: u32, texels: &[Texel]) {
        for (origin, row) in rows(address, texels) {
            commands.write_texels(&self.texture, origin, row);
        }
    }

    #[cfg(test)]
    pub fn texels_in_use(&self) -> u32 {
        self.allocator.allocated_ranges().map(|range| range.end - range.start).sum()
    }
}

fn most_rows(gpu: &Gpu) -> u32 {
    gpu.device.limits().max_texture_dimension_2d.min(MOST_ROWS)
}

/// Cuts a run of texels where it passes from one row of the texture to the next.
fn rows(mut address: u32, mut texels: &[Texel]) -> impl Iterator<Item = (UVec2, &[Texel])> {
    std::iter::from_fn(move || {
        let origin = UVec2::new(address % WIDTH, address / WIDTH);
        let (row, rest) = texels.split_at(texels.len().min((WIDTH - origin.x) as usize));
        (address, texels) = (address + row.len() as u32, rest);
        (!row.is_empty()).then_some((origin, row))
    })
}
