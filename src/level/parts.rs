//! Some of a level's objects, lights and pixel art, which are placed and drawn together.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3};

use super::{Artwork, Level, Named, motion};
use crate::scene::{Bounds, Object, Scene, Vista};

/// Each list holds indices into the level's list of that name.
#[derive(Clone, Debug)]
pub(crate) struct Parts {
    level: Arc<Level>,
    pub objects: Vec<usize>,
    lights: Vec<usize>,
    artworks: Vec<usize>,
    /// The objects that change with time, and those that are portals.
    pub moving: Vec<usize>,
    #[cfg_attr(not(feature = "collision"), expect(dead_code, reason = "only what collides goes through them"))]
    pub portals: Vec<usize>,
    /// Those that are cloth or fluid.
    pub simulated: Vec<usize>,
    pub liquids: Vec<usize>,
    /// The point of the level that an entity's transform places, in the world's coordinates.
    pub origin: Vec3,
    bounds: OnceLock<Option<Bounds>>,
}

impl Parts {
    fn new(level: &Arc<Level>, objects: Vec<usize>, lights: Vec<usize>, artworks: Vec<usize>, origin: Vec3) -> Self {
        let is_portal = |&index: &usize| matches!(level.objects[index].0.vista, Some(Vista::Portal(_)));
        let moving: Vec<_> = objects.iter().copied().filter(|index| level.moving.contains(index)).collect();
        let simulated = moving.iter().copied().filter(|&index| level.objects[index].0.simulation.is_some()).collect();
        let portals = objects.iter().copied().filter(is_portal).collect();
        let liquids = objects.iter().copied().filter(|&index| level.objects[index].0.is_liquid()).collect();
        Self {
            level: level.clone(),
            objects,
            lights,
            artworks,
            moving,
            portals,
            simulated,
            liquids,
            origin,
            bounds: OnceLock::new(),
        }
    }

    pub fn all(level: &Arc<Level>) -> Self {
        let all = |count| (0..count).collect();
        Self::new(level, all(level.objects.len()), all(level.lights.len()), all(level.artworks.len()), Vec3::ZERO)
    }

    pub fn named(level: &Arc<Level>, named: &Named) -> Self {
        // `Level::names` is public, so it may hold any indices.
        let within = |indices: &[usize], count| indices.iter().copied().filter(|&index| index < count).collect();
        let (lights, artworks) =
            (within(&named.lights, level.lights.len()), within(&named.artworks, level.artworks.len()));
        Self::new(level, level.objects_of(named), lights, artworks, level.up.to_world(named.at))
    }

    pub fn unnamed(level: &Arc<Level>) -> Self {
        let rest = |count: usize, of: &dyn Fn(&Named) -> Vec<usize>| {
            let taken: BTreeSet<_> = level.names.values().flat_map(of).collect();
            (0..count).filter(|index| !taken.contains(index)).collect()
        };
        let objects = rest(level.objects.len(), &|named| level.objects_of(named));
        let lights = rest(level.lights.len(), &|named| named.lights.clone());
        let artworks = rest(level.artworks.len(), &|named| named.artworks.clone());
        Self::new(level, objects, lights, artworks, Vec3::ZERO)
    }

    /// From where the level has the parts to where an entity with this transform has them.
    pub fn placement(&self, transform: Affine3A) -> Affine3A {
        transform * Affine3A::from_translation(-self.origin)
    }

    #[cfg(feature = "cli")]
    pub fn has_lights(&self) -> bool {
        !self.lights.is_empty()
    }

    pub fn object_at(&self, index: usize, time: f64) -> Object {
        self.level.object_at(index, time)
    }

    /// Where the motions of its first object have taken that since time 0, from its origin.
    pub fn motion_at(&self, time: f64) -> Affine3A {
        let motions = self.objects.first().map_or(&[][..], |&index| &self.level.objects[index].1);
        if motions.is_empty() {
            return Affine3A::IDENTITY;
        }
        let from_level = Affine3A::from_translation(-self.origin) * self.level.up.world_from_level();
        let at = |time| from_level * motion::transform_at(motions, time);
        at(time) * at(0.0).inverse()
    }

    /// Its objects for an entity with this transform: moved by their motions, but with their models not yet posed.
    #[cfg(feature = "collision")]
    pub fn unposed(&self, transform: Affine3A, time: f64) -> Vec<Object> {
        let placement = self.placement(transform) * self.level.up.world_from_level();
        let objects = self.objects.iter().map(|&index| &self.level.objects[index]);
        let there = objects.filter(|(_, motions)| motion::is_there_at(motions, time));
        there.map(|(it, motions)| it.clone().transformed(placement * motion::transform_at(motions, time))).collect()
    }

