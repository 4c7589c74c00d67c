//! The camera of a flat game.
//!
//! The player moves freely in a window in the middle of the screen, and pushes the camera at its edges. So at any time either
//! the tiles or the player are still on the screen, and neither jitters by a pixel, as they do under a camera that eases.

use glam::{UVec2, Vec2};

use crate::physics::Rect;
use crate::scene::View;
use crate::world::appearance::{earlier_position, pixel_of, snapped};
use crate::world::{EntityId, World};

/// Half of the window, in tiles. A platformer's is tall, so that a jump does not shake the view.
const WINDOW: Vec2 = Vec2::splat(1.0);
const JUMPING_WINDOW: Vec2 = Vec2::new(1.0, 3.0);
/// The share of the way to a new floor that the camera goes in a step.
const SETTLING: f32 = 0.08;
/// The tiles that are in view if the level gives no size.
const USUAL_VIEW: Vec2 = Vec2::new(20.0, 11.25);

fn window(world: &World) -> Vec2 {
    (if world.has_gravity() { JUMPING_WINDOW } else { WINDOW } * world.unit()).round()
}

/// The point that the camera follows, a step after it was at `center`.
pub(super) fn follow(world: &World, figure: EntityId, mut center: Vec2) -> Vec2 {
    let (feet, window) = (world.position_of(figure).unwrap_or_default().truncate(), window(world));
    if world.has_gravity() && world.is_on_ground(figure) {
        center.y += world.actor(figure).map_or(0.0, |actor| actor.carried.y);
        let most = ((feet.y - center.y).abs() * SETTLING).max(world.unit() / 24.0);
        center.y += (feet.y - center.y).clamp(-most, most);
    }
    center.max(feet - window).min(feet + window)
}

/// A `share` of the way from the step before to the last, on a screen of `pixels`. It shows nothing beyond `extent`,
/// unless that is too small to fill the screen, and is then centred.
pub(super) fn view(world: &World, player: EntityId, extent: Option<Rect>, share: f32, pixels: UVec2) -> View {
    let wanted = world.level().canvas.map_or(USUAL_VIEW * world.unit(), |size| size.as_vec2()).max(Vec2::ONE);
    // A fifth less than was asked for is nearer to it than up to twice as much.
    let zoom = (((pixels.as_vec2() / wanted).min_element() + 0.25) as u32).max(1);
    let shown = (pixels / zoom).as_vec2();
    let scroll = center(world, player, share, shown).unwrap_or_default() - (shown / 2.0).floor();
    let within = |extent: Rect| {
        let (min, max) = (extent.min.round(), extent.max.round());
        Vec2::select(shown.cmpge(max - min), ((min + max - shown) / 2.0).floor(), scroll.min(max - shown).max(min))
    };
    View::flat().with_zoom(zoom).with_scroll(extent.map_or(scroll, within).as_ivec2())
}

/// The pixel in the middle of the screen.
fn center(world: &World, player: EntityId, share: f32, shown: Vec2) -> Option<Vec2> {
    let (figure, lag) = (world.figure_of(player), 1.0 - share.clamp(0.0, 1.0));
    let node = world.entities.get(figure)?;
    let (feet, pixel) = (earlier_position(&world.entities, node, lag).truncate(), pixel_of(&world.entities, node, lag));
    let steps = world.flat_players.get(&player).and_then(|state| state.camera);
    let center = steps.map_or(feet, |[earlier, latest]| latest.lerp(earlier, lag));
    // While it keeps its distance from the player, it counts from their pixel.
    let (offset, window) = (center - feet, window(world));
    let is_locked = offset.abs().cmpge(window - 0.01) | offset.abs().cmple(Vec2::splat(0.01));
    let offset = Vec2::select(is_locked, offset.round(), snapped(center) - pixel);
    let room = window.min((shown / 5.0).floor());
    Some(pixel + offset.min(room).max(-room) - Vec2::Y * (world.assets.kinds.height / 2.0).floor())
}
