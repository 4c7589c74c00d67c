//! What a drawing needs to know of a whole picture, where the G-buffer holds only a tile. See `drawing/guide.wgsl`.

use glam::UVec2;

use crate::render::device::{Commands, Texture};

#[derive(Clone)]
pub(crate) struct Guides {
    pub texels: Texture,
    pub tone_sums: wgpu::Buffer,
}

impl Guides {
    /// Those in `slot`, unless they are of another size, with nothing summed yet.
    pub(super) fn start<'a>(slot: &'a mut Option<Self>, commands: &mut Commands<'_>, size: UVec2) -> &'a Self {
        slot.take_if(|guides| guides.texels.size() != size);
        let guides = slot.get_or_insert_with(|| Self {
            texels: commands.gpu.table("guides", size),
            tone_sums: commands.gpu.storage("tone sums", size_of::<[u32; 4]>()),
        });
        commands.write(&guides.tone_sums, &[0_u32; 4]);
        guides
    }
}
