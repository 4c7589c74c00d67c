//! The whole simulation, and what turtles do together: meet, play and breed.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::dilemma::{self, Choice};
use super::genes::Genes;
use super::land::{FIELD, Land, anywhere, in_field};
use super::turtle::{Activity, GROWN, Turtle};
use crate::engine::Step;

pub const FOUNDERS: usize = 15;
/// Below the first, strangers wander in. At the second, no eggs are laid.
pub const POPULATION: [usize; 2] = [11, 18];
/// How near two turtles come before they stop to play: side by side, since they are drawn from the side.
const MEETING: Vec2 = vec2(15.0, 6.0);
const ELBOW_ROOM: Vec2 = vec2(11.0, 7.0);
const JOSTLE_SPEED: f32 = 3.5;
/// The energy that parents need: less when there is room, and more in a crowd.
const WELL_FED: [f32; 2] = [0.3, 0.65];
const EGG_COST: f32 = 0.2;

/// Counts of what has happened.
#[derive(Debug, Default)]
pub struct Tally {
    pub born: u32,
    pub died: u32,
    pub shared: u32,
    pub snatched: u32,
}

#[derive(Debug)]
pub struct World {
    pub land: Land,
    pub turtles: Vec<Turtle>,
    pub tally: Tally,
    steps: u64,
    next_id: u32,
    rng: Rng,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let land = Land::new(&mut rng);
        let mut world = Self { land, turtles: Vec::new(), tally: Tally::default(), steps: 0, next_id: 0, rng };
        for _ in 0..FOUNDERS {
            let place = anywhere(&mut world.rng);
            world.add_stranger(place);
        }
        world
    }

    pub fn time(&self) -> f64 {
        self.steps as f64 * f64::from(Step::SECONDS)
    }

    pub fn turtle(&self, id: u32) -> Option<&Turtle> {
        self.turtles.iter().find(|turtle| turtle.id == id)
    }

    pub fn call_storm(&mut self, target: Vec2) {
        self.land.call_storm(target, &mut self.rng);
    }

    pub fn step(&mut self) {
        self.steps += 1;
        for target in self.land.step(&mut self.rng) {
            self.turtles.iter_mut().for_each(|turtle| turtle.hear_thunder(target));
        }
        for first in 0..self.turtles.len() {
            for second in first + 1..self.turtles.len() {
                self.encounter(first, second);
            }
        }
        for turtle in &mut self.turtles {
            turtle.step(&mut self.land, &mut self.rng);
        }
        self.bury();
        if self.turtles.len() < POPULATION[0] {
            let place = anywhere(&mut self.rng).with_x(if self.rng.bool() { -6.0 } else { FIELD[1].x + 13.0 });
            self.add_stranger(place).start(Activity::Wandering(in_field(place)));
        }
    }

    fn add(&mut self, genes: Genes, place: Vec2) -> &mut Turtle {
        self.next_id += 1;
        self.turtles.push_mut(Turtle::new(self.next_id, genes, place, &mut self.rng))
    }

    fn add_stranger(&mut self, place: Vec2) -> &mut Turtle {
        let (genes, [age, energy, wait]) = (Genes::random(&mut self.rng), std::array::from_fn(|_| self.rng.f32()));
        let turtle = self.add(genes, place);
        (turtle.age, turtle.energy) = (GROWN + 130.0 * age, 0.5 + 0.5 * energy);
        (turtle.activity, turtle.elapsed, turtle.shyness) = (Activity::Resting, 1.8 * wait, 6.0 * wait);
        turtle
    }

    fn bury(&mut self) {
        let gone: Vec<_> = self.turtles.extract_if(.., |turtle| !turtle.is_alive() && turtle.is_done()).collect();
        for dead in gone {
            self.tally.died += 1;
            for turtle in &mut self.turtles {
                turtle.memory.remove(&dead.id);
            }
        }
    }

    /// Takes two turtles to the next stage of a meeting, a step before each would give it up alone.
    fn encounter(&mut self, first: usize, second: usize) {
        let has_room = self.turtles.len() < POPULATION[1];
        let well_fed = WELL_FED[usize::from(self.turtles.len() > FOUNDERS)];
        let [a, b] = self.turtles.get_disjoint_mut([first, second]).expect("two turtles");
        jostle(a, b);
        let is_due = a.is_nearly_done();
        match (a.activity, b.activity) {
            (Activity::Greeting(x), Activity::Greeting(y)) if is_due && (x, y) == (b.id, a.id) => {
                for choice in play(a, b, &mut self.rng) {
                    *if choice == Choice::Share { &mut self.tally.shared } else { &mut self.tally.snatched } += 1;
                }
            }
            (Activity::Playing { own, other, with }, Activity::Playing { .. }) if is_due && with == b.id => {
                let is_fit = |turtle: &Turtle| turtle.energy > well_fed && turtle.age > GROWN && turtle.sickness == 0.0;
                if has_room && own == Choice::Share && other == Choice::Share && is_fit(a) && is_fit(b) {
                    return self.breed(first, second);
                }
                // Each is pleased if the other shared.
                a.start(if other == Choice::Share { Activity::Cheering } else { Activity::Sulking });
                b.start(if own == Choice::Share { Activity::Cheering } else { Activity::Sulking });
            }
            _ if are_ready_to_meet(a, b) => {
                a.greet(b);
                b.greet(a);
            }
            _ => {}
        }
    }

    fn breed(&mut self, first: usize, second: usize) {
        let [mother, father] = [first, second].map(|index| &self.turtles[index]);
        let genes = Genes::child(mother.genes, father.genes, &mut self.rng);
        let (nest, generation) = (mother.place.midpoint(father.place), mother.generation.max(father.generation) + 1);
        for index in [first, second] {
            self.turtles[index].gain(-EGG_COST);
            self.turtles[index].start(Activity::Courting);
        }
        self.add(genes, in_field(nest + vec2(0.0, 5.0))).generation = generation;
        self.tally.born += 1;
    }
}

/// Turtles that overlap ease apart, more slowly than they walk, so that none is kept from where it is going.
fn jostle(a: &mut Turtle, b: &mut Turtle) {
    let apart = (a.place - b.place) / ELBOW_ROOM;
    if apart.length_squared() < 1.0 {
        let push = apart.normalize_or(Vec2::Y) * JOSTLE_SPEED * Step::SECONDS;
        for (turtle, push) in [(a, push), (b, -push)] {
            turtle.place = Some(turtle.place + push).filter(|&place| place == in_field(place)).unwrap_or(turtle.place);
        }
    }
}

fn are_ready_to_meet(a: &Turtle, b: &Turtle) -> bool {
    let apart = (a.place - b.place).abs();
    apart.cmplt(MEETING).all()
        && apart.x > 10.0
        && [a, b].iter().all(|turtle| turtle.is_free() && turtle.shyness == 0.0)
}

/// One round. Each remembers what the other did.
fn play(a: &mut Turtle, b: &mut Turtle, rng: &mut Rng) -> [Choice; 2] {
    let [of_a, of_b] = [(&*a, &*b), (&*b, &*a)]
        .map(|(own, other)| dilemma::choose(own.genes, own.memory.get(&other.id).copied(), rng));
    let (a_id, b_id) = (a.id, b.id);
    for (turtle, own, other, with) in [(a, of_a, of_b, b_id), (b, of_b, of_a, a_id)] {
        turtle.gain(dilemma::payoff(own, other));
        turtle.memory.insert(with, other);
        turtle.shyness = 10.0;
        turtle.start(Activity::Playing { own, other, with });
    }
    [of_a, of_b]
}
