//! A brush: the convex solid that lies behind some planes.

use std::fmt;

use glam::{DAffine3, DVec3};

use super::{LARGEST, Plane};

/// `T` is what each face carries, such as its material.
#[derive(Clone, Debug)]
pub(crate) struct Brush<T> {
    pub faces: Vec<Face<T>>,
    /// Points this near a plane lie on it. It is a power of two.
    pub tolerance: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Face<T> {
    pub plane: Plane,
    /// Anticlockwise, seen from outside.
    pub polygon: Vec<DVec3>,
    pub data: T,
}

/// Why some planes or points make no brush.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Invalid {
    Empty,
    Open,
    #[cfg(feature = "cli")]
    Concave,
    #[cfg(feature = "cli")]
    TooManyFaces,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "its faces do not enclose a space",
            Self::Open => "its faces do not enclose a space: it is open on one side",
            #[cfg(feature = "cli")]
            Self::Concave => "it is not convex",
            #[cfg(feature = "cli")]
            Self::TooManyFaces => "it has too many faces",
        })
    }
}

impl Brush<()> {
    /// Cutting a brush out takes time that goes with the square of its faces.
    pub const MOST_FACES: usize = 512;
    /// That of brushes a thousand units out, as Quake's are.
    pub const COARSEST: f64 = 1.0 / 1024.0;
}

impl<T: Clone> Brush<T> {
    /// The tolerance follows what 32 bits can tell apart where the brush is.
    pub fn new(planes: &[(Plane, T)]) -> Result<Self, Invalid> {
        let reach = planes.iter().map(|(plane, _)| plane.distance.abs()).fold(16.0, f64::max);
        Self::with_tolerance(planes, (reach.log2().ceil() - 20.0).exp2().min(Brush::COARSEST))
    }

    /// A plane that touches none of the solid, or that repeats another, gives no face.
    pub fn with_tolerance(planes: &[(Plane, T)], tolerance: f64) -> Result<Self, Invalid> {
        let mut faces = Vec::with_capacity(planes.len());
        for (index, (plane, data)) in planes.iter().enumerate() {
            let mut polygon = plane.square();
            for (other, _) in planes {
                other.clip(&mut polygon, tolerance);
            }
            let is_repeat = planes[..index].iter().any(|(other, _)| other.holds(&polygon, tolerance));
            if !polygon.is_empty() && !is_repeat {
                faces.push(Face { plane: *plane, polygon, data: data.clone() });
            }
        }
        let brush = Self { faces, tolerance };
        if !brush.corners().all(|corner| corner.abs().max_element() <= 2.0 * LARGEST) {
            return Err(Invalid::Open);
        }
        if brush.faces.len() < 4 { Err(Invalid::Empty) } else { Ok(brush) }
    }

    /// A box. Its faces look along +X, -X, +Y, -Y, +Z and -Z.
    pub fn between(min: DVec3, max: DVec3, data: T) -> Result<Self, Invalid> {
        let along = |axis: usize| {
            let normal = DVec3::AXES[axis];
            [Plane { normal, distance: max[axis] }, Plane { normal, distance: min[axis] }.flipped()]
        };
        Self::new(&Vec::from_iter((0..3).flat_map(along).map(|plane| (plane, data.clone()))))
    }

    pub fn planes(&self) -> Vec<(Plane, T)> {
        self.faces.iter().map(|face| (face.plane, face.data.clone())).collect()
    }

    /// Those of each face in turn.
    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.faces.iter().flat_map(|face| &face.polygon).copied()
    }

    /// `transform` only turns and moves.
    pub fn transformed(mut self, transform: DAffine3) -> Self {
        for face in &mut self.faces {
            face.plane = face.plane.transformed(transform);
            face.polygon.iter_mut().for_each(|corner| *corner = transform.transform_point3(*corner));
        }
        self
    }

    pub fn map<U>(self, mut change: impl FnMut(Plane, T) -> U) -> Brush<U> {
        let face = |Face { plane, polygon, data }| Face { plane, polygon, data: change(plane, data) };
        Brush { faces: self.faces.into_iter().map(face).collect(), tolerance: self.tolerance }
    }

    /// The part that is behind a plane, if any is. Where that cuts it, the new face has `data`.
    pub fn clipped(&self, plane: Plane, data: T) -> Option<Self> {
        let reaches = |plane: Plane| self.corners().any(|corner| plane.height(corner) > self.tolerance);
        match (reaches(plane), reaches(plane.flipped())) {
            (false, _) => Some(self.clone()),
            (_, false) => None,
            _ => Self::with_tolerance(&[self.planes(), vec![(plane, data)]].concat(), self.tolerance).ok(),
        }
    }

    /// The convex pieces that are left when another brush is subtracted; or None if the two do not overlap. `data` makes
    /// that of each new face.
    pub fn without<U>(&self, other: &Brush<U>, data: impl Fn(&Face<U>) -> T) -> Option<Vec<Self>> {
        let is_apart = |face: &Face<U>| self.corners().all(|corner| face.plane.height(corner) >= -self.tolerance);
        if other.faces.iter().any(is_apart) {
            return None;
        }
        let (mut inside, mut pieces) = (self.clone(), Vec::new());
        for face in &other.faces {
            pieces.extend(inside.clipped(face.plane.flipped(), data(face)));
            inside = inside.clipped(face.plane, data(face))?;
        }
        Some(pieces)
    }
}
