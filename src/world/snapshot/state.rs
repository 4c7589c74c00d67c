//! All that changes in a world, taken out of it and put back.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::json::{EntityState, Event, Properties, convert_all};
use super::rigid::{BodyState, JointState};
use crate::world::World;
use crate::world::actor::Actor;
use crate::world::assets::Origin;
use crate::world::draw::PristineBatch;
use crate::world::entities::{Entities, Node, Rigid};
use crate::world::entity::{AttachedJoint, EntityId};
use crate::world::error::WorldError;
use crate::world::flat_state::FlatState;
#[cfg(feature = "collision")]
use crate::world::physics_state::ragdolls::SavedRagdolls;
#[cfg(feature = "collision")]
use crate::world::physics_state::simulation::SimulationSettings;
#[cfg(feature = "collision")]
use crate::world::routes::Routes;
use crate::world::trigger_state::TriggerStates;
use crate::world::walker_state::WalkerState;

/// Whether a changed entity that is no longer in the level is an error, or is dropped.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fit {
    Exact,
    Lenient,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    time: f64,
    properties: Properties,
    /// Left out while it is the level's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gravity: Option<Vec3>,
    players: Vec<EntityId>,
    entities: Vec<Record>,
    /// The ids that the empty slots will give out.
    free: Vec<EntityId>,
    /// The level's entities that are gone.
    removed: Vec<Origin>,
    teleported: Vec<u32>,
    walkers: Vec<(EntityId, WalkerState)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flat_players: Vec<(EntityId, FlatState)>,
    triggers: Option<TriggerStates>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scripts: Option<serde_json::Value>,
    #[cfg(feature = "collision")]
    #[serde(default, skip_serializing_if = "Routes::is_unused")]
    routes: Routes,
    #[cfg(feature = "collision")]
    #[serde(default, skip_serializing_if = "SavedRagdolls::is_empty")]
    ragdolls: SavedRagdolls,
    #[cfg(feature = "collision")]
    #[serde(default, skip_serializing_if = "SimulationSettings::is_unused")]
    simulation: SimulationSettings,
    events: Vec<Event>,
    pending: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Record {
    id: EntityId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    /// Left out while it is as the level has it. So a save is small, and shows what has been edited in the level since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    state: Option<EntityState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    actor: Option<Box<Actor>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    body: Option<Box<BodyState>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    joint: Option<Box<JointState>>,
}

impl State {
    pub fn of(world: &World) -> Self {
        let originals = &world.assets.originals;
        let mut is_gone = vec![true; originals.len()];
        let mut entities = Vec::with_capacity(world.entities.len());
        for (id, node) in world.entities.iter() {
            let origin = node.origin.map(|index| {
                is_gone[index as usize] = false;
                originals[index as usize].0.clone()
            });
            let state = (!node.is_pristine).then(|| EntityState::new(&node.entity, node.name.clone(), node.parent));
            let body = state.as_ref().and(node.rigid.as_ref()).map(|rigid| Box::new(BodyState::new(rigid.body)));
            let joint = state.as_ref().and(node.joint.as_deref()).map(|joint| Box::new(JointState::new(joint)));
            entities.push(Record { id, origin, state, actor: node.actor.clone(), body, joint });
        }
        let gone = originals.iter().zip(is_gone).filter(|(_, is_gone)| *is_gone);
        Self {
            time: world.time,
            properties: convert_all(&world.properties),
            gravity: Some(world.gravity).filter(|own| own.is_finite() && *own != world.assets.gravity()),
            players: world.players.clone(),
            entities,
            free: world.entities.free_ids().collect(),
            removed: gone.map(|((origin, _), _)| origin.clone()).collect(),
            teleported: world.teleported.iter().copied().collect(),
            walkers: world.walkers.iter().map(|(&id, &state)| (id, WalkerState { earlier: None, ..state })).collect(),
            flat_players: world.flat_players.iter().map(|(&id, &state)| (id, state)).collect(),
            triggers: world.triggers.clone(),
            scripts: world.script_state.clone(),
            #[cfg(feature = "collision")]
            routes: world.routes.clone(),
            #[cfg(feature = "collision")]
            ragdolls: world.saved_ragdolls(),
            #[cfg(feature = "collision")]
            simulation: world.simulation_settings.clone(),
            events: world.events.iter().map(Event::from).collect(),
            pending: world.pending.iter().map(Event::from).collect(),
        }
    }

    pub fn restore(&self, world: &mut World, fit: Fit) -> Result<(), WorldError> {
        let entities = self.entities_in(world, fit)?;
        let players = self.players.iter().chain(self.walkers.iter().map(|(id, _)| id));
        if let Some(id) = players.into_iter().find(|&&id| entities.get(id).is_none()) {
            return Err(WorldError::new(format!("its player, entity {}, is missing", id.index)));
        }
        #[cfg(feature = "collision")]
        world.fit_saved_skeletons(&self.ragdolls);
        world.replace_entities(entities, self.time);
        #[cfg(feature = "collision")]
        world.restore_ragdolls(&self.ragdolls);
        world.properties = convert_all(&self.properties);
        world.gravity = self.gravity.unwrap_or(world.assets.gravity());
        world.players.clone_from(&self.players);
        world.teleported = self.teleported.iter().copied().collect();
        world.walkers = self.walkers.iter().copied().collect();
        world.flat_players = self.flat_players.iter().copied().collect();
        world.triggers.clone_from(&self.triggers);
        world.script_state.clone_from(&self.scripts);
        #[cfg(feature = "collision")]
        world.routes.clone_from(&self.routes);
        #[cfg(feature = "collision")]
        world.simulation_settings.clone_from(&self.simulation);
        world.events = self.events.iter().map(Into::into).collect();
        world.pending = self.pending.iter().map(Into::into).collect();
        world.batch = PristineBatch::default();
        Ok(())
    }

