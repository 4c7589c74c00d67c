//! The prisoner's dilemma, which two turtles play over a morsel whenever they meet.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::genes::Genes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Share,
    Snatch,
}

/// What each turtle that has been met did last time, by its id.
pub type Memory = BTreeMap<u32, Choice>;

/// Tit for tat, softened or hardened by the genes.
pub fn choose(genes: Genes, last_time: Option<Choice>, rng: &mut Rng) -> Choice {
    let chance = match last_time {
        None => genes.trust,
        Some(Choice::Share) => 0.7 + 0.3 * genes.trust,
        Some(Choice::Snatch) => 0.5 * genes.forgiveness,
    };
    if rng.f32() < chance { Choice::Share } else { Choice::Snatch }
}

/// The energy that a turtle gains: the classic 5, 3, 1 and 0, less the 2 that it takes to play.
pub fn payoff(own: Choice, other: Choice) -> f32 {
    let points = match (own, other) {
        (Choice::Snatch, Choice::Share) => 5.0,
        (Choice::Share, Choice::Share) => 3.0,
        (Choice::Snatch, Choice::Snatch) => 1.0,
        (Choice::Share, Choice::Snatch) => 0.0,
    };
    0.035 * (points - 2.0)
}
