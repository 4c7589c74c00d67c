//! Which bodies touch. The broad phase is sweep and prune, along X.

use glam::Vec3;

use crate::scene::Bounds;
use crate::world::{EntityId, Visibility, World};

/// Bodies this near each other touch, in metres: a walker keeps a gap to what it leans on.
const MARGIN: f32 = 0.04;
/// A heap of bodies in one place has a number of pairs that is their square.
const MOST_TESTS: usize = 4_000_000;
const MOST_PAIRS: usize = 200_000;

/// An entity that listens for touches, and one that it touches.
pub(super) type Pair = (EntityId, EntityId);

/// The bodies of a world's kinds, triggers and rigid bodies at one moment. A hidden one has none.
pub(super) struct Bodies {
    /// By their least X.
    sorted: Vec<(Bounds, EntityId)>,
    widest: f32,
    margin: f32,
}

fn overlap(a: Bounds, b: Bounds) -> bool {
    (a.min.cmple(b.max) & b.min.cmple(a.max)).all()
}

impl Bodies {
    pub fn of(world: &World) -> Self {
        let counts =
            |id| world.setup_of(id).is_some() || world.rigid_body(id).is_some() && world.ragdoll_of(id).is_none();
        // In first person, the player's figure is hidden.
        let shown = world.entities().filter(|(id, entity)| {
            world.player_of(*id).is_some() || entity.visibility == Visibility::Visible && counts(*id)
        });
        let mut sorted: Vec<_> = shown.filter_map(|(id, _)| Some((world.body(id)?, id))).collect();
        sorted.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
        let widest = sorted.iter().map(|(body, _)| body.size().x).fold(0.0, f32::max);
        Self { sorted, widest, margin: MARGIN * world.unit() }
    }

    pub fn within(&self, region: Bounds) -> impl Iterator<Item = (Bounds, EntityId)> {
        let first = self.sorted.partition_point(|(body, _)| body.min.x < region.min.x - self.widest);
        let near = self.sorted[first..].iter().take_while(move |(body, _)| body.min.x <= region.max.x);
        near.copied().filter(move |&(body, _)| overlap(body, region))
    }

    /// What one entity touches, in order.
    pub fn touching(&self, id: EntityId) -> Vec<EntityId> {
        let Some(&(body, _)) = self.sorted.iter().find(|(_, known)| *known == id) else { return Vec::new() };
        let near = self.within(self.reach_of(body)).map(|(_, other)| other);
        let mut others: Vec<_> = near.filter(|&other| other != id).collect();
        others.sort_unstable();
        others
    }

    fn reach_of(&self, body: Bounds) -> Bounds {
        Bounds { min: body.min - Vec3::splat(self.margin), max: body.max + self.margin }
    }

    /// In order.
    pub fn pairs(&self, listens: impl Fn(EntityId) -> bool) -> Vec<Pair> {
        let listeners: Vec<_> = self.sorted.iter().map(|&(_, id)| listens(id)).collect();
        let (mut pairs, mut tests) = (Vec::new(), 0);
        for (index, &(body, id)) in self.sorted.iter().enumerate() {
            let reach = self.reach_of(body);
            let later = self.sorted[index + 1..].iter().zip(&listeners[index + 1..]);
            for (&(other_body, other), &other_listens) in later.take_while(|((other, _), _)| other.min.x <= reach.max.x)
            {
                tests += 1;
                if overlap(reach, other_body) {
                    pairs.extend(listeners[index].then_some((id, other)));
                    pairs.extend(other_listens.then_some((other, id)));
                }
            }
            if tests > MOST_TESTS || pairs.len() > MOST_PAIRS {
                break;
            }
        }
        pairs.sort_unstable();
        pairs
    }
}

/// Those of `these` that are not among `those`. Both are in order.
pub(super) fn difference<'a>(these: &'a [Pair], those: &'a [Pair]) -> impl Iterator<Item = Pair> + 'a {
    let mut those = those.iter().peekable();
    these.iter().copied().filter(move |pair| {
        while those.next_if(|other| *other < pair).is_some() {}
        those.peek() != Some(&pair)
    })
}
