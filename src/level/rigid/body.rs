use glam::{Mat3A, Vec3};

/// In a level, or in a world.
pub(crate) const MOST_BODIES: usize = 20_000;

/// What makes an entity fall, collide and be pushed. Give it to one with `World::set_rigid_body`.
///
/// Its shape is that of the entity's prefab. Its speeds are in the world's axes, and each step brings them up to date.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigidBody {
    /// Whether it goes only where its velocity or the game takes it. It then pushes other bodies, and nothing pushes it.
    pub is_kinematic: bool,
    /// In kilograms. Without it, the mass comes from the density.
    pub mass: Option<f32>,
    /// That of water is 1.
    pub density: f32,
    /// The coefficient of friction. A contact has the geometric mean of its two sides', and scenery's is 0.6.
    pub friction: f32,
    /// The coefficient of restitution, from 0 to 1. A contact has the greater of its two sides'.
    #[doc(alias = "restitution")]
    pub bounce: f32,
    /// The layers that it is in, a bit for each. All that is no body is in the first, which is the lowest bit.
    pub layers: u32,
    /// The layers that it collides with. Two things collide if each allows the other.
    pub collides_with: u32,
    /// The rate at which it loses its velocity, for each second.
    pub damping: f32,
    /// The same for its angular velocity.
    pub angular_damping: f32,
    /// Multiplies the world's gravity.
    pub gravity_scale: f32,
    /// The shape that its meshes collide as.
    pub collider: Collider,
    /// That of its centre of mass.
    pub velocity: Vec3,
    /// Its axis, times the radians that it turns in a second.
    pub angular_velocity: Vec3,
    /// One that has come to rest costs nothing until it is disturbed.
    pub is_asleep: bool,
}

/// The shape that a mesh of a [`RigidBody`] collides as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Collider {
    /// Its convex hull.
    #[default]
    Hull,
    /// A convex decomposition, which keeps its hollows.
    Parts,
}

impl Default for RigidBody {
    /// A dynamic body at rest, about as dense as wood.
    fn default() -> Self {
        Self {
            is_kinematic: false,
            mass: None,
            density: 0.5,
            friction: 0.6,
            bounce: 0.0,
            layers: 1,
            collides_with: u32::MAX,
            damping: 0.0,
            angular_damping: 0.3,
            gravity_scale: 1.0,
            collider: Collider::Hull,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            is_asleep: false,
        }
    }
}

impl RigidBody {
    /// For a ragdoll that has been given none. It just floats.
    pub(crate) fn of_flesh() -> Self {
        Self { is_kinematic: true, density: 0.9, ..Self::default() }
    }

    /// With its speeds in other axes.
    pub(crate) fn turned(self, turn: Mat3A) -> Self {
        let angular_velocity = turn * self.angular_velocity * turn.determinant().signum();
        Self { velocity: turn * self.velocity, angular_velocity, ..self }
    }
}
