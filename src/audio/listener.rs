//! How a sound that has a place is heard: pan, distance attenuation and occlusion.

use glam::Vec3;

/// The share of a sound's range within which it is at full volume.
const NEAR: f32 = 0.1;
/// Sound from one side only is tiring in headphones.
const WIDEST_PAN: f32 = 0.8;
const GAIN_OF_A_WALL: f32 = 0.45;
/// In hertz, through one wall. Each further wall halves it.
const CUTOFF_OF_A_WALL: f64 = 900.0;
const MOST_WALLS: u32 = 3;

/// The player's ears.
#[derive(Clone, Copy)]
pub(crate) struct Listener<'a> {
    pub at: Vec3,
    /// The direction of the screen's right.
    pub right: Vec3,
    /// The length of a metre.
    pub unit: f32,
    /// How many walls stand between the ears and a point.
    pub walls_to: &'a dyn Fn(Vec3) -> u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Heard {
    pub gain: f32,
    /// From -1, which is left, to 1.
    pub pan: f32,
    /// That of a low-pass filter, in hertz.
    pub cutoff: Option<f64>,
}

impl Heard {
    pub const PLAINLY: Self = Self { gain: 1.0, pan: 0.0, cutoff: None };
}

impl Listener<'_> {
    /// `range` is in metres.
    pub(super) fn hear(&self, at: Vec3, range: f32) -> Heard {
        let offset = (at - self.at) / self.unit;
        let share = offset.length() / range;
        if !(0.0..1.0).contains(&share) {
            return Heard { gain: 0.0, ..Heard::PLAINLY };
        }
        let walls = (self.walls_to)(at).min(MOST_WALLS) as i32;
        Heard {
            // Inverse distance, bent to reach 0 at the range.
            gain: NEAR / share.max(NEAR) * (1.0 - share.powi(4)) * GAIN_OF_A_WALL.powi(walls),
            // What is underfoot is in the middle, and does not leap from ear to ear.
            pan: WIDEST_PAN * offset.dot(self.right) / offset.length().max(2.0),
            cutoff: (walls > 0).then(|| CUTOFF_OF_A_WALL / 2_f64.powi(walls - 1)),
        }
    }
}
