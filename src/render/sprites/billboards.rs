//! Billboards as instances, each with a run of sprite primitives.

use std::ops::Range;

use glam::{Affine3A, I64Vec2, Vec2, Vec3};

use super::primitives::add_primitives;
use crate::render::build::{TlasInstance, TreeSummary, inverse_axes};
use crate::render::device::{Gpu, RenderError, SPRITE_PRIMITIVE_ITERATIONS};
use crate::render::shader::records::{BillboardShape, Instance, NONE, SpritePrimitive, pack_flags, texels};
use crate::render::shader::{Features, FrameParams};
use crate::render::store::ResourceCache;
use crate::scene::{Billboard, Bounds, Facing, Scene};

/// A frame's billboards, whose primitives have an address in the scene buffer but are not yet written there.
pub(crate) struct Billboards {
    pub instances: Vec<TlasInstance>,
    pub primitives: Vec<SpritePrimitive>,
    pub address: u32,
}

impl Billboards {
    /// `has_vistas` says that rays may come from elsewhere than the eye.
    pub fn new(
        gpu: &mut Gpu,
        cache: &mut ResourceCache,
        scene: &Scene,
        frame: &FrameParams,
        has_vistas: bool,
    ) -> Result<Self, RenderError> {
        let (mut runs, mut primitives) = (Vec::<Range<usize>>::new(), Vec::new());
        for billboard in &scene.billboards {
            let first = primitives.len();
            add_primitives(gpu, cache, &billboard.sprite, I64Vec2::ZERO, scene.time, &mut primitives)?;
            primitives.truncate(first + Billboard::MAX_PARTS);
            for primitive in &mut primitives[first..] {
                primitive.origin -= billboard.sprite.size().as_vec2() / 2.0;
            }
            runs.push(first..primitives.len());
        }
        let stride = texels::<SpritePrimitive>();
        let address = cache.scene_buffer.allocate_for_frame(gpu, primitives.len() * stride as usize)?;
        let instances = scene.billboards.iter().zip(runs).filter_map(|(billboard, run)| {
            let first = address + run.start as u32 * stride;
            instance_of(billboard, frame, has_vistas, &primitives[run], first)
        });
        Ok(Self { instances: instances.collect(), primitives, address })
    }
}

/// None if it has nothing to hit or is not finite. Its primitives are to be stored from `first_primitive`.
fn instance_of(
    billboard: &Billboard,
    frame: &FrameParams,
    has_vistas: bool,
    primitives: &[SpritePrimitive],
    first_primitive: u32,
) -> Option<TlasInstance> {
    let half_size = primitives.iter().flat_map(SpritePrimitive::bounds).map(Vec2::abs).reduce(Vec2::max)?;
    let transform = billboard.world_from_sprite(frame.camera);
    let [x_axis, y_axis, z_axis] = inverse_axes(transform)?;
    let casts_shadows = billboard.casts_shadows && billboard.facing != Facing::Lying && !billboard.is_blended;
    // It turns about its upright axis to face each light, and each ray that comes out of a vista.
    let faces_rays = matches!(billboard.facing, Facing::Upright | Facing::Eye) && (casts_shadows || has_vistas);
    // The console look can add, but not blend.
    let is_blended = billboard.is_blended && (billboard.sprite.is_additive || !frame.is_console);
    let record = Instance {
        x_axis,
        y_axis,
        z_axis,
        position: transform.translation.into(),
        kind: Instance::BILLBOARD,
        flags: pack_flags([
            (Instance::VISIBLE, true),
            (Instance::CASTS_SHADOWS, casts_shadows),
            (Instance::UNLIT, !billboard.is_lit),
            (Instance::FACES_RAYS, faces_rays),
            (Instance::BLENDED, is_blended),
        ]),
        material: NONE,
        vista: NONE,
        shape: bytemuck::cast(BillboardShape { first_primitive, primitive_count: primitives.len() as u32, half_size }),
    };
    let bounds = bounds_of(billboard, transform, half_size, faces_rays);
    let iterations = if casts_shadows { primitives.len() as u64 * SPRITE_PRIMITIVE_ITERATIONS } else { 0 };
    let summary = TreeSummary { bounds, stack_depth: 0, iterations };
    let mut features = Features::BILLBOARDS;
    features.set(Features::PICTURES, primitives.iter().any(SpritePrimitive::is_picture));
    features.set(Features::BLENDS, is_blended);
    bounds.size().is_finite().then_some(TlasInstance {
        record,
        id: billboard.sprite.id,
        vista: None,
        summary,
        features,
    })
}

/// The box that it stays within, whichever way it turns.
fn bounds_of(billboard: &Billboard, transform: Affine3A, half_size: Vec2, faces_rays: bool) -> Bounds {
    let half = half_size.extend(if faces_rays { half_size.x } else { 0.01 });
    let bounds = Bounds { min: -half, max: half }.transformed(transform);
    if !faces_rays {
        return bounds;
    }
    // Turning, it stays within a cylinder, whose box may be the smaller.
    let (position, radius) = (Vec3::from(transform.translation), (half_size * billboard.pixel_size).abs());
    let cylinder =
        if billboard.facing == Facing::Upright { radius.extend(radius.x) } else { Vec3::splat(radius.length()) };
    Bounds { min: bounds.min.max(position - cylinder), max: bounds.max.min(position + cylinder) }
}
