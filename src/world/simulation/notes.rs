//! The last few steps of each cloth and fluid.

use std::sync::Arc;

use super::colliders::colliders_in;
use super::outlets::{outlets_of, region_of};
use crate::scene::{Description, Object, Run, Scene, SimulationStep};
use crate::world::World;
use crate::world::assets::object_id;
use crate::world::entity::EntityId;
use crate::world::physics_state::simulation::Running;

impl World {
    /// All that [`Renderer::simulate`](crate::Renderer::simulate) needs of a scene.
    pub(crate) fn add_steps_to(&self, scene: &mut Scene) {
        scene.steps.extend(self.simulations.running.values().flat_map(|running| &running.steps).cloned());
    }

    /// Call it once the solids are where the step leaves them.
    pub(in crate::world) fn note_simulations(&mut self) {
        if !self.simulations.is_needed {
            return;
        }
        let mut earlier = std::mem::take(&mut self.simulations.running);
        self.simulations.capsules = self.simulations.capsules.moved_on(self);
        let note = |(owner, index, object): (Option<EntityId>, usize, Object)| {
            Some(((owner, index), self.with_next_step(owner, &object, earlier.remove(&(owner, index)))?))
        };
        let running = self.simulated_objects().filter_map(note).take(SimulationStep::MOST_AT_ONCE).collect();
        self.simulations.running = running;
    }

    /// Each with its entity and its index, as it is drawn.
    fn simulated_objects(&self) -> impl Iterator<Item = (Option<EntityId>, usize, Object)> {
        let scenery = &self.assets.scenery;
        let in_scenery = scenery.simulated.iter().map(|&index| (None, index, scenery.object_at(index, self.time)));
        let owners =
            self.entities.iter().filter_map(|(id, node)| Some((id, node, self.assets.parts_of(&node.entity)?)));
        in_scenery.chain(owners.flat_map(move |(id, node, parts)| {
            parts.simulated.iter().map(move |&index| {
                let placement = parts.placement(self.entities.resolve(node).transform);
                let object = parts.object_at(index, self.time).transformed(placement);
                (Some(id), index, Object { id: object_id(id), ..object })
            })
        }))
    }

    /// None while the object is not finite, or is squashed flat.
    fn with_next_step(&self, owner: Option<EntityId>, object: &Object, earlier: Option<Running>) -> Option<Running> {
        let (key, description) = (object.simulation_key()?, object.simulation.as_ref()?.description.clone());
        if !object.transform.is_finite() || !object.transform.matrix3.determinant().is_normal() {
            return None;
        }
        let mut running = earlier.filter(|running| running.steps[0].key == key).unwrap_or_default();
        let (pins, region) = match &description {
            Description::Cloth(cloth) => running.pins.step(self, owner, &cloth.0, object),
            Description::Fluid(fluid) => (Vec::new(), region_of(&fluid.0, object)),
        };
        if !region.size().length().is_finite() {
            return None;
        }
        let last = running.steps.back();
        let step = SimulationStep {
            key,
            description,
            run: last.map_or_else(|| Arc::new(Run), |last| last.run.clone()),
            number: last.map_or(0, |last| last.number + 1),
            time: self.time,
            transform: object.transform,
            gravity: self.tamed_gravity(),
            wind: self.wind(),
            unit: self.assets.kinds.unit,
            region,
            colliders: colliders_in(region, self.solids(), &self.simulations.capsules),
            pins,
            outlets: object.fluid().map(|fluid| outlets_of(self, &fluid.0, object)).unwrap_or_default(),
        };
        if running.steps.len() == SimulationStep::KEPT {
            running.steps.pop_front();
        }
        running.steps.push_back(Arc::new(step));
        Some(running)
    }
}
