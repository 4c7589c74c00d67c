//! How ropes and springs look.

use std::f32::consts::TAU;
use std::sync::{Mutex, PoisonError};

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::joint::{Joint, JointKind};
use crate::scene::{Color, Material, Object, Shape};

/// In metres.
const USUAL_THICKNESS: f32 = 0.04;
const ROPE_SEGMENTS: u32 = 12;
const COILS: u32 = 7;
const SEGMENTS_A_COIL: u32 = 6;
/// In thicknesses of the wire.
const COIL_RADIUS: f32 = 3.0;
const MOST_KEPT_MATERIALS: usize = 64;

impl Joint {
    /// The thin boxes that show it when its ends are at these points. `unit` is what stands for a metre.
    pub(crate) fn strands(&self, [start, end]: [Vec3; 2], unit: f32, id: u32) -> Vec<Object> {
        let (thickness, span) = (self.thickness.unwrap_or(USUAL_THICKNESS * unit), end - start);
        if !self.has_length() || thickness <= 0.0 || !span.is_finite() {
            return Vec::new();
        }
        let points: Vec<_> = if self.kind == JointKind::Rope {
            // A parabola of about the rope's length: exact for a little slack, and for ends that meet.
            let (length, distance) = (self.rest_length(), span.length());
            let slack = (length - distance).max(0.0);
            let sag = (slack * (3.0 * distance / 8.0 + slack / 4.0)).sqrt();
            let count = if sag > thickness { ROPE_SEGMENTS } else { 1 };
            let shares = (0..=count).map(|index| index as f32 / count as f32);
            shares.map(|share| start + span * share - Vec3::Y * 4.0 * sag * share * (1.0 - share)).collect()
        } else {
            let (across, count) = (span.normalize_or(Vec3::Y).any_orthonormal_pair(), COILS * SEGMENTS_A_COIL);
            let on_helix = |index: u32| {
                let round = Vec2::from_angle(TAU * index as f32 / SEGMENTS_A_COIL as f32) * COIL_RADIUS * thickness;
                start + span * index as f32 / count as f32 + across.0 * round.x + across.1 * round.y
            };
            [start].into_iter().chain((1..count).map(on_helix)).chain([end]).collect()
        };
        let material = matt(self.color);
        let strand = |ends: &[Vec3]| {
            let (way, length) = (ends[1] - ends[0]).normalize_and_length();
            let size = Vec3::new(length + thickness / 2.0, thickness, thickness);
            let turn = Quat::from_rotation_arc(Vec3::X, way);
            let transform = Affine3A::from_scale_rotation_translation(size, turn, ends[0].midpoint(ends[1]));
            Object { transform, is_solid: false, id, ..Object::new(Shape::Box).with_material(&material) }
        };
        points.windows(2).map(strand).collect()
    }
}

/// A renderer uploads each material that it has not seen, so frames share them.
fn matt(color: Color) -> Material {
    static KEPT: Mutex<Vec<(Color, Material)>> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, material)) = kept.iter().find(|(known, _)| *known == color) {
        return material.clone();
    }
    let material = Material::new(color);
    kept.truncate(MOST_KEPT_MATERIALS - 1);
    kept.push((color, material.clone()));
    material
}
