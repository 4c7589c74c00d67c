//! A 2D texture with its view, and the arguments of copies.

use glam::UVec2;

#[derive(Clone)]
pub(crate) struct Texture {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Texture {
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.texture.width(), self.texture.height())
    }

    pub fn at(&self, origin: UVec2) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x: origin.x, y: origin.y, z: 0 };
        wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() }
    }
}

pub(crate) fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

pub(crate) fn rows_of(bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(bytes), rows_per_image: None }
}
