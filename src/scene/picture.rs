use std::fmt;
use std::sync::{Arc, OnceLock};

use super::Color;

/// Rows of sRGB pixels with straight alpha, from the top left. Clones share the pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture(pub(crate) Arc<PictureData>);

pub(crate) struct PictureData {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
    /// What the file that it came from calls it.
    pub name: OnceLock<String>,
}

impl PartialEq for PictureData {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.pixels == other.pixels
    }
}

impl Eq for PictureData {}

impl Picture {
    /// Takes pixels as red, green, blue and alpha.
    ///
    /// # Panics
    /// If there are no pixels, or not `width × height` of them.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Self {
        let wanted = u64::from(width) * u64::from(height);
        assert!(wanted > 0 && pixels.len() as u64 == wanted, "{} pixels for {width} x {height}", pixels.len());
        Self(Arc::new(PictureData { width, height, pixels, name: OnceLock::new() }))
    }

    /// It keeps the first name that it is given.
    pub(crate) fn named(self, name: impl fmt::Display) -> Self {
        self.0.name.get_or_init(|| name.to_string());
        self
    }

    /// Asks `pixel` for the colour at each column and row.
    ///
    /// # Panics
    /// If the width or the height is 0.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self::new(width, height, places.map(|(x, y)| pixel(x, y)).collect())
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
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.0.pixels
    }

    /// One pixel.
    ///
    /// # Panics
    /// If it is outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.width(), "column {x} of {}", self.width());
        self.pixels()[y as usize * self.width() as usize + x as usize]
    }

    /// That of up to 256 of its pixels.
    pub(crate) fn mean_color(&self) -> Color {
        let some = self.pixels().iter().step_by((self.pixels().len() / 256) | 1);
        let linear = |&[red, green, blue, _]: &[u8; 4]| Color::hex(u32::from_be_bytes([0, red, green, blue])).0;
        Color(some.clone().map(linear).sum::<glam::Vec3>() / some.len().max(1) as f32)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({} x {})", self.width(), self.height())
    }
}
