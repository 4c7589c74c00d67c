//! What a liquid does, and how it looks.

use glam::Vec3;

use crate::scene::{Color, Material};

/// What is left of white light after [`CLEAR_DISTANCE`] in water.
pub(crate) const WATER_COLOR: Color = Color::linear(0.1, 0.46, 0.56);
const CLEAR_DISTANCE: f32 = 3.0;
/// The length of the longest ripples.
const WAVELENGTH: f32 = 1.3;

/// What an object is [filled with](crate::Object::filled_with). Bodies float in it, and players swim. The default is still water.
///
/// ```
/// use glyphray::glam::{Vec3, vec3};
/// use glyphray::scene::Liquid;
/// use glyphray::world::World;
/// use glyphray::{Level, Object, Shape};
///
/// let mut river = Liquid::default();
/// river.current = Vec3::X * 2.0;
/// let mut level = Level::new();
/// level.add_object(Object::new(Shape::Box).scaled(vec3(40.0, 2.0, 6.0)).filled_with(river), &[]);
///
/// let world = World::new(level);
/// assert_eq!(world.liquid_at(vec3(9.0, 0.5, 0.0)), Some(river));
/// assert_eq!(world.liquid_at(vec3(9.0, 1.5, 0.0)), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Liquid {
    /// Water's is 1. What is less dense floats.
    pub density: f32,
    /// How much it resists motion. Water's is 1.
    pub drag: f32,
    /// Its velocity, in units a second.
    pub current: Vec3,
}

impl Default for Liquid {
    fn default() -> Self {
        Self { density: 1.0, drag: 1.0, current: Vec3::ZERO }
    }
}

impl Liquid {
    pub(crate) const DENSITIES: [f32; 2] = [0.001, 100.0];
    pub(crate) const MOST_DRAG: f32 = 1000.0;
    pub(crate) const FASTEST_CURRENT: f32 = 10_000.0;

    /// Within the limits. What is not a number is as in water.
    pub(crate) fn clamped(self) -> Self {
        let within = |value: f32, [min, max]: [f32; 2]| if value.is_nan() { 1.0 } else { value.clamp(min, max) };
        let current = if self.current.length_squared().is_finite() { self.current } else { Vec3::ZERO };
        Self {
            density: within(self.density, Self::DENSITIES),
            drag: within(self.drag, [0.0, Self::MOST_DRAG]),
            current: current.clamp_length_max(Self::FASTEST_CURRENT),
        }
    }
}

/// The material of a clear liquid with ripples.
pub(crate) fn water(color: Color) -> Material {
    let clear = Material::new(Color::WHITE).with_transmission(1.0).with_roughness(0.0).with_ior(1.33);
    clear.with_attenuation(color, CLEAR_DISTANCE).with_tile_size(WAVELENGTH).with_pbr(|pbr| pbr.has_ripples = true)
}

/// What the eye sees from inside a liquid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Haze {
    /// That into which things fade.
    pub color: Vec3,
    /// Of each channel, for a unit of distance.
    pub extinction: Vec3,
    /// Whether it has that colour in the dark too.
    pub glows: bool,
}

impl Haze {
    /// How far one sees in a liquid whose material does not say.
    pub const VISIBILITY: f32 = 5.0;

    /// For a material that does not say how it absorbs, things have mostly faded at `distance`.
    pub fn of(material: &Material, distance: f32) -> Self {
        let absorbed = |left: Vec3| -left.clamp(Vec3::splat(0.01), Vec3::ONE).map(f32::ln);
        let own = &material.0;
        if let Some(pbr) = own.pbr.as_ref().filter(|pbr| pbr.is_solid() && pbr.attenuation_color != Color::WHITE) {
            let color = pbr.attenuation_color.0;
            return Self { color, extinction: absorbed(color) / pbr.attenuation_distance.max(1e-6), glows: false };
        }
        let color = own.color.0 * own.texture.as_ref().map_or(Vec3::ONE, |texture| texture.picture.mean_color().0);
        let hue = color / color.max_element().max(1e-6);
        let glows = own.unlit || own.emission.0.max_element() > 0.0;
        let extinction = (0.5 * absorbed(hue) + 1.0) / if glows { distance / 6.0 } else { distance };
        Self { color: if glows && !own.unlit { own.emission.0.min(Vec3::ONE) } else { color }, extinction, glows }
    }
}