    /// Which of its objects is the first that has a skin, and no motions.
    #[cfg(feature = "collision")]
    pub fn skin_without_motions(&self) -> Option<usize> {
        let mut objects = self.objects.iter().map(|&index| &self.level.objects[index]);
        objects.position(|(object, motions)| object.is_skinned() && motions.is_empty())
    }

    /// With its model's animation at a time of its own.
    pub fn object_posed(&self, index: usize, time: f64, pose_time: f64) -> Object {
        self.level.object_posed(index, time, pose_time)
    }

    /// The box round its objects, or with none round its pixel art, from its origin.
    pub fn bounds(&self) -> Option<Bounds> {
        *self.bounds.get_or_init(|| {
            let (up, objects) = (self.level.up, self.objects.iter().map(|&index| self.object_at(index, 0.0)));
            let of_art = self.artworks.iter().filter_map(|&index| match &self.level.artworks[index].0 {
                flat @ Artwork::Sprite(_) => {
                    flat.bounds(up).map(|it| Bounds { min: it.min.with_z(-0.5), max: it.max.with_z(0.5) })
                }
                other => other.bounds(up).map(|bounds| bounds.transformed(up.world_from_level())),
            });
            let of_objects = objects.filter_map(|object| object.bounds()).reduce(Bounds::union);
            let bounds = of_objects.or_else(|| of_art.reduce(Bounds::union))?;
            Some(Bounds { min: bounds.min - self.origin, max: bounds.max - self.origin })
        })
    }

    /// Adds the lights and the pixel art. `id` takes the place of the sprites' own.
    pub fn add_lights_and_art_to(&self, scene: &mut Scene, placement: Affine3A, id: Option<u32>, time: f64) {
        self.add_art_to(scene, placement, id, time);
        self.add_lights_to(scene, placement, time);
    }

    pub fn add_art_to(&self, scene: &mut Scene, placement: Affine3A, id: Option<u32>, time: f64) {
        let world_from_level = self.level.up.world_from_level();
        for &index in &self.artworks {
            let (artwork, motions) = &self.level.artworks[index];
            if !motion::is_there_at(motions, time) {
                continue;
            }
            let motion = motion::transform_at(motions, time);
            let (sprites, billboards) = (scene.sprites.len(), scene.billboards.len());
            if matches!(artwork, Artwork::Sprite(_) | Artwork::Storm { pixel_size: None, .. }) {
                // The canvas has the level's X and Y, whichever axis is up.
                let on_canvas = world_from_level.inverse() * placement * world_from_level;
                artwork.add_to(scene, on_canvas * motion, world_from_level);
            } else {
                artwork.add_to(scene, motion, placement * world_from_level);
            }
            if let Some(id) = id {
                let in_world = scene.billboards[billboards..].iter_mut().map(|billboard| &mut billboard.sprite);
                in_world.chain(&mut scene.sprites[sprites..]).for_each(|sprite| sprite.id = id);
            }
        }
    }

    /// Adds the objects, the lights and the lights of pixel art that have no motion, as they are at first.
    pub(super) fn add_still_to(&self, scene: &mut Scene) {
        let level = &self.level;
        let objects = self.objects.iter().filter(|index| !level.moving.contains(index));
        scene.add_group(&objects.map(|&index| self.object_at(index, 0.0)).collect());
        let is_still =
            |index: &&usize| level.lights[**index].1.is_empty() && !level.animator.lights.contains_key(index);
        scene.lights.extend(self.lights.iter().filter(is_still).filter_map(|&index| level.light_at(index, 0.0)));
        for (artwork, motions) in self.artworks.iter().map(|&index| &level.artworks[index]) {
            if artwork.gives_light() && motions.is_empty() {
                artwork.add_to(scene, Affine3A::IDENTITY, level.up.world_from_level());
            }
        }
    }

    pub fn add_lights_to(&self, scene: &mut Scene, placement: Affine3A, time: f64) {
        for &index in &self.lights {
            if let Some(light) = self.level.light_at(index, time) {
                scene.add_light(if placement == Affine3A::IDENTITY { light } else { light.transformed(placement) });
            }
        }
    }
}

impl Level {
    fn objects_of(&self, named: &Named) -> Vec<usize> {
        let count = self.objects.len();
        (named.objects.start..named.objects.end.min(count))
            .chain(named.bulbs.iter().copied().filter(|&bulb| bulb < count))
            .collect()
    }
}
