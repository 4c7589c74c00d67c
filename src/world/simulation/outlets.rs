//! Where a fluid's sources and drains are, and which are on.

use glam::Affine3A;

use super::pins::pose_now;
use crate::scene::{Bounds, FluidData, Object};
use crate::world::World;
use crate::world::entity::Visibility;

/// For each source and then each drain, the transform from its space to the world, unless it is off.
pub(super) fn outlets_of(world: &World, fluid: &FluidData, object: &Object) -> Vec<Option<Affine3A>> {
    let shown = |name: &str| {
        let id = world.find(name)?;
        let is_hidden = world.entities.resolve(world.entities.get(id)?).visibility == Visibility::Hidden;
        pose_now(world, id).filter(|_| !is_hidden)
    };
    fluid.followed().map(|name| name.map_or(Some(object.transform * fluid.shape_from_own()), shown)).collect()
}

/// Its box, and a cell more: a thin solid is made thicker, and may reach in from there.
pub(super) fn region_of(fluid: &FluidData, object: &Object) -> Bounds {
    let half = 0.5 + fluid.cells.as_vec3().recip();
    Bounds { min: -half, max: half }.transformed(object.transform)
}
