//! What the walker's players are like.

use std::path::Path;

use glam::Vec3;

use crate::level::Level;
use crate::level::triggers::{PlayerStart, USUAL_HEIGHT};
use crate::world::error::WorldError;

/// A player who is this many heights of the eye under the level has fallen out of it.
const KILL_DEPTH: f32 = 12.0;
/// In kilograms.
const USUAL_MASS: f32 = 80.0;
const USUAL_STRENGTH: f32 = 120.0;

/// The stock first-person movement, for any number of players: walking, jumping, swimming, flying, platforms and portals.
/// They push, ride, carry and throw rigid bodies.
///
/// A player is an entity of the class `walker`. Its position is the eye, and it stays upright as it turns. It is not
/// solid, so players pass through each other. The rest of its state is kept in the world.
///
/// ```
/// use glyphray::world::{Command, Walker, World};
///
/// let text = "format = 1\n[[box]]\nsize = [40, 1, 40]\n[[entity]]\nclass = 'player'\nat = [0, 2.1, 0]";
/// let mut world = World::new(glyphray::parse_level(text, "yard.toml")?.level);
/// let walker = Walker::of_level(world.level(), "yard.toml")?;
/// let player = walker.spawn(&mut world);
///
/// let mut command = Command::default();
/// command.walk.y = 1.0;
/// for _ in 0..60 {
///     world.step();
///     walker.step(&mut world, player, command);
/// }
/// assert!(world.get(player).unwrap().position().z < -3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// Where a player's eye starts.
    pub start: Vec3,
    /// The direction in which they look at first.
    pub toward: Vec3,
    /// Of the eye, above the feet. Gravity and the body's size follow it.
    pub height: f32,
    /// Of a walk, in units a second.
    pub speed: f32,
    /// The height of a jump.
    pub jump: f32,
    /// The camera's vertical field of view, in degrees.
    pub fov: f32,
    /// In kilograms. It weighs on the rigid bodies that are stood on.
    pub mass: f32,
    /// The kilograms of the heaviest rigid body that can be picked up. About six times that can be pushed along the ground.
    pub strength: f32,
    /// The highest step, where it does not follow the height.
    pub(super) step: Option<f32>,
    /// Likewise.
    pub(super) gravity: Option<f32>,
    /// The level's lowest point.
    bottom: f32,
}

impl Walker {
    /// A person in metres, who starts with their eye at this point and looks along -Z.
    pub fn new(level: &Level, start: Vec3) -> Self {
        let (height, bottom) = (USUAL_HEIGHT, level.bounds().map_or(0.0, |bounds| level.up().to_world(bounds.min).y));
        let setup = level.rules.as_ref().map(|rules| rules.player).unwrap_or_default();
        Self {
            start,
            toward: Vec3::NEG_Z,
            height,
            speed: 2.5 * height,
            jump: 0.65 * height,
            fov: 60.0,
            mass: setup.mass.unwrap_or(USUAL_MASS),
            strength: setup.strength.unwrap_or(USUAL_STRENGTH),
            step: None,
            gravity: setup.gravity,
            bottom,
        }
    }

    /// As the level's `player` entity says, or a Quake map's start. `path` is its file, for errors.
    pub fn of_level(level: &Level, path: impl AsRef<Path>) -> Result<Self, WorldError> {
        let PlayerStart { eye, toward, height, speed, jump, step, fov } =
            PlayerStart::read(level, path.as_ref()).map_err(WorldError::new)?;
        let (start, toward) = (level.up().to_world(eye), level.up().to_world(toward));
        Ok(Self { toward, height, speed, jump, fov, step, ..Self::new(level, start) })
    }

    pub(crate) fn kill_height(&self) -> f32 {
        self.bottom.min(self.start.y) - KILL_DEPTH * self.height
    }
}
