//! What a game can change of its cloth: the wind, and which pins hold.

use glam::Vec3;

use crate::scene::Wind;
use crate::world::World;
use crate::world::entity::EntityId;

/// In metres a second.
const STRONGEST_WIND: f32 = 100.0;

impl World {
    /// What blows its cloth. At first it is the [level's](crate::Level::wind).
    pub fn wind(&self) -> Wind {
        let level = self.level();
        let of_level = Wind { velocity: level.up().to_world(level.wind.velocity), ..level.wind };
        self.tamed(self.simulation_settings.wind.unwrap_or(of_level))
    }

    /// Changes the wind. Its speed is cut to 100 metres a second, and what is not finite counts as 0.
    pub fn set_wind(&mut self, wind: Wind) {
        self.simulation_settings.wind = Some(self.tamed(wind));
    }

    fn tamed(&self, Wind { velocity, gusts }: Wind) -> Wind {
        let velocity = if velocity.length().is_finite() { velocity } else { Vec3::ZERO };
        let gusts = if gusts.is_finite() { gusts.clamp(0.0, 1.0) } else { 0.0 };
        Wind { velocity: velocity.clamp_length_max(STRONGEST_WIND * self.assets.kinds.unit), gusts }
    }

    /// Lets go, for good, of one [pin](crate::scene::Pin) of an entity's cloth, counted from 0; or of all of them.
    /// Says whether its cloth has such a pin.
    pub fn unpin(&mut self, id: EntityId, pin: Option<usize>) -> bool {
        let parts = self.get(id).and_then(|entity| self.assets.parts_of(entity));
        let objects = parts.into_iter().flat_map(|parts| parts.simulated.iter().map(|&it| parts.object_at(it, 0.0)));
        let count = objects.filter_map(|object| Some(object.cloth()?.0.settings.pins.len())).max().unwrap_or(0);
        if pin.unwrap_or(0) >= count {
            return false;
        }
        let (entities, settings) = (&self.entities, &mut self.simulation_settings);
        let bits = settings.released_pins(Some(id)) | pin.map_or(u16::MAX, |pin| 1 << pin);
        settings.released.retain(|&(other, _)| other != id && entities.get(other).is_some());
        settings.released.push((id, bits));
        true
    }
}
