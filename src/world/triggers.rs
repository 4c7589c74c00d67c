//! The stock triggers, as they run.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::entity::{EntityId, Visibility};
use super::error::WorldError;
use super::event::WorldEvent;
use super::trigger_state::{TriggerState, TriggerStates};
use super::walker_state::facing;
use super::{STEP_SECONDS, World};
use crate::level::Level;
use crate::level::triggers::{Action, Trigger, TriggerSet, Watch};
use crate::scene::Fade;

/// A move stops this near its goal, in heights of the player.
const NEAR_ENOUGH: f32 = 1.0 / 32.0;

/// The stock rules for a level's `trigger`, `shake` and `fade` entities, and for a Quake map's doors, lifts and buttons.
///
/// They watch every [player](World::players), move and hide entities by their names, and send
/// [`Say`](WorldEvent::Say) and [`Exit`](WorldEvent::Exit). How far they have got is kept in the world.
#[derive(Clone, Debug)]
pub struct Triggers(Arc<TriggerSet>);

impl Triggers {
    /// Reads them from a level. `path` is its file: errors name it, and exits lead to levels beside it.
    pub fn of_level(level: &Level, path: impl AsRef<Path>) -> Result<Self, WorldError> {
        TriggerSet::read(level, path.as_ref()).map(|set| Self(Arc::new(set))).map_err(WorldError::new)
    }

    /// Whether the world's state is that of these triggers. After a [restore](World::restore) it is not, if the level's
    /// triggers, shakes or fades have since changed in number, or their targets in name. They then start afresh.
    pub fn matches(&self, world: &World) -> bool {
        world.triggers.as_ref().is_none_or(|states| self.match_states(states))
    }

    fn match_states(&self, states: &TriggerStates) -> bool {
        let Self(set) = self;
        [states.triggers.len(), states.shakes.len(), states.fades.len()]
            == [set.triggers.len(), set.shakes.len(), set.fades.len()]
            && states.targets.iter().map(|target| &target.name).eq(set.targets.iter().map(|(name, _)| name))
    }

    /// Takes the states out of the world, or makes the first.
    fn take_states(&self, world: &mut World) -> TriggerStates {
        if let Some(states) = world.triggers.take().filter(|states| self.match_states(states)) {
            return if states.centers.len() == states.triggers.len() { states } else { states.fitted_to(&self.0) };
        }
        let Self(set) = self;
        // A target leaves the world's batch now, and not in the middle of the game.
        for (name, _) in &set.targets {
            world.find(name).and_then(|id| world.get_mut(id));
        }
        TriggerStates::default().fitted_to(set)
    }

    /// Fires those that are due, and moves their targets by a step. Call it just before [`World::step`].
    pub fn step(&self, world: &mut World) {
        let (states, up) = (self.take_states(world), world.level().up());
        let eye_of = |&id: &EntityId| Some((id, up.to_level(world.world_transform(id)?.translation.into())));
        let eyes: Vec<_> = world.players().iter().filter_map(eye_of).collect();
        let mut run = Run { set: &self.0, states, world };
        for (index, trigger) in self.0.triggers.iter().enumerate() {
            run.update(index, trigger, &eyes);
        }
        for target in 0..self.0.targets.len() {
            if let Some((to, speed)) = run.states.targets[target].slide
                && let Some(at) = run.place_of(target)
            {
                run.push_to(target, at.move_towards(to, speed * STEP_SECONDS));
            }
        }
        world.triggers = Some(run.states);
    }

    /// The amplitude of the shakes that are on, for [`Camera::shaken`](crate::Camera::shaken).
    pub fn shake(&self, world: &World) -> f32 {
        let Some(states) = &world.triggers else { return 0.0 };
        self.0.shakes.iter().zip(&states.shakes).filter(|(_, is_on)| **is_on).map(|(amplitude, _)| amplitude).sum()
    }

