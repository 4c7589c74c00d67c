use std::sync::LazyLock;

use glam::{IVec2, UVec2, Vec3, ivec2, uvec2, vec2};

use crate::scene::{Art, Billboard, Color, Ink, Light, Palette, Scene, Sprite, Stencil};

/// A cloud that gathers over a spot and strikes it, as it is at one moment.
///
/// While the cloud grows, a shadow deepens under it and a ring pulses ever faster. Then come a flash of
/// 150 ms, a bolt of 400 ms and a scorch mark of 6 s.
///
/// ```
/// use glyphray::glam::ivec2;
/// use glyphray::{Scene, Storm};
///
/// let (mut scene, strikes_at) = (Scene::new(), 3.0);
/// Storm::new(scene.time - strikes_at).add_flat(&mut scene, ivec2(60, 70));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Storm {
    since_strike: f64,
    seed: u32,
    gathering: f32,
    height: u32,
    least_push: f32,
    layers: [i32; 2],
}

const CLOUD_SIZE: UVec2 = UVec2::new(40, 15);
const FLASH_SECONDS: f32 = 0.15;
const BOLT_SECONDS: f32 = 0.4;
const CLEARING_SECONDS: f32 = 1.4;
/// How many times the ring closes in before the strike.
const PULSES: f32 = 7.0;
/// Half the width of the bolt's halo, rounded up.
const HALO: u32 = 3;

static CLOUD: LazyLock<Palette> = LazyLock::new(|| Palette::of(&[('l', 0xaab2c8), ('m', 0x646c88), ('d', 0x383c54)]));
static BOLT: LazyLock<Palette> =
    LazyLock::new(|| Palette::of(&[('h', 0x8cb8ff), ('l', 0xcfe4ff), ('w', 0xffffff)]).with_opacity('h', 0.4));
static SOLID_BOLT: LazyLock<Palette> = LazyLock::new(|| BOLT.clone().with_color('h', Color::hex(0x7ea6f0)));
static SOOT: LazyLock<(Stencil, Palette)> = LazyLock::new(|| {
    let rows = ["..a..aa.a...a.", "a.aabbbbbaa...", ".aabbbbbbbbaaa", "aa.abbbbbbaa..", "..a..aaa.a..a."];
    let palette = Palette::of(&[('a', 0x2c221c), ('b', 0x16110f)]).with_opacity('a', 0.6);
    (Stencil::new(rows).expect("the rows are even"), palette)
});

impl Storm {
    /// The seconds after the strike at which the last of a storm is gone.
    pub const AFTERMATH: f32 = 6.0;

    /// The storm this many seconds after its strike, or before it if that is negative.
    pub fn new(since_strike: f64) -> Self {
        Self { since_strike, seed: 0, gathering: 3.0, height: 60, least_push: 10.0, layers: [0, 1] }
    }

    /// Picks the shape of the bolt.
    #[must_use]
    pub fn with_seed(self, seed: u32) -> Self {
        Self { seed, ..self }
    }

    /// Sets the seconds from the first haze to the strike. The default is 3.
    #[must_use]
    pub fn with_gathering(self, gathering: f32) -> Self {
        Self { gathering, ..self }
    }

    /// Sets the length of the bolt, in art pixels, from 12 to [`Stencil::MAX_SIDE`]. The default is 60.
    #[must_use]
    pub fn with_height(self, height: u32) -> Self {
        Self { height: height.clamp(12, Stencil::MAX_SIDE), ..self }
    }

    /// The bolt's corners stray by up to this many art pixels, or 7% of its length if that is more.
    /// The default is 10; art that is shown much enlarged wants less.
    #[must_use]
    pub fn with_push(self, least_push: f32) -> Self {
        Self { least_push: least_push.min(Stencil::MAX_SIDE as f32), ..self }
    }

    /// Sets the layers of what lies on the ground, and of what is in the air. The defaults are 0 and 1.
    #[must_use]
    pub fn with_layers(self, ground: i32, air: i32) -> Self {
        Self { layers: [ground, air], ..self }
    }

    /// Adds the storm as flat sprites. The bolt ends on the pixel `target`, and the flash covers the whole picture.
    pub fn add_flat(&self, scene: &mut Scene, target: IVec2) {
        let [ground, air] = self.layers;
        let shadow =
            self.cover().map(|cover| Sprite::ellipse(uvec2(31, 11), Color::hex(0x0a0c1c)).with_opacity(0.45 * cover));
        for sprite in [shadow, self.ring(0.4), self.scorch()].into_iter().flatten() {
            scene.add_sprite(sprite.centered_at(target).with_layer(ground));
        }
        for (sprite, height) in self.bolt().into_iter().chain(self.cloud()) {
            scene.add_sprite(sprite.standing_at(target.saturating_sub(ivec2(0, height - 1))).with_layer(air));
        }
        if let Some(flash) = self.left_of(FLASH_SECONDS) {
            let sheet = Sprite::rectangle(UVec2::MAX, Color::hex(0xeef4ff)).with_scale(Sprite::MAX_SCALE);
            scene.add_sprite(sheet.centered_at(target).with_opacity(0.6 * flash).with_layer(air));
        }
    }

