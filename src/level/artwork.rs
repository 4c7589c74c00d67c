use glam::{Affine3A, IVec2, Vec3};

use super::Up;
use crate::scene::{Billboard, Bounds, Facing, Object, Scene, Shape, Smoke, Sprite, Storm};

/// Pixel art with a place in a level. On the canvas, a motion's X and Y are pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Artwork {
    /// Art on the canvas.
    Sprite(Sprite),
    /// Art in the world.
    Billboard(Billboard),
    /// Smoke in the world.
    Smoke(Smoke),
    /// A storm that comes again and again.
    Storm {
        /// The storm at time 0. Each that follows has the next seed.
        storm: Storm,
        /// The seconds from one strike to the next.
        every: f32,
        /// What is struck.
        target: Vec3,
        /// The size of an art pixel in the world. Without it, the storm is on the canvas.
        pixel_size: Option<f32>,
    },
}

fn on_canvas(point: Vec3) -> IVec2 {
    point.truncate().round().as_ivec2()
}

impl Artwork {
    /// The [id](Sprite::id) of its sprite, or 0 for smoke and storms.
    pub fn id(&self) -> u32 {
        match self {
            Self::Sprite(sprite) | Self::Billboard(Billboard { sprite, .. }) => sprite.id,
            _ => 0,
        }
    }

    /// The room that it takes up before it moves: in a level whose axis is `up`, or on the canvas. A glow takes none.
    pub fn bounds(&self, up: Up) -> Option<Bounds> {
        let Self::Sprite(sprite) = self else { return self.proxy_box(up.axis())?.bounds() };
        let min = sprite.corner().as_vec2();
        Some(Bounds { min: min.extend(0.0), max: (min + sprite.size().as_vec2()).extend(0.0) })
    }

    pub(super) fn is_animated(&self) -> bool {
        match self {
            Self::Sprite(sprite) => sprite.is_animated(),
            Self::Billboard(billboard) => billboard.is_animated(),
            Self::Smoke(_) | Self::Storm { .. } => true,
        }
    }

    pub(super) fn gives_light(&self) -> bool {
        matches!(self, Self::Billboard(Billboard { light: Some(_), .. }))
    }

    /// A box that takes up the room of what is in the world, for framing.
    pub(super) fn proxy_box(&self, up: Vec3) -> Option<Object> {
        let (foot, size) = match self {
            Self::Billboard(billboard) if billboard.sprite.is_additive => return None,
            Self::Billboard(billboard) if billboard.is_centered && billboard.facing != Facing::Lying => {
                (billboard.foot - up * billboard.size().y / 2.0, billboard.size())
            }
            Self::Billboard(billboard) => (billboard.foot, billboard.size()),
            Self::Smoke(smoke) => (smoke.origin, glam::vec2(2.0 * smoke.spread, smoke.rise.dot(up))),
            Self::Storm { storm, target, pixel_size, .. } => (*target, storm.size().as_vec2() * (*pixel_size)?),
            Self::Sprite(_) => return None,
        };
        let extent = up * size.y + (1.0 - up) * size.x;
        Some(Object::new(Shape::Box).scaled(extent).translated(foot + up * size.y / 2.0))
    }

    /// `motion` is in the level's own coordinates.
    pub(super) fn add_to(&self, scene: &mut Scene, motion: Affine3A, world_from_level: Affine3A) {
        let in_world = |point| (world_from_level * motion).transform_point3(point);
        let turned = |vector| (world_from_level * motion).transform_vector3(vector);
        match *self {
            Self::Sprite(ref sprite) => {
                let rest = sprite.place.as_vec2().extend(0.0);
                scene.add_sprite(sprite.clone().translated(on_canvas(motion.transform_point3(rest) - rest)));
            }
            Self::Billboard(ref billboard) => {
                let facing = match billboard.facing {
                    Facing::Fixed(normal) => Facing::Fixed(turned(normal)),
                    other => other,
                };
                scene.add_billboard(Billboard { foot: in_world(billboard.foot), facing, ..billboard.clone() });
            }
            Self::Smoke(ref smoke) => {
                let mut smoke = smoke.clone().about(world_from_level.transform_point3(smoke.center));
                (smoke.origin, smoke.rise) = (in_world(smoke.origin), turned(smoke.rise));
                smoke.add_to(scene);
            }
            Self::Storm { storm, every, target, pixel_size } => {
                for storm in storm.recurring(scene.time, every) {
                    match pixel_size {
                        Some(pixel_size) => storm.add_to_world(scene, in_world(target), pixel_size),
                        None => storm.add_flat(scene, on_canvas(motion.transform_point3(target))),
                    }
                }
            }
        }
    }
}
