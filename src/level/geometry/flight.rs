//! A fly-through: a camera that follows a curve.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::Curve;
use crate::scene::Camera;

/// How far ahead a camera looks along its path, as a share of that. It starts to turn before a bend, as a driver does.
const LOOK_AHEAD: f64 = 0.04;

#[derive(Clone, Debug)]
pub(crate) struct Flight {
    pub path: Arc<Curve>,
    pub target: Target,
    pub seconds: f64,
    /// It has the field of view.
    pub lens: Camera,
}

#[derive(Clone, Debug)]
pub(crate) enum Target {
    Ahead,
    Point(Vec3),
    Path(Arc<Curve>),
}

impl Flight {
    /// What `Level::cameras` calls it.
    pub const NAME: &str = "path";

    /// It starts again when it is over.
    pub fn camera_at(&self, time: f64) -> Camera {
        let (share, length) = ((time / self.seconds).rem_euclid(1.0), self.path.length());
        let here = self.path.at(share * length);
        let look_at = match &self.target {
            Target::Ahead => {
                let wanted = (share + LOOK_AHEAD) * length;
                let ahead = self.path.at(wanted);
                ahead.point + if self.path.is_closed { DVec3::ZERO } else { ahead.tangent * (wanted - ahead.distance) }
            }
            Target::Point(point) => point.as_dvec3(),
            Target::Path(path) => path.abreast_of(&self.path, here).point,
        };
        let look_at = if look_at.distance(here.point) > 1e-6 * length { look_at } else { here.point + here.tangent };
        Camera { eye: here.point.as_vec3(), look_at: look_at.as_vec3(), ..self.lens }
    }
}
