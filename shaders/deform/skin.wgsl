// Morph targets, then linear blend skinning. An invocation takes a vertex.
#import deform/tasks
#import shared/normal

// An active morph target.
struct MorphWeight {
    index: u32,
    weight: f32,
}

// What a morph target adds to a vertex.
struct MorphDelta {
    position: vec3f,
    // Ten bits an axis, from -2 to 2.
    normal: u32,
}

fn load_morph_weight(address: u32) -> MorphWeight {
    let texel = fetch(address);
    return MorphWeight(texel.x, bitcast<f32>(texel.y));
}

fn load_morph_delta(address: u32) -> MorphDelta {
    let texel = fetch(address);
    return MorphDelta(xyz(texel), texel.w);
}

fn unpack_normal_delta(packed: u32) -> vec3f {
    return (vec3f((vec3u(packed) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) - 511.0) * (2.0 / 511.0);
}

// Its columns are the rows of the transform.
fn load_joint(mesh: DeformParams, joint: u32) -> mat3x4f {
    let address = mesh.joints + 3u * joint;
    return mat3x4f(bitcast<vec4f>(fetch(address)), bitcast<vec4f>(fetch(address + 1u)), bitcast<vec4f>(fetch(address + 2u)));
}

// The weighted mean of the joints that pull on a vertex.
fn blend_joints(mesh: DeformParams, vertex: u32) -> mat3x4f {
    var sum = mat3x4f();
    var total = 0.0;
    for (var slot = 1u; slot <= mesh.influences; slot++) {
        let texel = fetch(vertex + slot);
        let joints = texel & vec4u(0xffffu);
        let weights = vec4f(texel >> vec4u(16u)) / 65535.0;
        sum += load_joint(mesh, joints.x) * weights.x + load_joint(mesh, joints.y) * weights.y;
        sum += load_joint(mesh, joints.z) * weights.z + load_joint(mesh, joints.w) * weights.w;
        total += dot(weights, vec4f(1.0));
    }
    return sum * (1.0 / total);
}

// By the cofactor matrix, which keeps it perpendicular to a surface that is stretched.
fn transform_normal(joint: mat3x4f, normal: vec3f) -> vec3f {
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
    let mesh = work.mesh;
    let vertex = mesh.vertices + work.item * mesh.vertex_stride;
    let rest = unpack_vertex(fetch(vertex));
    var position = rest.position;
    var normal = unpack_normal(rest.normal);

    for (var index = 0u; index < mesh.morph_count; index++) {
        let morph = load_morph_weight(mesh.morphs + index);
        let delta = load_morph_delta(vertex + 1u + mesh.influences + morph.index);
        position += delta.position * morph.weight;
        normal += unpack_normal_delta(delta.normal) * morph.weight;
    }
    if mesh.joints != NONE {
        let joint = blend_joints(mesh, vertex);
        position = vec4f(position, 1.0) * joint;
        normal = transform_normal(joint, normal);
    }
    let packed = max(pack_normal(normal + vec3f(0.0, 0.0, 1e-20)), NO_NORMAL + 1u);
    deformed[mesh.skinned_vertices + work.item] = vec4u(bitcast<vec3u>((position - mesh.origin) * mesh.scale), packed);
}
