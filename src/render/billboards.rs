//! Billboards as instances, each with a run of marks.

use glam::{Vec2, Vec3};

use super::RenderError;
use super::bvh::Summary;
use super::gpu::Gpu;
use super::instances::{Placed, inverse_axes};
use super::kernel::Features;
use super::marks::add_marks;
use super::records::{Instance, Mark, NONE, texels};
use super::residents::Residents;
use super::shot::Shot;
use crate::scene::{Billboard, Bounds, Facing, Scene};

/// The most turns of a loop that a mark takes, for eight shadow rays.
const MARK_TURNS: u64 = 16;

/// A frame's billboards, whose marks have a place in the heap but are not yet written there.
pub(super) struct Billboards {
    pub placed: Vec<Placed>,
    pub marks: Vec<Mark>,
    pub first_mark: u32,
}

impl Billboards {
    /// `has_vistas` says that rays may come from elsewhere than the eye.
    pub fn new(
        gpu: &mut Gpu,
        residents: &mut Residents,
        scene: &Scene,
        shot: &Shot,
        has_vistas: bool,
    ) -> Result<Self, RenderError> {
        let (mut placed, mut marks) = (Vec::new(), Vec::new());
        for billboard in &scene.billboards {
            let first = marks.len();
            add_marks(gpu, residents, &billboard.sprite, glam::I64Vec2::ZERO, scene.time, &mut marks)?;
            marks.truncate(first + Billboard::MAX_PARTS);
            for mark in &mut marks[first..] {
                mark.origin -= billboard.sprite.size().as_vec2() / 2.0;
            }
            placed.extend(place(billboard, shot, has_vistas, &marks[first..], first as u32));
        }
        let first_mark = residents.heap.allocate_for_frame(gpu, marks.len() * texels::<Mark>() as usize)?;
        placed.iter_mut().for_each(|placed| placed.instance.root += first_mark);
        Ok(Self { placed, marks, first_mark })
    }
}

/// A billboard's record, unless it has nothing to hit or is not finite. Its root counts from the first mark.
fn place(billboard: &Billboard, shot: &Shot, has_vistas: bool, marks: &[Mark], first: u32) -> Option<Placed> {
    let reach = marks.iter().flat_map(Mark::bounds).map(Vec2::abs).reduce(Vec2::max)?;
    let transform = billboard.world_from_sprite(shot.camera);
    let [x_axis, y_axis, z_axis] = inverse_axes(transform)?;
    let casts_shadows = billboard.casts_shadows && billboard.facing != Facing::Lying && !billboard.is_blended;
    // It turns about its upright axis to face each light, and each ray that comes out of a vista.
    let turns = matches!(billboard.facing, Facing::Upright | Facing::Eye) && (casts_shadows || has_vistas);
    let half = Vec3::new(reach.x, reach.y, if turns { reach.x } else { 0.01 });
    let bounds = Bounds { min: -half, max: half }.transformed(transform);
    let position = transform.translation.into();
    // Turning, it stays within a cylinder, whose box may be the smaller.
    let radius = (reach * billboard.pixel_size).abs();
    let cylinder =
        if billboard.facing == Facing::Upright { radius.extend(radius.x) } else { Vec3::splat(radius.length()) };
    let bounds = if turns {
        Bounds { min: bounds.min.max(position - cylinder), max: bounds.max.min(position + cylinder) }
    } else {
        bounds
    };
    // The console ramp can add, but not blend.
    let is_blended = billboard.is_blended && (billboard.sprite.is_additive || !shot.is_console);
    let flags = [
        (true, Instance::VISIBLE),
        (casts_shadows, Instance::CASTS_SHADOWS),
        (!billboard.is_lit, Instance::UNLIT),
        (turns, Instance::TURNS),
        (is_blended, Instance::BLENDED),
    ];
    let instance = Instance {
        x_axis,
        y_axis,
        z_axis,
        position,
        kind: Instance::BILLBOARD,
        flags: flags.into_iter().map(|(is_set, flag)| u32::from(is_set) * flag).sum(),
        root: first * texels::<Mark>(),
        stride: marks.len() as u32,
        top: reach,
        material: NONE,
        vista: NONE,
    };
    let turns = marks.len() as u64 * MARK_TURNS;
    let summary = Summary { bounds, stack_depth: 0, turns: if casts_shadows { turns } else { 0 } };
    let mut features = Features::BILLBOARDS;
    features.set(Features::PICTURES, marks.iter().any(Mark::is_picture));
    features.set(Features::BLENDS, is_blended);
    bounds.size().is_finite().then_some(Placed { instance, id: billboard.sprite.id, vista: None, summary, features })
}
