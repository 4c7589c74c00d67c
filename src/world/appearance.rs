//! How the entities of a level with rules are drawn: between steps, posed, mirrored and tinted.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::actor::Footing;
use super::assets::{Assets, FIRST_ENTITY_ID, object_id};
use super::entities::{Entities, Node};
use super::entity::{EntityId, Visibility};
use super::poses::{Look, Side};
use crate::level::Parts;
use crate::level::rules::PlayerView;
use crate::level::triggers::PLAYER;
use crate::scene::{Art, Camera, Facing, Ink, Object, Scene, Sprite, State};

/// To the nearest pixel. A half goes down, so that a sprite of odd width stands flush against a wall on either side.
pub(super) fn snapped(point: Vec2) -> Vec2 {
    (point + 0.49).floor()
}

/// Where an entity was `lag` of a step ago.
pub(super) fn earlier_position(entities: &Entities, node: &Node, lag: f32) -> Vec3 {
    Vec3::from(entities.resolve(node).transform.translation)
        - node.actor.as_ref().map_or(Vec3::ZERO, |it| it.moved * lag)
}

/// The pixel at which it is drawn. A rider counts from its platform's pixel, so that the two move as one.
pub(super) fn pixel_of(entities: &Entities, node: &Node, lag: f32) -> Vec2 {
    let platform = node.actor.as_ref().and_then(|actor| match actor.footing {
        Footing::On(id, _) => entities.at_index((id as u32).checked_sub(FIRST_ENTITY_ID)?),
        _ => None,
    });
    let base = platform.map_or(Vec2::ZERO, |(_, platform)| earlier_position(entities, platform, lag).truncate());
    snapped(base) + snapped(earlier_position(entities, node, lag).truncate() - base)
}

/// One frame of a world.
pub(super) struct Frame<'a> {
    pub assets: &'a Assets,
    pub entities: &'a Entities,
    pub camera: Camera,
    pub time: f64,
    /// How far it is behind the last step, from 0 to 1.
    pub lag: f32,
}

