use std::sync::Arc;

use glam::{BVec2, I64Vec2, IVec2, UVec2, Vec2};

use super::flame::FIRE;
use super::state::ColorTransform;
use super::{Flame, Font, Palette, Pose, State, Stencil};
use crate::scene::{Color, Filter, Picture};

/// Art with a place and a look. Flat, it is placed in canvas pixels, with Y down;
/// as a [`Billboard`](crate::Billboard), it stands in the traced world.
///
/// ```
/// use glyphray::glam::ivec2;
/// use glyphray::{Palette, Scene, Sprite, Stencil};
///
/// let gem = Stencil::new([".g.", "ggg", ".g."])?;
/// let glass = Palette::new().with_hsl('g', 0.0, 0.9, 0.6);
/// let mut scene = Scene::new();
/// for index in 0..10 {
///     scene.add_sprite(Sprite::new(&gem, &glass).with_hue(index as f32 / 10.0).at(ivec2(4 * index, 0)));
/// }
/// # Ok::<(), glyphray::StencilError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sprite {
    /// As an [object's](crate::Object::id).
    pub id: u32,
    pub(crate) art: Art,
    pub(crate) ink: Ink,
    /// In art pixels.
    pub(crate) art_size: UVec2,
    pub(crate) scale: u32,
    pub(crate) flip: BVec2,
    pub(crate) layer: i32,
    pub(crate) hue: f32,
    pub(crate) opacity: f32,
    pub(crate) is_additive: bool,
    pub(crate) place: IVec2,
    /// The point of the sprite that is at `place`, in halves of its size.
    anchor: UVec2,
    clock: Option<Clock>,
    states: Vec<(State, f32)>,
}