    /// The entities under their old ids, in the world's level as it now is.
    fn entities_in(&self, world: &World, fit: Fit) -> Result<Entities, WorldError> {
        let originals = &world.assets.originals;
        let mut unseen: HashMap<_, _> = originals.iter().map(|(origin, node)| (origin, node)).collect();
        for origin in &self.removed {
            unseen.remove(origin);
        }
        let mut nodes: Vec<_> = self.free.iter().map(|&id| (id, None)).collect();
        let gone = |id: &EntityId| (EntityId { generation: id.generation.wrapping_add(1), ..*id }, None);
        for Record { id, origin, state, actor, body, joint } in &self.entities {
            let original = origin.as_ref().and_then(|origin| unseen.remove(origin));
            nodes.push(match (state, original, origin) {
                (Some(_), None, Some(_)) if fit == Fit::Lenient => gone(id),
                (Some(_), None, Some(origin)) => return Err(WorldError::new(format!("the level has no {origin}"))),
                (Some(state), ..) => {
                    let origin = original.and_then(|node| node.origin);
                    (
                        *id,
                        Some(Node {
                            name: state.name.clone(),
                            origin,
                            actor: actor.clone(),
                            rigid: body.as_ref().map(|body| Rigid::boxed(body.0)),
                            joint: joint.as_ref().map(|joint| Box::new(joint.attached())),
                            ..Node::new(state.entity())
                        }),
                    )
                }
                (None, Some(node), _) => (*id, Some(node.clone())),
                // It has been taken out of the level, and the game had done nothing with it.
                (None, None, _) => gone(id),
            });
        }
        let mut entities = Entities::with_ids(nodes)?;
        let mut orphans = Vec::new();
        for Record { id, state, .. } in &self.entities {
            let Some(parent) = state.as_ref().and_then(|state| state.parent) else { continue };
            match entities.set_parent(*id, Some(parent)) {
                Ok(()) => {}
                Err(_) if fit == Fit::Lenient => orphans.push(*id),
                Err(error) => return Err(WorldError::new(format!("the parent of entity {}: {error}", id.index))),
            }
        }
        for orphan in orphans.into_iter().filter(|orphan| !self.players.contains(orphan)) {
            entities.remove(orphan);
        }
        // These have been added to the level.
        for (_, node) in originals.iter().filter(|(origin, _)| unseen.contains_key(origin)) {
            entities.insert(node.clone());
        }
        rejoin(&mut entities);
        Ok(entities)
    }

    /// Spawns copies of the players and their descendants, and returns the players' new ids.
    pub fn carry_over(&self, world: &mut World) -> Vec<EntityId> {
        let states = self.entities.iter().filter_map(|record| Some((record.id, record.state.as_ref()?)));
        let mut children = BTreeMap::<_, Vec<_>>::new();
        let mut waiting = Vec::new();
        for (id, state) in states {
            match (self.players.iter().position(|&player| player == id), state.parent) {
                (Some(rank), _) => waiting.push((rank, id, state)),
                (None, Some(parent)) => children.entry(parent).or_default().push((id, state)),
                (None, None) => {}
            }
        }
        waiting.sort_by_key(|&(rank, ..)| rank);

        let mut players = Vec::new();
        for (_, player, state) in waiting {
            let mut family = vec![(player, state, None)];
            while let Some((old, state, parent)) = family.pop() {
                let new = world.spawn(state.entity());
                world.set_name(new, state.name.as_deref());
                // Only a save that was edited could be too deep, and its entity is then left loose.
                let _ = world.set_parent(new, parent);
                family.extend(children.remove(&old).into_iter().flatten().map(|(id, state)| (id, state, Some(new))));
                if parent.is_none() {
                    players.push(new);
                    world.add_player(new);
                }
                if let Some(&(_, walker)) = self.walkers.iter().find(|(id, _)| *id == old) {
                    world.walkers.insert(new, WalkerState { ground: None, hold: None, ..walker });
                }
            }
        }
        world.properties.extend(convert_all(&self.properties));
        players
    }
}

/// Gives the joints that are as the level has them the ids that the level's entities have here.
fn rejoin(entities: &mut Entities) {
    let pristine =
        entities.joints.iter().filter_map(|&slot| entities.at_index(slot)).filter(|(_, node)| node.is_pristine);
    let joints: Vec<_> = pristine.filter_map(|(id, node)| Some((id, **node.joint.as_ref()?))).collect();
    let by_origin =
        entities.iter().take_while(|_| !joints.is_empty()).filter_map(|(id, node)| Some((node.origin?, id)));
    let ids: HashMap<_, _> = by_origin.collect();
    // The next step removes a joint whose entity is gone.
    let here =
        |original: EntityId| ids.get(&original.index).copied().unwrap_or(EntityId { index: u32::MAX, ..original });
    for (id, joint) in joints {
        entities.set_joint(id, AttachedJoint { body: here(joint.body), to: joint.to.map(here), ..joint });
    }
}
