// One Jacobi iteration of implicit viscosity. The liquid sticks to solids and walls, and the air does not drag on it.
// An invocation takes a cell.
#import simulate/fluid/boundary
#import simulate/fluid/flow

#input inviscid_flow: rgba32uint
#input boundaries: rgba32uint
#input solid_velocities: rgba32uint
#binding var new_flow: texture_storage_2d<rgba32uint, write>;

// The velocity that a neighbour pulls toward, times how hard; and then how hard.
fn pull_of(neighbour: u32, open: f32, solid_velocity: vec3f) -> vec4f {
    let other = flow_at(neighbour);
    // A solid's surface is half as far as the neighbour.
    return vec4f(other.xyz, 1.0) * (open * saturate(2.0 * other.w)) + vec4f(solid_velocity, 1.0) * (2.0 * (1.0 - open));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let cell = cell_of(invocation);
    if cell >= fluid.end {
        return;
    }
    let own = bitcast<vec4f>(read_inviscid_flow(texel_of(cell)));
    let boundary = unpack_boundary(read_boundaries(texel_of(cell)));
    let solid = bitcast<vec3f>(read_solid_velocities(texel_of(cell)).xyz);
    let below = cell - fluid.strides;
    let above = cell + fluid.strides;
    let low_solid = vec3f(!boundary.is_low_wall);
    let high_solid = vec3f(!boundary.is_high_wall);
    let pulls = mat3x4f(
        pull_of(below.x, boundary.low.x, solid * low_solid.x) + pull_of(above.x, boundary.high.x, solid * high_solid.x),
        pull_of(below.y, boundary.low.y, solid * low_solid.y) + pull_of(above.y, boundary.high.y, solid * high_solid.y),
        pull_of(below.z, boundary.low.z, solid * low_solid.z) + pull_of(above.z, boundary.high.z, solid * high_solid.z),
    ) * (metric() * fluid.diffusion);
    let velocities = select((own.xyz + pulls.xyz) / (1.0 + pulls.w), vec3f(), boundary.is_low_wall);
    textureStore(new_flow, texel_of(cell), bitcast<vec4u>(vec4f(velocities, own.w)));
}
