//! One turtle: its body, and what it does by itself.

use fastrand::Rng;
use glam::{FloatExt, Vec2, vec2};

use super::dilemma::{Choice, Memory};
use super::genes::Genes;
use super::land::{BLAST, GATHERING, Land, anywhere, in_field};
use crate::engine::Step;

/// The age at which a turtle is grown, in seconds.
pub const GROWN: f32 = 18.0;
const HUNGRY: f32 = 0.72;
const MEAL: f32 = 0.33;
/// How far a turtle stands from what it eats or stamps on.
const NOSE: f32 = 7.0;
const FIRE_SIGHT: f32 = 48.0;
/// How far from a storm's target a turtle feels safe.
const SAFE: f32 = 2.0 * BLAST;
const SYLLABLES: [&str; 16] =
    ["bo", "ka", "mi", "lu", "te", "ro", "shi", "na", "pe", "zu", "do", "fi", "gu", "wa", "ne", "yo"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Hatching,
    Resting,
    Looking,
    Sleeping,
    Wandering(Vec2),
    /// Each of these four has the place of a plant or a fire.
    Foraging(Vec2),
    Eating(Vec2),
    Rushing(Vec2),
    Stamping(Vec2),
    /// It has the id of the other turtle.
    Greeting(u32),
    Playing {
        own: Choice,
        other: Choice,
        with: u32,
    },
    Cheering,
    Sulking,
    Courting,
    /// It has the storm's target; the next has the place to run to.
    Alarmed(Vec2),
    Fleeing(Vec2),
    Hiding,
    Struck,
    Dying,
}

impl Activity {
    /// The seconds after which it is over, or given up.
    fn duration(self) -> f32 {
        match self {
            Self::Alarmed(_) => 0.6,
            Self::Greeting(_) | Self::Playing { .. } | Self::Cheering | Self::Hiding => 1.0,
            Self::Resting | Self::Looking | Self::Sulking | Self::Eating(_) | Self::Courting => 1.8,
            Self::Hatching | Self::Struck | Self::Dying | Self::Fleeing(_) => 3.0,
            Self::Sleeping | Self::Stamping(_) => 6.0,
            Self::Wandering(_) | Self::Foraging(_) | Self::Rushing(_) => 5.0,
        }
    }
}

#[derive(Debug)]
pub struct Turtle {
    pub id: u32,
    pub name: String,
    pub generation: u32,
    pub genes: Genes,
    pub memory: Memory,
    /// Of its feet.
    pub place: Vec2,
    pub faces_left: bool,
    /// It starves at 0, and is full at 1.
    pub energy: f32,
    pub age: f32,
    pub lifespan: f32,
    pub activity: Activity,
    /// The seconds that it has been at its activity.
    pub elapsed: f32,
    /// Seconds that count down to 0.
    pub sickness: f32,
    pub burn: f32,
    pub shyness: f32,
}

impl Turtle {
    pub fn new(id: u32, genes: Genes, place: Vec2, rng: &mut Rng) -> Self {
        let mut name: String = (0..rng.u32(2..=3)).map(|_| SYLLABLES[rng.usize(..SYLLABLES.len())]).collect();
        name[..1].make_ascii_uppercase();
        Self {
            id,
            name,
            generation: 1,
            genes,
            memory: Memory::new(),
            place,
            faces_left: rng.bool(),
            energy: 0.6,
            age: 0.0,
            lifespan: 170.0 + 80.0 * rng.f32(),
            activity: Activity::Hatching,
            elapsed: 0.0,
            sickness: 0.0,
            burn: 0.0,
            shyness: 0.0,
        }
    }

    pub fn start(&mut self, activity: Activity) {
        (self.activity, self.elapsed) = (activity, 0.0);
    }

    pub fn greet(&mut self, other: &Self) {
        self.face(other.place);
        self.start(Activity::Greeting(other.id));
    }

    pub fn is_nearly_done(&self) -> bool {
        self.elapsed + 2.0 * Step::SECONDS >= self.activity.duration()
    }

    pub fn is_done(&self) -> bool {
        self.elapsed >= self.activity.duration()
    }

    /// From 0, for most of its life, to 1 at the end.
    pub fn frailty(&self) -> f32 {
        (self.age / self.lifespan).remap(0.6, 1.0, 0.0, 1.0).clamp(0.0, 1.0)
    }

    pub fn is_alive(&self) -> bool {
        self.activity != Activity::Dying
    }

    /// Whether it has nothing on that could not wait.
    pub fn is_free(&self) -> bool {
        matches!(self.activity, Activity::Resting | Activity::Looking | Activity::Wandering(_) | Activity::Foraging(_))
    }

    pub fn gain(&mut self, energy: f32) {
        self.energy = (self.energy + energy).min(1.0);
    }

    fn face(&mut self, place: Vec2) {
        self.faces_left = place.x < self.place.x;
    }

    pub fn hear_thunder(&mut self, target: Vec2) {
        match self.place.distance(target) {
            _ if !self.is_alive() => {}
            ..BLAST => {
                self.gain(-0.3);
                self.burn = 9.0;
                self.start(Activity::Struck);
            }
            ..FIRE_SIGHT if self.is_free() => self.start(Activity::Hiding),
            _ => {}
        }
    }

