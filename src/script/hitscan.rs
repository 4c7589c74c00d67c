//! Shots with lag compensation: they are tested against the bodies as they were when the shooter saw them.

use std::rc::Rc;

use glam::Vec3;

use super::contacts::Bodies;
use super::runtime::Runtime;
use crate::scene::Bounds;
use crate::world::{EntityId, Hit};

/// Nobody is allowed more steps of lag than this.
pub(crate) const LONGEST_LAG: u32 = 30;

impl Runtime {
    /// Call it as a step starts.
    pub fn remember_bodies(&self) {
        let mut history = self.history.borrow_mut();
        history.truncate(LONGEST_LAG as usize);
        history.push_front(Rc::new(Bodies::of(&self.world())));
    }

    /// Every body on the way, as it was so many steps `ago`. The nearest is first, and any solid is the last.
    pub fn hitscan(&self, shooter: EntityId, [from, by]: [Vec3; 2], ago: usize) -> Vec<Hit> {
        let (now, history, world) = (self.bodies(), self.history.borrow(), self.world());
        let then = history.get(ago).or(history.back()).filter(|_| ago > 0).unwrap_or(&now);
        let region = Bounds { min: from.min(from + by), max: from.max(from + by) };
        let [now, then] = [&now, then].map(|bodies| {
            let others = bodies.within(region).filter(|&(_, id)| id != shooter && self.exists(id));
            Vec::from_iter(others.filter_map(|(body, id)| Some((body, id, hit_on(body, id, from, by)?))))
        });
        let is_solid = |id| world.get(id).is_some_and(|entity| entity.is_solid);
        let is_in = |list: &[(Bounds, EntityId, Hit)], body, id| list.iter().any(|it| (it.0, it.1) == (body, id));

        // A solid that has not moved is met at its own shape, and one that has at the box where it was.
        let moved = now.iter().filter(|&&(body, id, _)| !is_in(&then, body, id)).map(|it| it.1);
        let wall = world.cast(from, by, &Vec::from_iter(moved.chain([shooter])));
        let is_met = |&&(body, id, hit): &&(_, _, Hit)| !is_solid(id) || !is_in(&now, body, id) && hit.distance > 0.0;
        let mut hits: Vec<_> = then.iter().filter(is_met).map(|it| it.2).chain(wall).collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits.truncate(
            hits.iter().position(|hit| hit.entity.is_none_or(is_solid)).map_or(usize::MAX, |first| first + 1),
        );
        hits
    }
}

/// The slab test. From inside the box, it is met at once.
fn hit_on(body: Bounds, entity: EntityId, from: Vec3, by: Vec3) -> Option<Hit> {
    let (mut enters, mut leaves, mut normal) = (0.0, 1.0_f32, -by.normalize_or_zero());
    for axis in 0..3 {
        if by[axis] == 0.0 {
            (body.min[axis]..=body.max[axis]).contains(&from[axis]).then_some(())?;
            continue;
        }
        let [a, b] = [body.min, body.max].map(|corner| (corner[axis] - from[axis]) / by[axis]);
        if a.min(b) > enters {
            (enters, normal) = (a.min(b), Vec3::AXES[axis] * -by[axis].signum());
        }
        leaves = leaves.min(a.max(b));
    }
    (enters <= leaves).then(|| Hit {
        entity: Some(entity),
        point: from + by * enters,
        normal,
        distance: by.length() * enters,
    })
}
