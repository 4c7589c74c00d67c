//! Frames that wait on disk until their palette is known.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Cursor, Read, Seek, Write};

use glam::UVec2;

use super::region::Region;

/// What changed in a frame.
pub(super) struct Patch {
    pub time: f64,
    pub region: Region,
    pub pixels: Vec<[u8; 3]>,
}

/// Each patch is its time, its corner and its length, and then a PNG that is quick to make.
pub(super) struct Spool {
    file: BufWriter<File>,
    pub count: u32,
}

impl Spool {
    /// The file has no name, so nothing is left of it however the program ends.
    pub fn new() -> io::Result<Self> {
        let explain =
            |error: io::Error| io::Error::new(error.kind(), format!("no temporary file could be made: {error}"));
        Ok(Self { file: BufWriter::new(tempfile::tempfile().map_err(explain)?), count: 0 })
    }

    pub fn push(&mut self, Patch { time, region, pixels }: &Patch) -> io::Result<()> {
        let mut packed = Vec::new();
        let mut encoder = png::Encoder::new(&mut packed, region.size.x, region.size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fastest);
        encoder.write_header()?.write_image_data(pixels.as_flattened())?;
        let heading = [time.to_bits(), region.corner.x.into(), region.corner.y.into(), packed.len() as u64];
        self.count += 1;
        self.file.write_all(bytemuck::bytes_of(&heading)).and_then(|()| self.file.write_all(&packed))
    }

    pub fn into_patches(self) -> io::Result<impl Iterator<Item = io::Result<Patch>>> {
        let mut file = BufReader::new(self.file.into_inner()?);
        file.rewind()?;
        Ok((0..self.count).map(move |_| {
            let mut heading = [0_u64; 4];
            file.read_exact(bytemuck::bytes_of_mut(&mut heading))?;
            let [time, left, top, length] = heading;
            let mut packed = vec![0; length as usize];
            file.read_exact(&mut packed)?;
            let mut decoder =
                png::Decoder::new_with_limits(Cursor::new(packed), png::Limits { bytes: usize::MAX }).read_info()?;
            let region = Region { corner: UVec2::new(left as u32, top as u32), size: decoder.info().size().into() };
            let mut pixels = vec![[0; 3]; region.size.element_product() as usize];
            decoder.next_frame(pixels.as_flattened_mut())?;
            Ok(Patch { time: f64::from_bits(time), region, pixels })
        }))
    }
}
