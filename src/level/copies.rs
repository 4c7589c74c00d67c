//! Copies of one level in another, as a kind's look is copied to each place that has one.

use glam::{Affine3A, Vec3};

use super::{Artwork, Level, Motion};
use crate::scene::{Billboard, Bounds, Facing, Object};

impl Level {
    /// Adds the objects, lights and pixel art of `look`, whose up is the same. `transform` may turn them about that
    /// axis, or on the canvas mirror them. `adjust` sees each object, and `id` goes to the sprites.
    pub(crate) fn add_copy(&mut self, look: &Self, transform: Affine3A, id: u32, adjust: impl Fn(&mut Object)) {
        let moved = |motions: &[Motion]| Vec::from_iter(motions.iter().map(|motion| motion.transformed(transform)));
        self.patch_count += look.patch_count;
        for (object, motions) in &look.objects {
            let mut object = Object { id, ..object.clone().transformed(transform) };
            adjust(&mut object);
            self.add_object(object, &moved(motions));
        }
        for (light, motions) in &look.lights {
            self.add_light(light.transformed(transform), &moved(motions));
        }
        for (artwork, motions) in &look.artworks {
            self.add_artwork(copy_of(artwork, transform, id), &moved(motions));
        }
    }

    /// The box round its objects, sprites and flames before they move, in its own coordinates.
    pub(crate) fn extent(&self) -> Option<Bounds> {
        let art = self.artworks().filter(|artwork| matches!(artwork, Artwork::Sprite(_) | Artwork::Billboard(_)));
        art.filter_map(|artwork| artwork.bounds(self.up)).chain(self.bounds()).reduce(Bounds::union)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.lights.is_empty() && self.artworks.is_empty()
    }
}

fn copy_of(artwork: &Artwork, transform: Affine3A, id: u32) -> Artwork {
    let (point, vector) = (|it: Vec3| transform.transform_point3(it), |it: Vec3| transform.transform_vector3(it));
    let mut copy = artwork.clone();
    match &mut copy {
        Artwork::Sprite(sprite) => {
            let ends = [sprite.corner().as_vec2(), sprite.corner().as_vec2() + sprite.size().as_vec2()];
            let [first, last] = ends.map(|end| point(end.extend(0.0)).truncate());
            *sprite = sprite.clone().translated((first.min(last) - ends[0]).round().as_ivec2());
            sprite.flip.x ^= last.x < first.x;
            sprite.id = id;
        }
        Artwork::Billboard(Billboard { sprite, foot, facing, .. }) => {
            (sprite.id, *foot) = (id, point(*foot));
            if let Facing::Fixed(normal) = facing {
                *normal = vector(*normal);
            }
        }
        Artwork::Smoke(smoke) => {
            (smoke.origin, smoke.center, smoke.rise) = (point(smoke.origin), point(smoke.center), vector(smoke.rise));
        }
        Artwork::Storm { target, .. } => *target = point(*target),
    }
    copy
}
