use std::ops::Mul;

use glam::Vec3;

/// A colour in linear light. Channels may pass 1 where it stands for a light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color(pub(crate) Vec3);

impl Color {
    /// No light.
    pub const BLACK: Self = Self(Vec3::ZERO);
    /// Full light.
    pub const WHITE: Self = Self(Vec3::ONE);

    /// From channels that are proportional to light.
    pub const fn linear(red: f32, green: f32, blue: f32) -> Self {
        Self(Vec3::new(red, green, blue))
    }

    /// From sRGB channels of 0 to 1, as a colour picker shows them.
    pub fn srgb(red: f32, green: f32, blue: f32) -> Self {
        Self(Vec3::new(red, green, blue).map(linear_from_srgb))
    }

    /// From an sRGB number such as `0xff8800`.
    pub fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
        Self::srgb(red, green, blue)
    }

    /// The red, green and blue channels, in linear light.
    pub fn to_linear(self) -> [f32; 3] {
        self.0.to_array()
    }

    pub(crate) fn to_srgb8(self) -> [u8; 3] {
        self.to_linear().map(|channel| (srgb_from_linear(channel) * 255.0).round() as u8)
    }
}

impl Mul<f32> for Color {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

pub(crate) fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}
