//! Bodies that go through portals.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};

use crate::physics::{Opening, Pose, RigidSolver, split_transform};
use crate::scene::{Object, Scene};
use crate::world::assets::object_id;
use crate::world::{STEP_SECONDS, World};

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

/// As [`crossing`], and far enough that no part is left behind the exit.
fn jump_of(solver: &RigidSolver, assembly: &[u32], face: (Vec3, Vec3), passage: Affine3A, center: Vec3) -> Pose {
    let ((point, outward), parts) = (face, assembly.iter().filter_map(|&key| solver.body(key)));
    let lag =
        parts.map(|part| (part.center() - point).dot(outward) + CLEARANCE * part.shape.radius).fold(0.0, f32::max);
    crossing(face, passage, center) * Pose::from_translation(-outward * lag)
}

/// As `passage` for the point of the face that is nearest to `center`, but with no change of size.
fn crossing((point, outward): (Vec3, Vec3), passage: Affine3A, center: Vec3) -> Pose {
    let (rotation, on_face) = (split_transform(passage).0.rotation, center - outward * (center - point).dot(outward));
    Pose::from_parts(passage.transform_point3(on_face) - rotation * on_face, rotation)
}

impl World {
    /// Copies each body that is partly in a portal to the exit. The world's objects are the scene's from `first` on.
    pub(in crate::world) fn add_bodies_at_exits(&self, scene: &mut Scene, first: usize, time: f64) {
        let Some(mirror) = self.dynamics.mirror.as_deref() else { return };
        let drawn = first..scene.objects.len();
        for portal in self.collision.portals((&self.assets, &self.entities), time) {
            let opening = Opening::of(&portal);
            for (id, _) in self.rigid_bodies() {
                let Some(simulated) = mirror.solver.body(id.index) else { continue };
                let center = simulated.center();
                let face = opening.face_toward(center);
                let passage = portal.passage(center, center - face.1 * simulated.shape.radius);
                // Those that are joined come out all at once.
                let is_alone = |_: &_| mirror.solver.assembly_of(id.index).is_some_and(|all| all.len() == 1);
                let Some(passage) = passage.filter(is_alone) else { continue };
                let Pose { rotation, translation, .. } = crossing(face, passage, center);
                let family = Vec::from_iter(self.entities.with_descendants(id).into_iter().map(object_id));
                for index in drawn.clone() {
                    let object = &scene.objects[index];
                    if family.contains(&object.id) {
                        scene.add(
                            object.clone().transformed(Affine3A::from_rotation_translation(rotation, translation)),
                        );
                    }
                }
            }
        }
    }
}
