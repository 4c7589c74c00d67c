//! What a turtle is born with, and hands on.

use fastrand::Rng;

/// The palettes of `scenes/turtles.toml`, one for each pattern of shell.
pub const SHELLS: [&str; 4] = ["plain", "striped", "spotted", "banded"];

const TRAIT_NOISE: f32 = 0.08;
const HUE_NOISE: f32 = 0.025;
const NEW_SHELL_CHANCE: f32 = 0.08;

/// All but the shell go from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Genes {
    pub hue: f32,
    pub shell: usize,
    /// The chance of sharing with a stranger.
    pub trust: f32,
    /// The chance of sharing with one who snatched last time.
    pub forgiveness: f32,
    /// How soon it sees a storm coming. Under a half, it never does.
    pub caution: f32,
    /// A quick turtle gets there first, and is hungry sooner.
    pub pace: f32,
}

impl Genes {
    pub fn random(rng: &mut Rng) -> Self {
        let [hue, trust, forgiveness, caution, pace] = std::array::from_fn(|_| rng.f32());
        Self { hue, shell: rng.usize(..SHELLS.len()), trust, forgiveness, caution, pace }
    }

    pub fn child(mother: Self, father: Self, rng: &mut Rng) -> Self {
        let shell = if rng.f32() < NEW_SHELL_CHANCE {
            rng.usize(..SHELLS.len())
        } else {
            [mother, father][rng.usize(..2)].shell
        };
        let hue = (hue_between(mother.hue, father.hue, 0.25 + 0.5 * rng.f32()) + noise(rng, HUE_NOISE)).rem_euclid(1.0);
        let mut mix = |a: f32, b: f32| (a + (b - a) * rng.f32() + noise(rng, TRAIT_NOISE)).clamp(0.0, 1.0);
        Self {
            hue,
            shell,
            trust: mix(mother.trust, father.trust),
            forgiveness: mix(mother.forgiveness, father.forgiveness),
            caution: mix(mother.caution, father.caution),
            pace: mix(mother.pace, father.pace),
        }
    }
}

fn noise(rng: &mut Rng, most: f32) -> f32 {
    (2.0 * rng.f32() - 1.0) * most
}

/// A share of the way from one hue to another, along the shorter arc of the circle.
fn hue_between(from: f32, to: f32, share: f32) -> f32 {
    from + ((to - from + 0.5).rem_euclid(1.0) - 0.5) * share
}
