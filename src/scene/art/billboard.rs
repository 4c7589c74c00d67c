use glam::{Affine3A, IVec2, Quat, Vec2, Vec3};

use super::{Art, Flame, Ink, Sprite};
use crate::scene::{Camera, Color, Light};

/// A sprite in the traced world. It stands upright and faces the eye, is lit from all round, hides and is
/// hidden like any object, and turns its outline to each light to cast a shadow.
///
/// A billboard cannot blend: where its sprite is translucent, a share of its art pixels is left out.
/// Of two in the same spot, the one whose sprite has the higher layer is in front.
///
/// ```
/// use glyphray::glam::vec3;
/// use glyphray::{Billboard, Flame, Scene, Sprite};
///
/// let mut scene = Scene::new();
/// scene.add_billboard(Billboard::new(Sprite::flame(Flame::new(1.0)), vec3(0.0, 1.5, 0.0), 0.05));
/// ```
#[derive(Clone, Debug)]
pub struct Billboard {
    pub(crate) sprite: Sprite,
    pub(crate) foot: Vec3,
    pub(crate) pixel_size: f32,
    pub(crate) is_upright: bool,
    pub(crate) is_lit: bool,
    pub(crate) casts_shadows: bool,
    /// As if the billboard's middle were at the origin.
    pub(crate) light: Option<Light>,
}

/// How much nearer each layer is, in canvas pixels.
const LAYER_DEPTH: f32 = 0.05;
/// How far a flame's light strays from its intensity, each way.
const FLICKER: f32 = 0.22;

/// The mean of a flame's colours, at full brightness.
fn firelight(sprite: &Sprite) -> Color {
    let Ink::Palette(palette) = &sprite.ink else { return Color::WHITE };
    let sum: Vec3 = Flame::ROLES.into_iter().map(|role| palette.paint(role).srgb(sprite.hue)).sum();
    let srgb = sum / sum.max_element().max(f32::MIN_POSITIVE);
    Color::srgb(srgb.x, srgb.y, srgb.z)
}

impl Billboard {
    /// The most parts of a figure, or characters of a text, that a billboard shows.
    pub const MAX_PARTS: usize = 256;

    /// Stands the middle of the sprite's bottom edge at `foot`. Each of its canvas pixels is `pixel_size` across.
    ///
    /// A flame is unlit and casts no shadow, and gives a flickering light that suits its size and its colours.
    pub fn new(sprite: Sprite, foot: Vec3, pixel_size: f32) -> Self {
        let is_flame = matches!(sprite.art, Art::Flame(_));
        let size = sprite.size().as_vec2() * pixel_size;
        let light = is_flame.then(|| {
            Light::point(Vec3::ZERO, firelight(&sprite), 12.0 * size.element_product())
                .with_radius(size.max_element() / 2.0)
                .with_range(14.0 * size.element_product().sqrt())
        });
        // Flames take their phase from the sprite's place.
        let place = (foot / pixel_size).round().as_ivec3();
        Self {
            sprite: sprite.at(IVec2::new(place.x, place.z.wrapping_add(place.y.wrapping_mul(7)))),
            foot,
            pixel_size,
            is_upright: true,
            is_lit: !is_flame,
            casts_shadows: !is_flame,
            light,
        }
    }

    /// Lays the sprite just clear of the ground instead, with its middle at the foot and its top away from the eye.
    /// It then casts no shadow.
    #[must_use]
    pub fn lying(self) -> Self {
        Self { is_upright: false, ..self }
    }

    /// Says whether lights shade the sprite. If not, it shows its colours exactly.
    #[must_use]
    pub fn with_lighting(self, is_lit: bool) -> Self {
        Self { is_lit, ..self }
    }

    /// Says whether the sprite blocks light.
    #[must_use]
    pub fn with_shadows(self, casts_shadows: bool) -> Self {
        Self { casts_shadows, ..self }
    }

    /// Sets the light that the billboard carries, whose position counts from its middle. A flame's flickers.
    #[must_use]
    pub fn with_light(self, light: Option<Light>) -> Self {
        Self { light, ..self }
    }

    /// The width and the height, in the world.
    pub(crate) fn size(&self) -> Vec2 {
        self.sprite.size().as_vec2() * self.pixel_size
    }

    /// Whether the billboard changes with time. A flame's light flickers even when its frame is held.
    pub(crate) fn is_animated(&self) -> bool {
        self.sprite.is_animated() || matches!(self.sprite.art, Art::Flame(_))
    }

    fn middle(&self) -> Vec3 {
        if self.is_upright { self.foot + Vec3::Y * (self.size().y / 2.0) } else { self.foot }
    }

    /// From a space that is measured in the sprite's canvas pixels from its middle, with Y up and Z toward the eye.
    pub(crate) fn world_from_sprite(&self, camera: Camera) -> Affine3A {
        let right = camera.axes()[0];
        let turn = Quat::from_rotation_y((-right.z).atan2(right.x));
        let tilt = if self.is_upright { Quat::IDENTITY } else { Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2) };
        let nearer = Vec3::Z * LAYER_DEPTH * (self.sprite.layer.clamp(-20, 20) + i32::from(!self.is_upright)) as f32;
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.pixel_size), turn * tilt, self.middle())
            * Affine3A::from_translation(nearer)
    }

    pub(crate) fn light_at(&self, time: f64) -> Option<Light> {
        let mut light = self.light?.transformed(Affine3A::from_translation(self.middle()));
        if matches!(self.sprite.art, Art::Flame(_)) {
            // Three waves that never line up, so that the light does not repeat with the frames.
            let waves = [0.83, 1.91, 3.17].map(|rate| (rate * self.sprite.progress(time)).sin() as f32);
            light.power = light.power * (1.0 + FLICKER * Vec3::from(waves).dot(Vec3::new(0.45, 0.35, 0.2)));
        }
        Some(light)
    }
}