    /// Adds the storm to the traced world, with art pixels `pixel_size` across. The bolt lights the scene.
    pub fn add_to_world(&self, scene: &mut Scene, target: Vec3, pixel_size: f32) {
        let above = |pixels: f32| target + Vec3::Y * pixels * pixel_size;
        // Billboards cannot blend, so the shadow and the halo are solid colours that stand for the blends.
        let shadow =
            self.cover().map(|cover| Sprite::ellipse(UVec2::splat(31), Color::hex(0x30343e)).with_opacity(1.4 * cover));
        for (layer, sprite, is_lit) in [(0, shadow, true), (1, self.ring(1.0), false), (2, self.scorch(), true)] {
            if let Some(sprite) = sprite {
                let lying = Billboard::new(sprite.with_layer(layer), target, pixel_size).lying();
                scene.add_billboard(lying.with_lighting(is_lit));
            }
        }
        if let Some((cloud, height)) = self.cloud() {
            scene.add_billboard(
                Billboard::new(cloud.with_layer(1), above(height as f32), pixel_size).with_lighting(false),
            );
        }
        if let (Some((bolt, height)), Some(left)) = (self.bolt(), self.left_of(BOLT_SECONDS)) {
            let (length, flash) = (self.height as f32 * pixel_size, self.left_of(FLASH_SECONDS).unwrap_or(0.0));
            let light = Light::point(Vec3::ZERO, Color::hex(0xc4d8ff), length * length * (left + 3.0 * flash));
            let bolt = Billboard::new(bolt.with_palette(&SOLID_BOLT), above(height as f32), pixel_size)
                .with_lighting(false)
                .with_shadows(false);
            scene.add_billboard(bolt.with_light(Some(light.with_radius(length / 4.0))));
        }
    }

    /// Of storms that strike `every` so many seconds, this one and those before and after, those that show at `time`.
    pub(crate) fn recurring(self, time: f64, every: f32) -> impl Iterator<Item = Self> {
        const MOST_AT_ONCE: usize = 64;
        let (since, every) = (self.since_strike + time, f64::from(every));
        let first = ((since - f64::from(Self::AFTERMATH)) / every).floor() as i64;
        let nth = move |count: i64| Self {
            since_strike: since - count as f64 * every,
            seed: self.seed.wrapping_add(count as u32),
            ..self
        };
        (first..=i64::MAX).take(MOST_AT_ONCE).map(nth).take_while(|storm| storm.gathered().is_some())
    }

    /// The width and the height above its target, in art pixels.
    pub(crate) fn size(&self) -> UVec2 {
        CLOUD_SIZE + uvec2(0, self.height)
    }

    /// How far the storm has gathered, from 0 to 1, if it has begun to.
    fn gathered(&self) -> Option<f32> {
        let share = 1.0 + self.since_strike.min(0.0) as f32 / self.gathering.max(1e-6);
        (share > 0.0).then_some(share)
    }

    /// The share that is left of something that starts with the strike and lasts `seconds`.
    fn left_of(&self, seconds: f32) -> Option<f32> {
        let since = self.since_strike as f32;
        (0.0..seconds).contains(&since).then_some(1.0 - since / seconds)
    }

    /// How much cloud there is: it gathers, and clears after the strike.
    fn cover(&self) -> Option<f32> {
        if self.since_strike < 0.0 { self.gathered() } else { self.left_of(CLEARING_SECONDS) }
    }

    /// `flatness` is its height over its width.
    fn ring(&self, flatness: f32) -> Option<Sprite> {
        let gathered = self.gathered().filter(|_| self.since_strike < 0.0)?;
        let closed = (PULSES * gathered * gathered).fract();
        let radii = (vec2(1.0, flatness) * (12.0 - 9.0 * closed)).round().as_uvec2();
        let ring = Sprite::ring(radii * 2 + 1, 1, Color::hex(0xffe678));
        Some(ring.with_opacity((0.5 + closed) * (4.0 * gathered).min(1.0)))
    }

    fn scorch(&self) -> Option<Sprite> {
        self.left_of(Self::AFTERMATH).map(|left| Sprite::new(&SOOT.0, &SOOT.1).with_opacity(2.0 * left))
    }

    /// The cloud, and the height of its bottom edge.
    fn cloud(&self) -> Option<(Sprite, i32)> {
        let cover = self.cover()?;
        let growth = if self.since_strike < 0.0 { (1.3 * cover).min(1.0) } else { 0.5 + 0.5 * cover };
        let cloud = Sprite::of(Art::Cloud { growth }, CLOUD_SIZE, Ink::Palette(CLOUD.clone()));
        let lit = self.left_of(BOLT_SECONDS).unwrap_or(0.0);
        Some((cloud.with_opacity(1.8 * cover).with_tint(Color::hex(0xdce8ff), 0.6 * lit), self.height as i32 - 2))
    }

    /// The bolt, and the height of its bottom edge.
    fn bolt(&self) -> Option<(Sprite, i32)> {
        let left = self.left_of(BOLT_SECONDS)?;
        let push = (0.07 * self.height as f32).max(self.least_push);
        // Room for the branch, which leaves a corner at the most pushed and strays again.
        let reach = (2.0 * push + 0.2 * self.height as f32).ceil() as u32 + HALO;
        let art = Art::Bolt { seed: self.seed, push, margin: HALO as f32 + 0.5 };
        let bolt = Sprite::of(art, uvec2(2 * reach, self.height + 2 * HALO) + 1, Ink::Palette(BOLT.clone()));
        Some((bolt.with_opacity(2.5 * left), -(HALO as i32)))
    }
}
