//! ufbx's values as ours.

use glam::{Affine3A, DVec3, DVec4, Quat, Vec3};
use ufbx::{AllocatorOpts, ErrorType};

pub(super) fn vec3(vector: ufbx::Vec3) -> Vec3 {
    DVec3::new(vector.x, vector.y, vector.z).as_vec3()
}

pub(super) fn quat(rotation: ufbx::Quat) -> Quat {
    Quat::from_vec4(DVec4::new(rotation.x, rotation.y, rotation.z, rotation.w).as_vec4())
}

pub(super) fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|number| number as f32))
}

pub(super) fn allocator(memory_limit: usize) -> AllocatorOpts {
    AllocatorOpts { memory_limit, ..Default::default() }
}

pub(super) fn explain(error: ufbx::Error) -> String {
    match error.type_ {
        ErrorType::TruncatedFile => "this FBX file is cut short".to_owned(),
        ErrorType::MemoryLimit => "this FBX file describes far more than it holds, which is over the limit".to_owned(),
        _ => format!(
            "this FBX file is damaged or cut short ({})",
            format!("{} {}", error.description, error.info()).trim_end()
        ),
    }
}
