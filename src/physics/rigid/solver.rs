//! rapier's world, and the dynamic bodies in it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use foldhash::fast::RandomState;
use glam::{Mat3, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, GenericJoint, Group, ImpulseJointHandle,
    InteractionGroups, InteractionTestMode, LockedAxes, MassProperties, PhysicsHooks, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle, SharedShape,
};

use super::colliders::BodyShape;
use crate::level::RigidBody;
use crate::physics::shapes::ShapeCache;
use crate::physics::solids::{Body, SolidKey};
use crate::scene::{Bounds, Shape};

/// A body that has fallen this many metres past every obstacle is put to sleep.
const LOST: f32 = 300.0;
/// What a ragdoll's bone is given: inertia, over its mass and its radius squared; and iterations.
const BONE_INERTIA: f32 = 0.6;
const BONE_ITERATIONS: usize = 2;
/// Things that meet more slowly than this, in metres a second, only rest or roll on each other.
pub(super) const GENTLEST: f32 = 0.4;
/// A collider's `user_data` is the id of its solid, or the key of its body with this bit.
pub(super) const OF_A_BODY: u128 = 1 << 64;

pub(crate) struct RigidSolver {
    pub(super) world: PhysicsWorld,
    /// By key.
    pub(super) bodies: Vec<Option<Simulated>>,
    pub(super) obstacles: HashMap<SolidKey, Obstacle, RandomState>,
    pub(super) joints: BTreeMap<u32, Joined>,
    pub(super) shapes: ShapeCache,
    /// Of all that has ever been an obstacle.
    pub(super) extent: Option<Bounds>,
    /// The keys of the bodies that are awake, or were before the last step.
    pub(super) moved: Vec<u32>,
    /// The keys of the bodies that count as asleep and that rapier has yet to put to sleep, each with the steps left for that.
    pub(super) drowsy: BTreeMap<u32, u8>,
    /// The keys of the bodies that have loads, and the players' capsules by their ids.
    pub(super) loaded: BTreeSet<u32>,
    pub(super) capsules: BTreeMap<usize, Body>,
}

/// A dynamic body, as the last step left it.
#[derive(Clone)]
pub(crate) struct Simulated {
    pub(super) handle: RigidBodyHandle,
    pub shape: Arc<BodyShape>,
    pub body: RigidBody,
    pub pose: Pose,
    /// Its centre of mass and its speeds before that step.
    pub(super) earlier: [Vec3; 3],
    pub(super) is_jolted: bool,
    /// What it is given about each axis, beyond its shape's.
    pub(super) extra_inertia: f32,
}

impl Simulated {
    /// Whether its speeds changed by more than gravity explains, which `fall` is.
    fn feels_a_jolt(&self, fall: Vec3, unit: f32) -> bool {
        let (change, turn) = (self.body.velocity - self.earlier[1], self.body.angular_velocity - self.earlier[2]);
        change.length().min((change - fall).length()) + turn.length() * self.shape.radius > GENTLEST * unit / 2.0
    }

    pub fn center(&self) -> Vec3 {
        self.pose * self.shape.center_of_mass()
    }

    pub fn earlier_center(&self) -> Vec3 {
        self.earlier[0]
    }
}

/// A solid that pushes bodies, and that nothing pushes.
#[derive(Clone)]
pub(super) struct Obstacle {
    /// What its shape was made from, unless it was given one.
    pub source: Option<(Shape, Mat3)>,
    pub surface: RigidBody,
    pub pose: Pose,
    pub collider: ColliderHandle,
    /// It has none until it moves.
    pub body: Option<RigidBodyHandle>,
}

#[derive(Clone)]
pub(super) struct Joined {
    pub handle: ImpulseJointHandle,
    pub data: GenericJoint,
    pub bodies: [RigidBodyHandle; 2],
    /// The kinematic body that stands for an end that is on no dynamic one.
    pub stand_in: Option<RigidBodyHandle>,
}

impl RigidSolver {
    /// `unit` is what stands for a metre.
    pub fn new(seconds: f32, unit: f32, gravity: Vec3) -> Self {
        let mut world = PhysicsWorld { gravity, ..PhysicsWorld::new() };
        (world.integration_parameters.dt, world.integration_parameters.length_unit) = (seconds, unit);
        world.integration_parameters.warmstart_joints = true;
        Self {
            world,
            bodies: Vec::new(),
            obstacles: HashMap::default(),
            joints: BTreeMap::new(),
            shapes: ShapeCache::for_contacts(),
            extent: None,
            moved: Vec::new(),
            drowsy: BTreeMap::new(),
            loaded: BTreeSet::new(),
            capsules: BTreeMap::new(),
        }
    }

