// Blurs the lattice by a binomial filter of 3 x 3 x 3, and gives each point's fill. An invocation takes a run of four.
#import shared/bits
#import simulate/surface/lattice

#binding var<storage, read> points: array<vec4u>;
#binding var<storage, read_write> fills: array<vec4u>;

// The fill fades where there is less room than this, so the surface ends about a voxel inside a solid.
const LEAST_ROOM = 0.12;

// So that the sum of the densities stays in its half of the word.
fn capped(words: vec4u) -> vec4u {
    return (words & vec4u(0xffff0000u)) | min(words & vec4u(0xffffu), vec4u(4u * FULL_POINT));
}

fn blurred_row(run: u32) -> vec4u {
    let own = capped(points[run]);
    let ends = capped(vec4u(points[run - 1u].w, points[run + 1u].x, 0u, 0u));
    return vec4u(ends.x, own.xyz) + 2u * own + vec4u(own.yzw, ends.y);
}

fn blurred_layer(run: u32) -> vec4u {
    let stride = lattice.strides.z / 4u;
    return blurred_row(run - stride) + 2u * blurred_row(run) + blurred_row(run + stride);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let run = run_of(invocation);
    if !run.exists || run.corner.z < 0 || run.corner.z > i32(lattice.size.z) {
        return;
    }
    let stride = lattice.strides.y / 4u;
    let sums = blurred_layer(run.index - stride) + 2u * blurred_layer(run.index) + blurred_layer(run.index + stride);
    let rooms = max(vec4f(vec4i(sums >> vec4u(16u))), vec4f(LEAST_ROOM * f32(64u * FULL_POINT)));
    fills[run.index] = rounded4(saturate(vec4f(vec4i(sums & vec4u(0xffffu))) / rooms) * 65535.0);
}
