//! What a picture is shown on.

use crate::scene::Color;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Paper {
    /// What takes the place of the sky, and lies under what is clear.
    pub background: Option<Background>,
    /// Whether the terminal's own colours are dark on light.
    pub is_light: bool,
    /// Whether every 3D scene in ASCII is a drawing, and not only one whose view asks.
    pub takes_line_art: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "they are the values of a flag"))]
pub enum Background {
    Color(Color),
    /// The terminal's own colour.
    Terminal,
    /// The same, but cells that are painted stay clear.
    Transparent,
}

impl Paper {
    /// In sRGB, the terminal's own text and background.
    pub fn default_colors(self) -> [[u8; 3]; 2] {
        if self.is_light { [[0; 3], [255; 3]] } else { [[255; 3], [0; 3]] }
    }
}
