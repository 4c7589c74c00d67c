// Gives the faces beside the liquid its velocity, so that particles at the surface move with it, and slide along solids.
// Spray that is farther off keeps its own. An invocation takes a cell.
#import simulate/fluid/boundary
#import simulate/fluid/faces
#import simulate/fluid/planes

#input projected: rgba32uint
#input boundaries: rgba32uint
#input solid_velocities: rgba32uint
#binding var faces: texture_storage_2d<rgba32uint, write>;

// What lies on the surface has no weight of its own any more, and would hover. It is shifted by this much of gravity.
const SETTLING = 0.5;

// The velocities of a cell's wet faces, their shifts, and 1 for each.
fn wet_faces(cell: u32) -> mat3x3f {
    let texel = read_projected(texel_of(cell));
    let is_wet = three_bits(texel.w, 0u);
    let words = vec4u(select(vec3u(), texel.xyz, is_wet), 0u);
    return mat3x3f(face_velocities(words).xyz, face_shifts(words).xyz, vec3f(is_wet));
}

fn wet_faces_of_three(cells: vec3u) -> mat3x3f {
    return wet_faces(cells.x) + wet_faces(cells.y) + wet_faces(cells.z);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let cell = cell_of(invocation);
    if cell >= fluid.end {
        return;
    }
    let own = read_projected(texel_of(cell));
    let boundary = unpack_boundary(read_boundaries(texel_of(cell)));
    let around = wet_faces_of_three(cell - fluid.strides) + wet_faces_of_three(cell + fluid.strides);
    let is_beside = around[2] > vec3f();
    let share = 1.0 / max(around[2], vec3f(1.0));
    var velocities = select(face_velocities(own).xyz, around[0] * share, is_beside);
    var shifts = select(vec3f(), around[1] * share + SETTLING * fluid.gravity, is_beside);

    // A closed face moves with its solid as far as it faces the same way.
    let normal = plane_at(cell).xyz;
    let held = select(vec3f(), saturate(normal * normal), boundary.low == vec3f());
    velocities = mix(velocities, bitcast<vec3f>(read_solid_velocities(texel_of(cell)).xyz), held);
    shifts *= 1.0 - held;

    let dry = select(pack_faces(velocities, shifts), vec3u(), boundary.is_low_wall);
    textureStore(faces, texel_of(cell), vec4u(select(dry, own.xyz, three_bits(own.w, 0u)), 0u));
}
