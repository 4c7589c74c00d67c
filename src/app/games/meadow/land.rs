//! What the turtles live among: plants, fires and storms. Lengths are in art pixels, and a tile is 8.

use fastrand::Rng;
use glam::{UVec2, Vec2, vec2};

use crate::engine::Step;
use crate::scene::Storm;

pub const TILE: u32 = 8;
/// At 4 pixels to an art pixel, a tile is 32 and the meadow 960 x 352.
pub const SIZE: UVec2 = UVec2::new(30 * TILE, 11 * TILE);
/// The corners of the ground where feet can be. Above it is the horizon.
pub const FIELD: [Vec2; 2] = [vec2(7.0, 34.0), vec2(233.0, 86.0)];

pub const PLANTS: usize = 30;
/// The stencils of `scenes/meadow.toml` for a ripe plant of each kind. The last makes a turtle sick.
pub const CROPS: [&str; 4] = ["berries", "flower", "lettuce", "toadstool"];
const RIPENING: f32 = 34.0;

pub const GATHERING: f32 = 4.5;
/// How far from its target a bolt burns.
pub const BLAST: f32 = 13.0;
const MOST_STORMS: usize = 8;
const FIRE_REACH: f32 = 17.0;
/// The chance, each second, that a fire at full strength lights a plant within its reach.
const SPREAD: f32 = 0.3;

pub fn anywhere(rng: &mut Rng) -> Vec2 {
    FIELD[0] + (FIELD[1] - FIELD[0]) * vec2(rng.f32(), rng.f32())
}

pub fn in_field(place: Vec2) -> Vec2 {
    place.clamp(FIELD[0], FIELD[1])
}

#[derive(Debug)]
pub struct Plant {
    pub place: Vec2,
    pub crop: usize,
    pub hue: f32,
    /// It can be eaten at 1.
    pub growth: f32,
}

impl Plant {
    fn seedling(rng: &mut Rng, others: &[Plant]) -> Self {
        let room = |place: &Vec2| others.iter().map(|other| other.place.distance(*place)).fold(f32::MAX, f32::min);
        let place =
            (0..4).map(|_| anywhere(rng).round()).max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or_default();
        let crop = if rng.f32() < 0.08 { CROPS.len() - 1 } else { rng.usize(..CROPS.len() - 1) };
        Self { place, crop, hue: 0.72 + 0.43 * rng.f32(), growth: 0.0 }
    }

    pub fn is_ripe(&self) -> bool {
        self.growth >= 1.0
    }

    pub fn is_poisonous(&self) -> bool {
        self.crop == CROPS.len() - 1
    }
}

#[derive(Debug)]
pub struct Fire {
    pub place: Vec2,
    /// It is out at 0.
    pub strength: f32,
    /// The seconds for which it will grow, before it dies down.
    fuel: f32,
}

#[derive(Debug)]
pub struct Strike {
    pub target: Vec2,
    /// Negative while the storm gathers.
    pub since: f32,
    pub seed: u32,
}

#[derive(Debug)]
pub struct Land {
    pub plants: Vec<Plant>,
    pub fires: Vec<Fire>,
    pub strikes: Vec<Strike>,
    until_storm: f32,
}

impl Land {
    pub fn new(rng: &mut Rng) -> Self {
        let mut plants = Vec::new();
        for _ in 0..PLANTS {
            plants.push(Plant { growth: (1.5 * rng.f32()).min(1.0), ..Plant::seedling(rng, &plants) });
        }
        Self { plants, fires: Vec::new(), strikes: Vec::new(), until_storm: 12.0 }
    }

    pub fn call_storm(&mut self, target: Vec2, rng: &mut Rng) {
        if self.strikes.len() < MOST_STORMS {
            self.strikes.push(Strike { target: in_field(target).round(), since: -GATHERING, seed: rng.u32(..) });
        }
    }

    /// Takes a plant away. A seedling comes up elsewhere, so there are always as many.
    pub fn uproot(&mut self, index: usize, rng: &mut Rng) {
        self.plants[index] = Plant::seedling(rng, &self.plants);
    }

    /// Returns the places that lightning struck.
    pub fn step(&mut self, rng: &mut Rng) -> Vec<Vec2> {
        for plant in &mut self.plants {
            plant.growth = (plant.growth + Step::SECONDS / RIPENING).min(1.0);
        }
        self.burn(rng);
        self.until_storm -= Step::SECONDS;
        if self.until_storm <= 0.0 {
            self.until_storm = 22.0 + 25.0 * rng.f32();
            // Far enough down for the cloud to be in the picture.
            self.call_storm(anywhere(rng).max(vec2(20.0, 52.0)).min(vec2(220.0, 84.0)), rng);
        }
        let mut struck = Vec::new();
        self.strikes.retain_mut(|strike| {
            let was_gathering = strike.since < 0.0;
            strike.since += Step::SECONDS;
            if was_gathering && strike.since >= 0.0 {
                struck.push(strike.target);
            }
            strike.since < Storm::AFTERMATH
        });
        self.fires.extend(struck.iter().map(|&place| Fire { place, strength: 0.4, fuel: 14.0 }));
        struck
    }

    fn burn(&mut self, rng: &mut Rng) {
        for fire in &mut self.fires {
            fire.fuel -= Step::SECONDS;
            fire.strength = (fire.strength + Step::SECONDS * if fire.fuel > 0.0 { 0.25 } else { -0.2 }).min(1.0);
        }
        self.fires.retain(|fire| fire.strength > 0.0);
        for index in 0..self.plants.len() {
            let Plant { place, growth, .. } = self.plants[index];
            let heat: f32 = self
                .fires
                .iter()
                .filter(|fire| fire.place.distance(place) < FIRE_REACH)
                .map(|fire| fire.strength)
                .sum();
            if heat > 0.0 && growth > 0.4 && rng.f32() < heat * SPREAD * Step::SECONDS {
                self.fires.push(Fire { place, strength: 0.1, fuel: 9.0 * growth });
                self.uproot(index, rng);
            }
        }
    }
}
