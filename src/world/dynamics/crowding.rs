//! Bodies that are all put in one place. The pairs among them would be their square, and take minutes a step.

use std::collections::HashMap;

use glam::{I64Vec3, Vec3};

use crate::physics::{BodyShape, Pose};

/// No pile has so many centres within one thickness of its bodies.
const MOST_IN_A_CELL: u32 = 8;

/// Counts the bodies that are added in one step, in cells of about their thickness.
#[derive(Default)]
pub(super) struct Crowding(HashMap<(i32, I64Vec3), u32>);

impl Crowding {
    /// Where a new body starts. Past the first few in its place, that is in a column above them.
    pub fn place(&mut self, shape: &BodyShape, pose: Pose) -> Pose {
        let scale = shape.thickness.max(0.1 * shape.radius).log2().floor();
        let cell = (pose * shape.center_of_mass() / scale.exp2()).floor().as_i64vec3();
        let count = self.0.entry((scale as i32, cell)).or_default();
        *count += 1;
        let rise = count.saturating_sub(MOST_IN_A_CELL) as f32 * 2.0 * shape.radius;
        Pose::from_parts(pose.translation + Vec3::Y * rise, pose.rotation)
    }
}
