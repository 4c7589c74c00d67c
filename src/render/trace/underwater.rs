//! The liquid that the eye is in.

use glam::Vec3;

use crate::render::shader::records;
use crate::scene::{Bounds, Haze, Scene, Sky, Volume};

/// The share of the ambient light that a liquid scatters to the eye, and the light that it has in the dark.
const SCATTERED: f32 = 0.55;
const LEAST_LIGHT: f32 = 0.04;
/// A pool of many pieces is followed this many pieces out from the eye's, at least.
const FARTHEST_PIECE: usize = 32;

/// Sets the fields that `trace/underwater.wgsl` reads, if the eye is in a liquid.
pub(super) fn submerge(view: &mut records::View, scene: &Scene) {
    let volumes = || scene.liquids().flat_map(|object| object.volumes().map(move |volume| (object, volume)));
    let near = scene.liquids().filter(|object| object.may_hold(view.eye));
    let mut near = near.flat_map(|object| object.volumes().map(move |volume| (object, volume)));
    let Some((object, own)) = near.find(|(_, volume)| volume.contains(view.eye)) else { return };
    let Some(haze) = own.haze.or_else(|| Some(Haze::of(object.whole_material()?, Haze::VISIBILITY))) else { return };
    let pool = pool_round(&own, view.eye, volumes().map(|(_, volume)| volume).collect());

    let sky = if let Sky::Gradient { zenith, .. } = scene.environment.sky { zenith.0 } else { Vec3::splat(0.5) };
    let light = (scene.environment.ambient_above.0.max(sky * 0.5) * SCATTERED * view.exposure).element_sum() / 3.0;
    view.liquid_box = [pool.min, pool.max].map(|corner| (corner - view.eye).extend(0.0).to_array());
    (view.liquid_color, view.liquid_light) = (haze.color, if haze.glows { 1.0 } else { light.max(LEAST_LIGHT) });
    (view.liquid_extinction, view.is_submerged) = (haze.extinction, 1);
}

/// The box round a volume and those that adjoin it, up to the surface over the eye.
fn pool_round(own: &Volume, eye: Vec3, mut others: Vec<Volume>) -> Bounds {
    let mut spans: Vec<_> = others.iter().filter_map(|volume| volume.span_at(eye)).collect();
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut pool, gap) = (own.bounds, 1e-3 * own.bounds.size().min_element());
    let surface = spans.iter().fold(eye.y, |top, span| if span[0] <= top + gap { top.max(span[1]) } else { top });
    for _ in 0..FARTHEST_PIECE {
        let count = others.len();
        others.retain(|other| {
            let adjoins = (other.bounds.min.cmple(pool.max + gap) & pool.min.cmple(other.bounds.max + gap)).all();
            pool = if adjoins { pool.union(other.bounds) } else { pool };
            !adjoins
        });
        if others.len() == count {
            break;
        }
    }
    Bounds { max: pool.max.with_y(surface), ..pool }
}
