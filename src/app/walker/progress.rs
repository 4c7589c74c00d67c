//! How far a level's script has got, and its next step.

use std::path::PathBuf;

use glam::{BVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::engine::Step;
use crate::level::triggers::{Action, TriggerSet, Watch};
use crate::scene::Fade;

/// A move stops this near its goal, in heights of the player.
const NEAR_ENOUGH: f32 = 1.0 / 32.0;

/// Each list goes with the script's list of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub time: f64,
    pub triggers: Vec<TriggerState>,
    pub targets: Vec<TargetState>,
    shakes: Vec<bool>,
    /// When each began to fade in, and out.
    fades: Vec<[Option<f64>; 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TriggerState {
    pub has_fired: bool,
    was_firing: bool,
    /// Its moves go on after it stops firing, until one of them arrives.
    is_moving: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TargetState {
    name: String,
    pub at: Vec3,
    velocity: Vec3,
    pub is_hidden: bool,
    /// Where it slides to, and how fast.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    slide: Option<(Vec3, f32)>,
}

/// What a step asks of the rest of the game.
#[derive(Default)]
pub struct Cues {
    pub teleported: Vec<usize>,
    /// The player's new eye, and the way that they face.
    pub sent: Option<(Vec3, Vec3)>,
    pub saying: Option<String>,
    pub exit: Option<Option<PathBuf>>,
}

impl Progress {
    pub fn new(script: &TriggerSet) -> Self {
        let target = |(name, named): &(String, crate::level::Named)| TargetState {
            name: name.clone(),
            at: named.at,
            velocity: Vec3::ZERO,
            is_hidden: false,
            slide: None,
        };
        Self {
            time: 0.0,
            triggers: vec![TriggerState::default(); script.triggers.len()],
            targets: script.targets.iter().map(target).collect(),
            shakes: vec![false; script.shakes.len()],
            fades: vec![[None; 2]; script.fades.len()],
        }
    }

    /// Whether it is of this script, or of one with the same parts.
    pub fn fits(&self, script: &TriggerSet) -> bool {
        [self.triggers.len(), self.shakes.len(), self.fades.len()]
            == [script.triggers.len(), script.shakes.len(), script.fades.len()]
            && self.targets.iter().map(|target| &target.name).eq(script.targets.iter().map(|(name, _)| name))
            && self.targets.iter().all(|target| (target.at + target.velocity).is_finite())
    }

    pub fn step(&mut self, script: &TriggerSet, eye: Vec3) -> Cues {
        let mut cues = Cues::default();
        for (index, trigger) in script.triggers.iter().enumerate() {
            let watched = match trigger.watch {
                Watch::Player | Watch::PlayerOutside => eye,
                Watch::Target(target) => self.targets[target].at,
                Watch::Point(point) => point,
            };
            let before = self.triggers[index];
            let is_inside = (watched - trigger.center).abs().cmple(trigger.size / 2.0).all();
            let fires =
                is_inside != matches!(trigger.watch, Watch::PlayerOutside) && !(trigger.is_once && before.has_fired);
            let mut is_moving = before.is_moving || fires;
            for action in &trigger.actions {
                match *action {
                    Action::Move { target, to, speed } if is_moving || fires => {
                        is_moving &= self.targets[target].ease(to, speed, NEAR_ENOUGH * script.start.height);
                    }
                    _ if fires => self.act(action, !before.was_firing, &mut cues),
                    _ => {}
                }
            }
            self.triggers[index] = TriggerState { has_fired: before.has_fired || fires, was_firing: fires, is_moving };
        }
        for target in &mut self.targets {
            target.at = target.slide.map_or(target.at, |(to, speed)| target.at.move_towards(to, speed * Step::SECONDS));
        }
        self.time += f64::from(Step::SECONDS);
        cues
    }

    fn act(&mut self, action: &Action, is_entering: bool, cues: &mut Cues) {
        match *action {
            Action::Teleport { target, to } => {
                self.targets[target].at = to;
                cues.teleported.push(target);
            }
            Action::Slide { target, to, speed } => self.targets[target].slide = Some((to, speed)),
            Action::Send { eye, toward } if is_entering => cues.sent = Some((eye, toward)),
            Action::Hide(target) => self.targets[target].is_hidden = true,
            Action::Shake(shake, is_on) => self.shakes[shake] = is_on,
            Action::FadeIn(fade) => _ = self.fades[fade][0].get_or_insert(self.time),
            Action::FadeOut(fade) => _ = self.fades[fade][1].get_or_insert(self.time),
            Action::Say(ref text) if is_entering => cues.saying = Some(text.clone()),
            Action::Exit(ref to) if is_entering => cues.exit = Some(to.clone()),
            _ => {}
        }
    }

    pub fn shake(&self, script: &TriggerSet) -> f32 {
        script.shakes.iter().zip(&self.shakes).filter(|(_, is_on)| **is_on).map(|(amplitude, _)| amplitude).sum()
    }

    /// A fade out overrides any fade in.
    pub fn fade(&self, script: &TriggerSet) -> Option<Fade> {
        let all = || script.fades.iter().zip(&self.fades);
        let since = |start: Option<f64>| start.map(|start| (self.time - start) as f32);
        let out = all().filter_map(|(times, starts)| Some(since(starts[1])? / times.seconds)).reduce(f32::max);
        let into =
            all().filter_map(|(times, starts)| Some((since(starts[0])? - times.hold) / times.seconds)).reduce(f32::min);
        out.map(Fade::Out).or(into.filter(|&progress| progress < 1.0).map(Fade::In))
    }
}

impl TargetState {
    /// A step along the Hermite curve from here to rest at `goal`, on each axis that is not there. Says whether any moved.
    fn ease(&mut self, goal: Vec3, speed: f32, near_enough: f32) -> bool {
        let (error, velocity, h) = (self.at - goal, self.velocity, (speed * Step::SECONDS).clamp(0.0, 1.0));
        let (a, b) = (2.0 * error + velocity, -3.0 * error - 2.0 * velocity);
        let moves: BVec3 = error.abs().cmpgt(Vec3::splat(near_enough));
        self.at += Vec3::select(moves, h * (velocity + h * (b + h * a)), Vec3::ZERO);
        self.velocity = Vec3::select(moves, velocity + h * (2.0 * b + 3.0 * h * a), Vec3::ZERO);
        moves.any()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_curve_from_rest_gets_halfway_at_one_and_a_half() {
        let mut target =
            TargetState { name: String::new(), at: Vec3::ZERO, velocity: Vec3::ZERO, is_hidden: false, slide: None };
        assert!(target.ease(Vec3::new(1.0, 0.05, 0.0), 30.0, 0.1));
        assert!(
            target.at.abs_diff_eq(Vec3::X * 0.5, 1e-6) && target.velocity.abs_diff_eq(Vec3::X * 1.5, 1e-6),
            "{target:?}"
        );
    }
}
