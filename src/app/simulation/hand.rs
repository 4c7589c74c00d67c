//! What the mouse does in a simulation: it holds a body by a spring, or stirs cloth and fluid with a ball.

use glam::{Affine3A, Quat, Vec3};

use crate::engine::Step;
use crate::level::{Joint, JointKind, Level, RigidBody};
use crate::scene::{Object, Shape};
use crate::world::{Entity, EntityId, Visibility, World};

/// Its class, and its ball's prefab.
const POINTER: &str = "the pointer";
/// The share of the way to the pointer that it goes in a step. A terminal's pointer jumps from cell to cell.
const EAGERNESS: f32 = 0.3;
/// The spring's swings in a second, and the most that a joint may have.
const FREQUENCY: [f32; 2] = [2.5, 30.0];
/// The share of a held body's own motion that a step takes away, so that it does not swing round the pointer.
const STEADYING: f32 = 0.12;
/// In metres a second.
const SHOVE: f32 = 4.0;
/// The steps that a ball takes to go in. It stays for those however short the click.
const PLUNGE_STEPS: u32 = 8;

pub struct Hand {
    /// Where the pointer is.
    pub goal: Vec3,
    entity: EntityId,
    held: Option<EntityId>,
    /// The farthest that it goes in a step.
    stride: f32,
    /// The steps for which it stays even if it `is_released`.
    steps_left: u32,
    pub is_released: bool,
}

impl Hand {
    /// Takes hold of a dynamic body at a point, or of a ragdoll's nearest bone. One that is about to go limp does so now.
    pub fn grab(world: &mut World, id: EntityId, at: Vec3) -> Option<Self> {
        if world.awaits_ragdoll(id) {
            world.set_ragdoll(id, true).ok()?;
        }
        let id = world.ragdoll_of(id).unwrap_or(id);
        let held = world.nearest_bone(id, at).unwrap_or(id);
        let (mass, whole) = (world.mass_of(held)?, world.mass_of(id)?);
        // A spring's stiffness goes by the mass of its own body, and a hand has to lift a whole figure.
        let frequency = (FREQUENCY[0] * (whole / mass).sqrt()).min(FREQUENCY[1]);
        let spring = Joint { frequency, damping: 0.7, thickness: Some(0.0), ..Joint::new(JointKind::Spring, at) };
        let entity = world.spawn(Entity::new(POINTER).at(at));
        world.add_joint(spring, held, Some(entity)).inspect_err(|_| _ = world.remove(entity)).ok()?;
        Some(Self { goal: at, entity, held: Some(held), stride: f32::MAX, steps_left: 0, is_released: false })
    }

    /// A ball that is solid and not seen, on its way `from` one point to another. Bodies pass through it.
    pub fn ball(world: &mut World, from: Vec3, goal: Vec3, radius: f32) -> Self {
        if !world.has_prefab(POINTER) {
            let mut ball = Level::new();
            ball.add_object(Object::new(Shape::Sphere), &[]);
            world.add_prefab(POINTER, ball);
        }
        let mut ball = Entity::new(POINTER).with_prefab(POINTER);
        ball.transform = Affine3A::from_scale_rotation_translation(Vec3::splat(2.0 * radius), Quat::IDENTITY, from);
        ball.visibility = Visibility::Hidden;
        let entity = world.spawn(ball);
        // In a world that is full of bodies, they meet it too.
        let _ = world
            .set_rigid_body(entity, Some(RigidBody { is_kinematic: true, collides_with: 0, ..RigidBody::default() }));
        Self { goal, entity, held: None, stride: radius / 4.0, steps_left: PLUNGE_STEPS, is_released: false }
    }

    /// Comes before each step of the world.
    pub fn step(&mut self, world: &mut World) {
        self.steps_left = self.steps_left.saturating_sub(1);
        let Some(entity) = world.get_mut(self.entity) else { return };
        let by = ((self.goal - entity.position()) * EAGERNESS).clamp_length_max(self.stride);
        entity.set_position(entity.position() + by);
        if let Some(body) = self.held.and_then(|held| world.rigid_body_mut(held)) {
            body.velocity = body.velocity.lerp(by / Step::SECONDS, STEADYING);
            body.angular_velocity *= 1.0 - STEADYING;
        }
    }

    pub fn is_done(&self) -> bool {
        self.is_released && self.steps_left == 0
    }

    /// What it held goes on at the speed that it has.
    pub fn let_go(self, world: &mut World) {
        world.remove(self.entity);
    }

    /// Knocks what it holds away along a direction, and a little upward. `id` is what was grabbed.
    pub fn shove(&self, world: &mut World, id: EntityId, along: Vec3) {
        let velocity = (along.with_y(0.0).normalize_or_zero() + 0.6 * Vec3::Y).normalize() * SHOVE * world.unit();
        if let Some(mass) = world.mass_of(id) {
            // Halfway to the centre, or a small thing would only spin.
            let point = self.goal.midpoint(self.held.and_then(|held| world.center_of_mass(held)).unwrap_or(self.goal));
            world.apply_impulse(id, velocity * mass, point);
        }
    }
}
