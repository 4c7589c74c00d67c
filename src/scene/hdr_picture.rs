use std::fmt;
use std::sync::Arc;

/// Rows of pixels in linear light, from the top left. They may be far brighter than 1. Clones share the pixels.
#[derive(Clone, PartialEq)]
pub struct HdrPicture(pub(crate) Arc<HdrPictureData>);

#[derive(PartialEq)]
pub(crate) struct HdrPictureData {
    width: u32,
    height: u32,
    pixels: Vec<[f32; 3]>,
}

impl HdrPicture {
    /// Takes pixels as red, green and blue.
    ///
    /// # Panics
    /// If there are no pixels, or not `width × height` of them.
    pub fn new(width: u32, height: u32, pixels: Vec<[f32; 3]>) -> Self {
        let wanted = u64::from(width) * u64::from(height);
        assert!(wanted > 0 && pixels.len() as u64 == wanted, "{} pixels for {width} x {height}", pixels.len());
        Self(Arc::new(HdrPictureData { width, height, pixels }))
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.0.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.0.height
    }

    /// Every pixel, row by row.
    pub fn pixels(&self) -> &[[f32; 3]] {
        &self.0.pixels
    }
}

impl fmt::Debug for HdrPicture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HdrPicture({} x {})", self.width(), self.height())
    }
}
