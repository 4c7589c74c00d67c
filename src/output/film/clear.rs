//! An animated PNG that keeps its alpha.

use std::io::{self, Write};

use glam::UVec2;

use super::codecs::set_delay;
use crate::scene::Picture;

/// Each frame is whole and in full colour, since it has to clear what the last one drew.
pub struct ClearApng<W: Write>(png::Writer<W>);

impl<W: Write> ClearApng<W> {
    pub fn new(writer: W, size: UVec2, frames: u32) -> io::Result<Self> {
        let mut encoder = png::Encoder::new(writer, size.x, size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_animated(frames, 0)?;
        Ok(Self(encoder.write_header()?))
    }

    /// Adds the frame that shows from the first time to the second.
    pub fn add(&mut self, times: [f64; 2], picture: &Picture) -> io::Result<()> {
        set_delay(&mut self.0, times)?;
        Ok(self.0.write_image_data(picture.pixels().as_flattened())?)
    }

    pub fn finish(self) -> io::Result<()> {
        Ok(self.0.finish()?)
    }
}
