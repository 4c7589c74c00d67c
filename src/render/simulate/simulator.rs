//! The state of each cloth and fluid, and which of a scene's steps it has yet to run.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use super::cloth::ClothSolver;
use super::colliders::Colliders;
use super::fluid::FluidSolver;
use crate::render::device::{Commands, RenderError};
use crate::scene::{Description, Object, Run, Scene, SimulationKey, SimulationStep};

pub(crate) enum Solver {
    Cloth(Box<ClothSolver>),
    Fluid(Box<FluidSolver>),
}

impl Solver {
    /// As it is before `first`.
    fn new(commands: &mut Commands<'_>, first: &SimulationStep) -> Result<Self, RenderError> {
        Ok(match &first.description {
            Description::Cloth(cloth) => Self::Cloth(Box::new(ClothSolver::new(commands.gpu, cloth, first))),
            Description::Fluid(fluid) => Self::Fluid(Box::new(FluidSolver::new(commands.gpu, fluid, first))),
        })
    }

    fn step(
        &mut self,
        commands: &mut Commands<'_>,
        colliders: &mut Colliders,
        step: &SimulationStep,
    ) -> Result<(), RenderError> {
        match self {
            Self::Cloth(cloth) => cloth.step(commands, colliders, step),
            Self::Fluid(fluid) => fluid.step(commands, colliders, step),
        }
    }
}

struct State {
    solver: Solver,
    run: Weak<Run>,
    /// The number of the step after the last that it ran.
    next: u64,
}

#[derive(Default)]
pub(crate) struct Simulator {
    states: HashMap<SimulationKey, State>,
    /// They are made for the first step.
    colliders: Option<Colliders>,
}

impl Simulator {
    /// Records those of the scene's steps that have not been run. If some never reached a scene, time is lost.
    pub fn advance(&mut self, commands: &mut Commands<'_>, scene: &Scene) -> Result<(), RenderError> {
        self.forget_stale(scene);
        for step in &scene.steps {
            let state = match self.states.entry(step.key) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(State { solver: Solver::new(commands, step)?, run: Arc::downgrade(&step.run), next: 0 })
                }
            };
            if step.number >= state.next {
                let colliders = self.colliders.get_or_insert_with(|| Colliders::new(commands.gpu));
                state.solver.step(commands, colliders, step)?;
                state.next = step.number + 1;
            }
        }
        Ok(())
    }

    /// Drops what is gone, and what the scene has at an earlier step or in another run.
    fn forget_stale(&mut self, scene: &Scene) {
        if self.states.is_empty() {
            self.colliders = None;
            return;
        }
        let latest: HashMap<_, _> = scene.steps.iter().map(|step| (step.key, step)).collect();
        self.states.retain(|key, state| match latest.get(key) {
            Some(step) => state.run.as_ptr() == Arc::as_ptr(&step.run) && step.number + 1 >= state.next,
            None => state.run.strong_count() > 0 && !scene.objects.iter().any(|it| it.simulation_key() == Some(*key)),
        });
    }

    /// There is none for an object that has taken no step.
    pub fn solver_of(&self, object: &Object) -> Option<&Solver> {
        Some(&self.states.get(&object.simulation_key()?)?.solver)
    }
}
