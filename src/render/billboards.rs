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
use crate::scene::{Billboard, Bounds, Camera, Scene};

/// The most turns of a loop that a mark takes, for eight shadow rays.
const MARK_TURNS: u64 = 16;

/// A frame's billboards, whose marks have a place in the heap but are not yet written there.
pub(super) struct Billboards {
    pub placed: Vec<Placed>,
    pub marks: Vec<Mark>,
    pub first_mark: u32,
}

impl Billboards {
    pub fn new(gpu: &mut Gpu, residents: &mut Residents, scene: &Scene, camera: Camera) -> Result<Self, RenderError> {
        let (mut placed, mut marks) = (Vec::new(), Vec::new());
        for billboard in &scene.billboards {
            let first = marks.len();
            add_marks(gpu, residents, &billboard.sprite, glam::I64Vec2::ZERO, scene.time, &mut marks)?;
            marks.truncate(first + Billboard::MAX_PARTS);
            for mark in &mut marks[first..] {
                mark.origin -= billboard.sprite.size().as_vec2() / 2.0;
            }
            placed.extend(place(billboard, camera, &marks[first..], first as u32));
        }
        let first_mark = residents.heap.allocate_for_frame(gpu, marks.len() * texels::<Mark>() as usize)?;
        placed.iter_mut().for_each(|placed| placed.instance.root += first_mark);
        Ok(Self { placed, marks, first_mark })
    }
}

/// A billboard's record, unless it has nothing to hit or is not finite. Its root counts from the first mark.
fn place(billboard: &Billboard, camera: Camera, marks: &[Mark], first: u32) -> Option<Placed> {
    let reach = marks.iter().flat_map(Mark::bounds).map(Vec2::abs).reduce(Vec2::max)?;
    let transform = billboard.world_from_sprite(camera);
    let [x_axis, y_axis, z_axis] = inverse_axes(transform)?;
    let (position, casts_shadows) = (transform.translation.into(), billboard.casts_shadows && billboard.is_upright);
    let bounds = if casts_shadows {
        // It turns about its upright axis to face each light.
        let half = Vec3::new(reach.x, reach.y, reach.x) * billboard.pixel_size.abs();
        Bounds { min: position - half, max: position + half }
    } else {
        Bounds { min: -reach.extend(0.01), max: reach.extend(0.01) }.transformed(transform)
    };
    let instance = Instance {
        x_axis,
        y_axis,
        z_axis,
        position,
        kind: Instance::BILLBOARD,
        flags: (u32::from(casts_shadows) * Instance::CASTS_SHADOWS) | (u32::from(!billboard.is_lit) * Instance::UNLIT),
        root: first * texels::<Mark>(),
        stride: marks.len() as u32,
        top: reach,
        material: NONE,
        padding: 0,
    };
    let turns = marks.len() as u64 * MARK_TURNS;
    let summary = Summary { bounds, stack_depth: 0, turns: if casts_shadows { turns } else { 0 } };
    bounds.size().is_finite().then_some(Placed { instance, summary, features: Features::BILLBOARDS })
}
