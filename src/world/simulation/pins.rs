//! Where a cloth's pins are, and so where the cloth can be.

use glam::Affine3A;

use crate::scene::{Bounds, ClothData, HeldPin, Object, thickened};
use crate::world::World;
use crate::world::entities::Node;
use crate::world::entity::EntityId;
use crate::world::physics_state::simulation::{Attachment, Pins};

impl Pins {
    /// The pins that hold when this step ends, and the cloth's region.
    pub fn step(
        &mut self,
        world: &World,
        owner: Option<EntityId>,
        cloth: &ClothData,
        object: &Object,
    ) -> (Vec<HeldPin>, Bounds) {
        let (settings, unit) = (&cloth.settings, world.assets.kinds.unit);
        let released = world.simulation_settings.released_pins(owner);
        self.attachments.resize(settings.pins.len(), None);
        let mut held = Vec::new();
        for (index, (pin, attachment)) in settings.pins.iter().zip(&mut self.attachments).enumerate() {
            if let (None, Some(name)) = (&attachment, &pin.follows) {
                *attachment = world.find(name).and_then(|id| attach(world, owner, object, id));
            }
            let transform = match *attachment {
                Some((id, entity_from_cloth)) => pose_now(world, id).map(|pose| pose * entity_from_cloth),
                None => Some(object.transform),
            };
            let transform = transform.filter(|transform| transform.is_finite() && released & (1 << index) == 0);
            held.extend(transform.map(|transform| pin.held(settings.points, transform)));
        }

        // A tether keeps each point within the cloth's diagonal of some pin.
        let size = cloth.spacing(object.transform) * (settings.points - 1).as_vec2();
        let (diagonal, own) = (*self.diagonal.get_or_insert(size.length()), cloth.bounds());
        let grown = |bounds: Bounds, by: f32| Bounds { min: bounds.min - by, max: bounds.max + by };
        let region = match held.iter().map(|pin| bounds_of(pin, cloth)).reduce(Bounds::union) {
            Some(bounds) => *self.last_held.insert(grown(bounds, diagonal * cloth.slack(diagonal / unit))),
            None => grown(*self.last_held.get_or_insert(own.transformed(object.transform)), settings.range * unit),
        };
        (held, region)
    }
}

/// Between its corners, pleats may lie anywhere in the cloth's depth.
fn bounds_of(pin: &HeldPin, cloth: &ClothData) -> Bounds {
    let (positions, own) = (&cloth.mesh.0.vertices.positions, cloth.bounds());
    let [first, last] = [pin.first, pin.last].map(|it| positions[(it.y * cloth.settings.points.x + it.x) as usize]);
    Bounds { min: first.min(last).with_z(own.min.z), max: first.max(last).with_z(own.max.z) }.transformed(pin.transform)
}

/// As the level has the two, so that a restored game has the same hold; or as they are now, if either was spawned.
fn attach(world: &World, owner: Option<EntityId>, object: &Object, id: EntityId) -> Option<Attachment> {
    let original = |id| {
        let node = world.entities.get(id)?;
        Some(&world.assets.originals[node.origin? as usize].1).filter(|first| first.entity.prefab == node.entity.prefab)
    };
    let in_level = || {
        let (parts, placement) = match owner {
            Some(owner) => {
                let entity = &original(owner)?.entity;
                let parts = world.assets.parts_of(entity)?;
                (parts, parts.placement(entity.transform))
            }
            None => (&world.assets.scenery, Affine3A::IDENTITY),
        };
        let (cloth, node) = (parts.object_at(object.simulation.as_ref()?.index, 0.0), original(id)?);
        Some(pose_of(world, node, node.entity.transform, 0.0).inverse() * placement * cloth.transform)
    };
    Some((id, in_level().or_else(|| Some(pose_now(world, id)?.inverse() * object.transform))?))
}

pub(super) fn pose_now(world: &World, id: EntityId) -> Option<Affine3A> {
    Some(pose_of(world, world.entities.get(id)?, world.world_transform(id)?, world.time))
}

/// The transform of an entity that is at `transform`, with the motions of its first object.
fn pose_of(world: &World, node: &Node, transform: Affine3A, time: f64) -> Affine3A {
    let moving = world.assets.parts_of(&node.entity).and_then(|parts| {
        let first = *parts.objects.first().filter(|first| parts.moving.contains(first))?;
        let [then, now] = [0.0, time].map(|time| thickened(parts.object_at(first, time).transform));
        Some(parts.placement(transform) * now * then.inverse() * Affine3A::from_translation(parts.origin))
    });
    moving.unwrap_or(transform)
}
