//! Keeps track of the solids that can change.

use super::ground::ground_from_canvas;
use crate::physics::SolidKey;
use crate::scene::Bounds;
use crate::world::World;
use crate::world::assets::object_id;
use crate::world::entity::EntityId;
use crate::world::routes::Obstacle;

/// The obstacles as they now are, given those of the step before.
pub(super) fn survey(world: &World, earlier: &[Obstacle]) -> Vec<Obstacle> {
    let mut earlier = earlier.iter().peekable();
    let compare = |(key, bounds): (SolidKey, Bounds)| {
        while earlier.next_if(|known| known.key < key).is_some() {}
        let moved = earlier.next_if(|known| known.key == key).filter(|known| known.bounds() != bounds);
        let has_blocked = moved.is_some_and(|known| known.has_blocked);
        Obstacle { key, corners: [bounds.min, bounds.max], is_passing: moved.is_some() && !has_blocked, has_blocked }
    };
    let solids = if world.is_flat() { on_canvas(world) } else { in_space(world) };
    solids.into_iter().filter(|(_, bounds)| bounds.size().is_finite()).map(compare).collect()
}

fn in_space(world: &World) -> Vec<(SolidKey, Bounds)> {
    let mut keys: Vec<_> = world.assets.scenery.moving.iter().map(|&index| (index, 0)).collect();
    for id in solid_entities(world) {
        let parts = world.get(id).and_then(|entity| world.assets.parts_of(entity));
        keys.extend(
            (0..parts.map_or(0, |parts| parts.objects.len() as u32)).map(|part| (object_id(id) as usize, part)),
        );
    }
    keys.into_iter().filter_map(|key| Some((key, world.solids().bounds_of(key)?))).collect()
}

fn on_canvas(world: &World) -> Vec<(SolidKey, Bounds)> {
    let blocks = |&id: &EntityId| world.setup_of(id).is_none_or(|setup| !setup.is_one_way);
    let solid = |id| {
        let body = world.body(id)?;
        let bounds = Bounds { min: ground_from_canvas(body.min), max: ground_from_canvas(body.max) };
        Some(((object_id(id) as usize, 0), bounds))
    };
    solid_entities(world).filter(blocks).filter_map(solid).collect()
}

/// Walkers go through each other and through players, or they would jam in every corridor.
fn solid_entities(world: &World) -> impl Iterator<Item = EntityId> {
    let walks = |id: EntityId| world.routes.of.contains_key(&id) || world.player_of(id).is_some();
    let solid = world.entities().filter(|(_, entity)| entity.is_solid).map(|(id, _)| id);
    solid.filter(move |&id| !std::iter::successors(Some(id), |&id| world.parent(id)).any(walks))
}

/// Those that routes go round.
pub(super) fn in_plans(obstacles: &[Obstacle]) -> impl Iterator<Item = &Obstacle> {
    obstacles.iter().filter(|obstacle| !obstacle.is_passing)
}

/// The boxes of those that routes go round in one list, and that are not the same in the other.
pub(super) fn differences(a: &[Obstacle], b: &[Obstacle]) -> Vec<Bounds> {
    let is_in = |list: &[Obstacle], obstacle: &Obstacle| {
        let found = list.binary_search_by_key(&obstacle.key, |other| other.key).map(|index| list[index]);
        found.is_ok_and(|other| !other.is_passing && other.corners == obstacle.corners)
    };
    let (gone, come) = (in_plans(a).filter(|it| !is_in(b, it)), in_plans(b).filter(|it| !is_in(a, it)));
    gone.chain(come).map(Obstacle::bounds).collect()
}
