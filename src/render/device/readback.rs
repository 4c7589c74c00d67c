//! Reading a picture back from the GPU.

use glam::UVec2;

use super::commands::Commands;
use super::error::RenderError;
use super::texture::Texture;
use crate::scene::Picture;

/// It keeps its buffer from one picture to the next.
#[derive(Default)]
pub(crate) struct PictureReadback(Option<wgpu::Buffer>);

impl PictureReadback {
    /// Ends the frame that `commands` has recorded, and waits for the top left `size` of its picture.
    pub fn read(&mut self, mut commands: Commands<'_>, picture: &Texture, size: UVec2) -> Result<Picture, RenderError> {
        let stride = (picture.size().x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let length = stride as usize * picture.size().y as usize;
        self.0.take_if(|buffer| buffer.size() < length as u64);
        let readback = self.0.get_or_insert_with(|| commands.gpu.readback("picture", length));
        commands.download_texture(picture, readback, stride);
        let submission = commands.submit();
        commands.gpu.read(readback, &submission, |bytes| {
            let rows = bytes.chunks(stride as usize).take(size.y as usize);
            let rows: Vec<_> = rows.map(|row| &row.as_chunks().0[..size.x as usize]).collect();
            Picture::new(size.x, size.y, rows.concat())
        })
    }
}
