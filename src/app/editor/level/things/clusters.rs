//! The objects that are loaded alone, in groups of neighbours. A change builds the BVH of one group again, and no other.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::Vec3;

use crate::level::Level;
use crate::scene::{Bounds, Group, Object, Scene};

/// The most parts in a group. Fewer make a change quicker, and give each frame more groups to put in its TLAS.
const LARGEST: usize = 128;

/// A k-d tree, over the middles of the parts.
pub enum Clusters {
    Leaf(Vec<(Vec3, Arc<Level>)>, OnceCell<Batch>),
    /// What is less than the coordinate along the axis goes to the first.
    Split(usize, f32, Box<[Self; 2]>),
}

pub struct Batch {
    still: Group,
    moving: Vec<Arc<Level>>,
    is_animated: bool,
    /// In the world's coordinates.
    bounds: Option<Bounds>,
}

impl Default for Clusters {
    fn default() -> Self {
        Self::Leaf(Vec::new(), OnceCell::new())
    }
}

fn middle_of(part: &Level) -> Vec3 {
    part.objects().filter_map(Object::rough_bounds).reduce(Bounds::union).map_or(Vec3::ZERO, Bounds::center)
}

impl Batch {
    fn of(parts: &[(Vec3, Arc<Level>)]) -> Self {
        let (moving, still): (Vec<_>, Vec<_>) =
            parts.iter().map(|it| &it.1).partition(|it| it.moving_objects().next().is_some());
        let objects_of =
            |part: &Arc<Level>| Vec::from_iter((0..part.objects().len()).map(|index| part.object_at(index, 0.0)));
        let bounds_of = |(_, part): &(_, Arc<Level>)| {
            Some(
                part.objects()
                    .filter_map(Object::rough_bounds)
                    .reduce(Bounds::union)?
                    .transformed(part.up().world_from_level()),
            )
        };
        Self {
            still: still.into_iter().flat_map(objects_of).collect(),
            moving: moving.into_iter().cloned().collect(),
            is_animated: parts.iter().any(|(_, part)| part.is_animated()),
            bounds: parts.iter().filter_map(bounds_of).reduce(Bounds::union),
        }
    }
}

impl Clusters {
    pub fn change<'a>(&mut self, removed: impl Iterator<Item = &'a Arc<Level>>, added: Vec<Arc<Level>>) {
        for part in removed {
            self.leaf_at(middle_of(part)).retain(|(_, other)| !Arc::ptr_eq(other, part));
        }
        for part in added {
            self.leaf_at(middle_of(&part)).push((middle_of(&part), part));
        }
        self.split();
    }

    fn leaf_at(&mut self, point: Vec3) -> &mut Vec<(Vec3, Arc<Level>)> {
        match self {
            Self::Split(axis, at, halves) => halves[usize::from(point[*axis] >= *at)].leaf_at(point),
            Self::Leaf(parts, batch) => {
                batch.take();
                parts
            }
        }
    }

    /// Halves each leaf that is too large across its longest side, unless all that it has is at one place.
    fn split(&mut self) {
        if let Self::Leaf(parts, _) = self
            && parts.len() > LARGEST
            && let Some(bounds) = Bounds::around(parts.iter().map(|it| it.0))
        {
            let (axis, half) = (bounds.size().max_position(), parts.len() / 2);
            let median = parts.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis])).1.0[axis];
            let at = if median > bounds.min[axis] { median } else { bounds.center()[axis] };
            if at > bounds.min[axis] {
                let (less, more) = std::mem::take(parts).into_iter().partition(|it| it.0[axis] < at);
                *self = Self::Split(axis, at, Box::new([less, more].map(|parts| Self::Leaf(parts, OnceCell::new()))));
            }
        }
        if let Self::Split(.., halves) = self {
            halves.iter_mut().for_each(Self::split);
        }
    }

    fn batches(&self) -> Vec<&Batch> {
        match self {
            Self::Leaf(parts, batch) => vec![batch.get_or_init(|| Batch::of(parts))],
            Self::Split(.., halves) => halves.iter().flat_map(Self::batches).collect(),
        }
    }

    /// In the world's coordinates.
    pub fn bounds(&self) -> Option<Bounds> {
        self.batches().into_iter().filter_map(|batch| batch.bounds).reduce(Bounds::union)
    }

    pub fn is_animated(&self) -> bool {
        self.batches().into_iter().any(|batch| batch.is_animated)
    }

    pub fn add_to(&self, scene: &mut Scene, time: f64) {
        for batch in self.batches() {
            scene.add_group(&batch.still);
            for part in &batch.moving {
                (0..part.objects().len()).for_each(|index| scene.add(part.object_at(index, time)));
            }
        }
    }
}
