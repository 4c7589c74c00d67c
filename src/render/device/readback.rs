//! Reading a picture back from the GPU.

use glam::UVec2;

use super::commands::Commands;
use super::error::RenderError;
use super::texture::Texture;
use crate::scene::{HdrPicture, Picture};

/// It keeps its buffer from one picture to the next.
#[derive(Default)]
pub(crate) struct PictureReadback(Option<wgpu::Buffer>);

impl PictureReadback {
    /// Ends the frame that `commands` has recorded, and waits for the top left `size` of its picture.
    pub fn read(&mut self, commands: Commands<'_>, picture: &Texture, size: UVec2) -> Result<Picture, RenderError> {
        Ok(Picture::new(size.x, size.y, self.pixels(commands, picture, size, |pixel: [u8; 4]| pixel)?))
    }

    /// The same for a table whose texels start with three floats.
    pub fn read_hdr(
        &mut self,
        commands: Commands<'_>,
        table: &Texture,
        size: UVec2,
    ) -> Result<HdrPicture, RenderError> {
        let bytes = size_of::<[f32; 4]>() as u64 * u64::from(table.size().x.next_multiple_of(16) * table.size().y);
        if bytes > commands.gpu.device.limits().max_buffer_size {
            return Err(RenderError::Invalid(format!(
                "this adapter cannot read back {} x {} HDR pixels",
                size.x, size.y
            )));
        }
        let radiance = |texel: [u8; 16]| bytemuck::pod_read_unaligned(&texel[..12]);
        Ok(HdrPicture::new(size.x, size.y, self.pixels(commands, table, size, radiance)?))
    }

    fn pixels<const BYTES: usize, T>(
        &mut self,
        mut commands: Commands<'_>,
        picture: &Texture,
        size: UVec2,
        decode: impl Fn([u8; BYTES]) -> T,
    ) -> Result<Vec<T>, RenderError> {
        let stride = (picture.size().x * BYTES as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let length = stride as usize * picture.size().y as usize;
        self.0.take_if(|buffer| buffer.size() < length as u64);
        let readback = self.0.get_or_insert_with(|| commands.gpu.readback("picture", length));
        commands.download_texture(picture, readback, stride);
        let submission = commands.submit();
        commands.gpu.read(readback, &submission, |bytes| {
            let mut pixels = Vec::with_capacity(size.element_product() as usize);
            for row in bytes.chunks(stride as usize).take(size.y as usize) {
                pixels.extend(row.as_chunks().0[..size.x as usize].iter().copied().map(&decode));
            }
            pixels
        })
    }
}