    pub(super) fn unit(&self) -> f32 {
        self.world.integration_parameters.length_unit
    }

    pub fn body(&self, key: u32) -> Option<&Simulated> {
        self.bodies.get(key as usize)?.as_ref()
    }

    /// Adds a dynamic body, or changes it. The body's numbers are within their ranges.
    pub fn set_body(&mut self, key: u32, shape: &Arc<BodyShape>, pose: Pose, body: RigidBody) {
        let but_for_motion = |known: &RigidBody| RigidBody {
            velocity: body.velocity,
            angular_velocity: body.angular_velocity,
            is_asleep: body.is_asleep,
            ..*known
        };
        let known = self.bodies.get_mut(key as usize).and_then(Option::as_mut);
        let Some(known) = known.filter(|known| Arc::ptr_eq(&known.shape, shape) && but_for_motion(&known.body) == body)
        else {
            let was_there = self.remove_body(key);
            return self.add_body(key, shape, pose, RigidBody { is_asleep: body.is_asleep && !was_there, ..body });
        };
        if (known.pose, known.body) == (pose, body) {
            return;
        }
        let (own, is_put_to_sleep) = (&mut self.world.bodies[known.handle], body.is_asleep && !known.body.is_asleep);
        if known.pose != pose {
            own.set_position(pose, false);
        }
        if self.drowsy.remove(&key).is_some() {
            own.set_locked_axes(LockedAxes::empty(), false);
        }
        own.set_linvel(body.velocity, false);
        own.set_angvel(body.angular_velocity, false);
        own.wake_up(true);
        (known.pose, known.body) = (pose, body);
        self.moved.push(key);
        if is_put_to_sleep {
            self.hold_for_sleep(key);
        }
    }

    fn add_body(&mut self, key: u32, shape: &Arc<BodyShape>, pose: Pose, body: RigidBody) {
        let is_asleep = body.is_asleep && (body.velocity, body.angular_velocity) == (Vec3::ZERO, Vec3::ZERO);
        let builder = RigidBodyBuilder::dynamic()
            .pose(pose)
            .linvel(body.velocity)
            .angvel(body.angular_velocity)
            .linear_damping(body.damping)
            .angular_damping(body.angular_damping)
            .gravity_scale(body.gravity_scale)
            .user_data(key.into());
        let mass = shape.mass(&body, self.unit());
        let extra_inertia = if shape.is_bone { BONE_INERTIA * mass * shape.radius.powi(2) } else { 0.0 };
        let builder = if shape.is_bone { steadied(builder, shape, extra_inertia) } else { builder };
        let (handle, density) = (self.world.insert_body(builder), mass / shape.volume());
        for (pose, part) in &shape.parts {
            let collider = collider_of(part.clone(), &body).position(*pose).density(density);
            self.world.insert_collider(collider.user_data(OF_A_BODY | u128::from(key)), Some(handle));
        }
        self.bodies.resize(self.bodies.len().max(key as usize + 1), None);
        let earlier = [pose * shape.center_of_mass(), Vec3::ZERO, Vec3::ZERO];
        self.bodies[key as usize] =
            Some(Simulated { handle, shape: shape.clone(), body, pose, earlier, is_jolted: false, extra_inertia });
        if is_asleep { self.hold_for_sleep(key) } else { self.moved.push(key) }
    }

    /// Says whether there was one.
    pub fn remove_body(&mut self, key: u32) -> bool {
        self.drowsy.remove(&key);
        let known = self.bodies.get_mut(key as usize).and_then(Option::take);
        known.is_some_and(|known| self.world.remove_body(known.handle).is_some())
    }

    /// The keys of the bodies that the last step may have changed, in order; and of any that have been set since.
    pub fn moved(&self) -> &[u32] {
        &self.moved
    }

