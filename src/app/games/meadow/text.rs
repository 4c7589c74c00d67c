//! The characters over the meadow: the status line, the help, and a turtle's card.

use super::dilemma::Choice;
use super::genes::SHELLS;
use super::turtle::{Activity, Turtle};
use super::world::World;
use crate::app::widgets::{PLAIN, panel};
use crate::grid::Grid;

const HELP: [&str; 11] = [
    "Turtles that meet share or snatch, and",
    "remember. Two that share may lay an egg.",
    "",
    "click, tab    inspect; esc lets go",
    "s             storm on it, or mid-view",
    "right-click   storm there",
    "space         pause",
    "+ -           faster, slower",
    "drag, arrows  scroll",
    "wheel, z x    zoom",
    "? q           help, quit",
];

/// The bottom line. The further right a piece is, the sooner it goes when there is no room.
pub fn status(grid: &mut Grid, world: &World, speed: f32) {
    let (seconds, tally) = (world.time() as u64, &world.tally);
    let pieces = [
        "? help".to_owned(),
        format!("{}:{:02} x{speed}", seconds / 60, seconds % 60),
        format!("{} turtles", world.turtles.len()),
        "tab inspect".to_owned(),
        "s storm".to_owned(),
        "q quit".to_owned(),
        format!("{} born, {} died", tally.born, tally.died),
        format!("{} shared, {} snatched", tally.shared, tally.snatched),
    ];
    let width = grid.columns() as usize;
    let lines = (1..=pieces.len()).map(|count| format!(" {}", pieces[..count].join(" | ")));
    let line = lines.take_while(|line| line.len() <= width).last().unwrap_or_default();
    grid.write(0, grid.rows().saturating_sub(1), &format!("{line:width$}"), PLAIN[0], PLAIN[1]);
}

pub fn help(grid: &mut Grid) {
    panel(grid, &HELP, PLAIN, |columns, rows| (columns / 2, rows / 2));
}

pub fn card(grid: &mut Grid, world: &World, turtle: Option<&Turtle>, on_the_right: bool) {
    let corner = |columns, _| (if on_the_right { columns } else { 0 }, 0);
    let Some(turtle) = turtle else {
        return panel(grid, &["That turtle has died.", "Tab picks another."], PLAIN, corner);
    };
    let bar = |name: &str, share: f32| format!("{name:9}[{:10}]", "#".repeat((share * 10.0).round() as usize));
    let remembers = |choice| turtle.memory.values().filter(|&&last| last == choice).count();
    let lines = [
        format!("{}, {}", turtle.name, SHELLS[turtle.genes.shell]),
        format!("generation {}, {:.0} s old", turtle.generation, turtle.age),
        doing(world, turtle),
        bar("energy", turtle.energy),
        bar("trust", turtle.genes.trust),
        bar("forgives", turtle.genes.forgiveness),
        bar("caution", turtle.genes.caution),
        bar("pace", turtle.genes.pace),
        format!("friends {}, grudges {}", remembers(Choice::Share), remembers(Choice::Snatch)),
    ];
    panel(grid, &lines.map(|line| format!("{line:24}")), PLAIN, corner);
}

fn doing(world: &World, turtle: &Turtle) -> String {
    let (words, other) = match turtle.activity {
        Activity::Hatching => ("hatching", None),
        Activity::Resting | Activity::Looking if turtle.sickness > 0.0 => ("sick from a toadstool", None),
        Activity::Resting => ("resting", None),
        Activity::Looking => ("looking about", None),
        Activity::Sleeping => ("asleep", None),
        Activity::Wandering(_) => ("strolling", None),
        Activity::Foraging(_) => ("going for a plant", None),
        Activity::Eating(_) => ("eating", None),
        Activity::Rushing(_) => ("rushing to a fire", None),
        Activity::Stamping(_) => ("stamping out a fire", None),
        Activity::Greeting(with) => ("greeting ", Some(with)),
        Activity::Playing { own: Choice::Share, with, .. } => ("sharing with ", Some(with)),
        Activity::Playing { own: Choice::Snatch, with, .. } => ("snatching from ", Some(with)),
        Activity::Cheering => ("pleased", None),
        Activity::Sulking => ("sulking", None),
        Activity::Courting => ("in love", None),
        Activity::Alarmed(_) => ("alarmed by a storm", None),
        Activity::Fleeing(_) => ("running from a storm", None),
        Activity::Hiding => ("hiding", None),
        Activity::Struck => ("struck by lightning", None),
        Activity::Dying if turtle.energy <= 0.0 => ("dead of exhaustion", None),
        Activity::Dying => ("dead of old age", None),
    };
    words.to_owned() + other.and_then(|id| world.turtle(id)).map_or("", |other| &other.name)
}
