use glam::{Affine3A, IVec2, Mat3, Vec2, Vec3};

use super::flame::FIRE;
use super::{Art, Flame, Ink, Sprite};
use crate::scene::{Camera, Color, Light};

/// A sprite in the traced world. It stands upright and faces the eye, is lit from all round, hides and is
/// hidden like any object, and turns its outline to each light to cast a shadow.
///
/// Unless it is [blended](Self::blended) or its sprite is [additive](Sprite::additive), a share of its art pixels is
/// left out where it is translucent.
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
    pub(crate) pixel_size: Vec2,
    pub(crate) facing: Facing,
    /// Whether `foot` is the middle instead.
    pub(crate) is_centered: bool,
    pub(crate) is_blended: bool,
    pub(crate) is_lit: bool,
    pub(crate) casts_shadows: bool,
    /// As if the billboard's middle were at the origin.
    pub(crate) light: Option<Light>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Facing {
    Upright,
    Eye,
    Lying,
    Fixed(Vec3),
}

/// How much nearer each layer is, in canvas pixels.
const LAYER_DEPTH: f32 = 0.05;
/// How far a flame's light strays from its intensity, each way.
const FLICKER: f32 = 0.22;

/// The mean of a flame's colours, at full brightness.
fn firelight(sprite: &Sprite) -> Color {
    let palette = if let Ink::Palette(palette) = &sprite.ink { palette } else { &*FIRE };
    let sum: Vec3 = Flame::ROLES.into_iter().map(|role| palette.paint(role).srgb(sprite.hue)).sum();
    let srgb = sum / sum.max_element().max(f32::MIN_POSITIVE);
    Color::srgb(srgb.x, srgb.y, srgb.z)
}

impl Billboard {
    /// The most parts of a figure, or characters of a text, that a billboard shows.
    pub(crate) const MAX_PARTS: usize = 256;

    /// Stands the middle of the sprite's bottom edge at `foot`. Each of its canvas pixels is `pixel_size` across.
    ///
    /// A flame is unlit and casts no shadow, and gives a flickering light that suits its size and its colours.
    pub fn new(sprite: Sprite, foot: Vec3, pixel_size: f32) -> Self {
        let is_flame = matches!(sprite.art, Art::Flame(_));
        // Flames take their phase from the sprite's place.
        let place = (foot / pixel_size).round().as_ivec3();
        let billboard = Self {
            is_blended: sprite.is_additive,
            sprite: sprite.at(IVec2::new(place.x, place.z.wrapping_add(place.y.wrapping_mul(7)))),
            foot,
            pixel_size: Vec2::splat(pixel_size),
            facing: Facing::Upright,
            is_centered: false,
            is_lit: true,
            casts_shadows: true,
            light: None,
        };
        if is_flame { billboard.burning() } else { billboard }
    }

    pub(crate) fn burning(self) -> Self {
        let size = self.size();
        let light = Light::point(Vec3::ZERO, firelight(&self.sprite), 12.0 * size.element_product())
            .with_radius(size.max_element() / 2.0)
            .with_range(14.0 * size.element_product().sqrt());
        Self { is_lit: false, casts_shadows: false, light: Some(light), ..self }
    }

    /// Lays the sprite just clear of the ground instead, with its middle at the foot and its top away from the eye.
    /// It then casts no shadow.
    #[must_use]
    pub fn lying(self) -> Self {
        Self { facing: Facing::Lying, is_centered: true, ..self }
    }

    /// Faces the eye squarely, leaning back when it is seen from above.
    #[must_use]
    pub fn facing_eye(self) -> Self {
        Self { facing: Facing::Eye, ..self }
    }

    /// Faces one way, whatever the eye does. From behind, it is seen mirrored.
    #[must_use]
    pub fn facing(self, normal: Vec3) -> Self {
        Self { facing: Facing::Fixed(normal), ..self }
    }

    /// Puts the sprite's middle at the foot.
    #[must_use]
    pub fn centered(self) -> Self {
        Self { is_centered: true, ..self }
    }

    /// Stretches the sprite to this width and height in the world.
    #[must_use]
    pub fn with_size(self, size: Vec2) -> Self {
        Self { pixel_size: size / self.sprite.size().as_vec2(), ..self }
    }

    /// Lets what is behind show through smoothly, as for smoke. It is then unlit and casts no shadow.
    /// Where several overlap, they are only roughly in order.
    #[must_use]
    pub fn blended(self) -> Self {
        Self { is_blended: true, ..self }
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
        if self.is_centered { self.foot } else { self.foot + Vec3::Y * (self.size().y / 2.0) }
    }

    /// From a space that is measured in the sprite's canvas pixels from its middle, with Y up and Z toward the eye.
    pub(crate) fn world_from_sprite(&self, camera: Camera) -> Affine3A {
        let [right, up, ahead] = match self.facing {
            Facing::Fixed(normal) => Camera::new(normal, Vec3::ZERO).axes(),
            _ => camera.axes(),
        };
        let level_back = right.cross(Vec3::Y);
        let (up, front) = match self.facing {
            Facing::Upright => (Vec3::Y, level_back),
            Facing::Lying => (-level_back, Vec3::Y),
            Facing::Eye | Facing::Fixed(_) => (up, -ahead),
        };
        let layer = self.sprite.layer.clamp(-20, 20) + i32::from(self.facing == Facing::Lying);
        let axes = Mat3::from_cols(right * self.pixel_size.x, up * self.pixel_size.y, front * self.pixel_size.x);
        Affine3A::from_mat3_translation(axes, self.middle() + axes.z_axis * LAYER_DEPTH * layer as f32)
    }

    pub(crate) fn light_at(&self, time: f64) -> Option<Light> {
        let mut light = self.steady_light()?;
        if matches!(self.sprite.art, Art::Flame(_)) {
            // Three waves that never line up, so that the light does not repeat with the frames.
            let waves = [0.83, 1.91, 3.17].map(|rate| (rate * self.sprite.progress(time)).sin() as f32);
            light.power = light.power * (1.0 + FLICKER * Vec3::from(waves).dot(Vec3::new(0.45, 0.35, 0.2)));
        }
        Some(light)
    }

    pub(crate) fn steady_light(&self) -> Option<Light> {
        Some(self.light?.transformed(Affine3A::from_translation(self.middle())))
    }
}
