//! Helpers for transforms.

use glam::Affine3A;

/// Leaves a thing that is squashed flat a sliver thick, so that its transform can be undone.
pub(crate) fn thickened(mut transform: Affine3A) -> Affine3A {
    let axes = [0, 1, 2].map(|axis| transform.matrix3.col(axis).as_dvec3());
    if let Some(flat) = axes.iter().position(|axis| axis.length() == 0.0) {
        let across = axes[(flat + 1) % 3].cross(axes[(flat + 2) % 3]);
        *transform.matrix3.col_mut(flat) = (across * (1e-6 / across.length().sqrt())).as_vec3a();
    }
    transform
}
