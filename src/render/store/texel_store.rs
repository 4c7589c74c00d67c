//! The scene buffer's memory, in rows of texels: a storage buffer or a texture, as the kernels expect.

use std::ops::Range;

use glam::UVec2;

use crate::render::device::{Bindable, Commands, Gpu, Texture, extent, rows_of};
use crate::render::shader::Target;
use crate::render::shader::records::{SCENE_BUFFER_WIDTH as WIDTH, Texel};

pub(crate) enum TexelStore {
    Buffer(wgpu::Buffer),
    Texture(Texture),
}

impl TexelStore {
    pub(super) fn new(gpu: &mut Gpu, rows: u32) -> Self {
        let (size, limits) = (bytes(rows * WIDTH), gpu.device.limits());
        // Some adapters bind no buffer over 128 MiB, but a texture of many times that.
        if !gpu.target().has_scene_texture && size > limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
        {
            gpu.set_target(Target { has_scene_texture: true, ..gpu.target() });
        }
        if gpu.target().has_scene_texture {
            Self::Texture(gpu.table("scene buffer", UVec2::new(WIDTH, rows)))
        } else {
            Self::Buffer(gpu.storage("scene buffer", size as usize))
        }
    }

    pub(super) fn rows(&self) -> u32 {
        match self {
            Self::Buffer(buffer) => (buffer.size() / bytes(WIDTH)) as u32,
            Self::Texture(texture) => texture.size().y,
        }
    }

    pub(super) fn grow(&mut self, gpu: &mut Gpu, rows: u32) {
        let old = std::mem::replace(self, Self::new(gpu, rows));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        match (&old, &*self) {
            (Self::Buffer(buffer), _) => self.copy_rows(&mut encoder, buffer, 0..old.rows() * WIDTH),
            (Self::Texture(old), Self::Texture(new)) => {
                encoder.copy_texture_to_texture(old.at(UVec2::ZERO), new.at(UVec2::ZERO), extent(old.size()));
            }
            (Self::Texture(_), Self::Buffer(_)) => unreachable!("a texture grows into a texture"),
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// Fills whole rows from the start of a buffer, for the dispatches that follow.
    pub fn copy_rows(&self, encoder: &mut wgpu::CommandEncoder, source: &wgpu::Buffer, texels: Range<u32>) {
        let length = texels.end - texels.start;
        match self {
            Self::Buffer(buffer) => {
                encoder.copy_buffer_to_buffer(source, 0, buffer, bytes(texels.start), bytes(length))
            }
            Self::Texture(texture) => {
                let source = wgpu::TexelCopyBufferInfo { buffer: source, layout: rows_of(bytes(WIDTH) as u32) };
                let [origin, size] = [UVec2::new(0, texels.start / WIDTH), UVec2::new(WIDTH, length / WIDTH)];
                encoder.copy_buffer_to_texture(source, texture.at(origin), extent(size));
            }
        }
    }

    pub(super) fn write(&self, gpu: &Gpu, address: u32, texels: &[Texel]) {
        match self {
            Self::Buffer(buffer) => gpu.queue.write_buffer(buffer, bytes(address), bytemuck::cast_slice(texels)),
            Self::Texture(texture) => {
                for (origin, row) in rows(address, texels) {
                    let (bytes, size) = (bytemuck::cast_slice(row), extent(UVec2::new(row.len() as u32, 1)));
                    gpu.queue.write_texture(texture.at(origin), bytes, rows_of(bytes.len() as u32), size);
                }
            }
        }
    }

    /// It goes a row at a time, in pieces of a size that the staging belt can use again.
    pub(super) fn write_for_frame(&self, commands: &mut Commands<'_>, address: u32, texels: &[Texel]) {
        for (origin, row) in rows(address, texels) {
            match self {
                Self::Buffer(buffer) => commands.write_at(buffer, bytes(origin.y * WIDTH + origin.x), row),
                Self::Texture(texture) => commands.write_texels(texture, origin, row),
            }
        }
    }
}

impl Bindable for TexelStore {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.binding(),
            Self::Texture(texture) => texture.binding(),
        }
    }
}

fn bytes(texels: u32) -> u64 {
    u64::from(texels) * size_of::<Texel>() as u64
}

/// Cuts a run of texels where it passes from one row to the next.
fn rows(mut address: u32, mut texels: &[Texel]) -> impl Iterator<Item = (UVec2, &[Texel])> {
    std::iter::from_fn(move || {
        let origin = UVec2::new(address % WIDTH, address / WIDTH);
        let (row, rest) = texels.split_at(texels.len().min((WIDTH - origin.x) as usize));
        (address, texels) = (address + row.len() as u32, rest);
        (!row.is_empty()).then_some((origin, row))
    })
}