    /// The fade for the [view](crate::View::fade). A fade out overrides any fade in.
    pub fn fade(&self, world: &World) -> Option<Fade> {
        let states = world.triggers.as_ref()?;
        let all = || self.0.fades.iter().zip(&states.fades);
        let since = |start: Option<f64>| start.map(|start| (world.time() - start) as f32);
        let out = all().filter_map(|(times, starts)| Some(since(starts[1])? / times.seconds)).reduce(f32::max);
        let into =
            all().filter_map(|(times, starts)| Some((since(starts[0])? - times.hold) / times.seconds)).reduce(f32::min);
        out.map(Fade::Out).or(into.filter(|&progress| progress < 1.0).map(Fade::In))
    }
}

/// One step of the triggers. Its points are in the level's coordinates.
struct Run<'a> {
    set: &'a TriggerSet,
    states: TriggerStates,
    world: &'a mut World,
}

impl Run<'_> {
    fn update(&mut self, index: usize, trigger: &Trigger, eyes: &[(EntityId, Vec3)]) {
        let holds = |point: Vec3| (point - trigger.center).abs().cmple(trigger.size / 2.0).all();
        let inside = || eyes.iter().filter(|(_, eye)| holds(*eye)).map(|(player, _)| *player);
        let before = std::mem::take(&mut self.states.triggers[index]);
        let fires = !(trigger.is_once && before.has_fired)
            && match trigger.watch {
                Watch::Player => inside().next().is_some(),
                Watch::PlayerOutside => inside().next().is_none(),
                Watch::Target(target) => self.place_of(target).is_some_and(holds),
                Watch::Point(point) => holds(point),
            };
        let watches_players = matches!(trigger.watch, Watch::Player);
        let players: Vec<_> = if fires && watches_players { inside().collect() } else { Vec::new() };
        // Who has just set it off: some players, or `None` for anything else that is watched.
        let entering: Vec<_> = match watches_players {
            true => players.iter().filter(|player| !before.players.contains(player)).copied().map(Some).collect(),
            false => Vec::from_iter((fires && !before.was_firing).then_some(None)),
        };

        let (mut is_moving, mut has_moves) = (before.is_moving || fires, None);
        for action in &trigger.actions {
            match *action {
                Action::Move { target, to, speed } if is_moving || fires => {
                    let has_way = self.claim(target, (index, to), fires, before.was_firing);
                    has_moves = has_moves.max(Some(has_way));
                    is_moving &= !has_way || self.ease(target, to, speed);
                }
                _ if fires => self.act(action, &entering),
                _ => {}
            }
        }
        is_moving &= has_moves != Some(false);
        self.states.triggers[index] =
            TriggerState { has_fired: before.has_fired || fires, was_firing: fires, is_moving, players };
    }

    /// Says whether a trigger may move a target to a goal. The one that began to fire later wins, until it is done.
    fn claim(&mut self, target: usize, (trigger, to): (usize, Vec3), fires: bool, was_firing: bool) -> bool {
        let TriggerStates { triggers, targets, .. } = &mut self.states;
        let is_busy = |other: usize| triggers.get(other).is_some_and(|state| state.was_firing || state.is_moving);
        let goal = &mut targets[target].goal;
        if fires && (!was_firing || goal.is_none_or(|(other, _)| !is_busy(other))) {
            *goal = Some((trigger, to));
        }
        goal.is_none_or(|(other, goal)| other == trigger || goal == to)
    }

    fn act(&mut self, action: &Action, entering: &[Option<EntityId>]) {
        let (time, up) = (self.world.time(), self.world.level().up());
        match *action {
            Action::Move { .. } => {}
            Action::Teleport { target, to } => self.move_to(target, to, true),
            Action::Slide { target, to, speed } => self.states.targets[target].slide = Some((to, speed)),
            Action::Hide(target) => {
                let is_shown =
                    |id: &EntityId| self.world.get(*id).is_some_and(|it| it.visibility == Visibility::Visible);
                if let Some(entity) = self.entity_of(target).filter(is_shown).and_then(|id| self.world.get_mut(id)) {
                    entity.visibility = Visibility::ShadowOnly;
                }
            }
            Action::Start(ref name) => {
                if let entity @ Some(_) = self.world.find(name) {
                    self.world.send(WorldEvent::Message { name: "start".to_owned(), entity, value: true.into() });
                }
            }
            Action::Shake(shake, is_on) => self.states.shakes[shake] = is_on,
            Action::FadeIn(fade) => _ = self.states.fades[fade][0].get_or_insert(time),
            Action::FadeOut(fade) => _ = self.states.fades[fade][1].get_or_insert(time),
            Action::Send { eye, toward } => {
                for &player in entering.iter().flatten() {
                    self.world.teleport(player, facing(up.to_world(eye), up.to_world(toward)));
                }
            }
            Action::Say(ref text) => {
                for &player in entering {
                    self.world.send(WorldEvent::Say { player, text: text.clone() });
                }
            }
            Action::Exit(ref level) => {
                for &player in entering {
                    self.world.send(WorldEvent::Exit { player, level: level.clone() });
                }
            }
        }
    }

    /// A target that the game has removed is nowhere, and nothing moves it.
    fn entity_of(&self, target: usize) -> Option<EntityId> {
        self.world.find(&self.set.targets[target].0)
    }

    fn place_of(&self, target: usize) -> Option<Vec3> {
        let transform = self.world.world_transform(self.entity_of(target)?)?;
        Some(self.world.level().up().to_level(transform.translation.into()))
    }

    fn move_to(&mut self, target: usize, to: Vec3, is_jump: bool) {
        let Some(id) = self.entity_of(target) else { return };
        let Some(mut transform) = self.world.world_transform(id) else { return };
        transform.translation = self.world.level().up().to_world(to).into();
        if is_jump { self.world.teleport(id, transform) } else { self.world.set_world_transform(id, transform) }
    }

    /// Moves a target, unless that would crush a player. Says whether it did.
    fn push_to(&mut self, target: usize, to: Vec3) -> bool {
        #[cfg(feature = "collision")]
        if let Some((id, at)) = self.entity_of(target).zip(self.place_of(target)).filter(|&(_, at)| at != to)
            && self.world.would_crush_walker(id, self.world.level().up().to_world(to - at), self.set.height)
        {
            return false;
        }
        self.move_to(target, to, false);
        true
    }

    /// Says whether the target is still on its way.
    fn ease(&mut self, target: usize, goal: Vec3, speed: f32) -> bool {
        let Some(mut at) = self.place_of(target) else { return false };
        let velocity = &mut self.states.targets[target].velocity;
        let moves = hermite_step(&mut at, velocity, goal, speed * STEP_SECONDS, NEAR_ENOUGH * self.set.height);
        if !self.push_to(target, at) {
            self.states.targets[target].velocity = Vec3::ZERO;
        }
        moves
    }
}

/// Goes a `share` of the Hermite curve from here to rest at `goal`, on each axis that is not there. Says whether any moved.
fn hermite_step(at: &mut Vec3, velocity: &mut Vec3, goal: Vec3, share: f32, near_enough: f32) -> bool {
    let (error, h) = (*at - goal, share.clamp(0.0, 1.0));
    let (a, b) = (2.0 * error + *velocity, -3.0 * error - 2.0 * *velocity);
    let moves = error.abs().cmpgt(Vec3::splat(near_enough));
    *at += Vec3::select(moves, h * (*velocity + h * (b + h * a)), Vec3::ZERO);
    *velocity = Vec3::select(moves, *velocity + h * (2.0 * b + 3.0 * h * a), Vec3::ZERO);
    moves.any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_curve_from_rest_gets_halfway_at_one_and_a_half() {
        let (mut at, mut velocity) = (Vec3::ZERO, Vec3::ZERO);
        assert!(hermite_step(&mut at, &mut velocity, Vec3::new(1.0, 0.05, 0.0), 0.5, 0.1));
        assert!(at.abs_diff_eq(Vec3::X * 0.5, 1e-6) && velocity.abs_diff_eq(Vec3::X * 1.5, 1e-6), "{at} {velocity}");
    }
}
