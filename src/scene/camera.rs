use glam::{Affine3A, IVec2, Quat, UVec2, UVec3, Vec3};

use super::Inspection;
use super::random::{hash3, in_disc};

/// Where a picture is taken from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point that every view ray leaves. An orthographic camera's leave the plane that it is in.
    pub eye: Vec3,
    /// The point in the middle of the picture.
    pub look_at: Vec3,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Degrees by which the camera is turned about its line of sight, clockwise from behind. At 0 the horizon is level.
    pub roll: f32,
    /// The height of the picture in the world, if the view rays are parallel. `fov` then plays no part.
    pub orthographic: Option<f32>,
}

impl Camera {
    pub(crate) const DEFAULT_FOV: f32 = 45.0;

    /// A camera with a vertical field of view of 45 degrees.
    pub fn new(eye: Vec3, look_at: Vec3) -> Self {
        Self { eye, look_at, fov: Self::DEFAULT_FOV, roll: 0.0, orthographic: None }
    }

    /// Sets the vertical field of view, in degrees.
    #[must_use]
    pub fn with_fov(self, fov: f32) -> Self {
        Self { fov, ..self }
    }

    /// Makes the view rays parallel, so that the picture is `height` high at every distance.
    #[must_use]
    pub fn with_orthographic(self, height: f32) -> Self {
        Self { orthographic: Some(height), ..self }
    }

    /// The height of the picture in the world, at the look-at point.
    #[cfg(feature = "cli")]
    pub(crate) fn height_in_view(self) -> f32 {
        self.orthographic.unwrap_or(2.0 * self.eye.distance(self.look_at) * (self.fov.to_radians() / 2.0).tan())
    }

    /// Carries the eye round the look-at point, anticlockwise seen from above.
    #[must_use]
    pub fn orbited(self, degrees: f32) -> Self {
        if degrees == 0.0 {
            return self;
        }
        let arm = Quat::from_rotation_y(degrees.to_radians()) * (self.eye - self.look_at);
        Self { eye: self.look_at + arm, ..self }
    }

    /// Slides the camera across its view by up to `amplitude`, somewhere else each 30th of a second of `time`.
    #[must_use]
    pub fn shaken(self, amplitude: f32, time: f64) -> Self {
        let aside = in_disc(hash3(UVec3::new((time * 30.0 + 1e-6).floor() as i64 as u32, 0, 0)).truncate()) * amplitude;
        let [right, up, _] = self.axes();
        let offset = right * aside.x + up * aside.y;
        Self { eye: self.eye + offset, look_at: self.look_at + offset, ..self }
    }

    /// Moves and turns the camera, as if it were an object.
    pub(crate) fn transformed(self, transform: Affine3A) -> Self {
        let [eye, look_at] = [self.eye, self.look_at].map(|point| transform.transform_point3(point));
        let [level, up, _] = Self::new(eye, look_at).axes();
        let right = transform.transform_vector3(self.axes()[0]);
        Self { eye, look_at, roll: (-right.dot(up)).atan2(right.dot(level)).to_degrees(), ..self }
    }

    /// The unit vectors that point right, up and ahead.
    pub fn axes(self) -> [Vec3; 3] {
        let ahead = (self.look_at - self.eye).normalize_or(Vec3::NEG_Z);
        let level = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
        let (sine, cosine) = self.roll.to_radians().sin_cos();
        let right = level * cosine + ahead.cross(level) * sine;
        [right, right.cross(ahead), ahead]
    }
}

/// A debug view, or the lit scene: what a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "debug view")]
pub enum Show {
    /// The scene, lit.
    #[default]
    Color,
    /// Distance from the eye, on a log scale: near is white, and a miss is black.
    Depth,
    /// Shading normals in the world, with X, Y and Z as red, green and blue.
    Normals,
    /// The nodes and primitives that view rays visit: black, blue, red, yellow, then white at 512.
    Cost,
    /// 0 for a miss, 255 where the first light is seen, 128 where it is hidden or behind the face.
    Shadows,
}

/// A fade, and how far it has got: from 0 at its start to 1 at its end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fade {
    /// From black.
    In(f32),
    /// To black.
    Out(f32),
}