    pub(super) fn advance(&mut self, gravity: Vec3, hooks: &dyn PhysicsHooks) {
        if std::mem::replace(&mut self.world.gravity, gravity) != gravity {
            self.world.wake_up_all(true);
        }
        let (seconds, down) = (self.world.integration_parameters.dt, gravity.normalize_or_zero());
        let lowest = |extent: Bounds| (extent.min * down).max(extent.max * down).element_sum();
        let lost = self.extent.map_or(f32::MAX, |extent| lowest(extent) + LOST * self.unit());
        for &key in &self.moved {
            let Some(known) = &self.bodies[key as usize] else { continue };
            let (own, stride) = (&self.world.bodies[known.handle], known.body.velocity.length() * seconds);
            // rapier sweeps every fast body against what stands still, but against the rest only if it is told to.
            let is_fast = stride > known.shape.thickness / 2.0;
            if own.is_ccd_enabled() || is_fast {
                let own = &mut self.world.bodies[known.handle];
                own.enable_ccd(is_fast);
                // Two that are swept never meet in a sweep, so they look ahead for contacts too.
                own.set_soft_ccd_prediction(if stride > known.shape.thickness { stride } else { 0.0 });
            }
            if known.pose.translation.dot(down) > lost {
                self.world.bodies[known.handle].sleep();
            }
        }
        self.world.step_with_events(hooks, &());
        self.put_to_sleep();

        self.moved.retain(|&key| {
            let Some(known) = &mut self.bodies[key as usize] else { return false };
            if known.body.is_asleep {
                (known.earlier, known.is_jolted) = ([known.center(), Vec3::ZERO, Vec3::ZERO], false);
            }
            !known.body.is_asleep
        });
        let awake = self.world.islands.active_bodies().map(|handle| &self.world.bodies[handle]);
        let awake = awake.filter(|own| own.is_dynamic()).map(|own| own.user_data as u32);
        let has_woken = |key: &u32| self.bodies[*key as usize].as_ref().is_some_and(|known| known.body.is_asleep);
        self.moved.extend(awake.filter(|key| has_woken(key) && !self.drowsy.contains_key(key)));
        self.moved.sort_unstable();
        self.moved.dedup();
        for &key in &self.moved {
            let Some(known) = &mut self.bodies[key as usize] else { continue };
            let own = &self.world.bodies[known.handle];
            known.earlier = [known.center(), known.body.velocity, known.body.angular_velocity];
            known.pose = *own.position();
            (known.body.velocity, known.body.angular_velocity) = (own.linvel(), own.angvel());
            known.body.is_asleep = own.is_sleeping() || !own.is_enabled();
            known.is_jolted = known.feels_a_jolt(gravity * seconds, self.world.integration_parameters.length_unit);
        }
    }
}

/// A thin bone has next to no inertia about its length, and its limits and contacts then kick it to and fro.
fn steadied(builder: RigidBodyBuilder, shape: &BodyShape, inertia: f32) -> RigidBodyBuilder {
    let extra = MassProperties::new(shape.center_of_mass(), 0.0, Vec3::splat(inertia));
    builder.additional_mass_properties(extra).additional_pgs_iterations(BONE_ITERATIONS)
}

/// With the friction, the bounce and the layers of a body.
pub(super) fn collider_of(shape: SharedShape, surface: &RigidBody) -> ColliderBuilder {
    let [layers, collides_with] = [surface.layers, surface.collides_with].map(Group::from_bits_retain);
    ColliderBuilder::new(shape)
        .friction(surface.friction)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(surface.bounce)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(InteractionGroups::new(layers, collides_with, InteractionTestMode::And))
}

impl Clone for RigidSolver {
    /// The rest of rapier's world is room to work in.
    fn clone(&self) -> Self {
        let world = PhysicsWorld {
            gravity: self.world.gravity,
            integration_parameters: self.world.integration_parameters,
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
            impulse_joints: self.world.impulse_joints.clone(),
            ..PhysicsWorld::new()
        };
        Self {
            world,
            bodies: self.bodies.clone(),
            obstacles: self.obstacles.clone(),
            joints: self.joints.clone(),
            shapes: self.shapes.clone(),
            extent: self.extent,
            moved: self.moved.clone(),
            drowsy: self.drowsy.clone(),
            loaded: self.loaded.clone(),
            capsules: self.capsules.clone(),
        }
    }
}

impl fmt::Debug for RigidSolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RigidSolver({} obstacles, {} joints)", self.obstacles.len(), self.joints.len())
    }
}
