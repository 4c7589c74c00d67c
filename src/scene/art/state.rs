use glam::Vec3;

use crate::scene::Color;

/// A colour effect: a change to all of a palette's colours, such as that of a creature that is old, sick or burnt.
/// It fades, then tints, then blinks. Amounts go from 0 for no change to 1.
///
/// ```
/// use glyphray::{Color, State};
///
/// let old = State::new().faded(0.7);
/// let burnt = State::new().tinted(Color::BLACK, 0.7).blinking(Color::hex(0xff5010), 0.4, 0.3);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "color effect")]
pub struct State {
    fade: f32,
    tint: Option<(Color, f32)>,
    /// A tint, and its period.
    blink: Option<((Color, f32), f32)>,
}

impl State {
    /// No change.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the colours toward their own greys.
    #[must_use]
    pub fn faded(self, amount: f32) -> Self {
        Self { fade: amount, ..self }
    }

    /// Takes the colours toward `color`.
    #[must_use]
    pub fn tinted(self, color: Color, amount: f32) -> Self {
        Self { tint: Some((color, amount)), ..self }
    }

    /// Takes the colours toward `color` for the first half of every `period` seconds.
    #[must_use]
    pub fn blinking(self, color: Color, amount: f32, period: f32) -> Self {
        Self { blink: Some(((color, amount), period)), ..self }
    }

    pub(super) fn blinks(&self) -> bool {
        self.blink.is_some()
    }
}

/// A colour transform, which any sequence of states comes to: an sRGB colour becomes `keep · colour + grey · its luma + add`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColorTransform {
    pub keep: f32,
    pub grey: f32,
    pub add: Vec3,
}

impl ColorTransform {
    /// As in `colors.wgsl`.
    const LUMA: Vec3 = Vec3::new(77.0 / 256.0, 150.0 / 256.0, 29.0 / 256.0);

    pub(super) const NONE: Self = Self { keep: 1.0, grey: 0.0, add: Vec3::ZERO };

    /// Turns every colour into this one.
    pub(super) fn solid(color: Color) -> Self {
        Self::NONE.tinted(color, 1.0)
    }

    pub(super) fn then(self, state: &State, strength: f32, time: f64) -> Self {
        // Not `clamp`, which would pass NaN on.
        let share = |amount: f32| if amount * strength > 0.0 { (amount * strength).min(1.0) } else { 0.0 };
        let blink = state.blink.filter(|&(_, period)| (time / f64::from(period)).rem_euclid(1.0) < 0.5);
        let tints = state.tint.into_iter().chain(blink.map(|(tint, _)| tint));
        tints.fold(self.faded(share(state.fade)), |so_far, (color, amount)| so_far.tinted(color, share(amount)))
    }

    fn faded(self, amount: f32) -> Self {
        let add = self.add.lerp(Vec3::splat(self.add.dot(Self::LUMA)), amount);
        Self { keep: self.keep * (1.0 - amount), grey: self.grey + self.keep * amount, add }
    }

    fn tinted(self, color: Color, amount: f32) -> Self {
        let srgb = Vec3::from(color.to_srgb8().map(f32::from)) / 255.0;
        Self { keep: self.keep * (1.0 - amount), grey: self.grey * (1.0 - amount), add: self.add.lerp(srgb, amount) }
    }
}
