//! A game's kinds, as a world looks them up.

use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::RandomState;
use glam::{Mat3A, UVec2, Vec3, vec3};

use super::entity::Entity;
use super::poses::Poses;
use crate::level::rules::{PlayerView, Setup};
use crate::level::triggers::{PLAYER, PlayerStart, TALLNESS, USUAL_HEIGHT, player_setup, player_view, tile_size};
use crate::level::{Artwork, Level, Parts};
use crate::scene::{Bounds, Color, Material, Object, Shape, Sprite};

/// Half the width of a player's capsule, in heights of the eye.
pub(super) const RADIUS: f32 = 0.18;

/// In a level with no rules there are none.
#[derive(Clone, Debug)]
pub(super) struct Kinds {
    /// By class.
    pub setups: HashMap<String, Arc<Setup>, RandomState>,
    /// By prefab, for those that have any.
    pub poses: HashMap<Arc<str>, Poses, RandomState>,
    pub view: PlayerView,
    /// Whether the level is a game on the canvas.
    pub is_flat: bool,
    /// Whether a look changes with time alone.
    pub is_animated: bool,
    /// The height of the player's eye, or on the canvas of their body.
    pub height: f32,
    /// What stands for a metre.
    pub unit: f32,
}

impl Kinds {
    /// Adds their looks to the prefabs.
    pub fn new(level: &Level, prefabs: &mut HashMap<Arc<str>, Parts, RandomState>) -> Self {
        let height = PlayerStart::read(level, "".as_ref()).map_or(USUAL_HEIGHT, |start| start.height);
        let ((setups, poses), view, unit) = (Default::default(), player_view(level), height / USUAL_HEIGHT);
        let mut kinds = Self { setups, poses, view, is_flat: false, is_animated: false, height, unit };
        let Some(rules) = &level.rules else { return kinds };
        if level.background.is_some() {
            (kinds.is_flat, kinds.unit) = (true, tile_size(rules));
        }
        kinds.setups.extend(rules.kinds.clone());
        for (name, look) in &level.looks {
            prefabs.insert(name.as_str().into(), Parts::all(&look.at_rest));
            if !look.poses.is_empty() {
                kinds.poses.insert(name.as_str().into(), Poses::of(&look.poses));
            }
            kinds.is_animated |= look.poses.values().chain([&look.at_rest]).any(|look| look.is_animated());
        }

        let mut setup = player_setup(level).map_or_else(Setup::default, |setup| Setup::clone(setup));
        let body = kinds.player_body(setup.body);
        setup.body = Some(body);
        kinds.setups.insert(PLAYER.to_owned(), Arc::new(setup));
        if view != PlayerView::FirstPerson {
            kinds.give_players_a_look(level, prefabs);
        }
        kinds
    }

    /// Adds a stand-in, unless they have something to be seen by.
    pub fn give_players_a_look(&self, level: &Level, prefabs: &mut HashMap<Arc<str>, Parts, RandomState>) {
        let mut look = level.looks.get(PLAYER).map_or_else(Level::new, |look| Level::clone(&look.at_rest));
        if look.objects().len() + look.artworks().len() == 0 {
            let body = self.setups.get(PLAYER).and_then(|setup| setup.body);
            add_stand_in(&mut look, body.unwrap_or(self.player_body(None)), self.is_flat);
            prefabs.insert(PLAYER.into(), Parts::all(&Arc::new(look)));
        }
    }

    /// In the world it holds the capsule, so that it touches whatever stops the player.
    fn player_body(&self, own: Option<Bounds>) -> Bounds {
        if self.is_flat {
            let half = (0.375 * self.height.min(self.unit)).ceil();
            return own.unwrap_or(Bounds { min: vec3(-half, -self.height, -0.5), max: vec3(half, 0.0, 0.5) });
        }
        let [min, max] = [vec3(-RADIUS, 0.0, -RADIUS), vec3(RADIUS, TALLNESS, RADIUS)].map(|it| it * self.height);
        own.into_iter().fold(Bounds { min, max }, Bounds::union)
    }

    /// Makes an entity as solid as its setup says, and turns it.
    pub fn apply(&self, setup: &Setup, entity: &mut Entity) {
        entity.is_solid = setup.is_solid;
        if let Some(toward) = setup.toward.filter(|_| !self.is_flat) {
            entity.transform.matrix3 = Mat3A::from_rotation_y(yaw_of(toward));
        }
    }
}

/// The radians about Y that turn -Z to a direction.
pub(super) fn yaw_of(direction: Vec3) -> f32 {
    if direction.x == 0.0 && direction.z == 0.0 { 0.0 } else { (-direction.x).atan2(-direction.z) }
}

/// A look for a player who has none yet, so that a game can be played before it is drawn.
fn add_stand_in(look: &mut Level, body: Bounds, is_flat: bool) {
    let (color, size) = (Color::hex(0xf0a030), body.size());
    if is_flat {
        let (size, corner) = (size.truncate().round().as_uvec2(), body.min.truncate().round().as_ivec2());
        look.add_artwork(Artwork::Sprite(Sprite::rectangle(size.max(UVec2::ONE), color).at(corner)), &[]);
        return;
    }
    let to_level = look.up().world_from_level().inverse();
    let parts = [
        (color, vec3(1.0, 0.72, 1.0), vec3(0.0, -0.14, 0.0)),
        (color, vec3(0.85, 0.29, 0.85), vec3(0.0, 0.35, 0.0)),
        (Color::hex(0x203040), vec3(0.6, 0.1, 0.5), vec3(0.0, 0.37, -0.24)),
    ];
    for (color, scale, at) in parts {
        let part = Object::new(Shape::Sphere).scaled(scale * size).translated(body.center() + at * size);
        look.add_object(part.with_material(&Material::new(color)).transformed(to_level), &[]);
    }
}
