//! Bodies that go through portals.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};

use crate::physics::{Opening, Pose, RigidSolver, split_transform};
use crate::scene::Object;
use crate::world::STEP_SECONDS;

/// How far in front of the exit a body's centre is put at the least, in its radii.
const CLEARANCE: f32 = 0.01;

/// Takes each body whose centre has gone into a portal out of the exit, with all that is joined to it. Returns their keys.
pub(super) fn pass(solver: &mut RigidSolver, portals: &[Object]) -> BTreeSet<u32> {
    let mut passed = BTreeSet::new();
    for key in if portals.is_empty() { Vec::new() } else { solver.moved().to_vec() } {
        let Some(simulated) = solver.body(key).filter(|_| !passed.contains(&key)) else { continue };
        // The wall behind a portal would stop a body that is swept, so that one goes a step early.
        let stride = simulated.body.velocity * STEP_SECONDS;
        let ahead = if stride.length() > simulated.shape.thickness / 2.0 { stride } else { Vec3::ZERO };
        let (from, to) = (simulated.earlier_center(), simulated.center() + ahead);
        let entered = portals.iter().find_map(|portal| Some((Opening::of(portal), portal.passage(from, to)?)));
        let Some(((opening, passage), assembly)) = entered.and_then(|it| Some((it, solver.assembly_of(key)?))) else {
            continue;
        };
        let jump = jump_of(solver, &assembly, opening.face_toward(from), passage, simulated.center());
        for &key in &assembly {
            let Some(simulated) = solver.body(key).cloned() else { continue };
            let body = simulated.body.turned(glam::Mat3A::from_quat(jump.rotation));
            solver.set_body(key, &simulated.shape, jump * simulated.pose, body);
        }
        passed.extend(assembly);
    }
    passed
}

/// As `passage` for the point `center`, but with no change of size; and far enough that no part is left behind the exit.
fn jump_of(
    solver: &RigidSolver,
    assembly: &[u32],
    (point, outward): (Vec3, Vec3),
    passage: Affine3A,
    center: Vec3,
) -> Pose {
    let parts = assembly.iter().filter_map(|&key| solver.body(key));
    let lag =
        parts.map(|part| (part.center() - point).dot(outward) + CLEARANCE * part.shape.radius).fold(0.0, f32::max);
    let (rotation, on_face) = (split_transform(passage).0.rotation, center - outward * (center - point).dot(outward));
    Pose::from_parts(passage.transform_point3(on_face) - rotation * (on_face + outward * lag), rotation)
}