impl<'a> Frame<'a> {
    /// `is_batched` says whose objects are in the scene already.
    pub fn add_to(&self, scene: &mut Scene, is_batched: impl Fn(&Node, &Parts) -> bool) {
        let with_parts = |(id, node): (EntityId, &'a Node)| Some((id, node, self.assets.parts_of(&node.entity)?));
        let mut drawn: Vec<_> = self.entities.iter().filter(|(_, node)| !node.is_limp).filter_map(with_parts).collect();
        if self.assets.kinds.is_flat {
            // Within a layer, the later is in front: the lower on the screen when seen from above, and else the player.
            let is_top_down = self.assets.kinds.view == PlayerView::TopDown;
            let depth = |node| if is_top_down { pixel_of(self.entities, node, self.lag).y as i32 } else { 0 };
            drawn.sort_by_cached_key(|&(_, node, _)| (depth(node), node.entity.class == PLAYER));
        }
        let [right, ..] = self.camera.axes();
        for (id, node, parts) in drawn {
            self.add_entity(scene, (id, node), parts, right, is_batched(node, parts));
        }
    }

    fn add_entity(&self, scene: &mut Scene, (id, node): (EntityId, &Node), own: &Parts, right: Vec3, is_batched: bool) {
        let (resolved, time, actor) = (self.entities.resolve(node), self.time, node.actor.as_deref());
        let position = match self.assets.kinds.is_flat {
            true => pixel_of(self.entities, node, self.lag).extend(0.0),
            false => earlier_position(self.entities, node, self.lag),
        };
        let moved = Affine3A { translation: position.into(), ..resolved.transform };
        let transform = self.entities.between_steps(node, self.lag).unwrap_or(moved);
        if resolved.visibility == Visibility::Hidden || !transform.is_finite() {
            return;
        }
        let Look { parts, is_mirrored, is_held } = self.look_of(node, own, (-transform.z_axis).into(), right);
        let (placement, is_visible) = (parts.placement(transform), resolved.visibility == Visibility::Visible);
        if is_visible {
            parts.add_lights_to(scene, placement, time);
        }
        if self.is_seen_from_within(node, position) {
            return;
        }
        let since = if is_held { time } else { actor.map_or(0.0, |actor| actor.since.min(time)) };
        // Cloth and fluid go on through a change of pose.
        let posed = parts.objects.iter().filter(|index| !is_batched && !parts.simulated.contains(index));
        let posed = posed.map(|&index| parts.object_posed(index, time, time - since));
        for object in posed.chain(own.simulated.iter().map(|&index| own.object_at(index, time))) {
            let object = object.transformed(placement);
            scene.add(Object { id: object_id(id), is_visible: object.is_visible && is_visible, ..object });
        }
        if !is_visible {
            return;
        }
        let (sprites, billboards) = (scene.sprites.len(), scene.billboards.len());
        parts.add_art_to(scene, placement, Some(object_id(id)), time);
        let state = actor.and_then(|actor| self.assets.level.sheet.states.get(actor.state.as_ref()?));
        if is_mirrored {
            mirror(&mut scene.sprites[sprites..], position.x as i32);
        }
        for billboard in &mut scene.billboards[billboards..] {
            let turns = is_mirrored && !matches!(billboard.facing, Facing::Fixed(_));
            billboard.sprite.flip.x ^= turns && !is_text(&billboard.sprite);
            restyle(&mut billboard.sprite, since, state);
        }
        scene.sprites[sprites..].iter_mut().for_each(|sprite| restyle(sprite, since, state));
    }

    /// A player's figure is not in the way of their own camera.
    fn is_seen_from_within(&self, node: &Node, feet: Vec3) -> bool {
        let eye = (self.camera.eye - feet) / self.assets.kinds.height;
        !self.assets.kinds.is_flat
            && eye.xz().length() < 0.5
            && (0.0..1.5).contains(&eye.y)
            && node.entity.class == PLAYER
    }

    /// `ahead` is the entity's -Z, and `right` the camera's.
    fn look_of<'p>(&'p self, node: &Node, own: &'p Parts, ahead: Vec3, right: Vec3) -> Look<'p> {
        let (actor, poses) = (node.actor.as_deref(), self.assets.poses_of(&node.entity));
        let (direction, faces_left) = if self.assets.kinds.is_flat {
            let direction = self.assets.flat_facing(node).truncate();
            (direction, actor.and_then(|actor| actor.faces_left).unwrap_or(direction.x < 0.0))
        } else {
            let direction = Vec2::new(ahead.dot(right), ahead.dot(right.cross(Vec3::Y))).normalize_or_zero();
            // A thing that never turns has no front, and stays as it is while the camera goes round it.
            let has_front = poses.is_some_and(|poses| poses.walks) || actor.is_some_and(|it| it.facing.is_some());
            (direction, has_front && direction.x < -0.1)
        };
        let posed = poses.and_then(|poses| poses.of_actor(actor, Side::of(direction), faces_left));
        posed.unwrap_or(Look { parts: own, is_mirrored: faces_left, is_held: false })
    }
}

fn is_text(sprite: &Sprite) -> bool {
    matches!((&sprite.art, &sprite.ink), (Art::Pose(_), Ink::Solid(_)))
}

/// About the column `origin`; but if the first sprite's middle is within a pixel of that, it stays where it is.
fn mirror(sprites: &mut [Sprite], origin: i32) {
    let twice_middle =
        |sprite: &Sprite| 2 * (i64::from(sprite.corner().x) - i64::from(origin)) + i64::from(sprite.size().x);
    let off_center = sprites.first().map(|first| (twice_middle(first), i64::from(first.scale)));
    let axis = off_center.filter(|(by, pixel)| by.abs() <= *pixel).map_or(0, |(by, _)| by);
    for sprite in sprites.iter_mut().filter(|sprite| !is_text(sprite)) {
        sprite.place.x = sprite.place.x.saturating_add((axis - twice_middle(sprite)) as i32);
        sprite.flip.x ^= true;
    }
}

/// A pose that has gone on from the start keeps the phase that its level gave it.
fn restyle(sprite: &mut Sprite, since: f64, state: Option<&State>) {
    if since > 0.0 {
        sprite.restart(since);
    }
    if let Some(&state) = state {
        *sprite = sprite.clone().with_state(state, 1.0);
    }
}