/// What gives each art pixel its role. `draw.wgsl` draws them.
#[derive(Clone, Debug)]
pub(crate) enum Art {
    Stencil(Stencil),
    Pose(Pose),
    Flame(Flame),
    Pictures {
        pictures: Arc<[Picture]>,
        frame_time: f32,
        filter: Filter,
        is_round: bool,
    },
    Blur,
    Cloud {
        growth: f32,
    },
    /// It runs down the middle, from `margin` under the top to `margin` over the bottom.
    Bolt {
        seed: u32,
        push: f32,
        margin: f32,
    },
    Rectangle,
    Ring {
        thickness: f32,
    },
    /// It runs from `start` to the point opposite.
    Line {
        start: Vec2,
        width: f32,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Ink {
    Palette(Palette),
    /// For every role.
    Solid(Color),
    /// A picture has no roles.
    Own,
}

#[derive(Clone, Copy, Debug)]
enum Clock {
    StartedAt(f64),
    HeldAt(u32),
}

impl Sprite {
    /// The largest [scale](Self::with_scale).
    pub const MAX_SCALE: u32 = 256;
    /// The longest side of a rectangle, an ellipse or a line, in art pixels.
    pub(crate) const MAX_SIDE: u32 = 32_767;

    /// A stencil in the colours of a palette.
    pub fn new(stencil: &Stencil, palette: &Palette) -> Self {
        Self::of(Art::Stencil(stencil.clone()), stencil.size(), Ink::Palette(palette.clone()))
    }

    /// A stencil in one colour, whatever its roles.
    #[cfg(feature = "cli")]
    pub(crate) fn solid(stencil: &Stencil, color: Color) -> Self {
        Self::of(Art::Stencil(stencil.clone()), stencil.size(), Ink::Solid(color))
    }

    /// A figure in a pose, which plays by the [scene's time](crate::Scene::time).
    pub fn posed(pose: &Pose, palette: &Palette) -> Self {
        Self::of(Art::Pose(pose.clone()), pose.size(), Ink::Palette(palette.clone()))
    }

    /// A flame. Its phase comes from its place, unless it is [given one](Self::started_at).
    pub fn flame(flame: Flame) -> Self {
        Self::of(Art::Flame(flame), flame.size, Ink::Palette(FIRE.clone()))
    }

    /// Pictures that play in a loop, each for `frame_time` seconds, at the size of the first. One alone stands still.
    ///
    /// The filter says how it looks from close up as a billboard. Flat, its pixels are always crisp.
    pub fn pictures(pictures: &[Picture], frame_time: f32, filter: Filter) -> Self {
        let size = pictures.first().map_or(UVec2::ZERO, |first| UVec2::new(first.width(), first.height()));
        let art = Art::Pictures { pictures: pictures.into(), frame_time, filter, is_round: false };
        Self::of(art, size.min(UVec2::splat(Self::MAX_SIDE)), Ink::Own)
    }

    /// A round spot that thins toward its edge. [Additive](Self::additive), it is the glow of a light.
    pub fn blur(diameter: u32, color: Color) -> Self {
        Self::shape(Art::Blur, UVec2::splat(diameter), color)
    }

    /// Lines of text. For icons of several colours, give it [a palette](Self::with_palette) that also has `#`.
    pub fn text(text: &str, font: &Font, color: Color) -> Self {
        let lines = font.set(text);
        let size = lines.size();
        Self::of(Art::Pose(lines), size, Ink::Solid(color))
    }

    /// A filled rectangle.
    pub fn rectangle(size: UVec2, color: Color) -> Self {
        Self::shape(Art::Rectangle, size, color)
    }

    /// A filled ellipse.
    pub fn ellipse(size: UVec2, color: Color) -> Self {
        Self::ring(size, Self::MAX_SIDE, color)
    }

    /// The outline of an ellipse.
    pub fn ring(size: UVec2, thickness: u32, color: Color) -> Self {
        Self::shape(Art::Ring { thickness: thickness as f32 }, size, color)
    }

    /// A line with round ends, already in its place: from one pixel to another.
    pub fn line(from: IVec2, to: IVec2, width: u32, color: Color) -> Self {
        // An even width has no middle pixel, so such a line runs along the edges above and to the left.
        let (width, [from, to]) = (width.min(Self::MAX_SIDE), [from, to].map(|end| end.as_i64vec2()));
        let corner = from.min(to) - i64::from(width / 2);
        let size = ((to - from).abs() + i64::from(width)).min(I64Vec2::splat(Self::MAX_SIDE.into())).as_uvec2();
        let start = (from - corner).as_vec2() + (width % 2) as f32 / 2.0;
        Self::shape(Art::Line { start, width: width as f32 }, size, color).at(corner.as_ivec2())
    }

    fn shape(art: Art, size: UVec2, color: Color) -> Self {
        Self::of(art, size.min(UVec2::splat(Self::MAX_SIDE)), Ink::Solid(color))
    }

    pub(in crate::scene) fn of(art: Art, art_size: UVec2, ink: Ink) -> Self {
        Self {
            id: 0,
            art,
            ink,
            art_size,
            scale: 1,
            flip: BVec2::FALSE,
            layer: 0,
            hue: 0.0,
            opacity: 1.0,
            is_additive: false,
            place: IVec2::ZERO,
            anchor: UVec2::ZERO,
            clock: None,
            states: Vec::new(),
        }
    }

    /// Puts the top left corner here.
    #[must_use]
    pub fn at(self, place: IVec2) -> Self {
        Self { place, anchor: UVec2::ZERO, ..self }
    }

    /// Puts the middle here.
    #[must_use]
    pub fn centered_at(self, place: IVec2) -> Self {
        Self { place, anchor: UVec2::ONE, ..self }
    }

    /// Puts the middle of the bottom edge here.
    #[must_use]
    pub fn standing_at(self, place: IVec2) -> Self {
        Self { place, anchor: UVec2::new(1, 2), ..self }
    }

    /// Moves the sprite from where it is.
    #[must_use]
    pub fn translated(self, offset: IVec2) -> Self {
        Self { place: self.place.saturating_add(offset), ..self }
    }

    /// Makes each art pixel a square of this many canvas pixels a side, from 1 to [`Self::MAX_SCALE`].
    #[must_use]
    pub fn with_scale(self, scale: u32) -> Self {
        Self { scale: scale.clamp(1, Self::MAX_SCALE), ..self }
    }

    /// Mirrors the sprite left to right, top to bottom, or both.
    #[must_use]
    pub fn with_flip(self, across: bool, down: bool) -> Self {
        Self { flip: BVec2::new(across, down), ..self }
    }

    /// A higher layer is in front. Within a layer, so is a sprite that was added later. The default is 0.
    #[must_use]
    pub fn with_layer(self, layer: i32) -> Self {
        Self { layer, ..self }
    }

    /// Replaces the colours. A rectangle, an ellipse, a ring and a line have the role `#`.
    #[must_use]
    pub fn with_palette(self, palette: &Palette) -> Self {
        Self { ink: Ink::Palette(palette.clone()), ..self }
    }

    /// Sets the hue that the palette's [rules](Palette::with_hsl) follow, in turns: 0 is red, and 1/3 green.
    #[must_use]
    pub fn with_hue(self, hue: f32) -> Self {
        Self { hue, ..self }
    }

    /// Changes the colours by a state, after those so far. A `strength` of 1 is all of it.
    #[must_use]
    pub fn with_state(mut self, state: State, strength: f32) -> Self {
        self.states.push((state, strength));
        self
    }

    /// Takes the colours toward `color`, by an `amount` from 0 to 1.
    #[must_use]
    pub fn with_tint(self, color: Color, amount: f32) -> Self {
        self.with_state(State::new().tinted(color, amount), 1.0)
    }

    /// Lets what is behind show through: 0 is clear, and 1 solid.
    #[must_use]
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// Adds the sprite's colours to what is behind it, and hides nothing.
    #[must_use]
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    /// Cuts the corners off [pictures](Self::pictures), leaving an ellipse.
    #[must_use]
    pub fn rounded(mut self) -> Self {
        if let Art::Pictures { is_round, .. } = &mut self.art {
            *is_round = true;
        }
        self
    }

    /// Sets the scene time at which a pose, a flame or a run of pictures begins its first frame.
    #[must_use]
    pub fn started_at(self, time: f64) -> Self {
        Self { clock: Some(Clock::StartedAt(time)), ..self }
    }

    /// Starts a pose or a run of pictures again at `time`, unless it is held.
    pub(crate) fn restart(&mut self, time: f64) {
        if matches!(self.art, Art::Pose(_) | Art::Pictures { .. }) && !matches!(self.clock, Some(Clock::HeldAt(_))) {
            self.clock = Some(Clock::StartedAt(time));
        }
    }

    /// Holds the sprite at one frame, counted from 0 and round again.
    #[must_use]
    pub fn held_at(self, frame: u32) -> Self {
        Self { clock: Some(Clock::HeldAt(frame)), ..self }
    }

    /// The width and the height, in canvas pixels.
    pub fn size(&self) -> UVec2 {
        self.art_size.saturating_mul(UVec2::splat(self.scale))
    }

    /// The top left corner, in canvas pixels.
    pub fn corner(&self) -> IVec2 {
        // A whole number of art pixels from the place, so that sprites of one scale line up.
        let art_pixels = self.art_size.saturating_mul(self.anchor) / 2;
        self.place.saturating_sub_unsigned(art_pixels.saturating_mul(UVec2::splat(self.scale)))
    }

    /// The number of frames, and the seconds that each lasts.
    pub(in crate::scene) fn frames(&self) -> (u32, f32) {
        match &self.art {
            Art::Pose(pose) => (pose.frame_count().max(1), pose.frame_time()),
            Art::Flame(flame) => (flame.frames, flame.frame_time),
            Art::Pictures { pictures, frame_time, .. } => (pictures.len().max(1) as u32, *frame_time),
            _ => (1, 1.0),
        }
    }

    /// How many frames have been played by `time`, with the fraction of the next.
    pub(super) fn progress(&self, time: f64) -> f64 {
        let (count, frame_time) = self.frames();
        match self.clock {
            Some(Clock::HeldAt(frame)) => frame.into(),
            Some(Clock::StartedAt(start)) => (time - start) / f64::from(frame_time),
            None if matches!(self.art, Art::Flame(_)) => {
                // The plastic number's low-discrepancy sequence: neighbours are never in step.
                let phase = self.place.as_dvec2().dot(glam::dvec2(0.754_877_666, 0.569_840_291));
                time / f64::from(frame_time) + phase * f64::from(count)
            }
            None => time / f64::from(frame_time),
        }
    }

    pub(crate) fn frame_at(&self, time: f64) -> u32 {
        // A time that is a whole number of frames shows the new one, however the frame time was rounded.
        (self.progress(time) + 1e-4).floor().rem_euclid(self.frames().0.into()) as u32
    }

    pub(crate) fn color_transform_at(&self, time: f64) -> ColorTransform {
        let start = if let Ink::Solid(color) = self.ink { ColorTransform::solid(color) } else { ColorTransform::NONE };
        self.states.iter().fold(start, |so_far, (state, strength)| so_far.then(state, *strength, time))
    }

    /// Whether the sprite changes with time.
    pub(crate) fn is_animated(&self) -> bool {
        let plays = self.frames().0 > 1 && !matches!(self.clock, Some(Clock::HeldAt(_)));
        plays || self.states.iter().any(|(state, _)| state.blinks())
    }
}
