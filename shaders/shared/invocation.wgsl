// Which item of a 2D job an invocation works on.

const WORKGROUP_SIZE = 64u;
const WORKGROUP_SIDE = 8u;

struct Invocation {
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
    @builtin(local_invocation_index) index: u32,
}

// The workgroup's number. lavapipe gives each thread one contiguous range of workgroups, so interleaving them keeps
// one thread from getting all the sky. `workgroups.y` is the swizzle stride.
fn swizzled_workgroup(invocation: Invocation) -> u32 {
    return invocation.workgroup.x * invocation.workgroups.y + invocation.workgroup.y;
}

// Which block of 8 x 8 items the workgroup takes, where there are `across` to a row.
fn block_of(invocation: Invocation, across: u32) -> vec2u {
    let swizzled = swizzled_workgroup(invocation);
    return vec2u(swizzled % across, swizzled / across);
}

// Morton order, so that the lanes that run together are neighbours, and take the same branches.
fn within_block(invocation: Invocation) -> vec2u {
    let bits = vec2u(invocation.index, invocation.index >> 1u);
    return (bits & vec2u(1u)) | ((bits >> vec2u(1u)) & vec2u(2u)) | ((bits >> vec2u(2u)) & vec2u(4u));
}

// The result may lie outside `size`.
fn item_of(invocation: Invocation, size: vec2u) -> vec2u {
    return block_of(invocation, (size.x + WORKGROUP_SIDE - 1u) / WORKGROUP_SIDE) * WORKGROUP_SIDE + within_block(invocation);
}
