// A contact as the substeps see it: a moving plane that a point has to stay in front of, in one texel.
#import shared/normal

struct ContactPlane {
    normal: vec3f,
    // Along the normal, when the step starts.
    offset: f32,
    velocity: vec3f,
}

// `on_plane` is any point of it. The offset goes by the normal as it will be unpacked.
fn pack_plane(normal: vec3f, on_plane: vec3f, velocity: vec3f) -> vec4u {
    let packed = pack_normal(normal);
    let offset = dot(unpack_normal(packed), on_plane);
    return vec4u(packed, bitcast<u32>(offset), pack_normal(velocity + vec3f(0.0, 1e-20, 0.0)), bitcast<u32>(length(velocity)));
}

// Its offset is -1e30.
const NO_PLANE = vec4u(0u, 0xf149f2cau, 0u, 0u);

fn unpack_plane(texel: vec4u) -> ContactPlane {
    return ContactPlane(unpack_normal(texel.x), bitcast<f32>(texel.y), unpack_normal(texel.z) * bitcast<f32>(texel.w));
}
