//! The scene buffer: what holds every record of a scene, and the allocation of its texels.

use std::ops::Range;

use range_alloc::RangeAllocator;

use super::texel_store::TexelStore;
use crate::render::build::NodeFormat;
use crate::render::device::{Commands, Gpu, RenderError};
use crate::render::shader::records::{NONE, SCENE_BUFFER_WIDTH as WIDTH, Texel};

const FIRST_HEIGHT: u32 = 8;
/// Just under 2 GiB, past which a signed 32-bit offset would overflow.
const MOST_ROWS: u32 = 16_383;

pub(crate) struct SceneBuffer {
    pub texels: TexelStore,
    pub node_format: NodeFormat,
    allocator: RangeAllocator<u32>,
    /// What only the frame that is being recorded uses.
    for_frame: Vec<Range<u32>>,
}

impl SceneBuffer {
    pub fn new(gpu: &mut Gpu) -> Self {
        let node_format = NodeFormat::of(gpu.target().kernels);
        Self {
            texels: TexelStore::new(gpu, FIRST_HEIGHT),
            node_format,
            allocator: RangeAllocator::new(node_format.align(NONE as usize + 1) as u32..WIDTH * FIRST_HEIGHT),
            for_frame: Vec::new(),
        }
    }

    /// Finds room for at least one texel, where a node may start. It grows if it must.
    pub fn allocate(&mut self, gpu: &mut Gpu, length: usize) -> Result<Range<u32>, RenderError> {
        let most_rows = most_rows(gpu);
        let too_large = RenderError::SceneTooLarge { limit: u64::from(most_rows * WIDTH) * size_of::<Texel>() as u64 };
        let room = u32::try_from(self.node_format.align(length.max(1))).map_err(|_| too_large.clone())?;
        let range = self.allocator.allocate_range(room).or_else(|_| {
            if room < most_rows * WIDTH {
                self.grow(gpu, room as usize);
            }
            self.allocator.allocate_range(room)
        });
        let start = range.map_err(|_| too_large)?.start;
        Ok(start..start + length.max(1) as u32)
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

    /// Finds room for `before` texels, and then for `length` in whole rows, for [`TexelStore::copy_rows`].
    /// Gives all of it, and those rows.
    pub fn allocate_rows(&mut self, gpu: &mut Gpu, before: u32, length: usize) -> Result<[Range<u32>; 2], RenderError> {
        let length = length.next_multiple_of(WIDTH as usize);
        let all = self.allocate(gpu, (before + WIDTH) as usize + length)?;
        let start = (all.start + before).next_multiple_of(WIDTH);
        Ok([all, start..start + length as u32])
    }

    /// As [`Self::allocate_for_frame`], in whole rows.
    pub fn allocate_rows_for_frame(&mut self, gpu: &mut Gpu, length: usize) -> Result<Range<u32>, RenderError> {
        let [all, rows] = self.allocate_rows(gpu, 0, length)?;
        self.for_frame.push(all);
        Ok(rows)
    }

    /// Nothing may be allocated from now until the frame is submitted: [`Self::write`] would go ahead of it.
    pub fn end_frame(&mut self) {
        while let Some(range) = self.for_frame.pop() {
            self.free(range);
        }
    }

    /// Adds at least `length` texels, as far as the adapter allows.
    fn grow(&mut self, gpu: &mut Gpu, length: usize) {
        let had = self.texels.rows() as usize;
        let wanted = had + length.div_ceil(WIDTH as usize).max(had / 2) + FIRST_HEIGHT as usize;
        let rows = wanted.min(most_rows(gpu) as usize) as u32;
        if rows as usize == had {
            return;
        }
        self.texels.grow(gpu, rows);
        self.allocator.grow_to(WIDTH * rows);
    }

    /// The queue runs in order, so frames in flight are done before the texels are written again.
    pub fn free(&mut self, range: Range<u32>) {
        self.allocator.free_range(range.start..self.node_format.align(range.end as usize) as u32);
    }

    /// Writes records that stay.
    pub fn write(&self, gpu: &Gpu, address: u32, texels: &[Texel]) {
        self.texels.write(gpu, address, texels);
    }

    /// Writes one frame's records, without making a buffer.
    pub fn write_for_frame(&self, commands: &mut Commands<'_>, address: u32, texels: &[Texel]) {
        self.texels.write_for_frame(commands, address, texels);
    }

    #[cfg(test)]
    pub fn texels_in_use(&self) -> u32 {
        self.allocator.allocated_ranges().map(|range| range.end - range.start).sum()
    }
}

fn most_rows(gpu: &Gpu) -> u32 {
    gpu.device.limits().max_texture_dimension_2d.min(MOST_ROWS)
}
