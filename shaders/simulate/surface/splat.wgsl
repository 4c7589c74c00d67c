// Adds a particle to the density of the eight points round it. An invocation takes a slot.
#import shared/bits
#import simulate/fluid/flow
#import simulate/fluid/particles
#import simulate/surface/lattice

#binding var<storage, read> particles: array<FluidParticle>;
#binding var<storage, read_write> points: array<atomic<u32>>;

// A drop or a sheet is too thin to fill half of any voxel, and would vanish. So as the fill goes down between these, a
// particle counts for more, until it brings the fill up to SHOWN_FILL. A lone one is still too small to show.
const THIN_FILLS = vec2f(0.2, 0.45);
const SHOWN_FILL = 0.6;
const MOST_GAIN = 7.0;

// The bilinear weights of four points in a layer.
fn layer_shares(offset: vec3f) -> vec4f {
    let x = vec2f(1.0 - offset.x, offset.x);
    return vec4f(x * (1.0 - offset.z), x * offset.z);
}

fn layer_indices(first: u32, strides: vec3u) -> vec4u {
    return first + vec4u(0u, strides.x, strides.z, strides.x + strides.z);
}

fn fills_of(cells: vec4u) -> vec4f {
    return vec4f(flow_at(cells.x).w, flow_at(cells.y).w, flow_at(cells.z).w, flow_at(cells.w).w);
}

fn fill_at(position: vec3f) -> f32 {
    let point = clamp(position - 0.5, vec3f(0.001), vec3f(vec3i(fluid.size)) - 1.001);
    let low = rounded3(floor(point));
    let offset = point - vec3f(vec3i(low));
    let cells = layer_indices(cell_at(low), fluid.strides);
    return dot(mix(fills_of(cells), fills_of(cells + fluid.strides.y), offset.y), layer_shares(offset));
}

fn add_to_layer(indices: vec4u, densities: vec4f) {
    let words = rounded4(densities);
    atomicAdd(&points[indices.x], words.x);
    atomicAdd(&points[indices.y], words.y);
    atomicAdd(&points[indices.z], words.z);
    atomicAdd(&points[indices.w], words.w);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let slot = item_index(invocation);
    if slot >= fluid.slot_count {
        return;
    }
    let particle = particles[slot];
    if particle.state == VACANT {
        return;
    }
    let fill = max(fill_at(particle.position), SHOWN_FILL / MOST_GAIN);
    let gain = mix(SHOWN_FILL / fill, 1.0, smoothstep(THIN_FILLS.x, THIN_FILLS.y, fill));
    let point = particle.position * lattice.voxels_per_cell;
    let low = rounded3(floor(point));
    let offset = point - vec3f(vec3i(low));
    let indices = layer_indices(dot(low + BORDER, lattice.strides), lattice.strides);
    let densities = layer_shares(offset) * (gain * lattice.particle_density);
    add_to_layer(indices, densities * (1.0 - offset.y));
    add_to_layer(indices + lattice.strides.y, densities * offset.y);
}
