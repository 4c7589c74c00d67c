use glam::{Affine3A, Vec3};

use super::Color;

/// A point light, a spot light or a sun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub(crate) source: Source,
    /// Colour times intensity.
    pub(crate) power: Color,
    pub(crate) range: Option<f32>,
    pub(crate) radius: f32,
    /// A point light's diameter, or the degrees across a sun.
    pub(crate) size: f32,
    pub(crate) cone: Option<Cone>,
    pub(crate) casts_shadows: bool,
    pub(crate) limit: Option<f32>,
    /// What the console ramp adds to the surfaces that it lights.
    pub(crate) tint: Color,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Point { position: Vec3 },
    Sun { toward: Vec3 },
}

/// A spot light's beam, with angles in degrees from its axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    pub axis: Vec3,
    pub inner: f32,
    pub outer: f32,
}

impl Light {
    /// A light that falls off with the square of the distance.
    ///
    /// A white surface that faces it from a distance of `√intensity` takes on `color`.
    pub fn point(position: Vec3, color: Color, intensity: f32) -> Self {
        Self::new(Source::Point { position }, color * intensity)
    }

    /// Parallel light from the direction `toward`, which points at the sun.
    pub fn sun(toward: Vec3, color: Color, intensity: f32) -> Self {
        Self::new(Source::Sun { toward: toward.normalize_or(Vec3::Y) }, color * intensity)
    }

    fn new(source: Source, power: Color) -> Self {
        Self {
            source,
            power,
            range: None,
            radius: 0.0,
            size: 0.0,
            cone: None,
            casts_shadows: true,
            limit: None,
            tint: Color::BLACK,
        }
    }

    /// Fades a point light to nothing at this distance. Surfaces beyond it pay nothing for it.
    #[must_use]
    pub fn with_range(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Lets nothing within this distance block a point light, so that it can sit in a lamp.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Softens its shadows. `size` is the diameter of a point light, or the degrees across a sun, up to 90.
    ///
    /// Each of a pixel's [samples](crate::View::samples) takes one point of the light, so one sample gives hard shadows.
    #[must_use]
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Stops a point light from growing past this brightness as surfaces come nearer. 1 is full.
    #[must_use]
    pub fn with_limit(self, limit: f32) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Narrows a point light to a beam that fades between two angles from `axis`, in degrees.
    #[must_use]
    pub fn with_cone(self, axis: Vec3, inner: f32, outer: f32) -> Self {
        Self { cone: Some(Cone { axis: axis.normalize_or(Vec3::NEG_Y), inner, outer }), ..self }
    }

    /// Says whether objects block this light. They do by default.
    #[must_use]
    pub fn with_shadows(self, casts_shadows: bool) -> Self {
        Self { casts_shadows, ..self }
    }

    /// Where the light is. A sun is nowhere.
    pub fn position(&self) -> Option<Vec3> {
        match self.source {
            Source::Point { position } => Some(position),
            Source::Sun { .. } => None,
        }
    }

    /// Moves and turns the light. Its intensity, range, radius and size stay.
    pub(crate) fn transformed(self, transform: Affine3A) -> Self {
        let turned = |direction| transform.transform_vector3(direction).normalize_or(direction);
        let source = match self.source {
            Source::Point { position } => Source::Point { position: transform.transform_point3(position) },
            Source::Sun { toward } => Source::Sun { toward: turned(toward) },
        };
        let cone = self.cone.map(|cone| Cone { axis: turned(cone.axis), ..cone });
        Self { source, cone, ..self }
    }
}
