//! A kind's poses, and the choice of one by what an entity does and the way that it faces.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use super::actor::{Activity, Actor};
use crate::level::{Level, Parts};

/// The way that something faces on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Up,
    Down,
    Left,
    Right,
}

const SUFFIXES: [(Side, &str); 4] =
    [(Side::Up, "_up"), (Side::Down, "_down"), (Side::Left, "_left"), (Side::Right, "_right")];

impl Side {
    /// Y is down. A diagonal counts as sideways.
    pub fn of(direction: Vec2) -> Self {
        match direction {
            Vec2 { x, y } if y.abs() > 1.1 * x.abs() => [Self::Up, Self::Down][usize::from(y > 0.0)],
            Vec2 { x, .. } => [Self::Right, Self::Left][usize::from(x < 0.0)],
        }
    }
}

/// A pose such as `walk`, with those such as `walk_up` by their [`Side`].
#[derive(Clone, Debug, Default)]
struct Variants {
    plain: Option<Parts>,
    sides: [Option<Parts>; 4],
}

#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub parts: &'a Parts,
    pub is_mirrored: bool,
    /// Whether it stays at its first frame.
    pub is_held: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Poses {
    by_name: BTreeMap<String, Variants>,
    pub walks: bool,
    pub jumps: bool,
    pub falls: bool,
}

impl Poses {
    pub fn of(poses: &BTreeMap<String, Arc<Level>>) -> Self {
        let mut by_name = BTreeMap::<String, Variants>::new();
        for (name, look) in poses {
            let parts = Parts::all(look);
            if let Some((side, stem)) = SUFFIXES.iter().find_map(|&(side, end)| Some((side, name.strip_suffix(end)?))) {
                by_name.entry(stem.to_owned()).or_default().sides[side as usize] = Some(parts.clone());
            }
            by_name.entry(name.clone()).or_default().plain = Some(parts);
        }
        if let Some(run) = by_name.get("run").cloned() {
            by_name.entry("walk".to_owned()).or_insert(run);
        }
        let [walks, jumps, falls] = ["walk", "jump", "fall"].map(|name| by_name.contains_key(name));
        Self { by_name, walks, jumps, falls }
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    fn drawn_for(&self, name: &str, side: Side) -> Option<Look<'_>> {
        let parts = self.by_name.get(name)?.sides[side as usize].as_ref()?;
        Some(Look { parts, is_mirrored: false, is_held: false })
    }

    /// The variant for a side, or else the nearest. A plain pose faces right.
    fn named(&self, name: &str, side: Side, faces_left: bool) -> Option<Look<'_>> {
        let Variants { plain, sides: [up, down, left, right] } = self.by_name.get(name)?;
        let others = [(plain, faces_left), (right, faces_left), (left, !faces_left), (down, false), (up, false)];
        let look = |(parts, is_mirrored)| Some(Look { parts: Option::as_ref(parts)?, is_mirrored, is_held: false });
        self.drawn_for(name, side).or_else(|| others.into_iter().find_map(look))
    }

    /// The pose that it has been told to play, or else that of what it does.
    pub fn of_actor(&self, actor: Option<&Actor>, side: Side, faces_left: bool) -> Option<Look<'_>> {
        match actor {
            Some(Actor { played: Some((name, _)), .. }) => self.named(name, side, faces_left),
            _ => self.doing(actor.map_or(Activity::Idle, |actor| actor.activity), side, faces_left),
        }
    }

    fn doing(&self, activity: Activity, side: Side, faces_left: bool) -> Option<Look<'_>> {
        let named = |name| self.named(name, side, faces_left);
        // One that has no `idle_up` does not turn away when it stops walking up.
        let mid_stride = || self.drawn_for("walk", side).map(|look| Look { is_held: true, ..look });
        match activity {
            Activity::Idle if matches!(side, Side::Up | Side::Down) => {
                self.drawn_for("idle", side).or_else(mid_stride).or_else(|| named("idle"))
            }
            Activity::Idle => named("idle").or_else(mid_stride),
            Activity::Walk => named("walk"),
            Activity::Jump => named("jump"),
            Activity::Fall => named("fall"),
        }
    }
}
