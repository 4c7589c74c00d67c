//! What a game's rules say of its player, and the defaults of each view.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use crate::level::rules::{PlayerView, Rules, Setup};
use crate::level::{Entity, Level, Value};

/// The class of the start, and the name of the player's kind.
pub const PLAYER: &str = "player";
/// The top of the head, in heights of the eye.
pub const TALLNESS: f32 = 1.08;
/// In pixels, where no map says.
const USUAL_TILE: f32 = 8.0;
/// The keys of the start. Any others are its behaviours'.
const KEYS: [&str; 6] = ["at", "toward", "height", "speed", "jump", "fov"];

pub fn player_view(level: &Level) -> PlayerView {
    level.rules.as_ref().map_or(PlayerView::FirstPerson, |rules| rules.player.view_in(level.background.is_some()))
}

/// That of the start, or else of the player's kind.
pub fn player_setup(level: &Level) -> Option<&Arc<Setup>> {
    let rules = level.rules.as_ref()?;
    let placed = level.entities.iter().position(|entity| entity.class == PLAYER).and_then(|at| rules.placed.get(&at));
    placed.or(rules.kinds.get(PLAYER))
}

/// The side of a flat game's tiles.
pub fn tile_size(rules: &Rules) -> f32 {
    rules.maps.first().map_or(USUAL_TILE, |map| map.cell)
}

/// Three numbers, or two on the canvas.
pub fn point_of(value: &Value) -> Option<Vec3> {
    match value {
        Value::List(items) if let [x, y] = &items[..] => Some(Vec3::new(x.as_number()?, y.as_number()?, 0.0)),
        _ => value.as_vector(),
    }
}

/// The start's own keys, over its kind's, over the defaults of the view.
pub(super) fn with_defaults(start: &Entity, level: &Level, rules: &Rules) -> Entity {
    let (setup, view, is_flat) = (rules.player, player_view(level), level.background.is_some());
    let (kind, tile) = (player_setup(level), tile_size(rules));
    let stature = kind.and_then(|kind| kind.body).map(|body| body.size().y).filter(|&stature| stature >= 0.02);
    let (height, speed, jump, fov) = match (view, is_flat) {
        (PlayerView::Platformer, _) => (stature.or(Some(tile)), Some(7.0 * tile), Some(3.3 * tile), None),
        (_, true) => (stature.or(Some(tile)), Some(5.0 * tile), Some(0.0), None),
        (PlayerView::TopDown, _) => (stature.map(|it| it / TALLNESS), None, Some(0.0), Some(40.0)),
        (PlayerView::ThirdPerson, _) => (stature.map(|it| it / TALLNESS), None, None, None),
        (PlayerView::FirstPerson, _) => (None, None, None, None),
    };
    let numbers = [
        ("height", setup.height.or(height.map(|height| height.min(1000.0)))),
        ("speed", setup.speed.or(speed)),
        ("jump", setup.jump.or(jump)),
        ("fov", setup.fov.or(fov)),
    ];
    let mut properties: BTreeMap<_, _> =
        numbers.into_iter().filter_map(|(key, number)| Some((key.to_owned(), number?.into()))).collect();
    if let Some(toward) = kind.and_then(|kind| kind.toward) {
        properties.insert("toward".to_owned(), level.up().to_level(toward).into());
    }
    for (key, value) in start.properties.iter().filter(|(key, _)| KEYS.contains(&key.as_str())) {
        properties.insert(key.clone(), point_of(value).map_or_else(|| value.clone(), Value::from));
    }
    Entity { properties, class: start.class.clone(), line: start.line }
}
