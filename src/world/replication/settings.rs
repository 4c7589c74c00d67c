//! What a guest is told of the world besides its entities.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::level::Value;
use crate::world::World;
use crate::world::physics_state::simulation::SimulationSettings;

/// Variables beyond so many bytes are not sent.
const MOST_BYTES: usize = 16 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Variable {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    Vector(Vec3),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WorldSettings {
    gravity: Vec3,
    simulation: SimulationSettings,
    variables: Vec<(String, Variable)>,
}

impl WorldSettings {
    pub fn of(world: &World) -> Self {
        let mut bytes = 0;
        let variable = |(name, value): (&String, &Value)| {
            bytes += name.len() + value.as_text().map_or(12, str::len);
            let variable = match value {
                _ if bytes > MOST_BYTES => return None,
                &Value::Bool(flag) => Variable::Bool(flag),
                &Value::Integer(number) => Variable::Integer(number),
                &Value::Float(number) => Variable::Float(number),
                Value::Text(text) => Variable::Text(text.clone()),
                other => Variable::Vector(other.as_vector()?),
            };
            Some((name.clone(), variable))
        };
        let variables = world.properties.iter().filter_map(variable).collect();
        Self { gravity: world.gravity, simulation: world.simulation_settings.clone(), variables }
    }

    pub fn apply(&self, world: &mut World) {
        let value = |variable: &Variable| match variable {
            &Variable::Bool(flag) => Value::Bool(flag),
            &Variable::Integer(number) => Value::Integer(number),
            &Variable::Float(number) => Value::Float(number),
            Variable::Text(text) => Value::Text(text.clone()),
            &Variable::Vector(vector) => vector.into(),
        };
        world.properties = self.variables.iter().map(|(name, variable)| (name.clone(), value(variable))).collect();
        (world.gravity, world.simulation_settings) = (self.gravity, self.simulation.clone());
    }
}
