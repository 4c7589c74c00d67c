//! Bringing a level that is far from the origin, as a survey is, to where 32-bit floats can resolve it.

use glam::{Affine3A, DVec3, Vec3};

use super::{Level, Motion};

/// A thing is distant once it is this many times its own size from the origin: 5 of a float's 24 bits are then lost.
const DISTANT: f64 = 32.0;

/// No nearer coordinate loses enough in 32 bits to be worth reading in 64.
pub(crate) const FAR: f32 = 1024.0;

/// The centre of a box that is distant, with 0 for each axis along which it is not.
pub(crate) fn distant_center(min: DVec3, max: DVec3) -> Option<Vec3> {
    let center = min.midpoint(max);
    let is_distant = center.abs().cmpgt(DVec3::splat(DISTANT * (max - min).max_element()));
    is_distant.any().then(|| Vec3::select(is_distant, center.as_vec3(), Vec3::ZERO))
}

impl Level {
    /// Moves a level that is far from the origin for its size to lie round it, so that a camera and lights can be placed
    /// finely. Returns the point that has become the origin: subtract it from any coordinates that you have kept.
    ///
    /// A level with entities, pixel art or the keys of a game stays where it is.
    ///
    /// ```
    /// let survey = b"v 500000 5400000 0\nv 500000.25 5400000 0\nv 500000 5400000.25 0\nf 1 2 3";
    /// let mut level = glyphray::load_embedded("a.obj", &[("a.obj", survey)])?.level;
    /// let origin = level.recenter();
    /// assert_eq!(origin.y + f64::from(level.bounds().unwrap().max.y), 5_400_000.25);
    /// # Ok::<(), glyphray::LoadError>(())
    /// ```
    pub fn recenter(&mut self) -> DVec3 {
        let mut origin = DVec3::ZERO;
        // The bounds are coarse at first, so a tiny model needs a second move.
        for _ in 0..2 {
            let Some(center) = self.distant_center() else { break };
            self.translate(-center);
            origin += center.as_dvec3();
        }
        origin
    }

    fn distant_center(&self) -> Option<Vec3> {
        let bounds = (self.entities.is_empty() && self.artworks.is_empty() && self.rules.is_none())
            .then(|| self.in_world().bounds)??;
        Some(self.up.to_level(distant_center(bounds.min.as_dvec3(), bounds.max.as_dvec3())?))
    }

    /// Puts an object at a point, and keeps what 32 bits lose of that for when the level is moved.
    pub(crate) fn place_exactly(&mut self, index: usize, exact: DVec3) {
        self.rounding_errors.resize(self.objects.len(), Vec3::ZERO);
        self.objects[index].0.transform.translation = exact.as_vec3a();
        self.rounding_errors[index] = (exact - exact.as_vec3().as_dvec3()).as_vec3();
        self.in_world.take();
    }

    /// Moves all but the entities and the pixel art. A move back puts each object exactly where it was.
    pub(crate) fn translate(&mut self, offset: Vec3) {
        let shift = Affine3A::from_translation(offset);
        for index in 0..self.objects.len() {
            let (object, motions) = &mut self.objects[index];
            object.vista = object.vista.map(|vista| vista.transformed(shift));
            translate_motions(motions, offset);
            let error = self.rounding_errors.get(index).copied().unwrap_or_default();
            let exact = object.transform.translation.as_dvec3() + offset.as_dvec3() + error.as_dvec3();
            self.place_exactly(index, exact);
        }
        for (light, motions) in &mut self.lights {
            *light = light.transformed(shift);
            translate_motions(motions, offset);
        }
        if let Some(camera) = &mut self.camera {
            (camera.eye, camera.look_at) = (camera.eye + offset, camera.look_at + offset);
        }
        for named in self.names.values_mut() {
            named.at += offset;
        }
        for placed in &mut self.joints {
            placed.joint = placed.joint.transformed(shift);
        }
        self.animator.origin += offset;
        self.in_world.take();
    }
}

fn translate_motions(motions: &mut [Motion], offset: Vec3) {
    for motion in motions {
        if let Motion::Turn { center, .. } = motion {
            *center += offset;
        }
    }
}
