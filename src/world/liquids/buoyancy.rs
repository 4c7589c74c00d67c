//! What liquids do to rigid bodies: they bear, slow and carry the part of each that is in them.

use std::collections::BTreeMap;

use glam::{Mat3, Vec3};

use super::polyhedron::{Moments, Polyhedron};
use crate::physics::{BodyShape, Load, RigidSolver, Simulated, WATER};
use crate::scene::{Bounds, Liquid};
use crate::world::{EntityId, STEP_SECONDS, World, WorldEvent};

/// The liquid that moves with a body, over that which it displaces. A ball's is a half.
const ADDED_MASS: f32 = 0.5;
/// The rate at which water takes a slow body's speed, for each second; and the coefficient of drag of a fast one.
const VISCOUS_DRAG: f32 = 2.5;
const FORM_DRAG: f32 = 1.0;
/// Drag acts this far off centre, in radii. Without it, a plank that stands exactly on end would stay so.
const FLUTTER: Vec3 = Vec3::new(0.003, 0.001, 0.002);
/// In metres a second. rapier would let a body sleep at ten times this, before it has found its level.
const CALM: f32 = 0.01;
/// What comes in more slowly, in metres a second, makes no splash.
const LEAST_SPLASH: f32 = 0.5;

fn bounds_round(center: Vec3, shape: &BodyShape) -> Bounds {
    Bounds { min: center - shape.radius, max: center + shape.radius }
}

impl World {
    /// The loads on the solver's bodies that are awake, by their keys. Those that have just come in make a splash.
    pub(in crate::world) fn buoyancy(&mut self, solver: &RigidSolver, gravity: Vec3) -> BTreeMap<u32, Load> {
        let mut loads = BTreeMap::new();
        for &key in if self.liquids.is_empty() { &[] } else { solver.moved() } {
            let Some(known) = solver.body(key).filter(|known| !known.body.is_asleep && !loads.contains_key(&key))
            else {
                continue;
            };
            let Some((entity, _)) = self.entities.at_index(key) else { continue };
            let parts = self.wet_parts(entity, known.center(), &known.shape, known.pose.rotation);
            let Some(&(first, _, liquid)) = parts.first() else { continue };
            let speed = known.body.velocity.length();
            if !solver.has_load(key) && speed > LEAST_SPLASH * self.unit() {
                let point = known.center() + first.first / first.volume;
                self.send(WorldEvent::Splash { entity, liquid, point, speed });
            }
            loads.insert(key, load_on(known, &parts, gravity * known.body.gravity_scale, self.unit()));
        }
        loads
    }

    /// The moments, about its centre, of a body's part in each liquid; with that liquid's entity.
    pub(super) fn wet_parts(
        &self,
        id: EntityId,
        center: Vec3,
        shape: &BodyShape,
        rotation: glam::Quat,
    ) -> Vec<WetPart> {
        let mut pools = self.liquids.near(bounds_round(center, shape));
        // A tub does not float in its own water.
        pools.retain(|pool| pool.owner != Some(id));
        if pools.is_empty() {
            return Vec::new();
        }
        let solids = shape.triangles(rotation).map(Polyhedron::of_triangles);
        let parts = solids.flat_map(|solid| solid.parts_in(pools.iter().map(|pool| &pool.volume), center));
        let parts = parts.map(|(part, index)| (part.moments(), pools[index].volume.liquid, pools[index].owner));
        parts.filter(|(moments, ..)| moments.volume > 0.0).collect()
    }

    /// Wakes the bodies that are in a liquid that has come, gone or moved in this step.
    pub(in crate::world) fn wake_floaters(&mut self) {
        let Some(changed) = self.liquids.changed.iter().copied().reduce(Bounds::union) else { return };
        let is_near = |id| {
            let (_, shape, pose) = self.dynamic_body(id)?;
            let own = bounds_round(pose * shape.center_of_mass(), &shape);
            let meets = |other: &Bounds| (own.min.cmple(other.max) & other.min.cmple(own.max)).all();
            (meets(&changed) && self.liquids.changed.iter().any(meets)).then_some(id)
        };
        let sleepers = self.rigid_bodies().filter(|(_, body)| body.is_asleep);
        for id in Vec::from_iter(sleepers.filter_map(|(id, _)| is_near(id))) {
            self.rigid_body_mut(id).into_iter().for_each(|body| body.is_asleep = false);
        }
    }
}

pub(super) type WetPart = (Moments, Liquid, Option<EntityId>);

/// Drag and the stiffness of the surface are integrated implicitly: each adds to the mass what it would change in a step.
fn load_on(known: &Simulated, parts: &[WetPart], gravity: Vec3, unit: f32) -> Load {
    let (shape, spin, mut load) = (&known.shape, known.body.angular_velocity, Load::NONE);
    let (width, per_volume) = (shape.volume().cbrt(), WATER / unit.powi(3));
    for &(Moments { volume, first, second }, liquid, _) in parts {
        let (density, velocity) = (liquid.density * per_volume, known.body.velocity - liquid.current);
        let inertia = Mat3::IDENTITY * second.diagonal().element_sum() - second;
        // The drag on each bit of the volume goes by that bit's own velocity.
        let speed = velocity.length() + spin.length() * shape.radius / 2.0;
        let rate = liquid.drag * (VISCOUS_DRAG + FORM_DRAG * speed / (2.0 * width));
        let drag = -density * rate * (volume * velocity + spin.cross(first));
        let turning_drag = -density * rate * (first.cross(velocity) + inertia * spin);
        let added = density * (ADDED_MASS + 2.0 * rate * STEP_SECONDS);
        load += Load {
            force: drag - gravity * density * volume,
            torque: turning_drag + (known.pose.rotation * FLUTTER * shape.radius).cross(drag)
                - first.cross(gravity * density),
            added_mass: added * volume,
            added_inertia: inertia * added,
            keeps_awake: false,
        };
    }

    // At the surface, buoyancy is a spring. For a very light body it is too stiff for a step.
    let wet: f32 = parts.iter().map(|(moments, ..)| moments.volume).sum();
    if let Some(down) = gravity.try_normalize().filter(|_| wet < 0.999 * shape.volume()) {
        let density = parts.iter().map(|(_, liquid, _)| liquid.density).fold(0.0, f32::max) * per_volume;
        let damping = density * gravity.length() * shape.volume() / shape.thickness * STEP_SECONDS;
        let inertia = shape.inertia(known.pose.rotation);
        load += Load {
            force: -damping * known.body.velocity.project_onto_normalized(down),
            torque: -damping * (inertia * spin.reject_from_normalized(down)),
            added_mass: damping * STEP_SECONDS,
            added_inertia: inertia * damping * STEP_SECONDS,
            keeps_awake: false,
        };
    }
    Load { keeps_awake: known.body.velocity.length() + spin.length() * shape.radius > CALM * unit, ..load }
}
