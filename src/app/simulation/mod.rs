//! A level that runs by itself, with no player: its world and its scripts, in fixed steps.

mod hand;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::hand::Hand;

use crate::engine::Step;
use crate::level::Level;
use crate::level::triggers::has_start;
use crate::scene::{Camera, Scene};
use crate::script::{HostFunctions, Scripts};
use crate::world::{Request, World, WorldEvent};

/// The steps that reach `time`. One that is a whole number of them takes no more, however it was rounded.
pub fn steps_to(time: f64) -> u64 {
    (time * Step::RATE - 1e-3).ceil() as u64
}

pub struct Simulation {
    pub world: World,
    /// While the mouse holds or stirs something.
    pub hand: Option<Hand>,
    scripts: Scripts,
    path: PathBuf,
    seed: u64,
    /// Since time 0.
    steps: u64,
    /// The step at which this world began: a script can restart the level, while the time goes on.
    first_step: u64,
    is_moving: bool,
    /// What the scripts said last.
    said: Option<String>,
    errors: Vec<String>,
}

impl Simulation {
    /// `path` is the level's.
    pub fn new(level: Arc<Level>, path: &Path, seed: u64) -> Self {
        let mut world = World::new(level);
        // The scripts of a game that is only looked at would miss their player.
        let mut scripts = match has_start(world.level()) {
            true => Scripts::default(),
            false => Scripts::start(&mut world, path, seed, &HostFunctions::new()),
        };
        let (path, errors) = (path.to_owned(), scripts.take_errors());
        Self { world, hand: None, scripts, path, seed, steps: 0, first_step: 0, is_moving: true, said: None, errors }
    }

    /// Goes back to time 0.
    pub fn restart(&mut self) {
        *self = Self::new(self.world.level().clone(), &self.path, self.seed);
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn step(&mut self) {
        self.scripts.step(&mut self.world);
        if self.hand.as_ref().is_some_and(Hand::is_done) {
            self.let_go();
        }
        self.hand.iter_mut().for_each(|hand| hand.step(&mut self.world));
        let has_moved = self.world.has_changes();
        self.world.step();
        self.is_moving = self.world.end_step() || has_moved || self.world.has_changes();
        self.steps += 1;

        self.errors.extend(self.scripts.take_errors());
        for event in self.world.events() {
            if let WorldEvent::Say { text, .. } = event {
                self.said = Some(text.clone());
            }
        }
        if self.scripts.take_requests().iter().any(|request| matches!(request, Request::Restart)) {
            let (steps, errors) = (self.steps, std::mem::take(&mut self.errors));
            self.restart();
            (self.steps, self.first_step, self.errors) = (steps, steps, errors);
        }
    }

    pub fn let_go(&mut self) {
        self.hand.take().into_iter().for_each(|hand| hand.let_go(&mut self.world));
    }

    /// Whether the last step changed the picture.
    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    /// `time` is within the last step.
    pub fn add_to(&self, scene: &mut Scene, camera: Camera, time: f64) {
        self.world.add_to(scene, camera, (time - self.first_step as f64 / Step::RATE).max(0.0));
    }

    pub fn take_said(&mut self) -> Option<String> {
        self.said.take()
    }

    /// The scripts', since the last call.
    pub fn take_errors(&mut self) -> Vec<String> {
        std::mem::take(&mut self.errors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ball_that_is_released_at_once_still_goes_in() {
        let level = crate::formats::parse_level("format = 1\nfluid.size = 1", "a.toml").unwrap().level;
        let mut simulation = Simulation::new(level.into(), Path::new("a.toml"), 1);
        simulation.hand = Some(Hand::ball(&mut simulation.world, glam::Vec3::Y * 0.3, glam::Vec3::ZERO, 0.2));
        simulation.hand.iter_mut().for_each(|hand| hand.is_released = true);
        let step = |_| {
            simulation.step();
            simulation.world.entities().next().map(|(_, ball)| ball.position().y)
        };
        let heights: Vec<_> = (0..9).map(step).collect();
        assert!(heights[7].unwrap() < 0.05 && heights[8].is_none(), "{heights:?}");
    }

    #[test]
    fn it_moves_until_everything_sleeps() {
        let text = "format = 1\nbox = [{ size = [9, 1, 9] }, { at = [0, 3, 0], body = true }]";
        let level = crate::formats::parse_level(text, "a.toml").unwrap().level;
        let mut simulation = Simulation::new(level.into(), Path::new("a.toml"), 1);
        let step = |_| {
            simulation.step();
            simulation.is_moving()
        };
        let moves: Vec<_> = (0..180).map(step).collect();
        assert!(moves[..40].iter().all(|&moves| moves) && !moves[120..].contains(&true), "{moves:?}");
    }
}
