// Moves each vertex by its morph targets, and then by its joints.
#import bend
#import normal

// Ten bits an axis, from -2 to 2.
fn unpack_normal_shift(packed: u32) -> vec3f {
    return (vec3f((vec3u(packed) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) - 511.0) * (2.0 / 511.0);
}

// Its columns are the rows of the transform.
fn load_joint(bend: Bend, joint: u32) -> mat3x4f {
    let address = bend.joints + 3u * joint;
    return mat3x4f(bitcast<vec4f>(fetch(address)), bitcast<vec4f>(fetch(address + 1u)), bitcast<vec4f>(fetch(address + 2u)));
}

// The weighted mean of the joints that pull on a vertex.
fn blend_joints(bend: Bend, vertex: u32) -> mat3x4f {
    var sum = mat3x4f();
    var total = 0.0;
    for (var slot = 1u; slot <= bend.influences; slot++) {
        let texel = fetch(vertex + slot);
        let joints = texel & vec4u(0xffffu);
        let weights = vec4f(texel >> vec4u(16u)) / 65535.0;
        sum += load_joint(bend, joints.x) * weights.x + load_joint(bend, joints.y) * weights.y;
        sum += load_joint(bend, joints.z) * weights.z + load_joint(bend, joints.w) * weights.w;
        total += dot(weights, vec4f(1.0));
    }
    return sum * (1.0 / total);
}

// By the cofactors, which keep it square to a surface that is stretched.
fn turn_normal(joint: mat3x4f, normal: vec3f) -> vec3f {
    let size = 1.0 / max(length(joint[0].xyz) + length(joint[1].xyz) + length(joint[2].xyz), 1e-18);
    let x = joint[0].xyz * size;
    let y = joint[1].xyz * size;
    let z = joint[2].xyz * size;
    return normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let work = work_of(invocation);
    if !work.exists {
        return;
    }
    let bend = work.bend;
    let vertex = bend.vertices + work.item * bend.vertex_stride;
    let rest = load_corner(vertex);
    var position = rest.position;
    var normal = unpack_normal(rest.normal);

    for (var index = 0u; index < bend.morph_count; index++) {
        let morph = fetch(bend.morphs + index);
        let shift = fetch(vertex + 1u + bend.influences + morph.x);
        position += xyz(shift) * w(morph);
        normal += unpack_normal_shift(shift.w) * w(morph);
    }
    if bend.joints != NONE {
        let joint = blend_joints(bend, vertex);
        position = vec4f(position, 1.0) * joint;
        normal = turn_normal(joint, normal);
    }
    let packed = max(pack_normal(normal + vec3f(0.0, 0.0, 1e-20)), 1u);
    bent[bend.corners + work.item] = vec4u(bitcast<vec3u>((position - bend.origin) * bend.scale), packed);
}