impl Fade {
    /// From 0 for black to 1 for the picture as it is.
    pub(crate) fn gain(self) -> f32 {
        match self {
            Self::In(progress) => progress,
            Self::Out(progress) => 1.0 - progress,
        }
        .clamp(0.0, 1.0)
    }
}

/// How to look at a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Where from.
    pub camera: Camera,
    /// The lit scene, or one of the debug views.
    pub show: Show,
    /// Rays a pixel, from 1 (its centre) to [`View::MAX_SAMPLES`]. Debug views use one.
    ///
    /// A cell is about eight pixels. From 4 up, glyphs are fitted to a finer picture as well.
    pub samples: u32,
    /// The canvas pixel at the top left of the picture. It moves the flat sprites.
    pub scroll: IVec2,
    /// The side of a canvas pixel, from 1 up: in pixels of a picture, or in half cells of a grid.
    pub zoom: u32,
    /// It darkens the world and the flat sprites, but not an overlay.
    pub fade: Option<Fade>,
    /// Whether a scene's [picture](crate::Scene::picture) fills the view, whatever its own proportions.
    pub stretches: bool,
    /// Whether the noise of [traced](super::Lighting::Traced) lighting is filtered. That blurs the light a little.
    pub denoises: bool,
    /// How many times the traced pixels are halved.
    pub(crate) coarseness: u32,
    /// Whether the scene and the camera are those of the last frame, so that a path tracer may add to its samples.
    pub(crate) refines: bool,
    /// Whether it is a still, which waits for dynamic light to settle.
    pub(crate) stands_alone: bool,
    pub(crate) inspection: Inspection,
    /// What glyphs that have few tones make of it, if not a likeness.
    pub(crate) drawing: Option<Drawing>,
    /// Whether it is to be shown in cells, though the terminal has pixels.
    pub(crate) wants_cells: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum Drawing {
    /// Silhouettes and creases, over a stretched tone.
    Outlined,
    /// Solid ink on what faces the eye. The strokes of letters are too thin to have outlines.
    Lettering,
}

impl View {
    /// The most rays a pixel.
    pub const MAX_SAMPLES: u32 = 1024;

    /// The lit scene, with one ray a pixel.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            show: Show::Color,
            samples: 1,
            scroll: IVec2::ZERO,
            zoom: 1,
            fade: None,
            stretches: false,
            denoises: false,
            coarseness: 0,
            refines: false,
            stands_alone: false,
            inspection: Inspection::default(),
            drawing: None,
            wants_cells: false,
        }
    }

    /// A view for a [flat](crate::Scene::flat) scene, where the camera plays no part.
    pub fn flat() -> Self {
        Self::new(Camera::new(Vec3::Z, Vec3::ZERO))
    }

    /// Sets the canvas pixel that is at the top left.
    #[must_use]
    pub fn with_scroll(self, scroll: IVec2) -> Self {
        Self { scroll, ..self }
    }

    /// Enlarges the canvas a whole number of times.
    #[must_use]
    pub fn with_zoom(self, zoom: u32) -> Self {
        Self { zoom, ..self }
    }

    /// Centres the canvas from (0, 0) to `size` in a picture of `pixels`, as large as it fits whole, or else at zoom 1.
    /// [`GridFormat::pixels`](crate::GridFormat::pixels) gives those of a grid.
    #[must_use]
    pub fn fitting(self, size: UVec2, pixels: UVec2) -> Self {
        let zoom = (pixels / size.max(UVec2::ONE)).min_element().max(1);
        let scroll = (size.as_i64vec2() - (pixels / zoom).as_i64vec2()) / 2;
        Self { scroll: scroll.as_ivec2(), zoom, ..self }
    }

    /// The canvas pixel that is shown at a pixel of the picture, such as the mouse's.
    pub fn canvas_at(&self, pixel: UVec2) -> IVec2 {
        self.scroll.saturating_add_unsigned(pixel / self.zoom.max(1))
    }

    /// Fades the picture.
    #[must_use]
    pub fn with_fade(self, fade: Fade) -> Self {
        Self { fade: Some(fade), ..self }
    }

    /// Chooses a debug view, or the lit scene.
    #[must_use]
    pub fn with_show(self, show: Show) -> Self {
        Self { show, ..self }
    }

    /// Sets the number of rays a pixel.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }
}
