use std::fmt;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec3};

use super::stencil::{ROLES, Stencil, role_of};
use crate::scene::{Color, Picture};

/// The colours of a stencil's roles. A role that it leaves out is clear.
/// Clones are cheap, and share one row on the GPU, whatever the hues and states that it is drawn in.
///
/// ```
/// use glyphray::glam::ivec2;
/// use glyphray::{Color, Palette};
///
/// let beetle = Palette::new()
///     .with_color('e', Color::BLACK)
///     .with_hsl('s', 0.0, 0.6, 0.4)
///     .with_hsl('h', 0.05, 0.7, 0.65)
///     .with_pattern('s', 'h', ivec2(1, 1), 3);
/// ```
///
/// # Panics
/// Each `with_` method does if a role is not a printable ASCII character other than `.` and space.
#[derive(Clone)]
pub struct Palette(pub(crate) Arc<PaletteData>);

#[derive(Clone)]
pub(crate) struct PaletteData {
    pub paints: [Paint; ROLES],
    pub patterns: [Option<Pattern>; ROLES],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Paint {
    /// sRGB; or else a hue offset in 256ths of a turn, a saturation and a lightness.
    pub channels: [u8; 3],
    pub opacity: u8,
    pub follows_hue: bool,
}

impl Paint {
    /// The colour from 0 to 1, multiplied by its opacity, for a light to take after.
    pub fn srgb(self, hue: f32) -> Vec3 {
        let channels = Vec3::from(self.channels.map(f32::from)) / 255.0;
        let [offset, saturation, lightness] = channels.to_array();
        let turned = (hue + offset + Vec3::new(0.0, 2.0, 1.0) / 3.0).fract_gl();
        let ramp = ((6.0 * turned - 3.0).abs() - 1.0).clamp(Vec3::ZERO, Vec3::ONE);
        let from_hsl = lightness + saturation * (1.0 - (2.0 * lightness - 1.0).abs()) * (ramp - 0.5);
        (if self.follows_hue { from_hsl } else { channels }) * f32::from(self.opacity) / 255.0
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pattern {
    pub becomes: usize,
    pub step: IVec2,
    pub every: u8,
}

fn index_of(role: char) -> usize {
    role_of(role).filter(|&index| index > 0).unwrap_or_else(|| panic!("{role:?} cannot be a role")).into()
}

fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

impl Palette {
    /// A palette in which every role is clear.
    pub fn new() -> Self {
        Self(Arc::new(PaletteData { paints: [Paint::default(); ROLES], patterns: [None; ROLES] }))
    }

    /// Gives a role a fixed colour.
    #[must_use]
    pub fn with_color(self, role: char, color: Color) -> Self {
        let paint = Paint { channels: color.to_srgb8(), opacity: 255, follows_hue: false };
        self.with(|data| data.paints[index_of(role)] = paint)
    }

    /// Makes a role follow each sprite's [hue](crate::Sprite::with_hue), `hue_offset` turns further round.
    /// The saturation and the lightness go from 0 to 1.
    #[must_use]
    pub fn with_hsl(self, role: char, hue_offset: f32, saturation: f32, lightness: f32) -> Self {
        let offset = (hue_offset.rem_euclid(1.0) * 256.0).round() as u32 as u8;
        let paint = Paint { channels: [offset, byte(saturation), byte(lightness)], opacity: 255, follows_hue: true };
        self.with(|data| data.paints[index_of(role)] = paint)
    }

    /// Lets what is behind show through a role that has been given its colour: 0 is clear, and 1 solid.
    #[must_use]
    pub fn with_opacity(self, role: char, opacity: f32) -> Self {
        self.with(|data| data.paints[index_of(role)].opacity = byte(opacity))
    }

    /// Gives `role` the colour of `becomes` wherever `step.x · x + step.y · y` is a multiple of `every`,
    /// counting from the top left of the stencil. A step of (1, 1) makes diagonals. A role has one pattern.
    #[must_use]
    pub fn with_pattern(self, role: char, becomes: char, step: IVec2, every: u8) -> Self {
        let pattern = Pattern { becomes: index_of(becomes), step, every: every.max(1) };
        self.with(|data| data.patterns[index_of(role)] = Some(pattern))
    }

    /// The colour of a role at a hue, over black and before any pattern. It is `None` for one that is clear, and for what
    /// cannot be a role.
    pub fn srgb(&self, role: char, hue: f32) -> Option<[u8; 3]> {
        let paint = self.0.paints[usize::from(role_of(role)?)];
        (paint.opacity > 0).then(|| paint.srgb(hue).to_array().map(byte))
    }

    /// A stencil in these colours, as a texture.
    pub(crate) fn picture_of(&self, stencil: &Stencil, hue: f32) -> Picture {
        let pixels = self.0.paints.map(|paint| {
            let [red, green, blue] = Paint { opacity: 255, ..paint }.srgb(hue).to_array().map(byte);
            [red, green, blue, paint.opacity]
        });
        let size = stencil.size();
        Picture::from_fn(size.x, size.y, |x, y| {
            let (role, place) = (usize::from(stencil.0.roles[(y * size.x + x) as usize]), UVec2::new(x, y).as_ivec2());
            let pattern = self.0.patterns[role].filter(|it| it.step.dot(place) % i32::from(it.every) == 0);
            pixels[pattern.map_or(role, |pattern| pattern.becomes)]
        })
    }

    pub(crate) fn paint(&self, role: char) -> Paint {
        self.0.paints[index_of(role)]
    }

    /// A palette of fixed sRGB colours, such as `0xff8800`.
    pub(in crate::scene) fn of(colors: &[(char, u32)]) -> Self {
        colors.iter().fold(Self::new(), |palette, &(role, rgb)| palette.with_color(role, Color::hex(rgb)))
    }

    fn with(mut self, change: impl FnOnce(&mut PaletteData)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Palette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let roles = (' '..='~').zip(&self.0.paints).filter(|(_, paint)| paint.opacity > 0);
        write!(f, "Palette({:?})", roles.map(|(role, _)| role).collect::<String>())
    }
}