    pub fn step(&mut self, land: &mut Land, rng: &mut Rng) {
        self.elapsed += Step::SECONDS;
        if !self.is_alive() {
            return;
        }
        self.age += Step::SECONDS;
        for timer in [&mut self.sickness, &mut self.burn, &mut self.shyness] {
            *timer = (*timer - Step::SECONDS).max(0.0);
        }
        let appetite = if self.activity == Activity::Sleeping { 0.003 } else { 0.009 + 0.005 * self.genes.pace };
        self.gain(-Step::SECONDS * appetite * if self.sickness > 0.0 { 1.6 } else { 1.0 });

        if self.energy <= 0.0 || self.age >= self.lifespan {
            self.start(Activity::Dying);
        } else if let Some(target) = self.storm_seen(land) {
            self.face(target);
            self.start(Activity::Alarmed(target));
        } else if let Some(next) = self.act(land, rng) {
            self.start(next);
        }
    }

    /// The target of a storm that it is too near, once it is cautious enough to have seen it.
    fn storm_seen(&self, land: &Land) -> Option<Vec2> {
        let is_heedless = matches!(
            self.activity,
            Activity::Alarmed(_) | Activity::Fleeing(_) | Activity::Hatching | Activity::Struck
        );
        let warning = if self.genes.caution < 0.5 || is_heedless { 0.0 } else { GATHERING * self.genes.caution };
        let mut coming = land.strikes.iter().filter(|strike| (-warning..0.0).contains(&strike.since));
        coming.find(|strike| strike.target.distance(self.place) < 0.8 * SAFE).map(|strike| strike.target)
    }

    /// Goes on with its activity. Returns the next, if it is time for one.
    fn act(&mut self, land: &mut Land, rng: &mut Rng) -> Option<Activity> {
        let plant_at =
            |land: &Land, place| land.plants.iter().position(|plant| plant.place == place && plant.is_ripe());
        let activity = self.activity;
        let is_over = match activity {
            Activity::Wandering(goal) => self.walk(goal, 1.0),
            Activity::Fleeing(goal) if self.walk(goal, 2.6) => return Some(Activity::Hiding),
            Activity::Foraging(place) | Activity::Eating(place) if plant_at(land, place).is_none() => true,
            Activity::Foraging(place) if self.approach(place, 1.2) => return Some(Activity::Eating(place)),
            Activity::Eating(place) if self.is_done() => {
                let index = plant_at(land, place)?;
                self.gain(MEAL);
                self.sickness += if land.plants[index].is_poisonous() { 12.0 } else { 0.0 };
                land.uproot(index, rng);
                true
            }
            Activity::Rushing(place) if self.approach(place, 2.0) => return Some(Activity::Stamping(place)),
            Activity::Stamping(place) => match land.fires.iter_mut().find(|fire| fire.place == place) {
                Some(fire) => {
                    fire.strength -= 0.5 * Step::SECONDS;
                    false
                }
                None => return Some(Activity::Cheering),
            },
            Activity::Alarmed(target) if self.is_done() => return Some(Activity::Fleeing(self.refuge(target))),
            _ => false,
        };
        (is_over || self.is_done()).then(|| self.decide(land, rng))
    }

    fn decide(&self, land: &Land, rng: &mut Rng) -> Activity {
        // The cautious do not walk back under a cloud.
        let is_safe = |place: &Vec2| {
            let mut coming = land.strikes.iter().filter(|strike| strike.since < 0.0);
            self.genes.caution < 0.5 || coming.all(|strike| strike.target.distance(*place) > SAFE)
        };
        let by_distance =
            |a: &Vec2, b: &Vec2| a.distance_squared(self.place).total_cmp(&b.distance_squared(self.place));
        let fire = land.fires.iter().map(|fire| fire.place).filter(is_safe).min_by(by_distance);
        let food = land
            .plants
            .iter()
            .filter(|plant| plant.is_ripe())
            .map(|plant| plant.place)
            .filter(is_safe)
            .min_by(by_distance);
        let can_help = self.energy > 0.25 && self.burn == 0.0 && self.age > GROWN;
        let stroll = in_field(self.place + (anywhere(rng) - self.place).clamp_length_max(35.0));
        match (fire, food, rng.f32()) {
            (Some(fire), ..) if can_help && fire.distance(self.place) < FIRE_SIGHT => Activity::Rushing(fire),
            (_, Some(food), _) if self.energy < HUNGRY => Activity::Foraging(food),
            (.., ..0.1) => Activity::Sleeping,
            (.., ..0.25) => Activity::Looking,
            (.., 0.4..) if is_safe(&stroll) => Activity::Wandering(stroll),
            _ => Activity::Resting,
        }
    }

    /// A safe place to one side of a storm's target: its own side, if the field has room there.
    fn refuge(&self, target: Vec2) -> Vec2 {
        let beside = |side: f32| vec2(target.x + side * SAFE, self.place.y);
        let own = beside((self.place.x - target.x).signum());
        if in_field(own) == own { own } else { in_field(beside((target.x - own.x).signum())) }
    }

    /// Walks up to a thing, on the side that it is on. Returns whether it is there.
    fn approach(&mut self, place: Vec2, haste: f32) -> bool {
        let is_there = self.walk(in_field(place + vec2(NOSE.copysign(self.place.x - place.x), 1.0)), haste);
        if is_there {
            self.face(place);
        }
        is_there
    }

    /// Returns whether it is there.
    fn walk(&mut self, goal: Vec2, haste: f32) -> bool {
        let vigour = (1.0 - 0.45 * self.frailty()) * if self.sickness > 0.0 { 0.6 } else { 1.0 };
        if (goal.x - self.place.x).abs() > 1.0 {
            self.face(goal);
        }
        self.place = self.place.move_towards(goal, (6.0 + 4.0 * self.genes.pace) * vigour * haste * Step::SECONDS);
        self.place.distance(goal) < 0.5
    }
}
