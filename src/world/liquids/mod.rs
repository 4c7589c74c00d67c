//! What is in a world's liquids, and what they do to it.

#[cfg(feature = "collision")]
mod buoyancy;
mod polyhedron;

use glam::Vec3;

use self::polyhedron::Polyhedron;
use super::{EntityId, World};
use crate::level::triggers::TALLNESS;
use crate::scene::{Bounds, Liquid};

impl World {
    /// The liquid at a point, as of the last [step](Self::step). Of several, an entity's comes before the scenery's, and
    /// then the later before the earlier. A hidden entity's does not count.
    pub fn liquid_at(&self, point: Vec3) -> Option<Liquid> {
        let pools = self.liquids.near(Bounds { min: point, max: point });
        pools.into_iter().find(|pool| pool.volume.contains(point)).map(|pool| pool.volume.liquid)
    }

    /// The share of an entity that is in liquids, from 0 to 1: of a rigid body's volume, of a player's height, or else
    /// of the entity's box.
    pub fn submerged(&self, id: EntityId) -> f32 {
        let (Some(node), Some(transform)) = (self.entities.get(id), self.world_transform(id)) else { return 0.0 };
        let at = Vec3::from(transform.translation);
        if self.walkers.contains_key(&id) {
            let (eye, height) = (self.assets.kinds.height, TALLNESS * self.assets.kinds.height);
            return self.liquids.immersion(at - Vec3::Y * eye, height).map_or(0.0, |it| it.depth / height);
        }
        #[cfg(feature = "collision")]
        if let Some((_, shape, pose)) = self.dynamic_body(id) {
            let parts = self.wet_parts(id, pose * shape.center_of_mass(), &shape, pose.rotation);
            return (parts.iter().fold(0.0, |sum, (moments, ..)| sum + moments.volume) / shape.volume()).min(1.0);
        }
        let solid = self.assets.local_body(node).map(|own| Polyhedron::of_box(own, transform)).unwrap_or_default();
        let whole = solid.moments().volume;
        let Some(bounds) = solid.bounds().filter(|_| whole.is_normal()) else {
            return self.liquid_at(at).is_some().into();
        };
        let pools = self.liquids.near(Bounds { min: bounds.min + at, max: bounds.max + at });
        let parts = solid.parts_in(pools.iter().filter(|it| it.owner != Some(id)).map(|pool| &pool.volume), at);
        (parts.iter().fold(0.0, |sum, (part, _)| sum + part.moments().volume) / whole).clamp(0.0, 1.0)
    }
}
