//! A level for a file that holds a single mesh, and perhaps some lines.

use glam::Vec3;

use crate::level::{Level, Studio, Up};
use crate::scene::{Bounds, Mesh, Object};

/// A level to be shown off. The positions of its meshes are measured from `origin`. If its format does not say which way
/// is `up`, that is guessed.
pub(in crate::formats) fn model(meshes: impl IntoIterator<Item = Mesh>, origin: Vec3, up: Option<Up>) -> Level {
    let (mut level, meshes) = (Level::new(), Vec::from_iter(meshes));
    level.set_up(up.or(meshes.iter().find_map(|mesh| mesh.0.bounds).map(guess_up)).unwrap_or_default());
    for mesh in meshes {
        level.add_object(Object { is_solid: mesh.0.lines.is_none(), ..Object::new(mesh) }.translated(origin), &[]);
    }
    level.studio = Studio::LightsAndFloor;
    level
}

/// Most files mean Y. But a model that stands on z = 0 and straddles y = 0 comes from a program where it is Z.
fn guess_up(bounds: Bounds) -> Up {
    let below = -bounds.min / bounds.size();
    if below.z.abs() < 0.005 && (0.1..0.9).contains(&below.y) { Up::Z } else { Up::Y }
}
