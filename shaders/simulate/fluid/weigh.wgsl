// Turns the particles' sums into the velocity of each face and the fill of each cell. An invocation takes a cell.
#import simulate/fluid/boundary
#import simulate/fluid/sums

#binding var<storage, read> sums: array<vec4u>;
#input boundaries: rgba32uint
#binding var new_flow: texture_storage_2d<rgba32uint, write>;

// The share of its speed that liquid loses in a second. It stands for the eddies and the drag of walls that the grid is too
// coarse to have: without it, a tank sloshes for minutes.
const DAMPING = 0.6;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let cell = cell_of(invocation);
    if cell >= fluid.end {
        return;
    }
    let boundary = unpack_boundary(read_boundaries(texel_of(cell)));
    let above = cell + fluid.strides;
    let low = sums[cell].xyz;
    let high = vec3u(sums[above.x].x, sums[above.y].y, sums[above.z].z);
    // A face on a wall has particles on one side only.
    let weights = weights_of(low) * (1.0 + vec3f(boundary.is_low_wall)) + weights_of(high) * (1.0 + vec3f(boundary.is_high_wall));
    let fill = total(weights) / (6.0 * fluid.full_weight * max(boundary.room, 0.05));
    let kept = 1.0 - DAMPING * fluid.substep_seconds * saturate(fill);
    let velocities = select(velocities_of(low) * kept, vec3f(), boundary.is_low_wall);
    textureStore(new_flow, texel_of(cell), bitcast<vec4u>(vec4f(velocities, select(0.0, fill, boundary.room > 0.0))));
}
