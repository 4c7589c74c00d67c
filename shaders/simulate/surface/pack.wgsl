// Writes each voxel with the fills at its eight corners, as rays read it. An invocation takes a run of four.
#import simulate/surface/lattice

#binding var<storage, read> fills: array<vec4u>;
#binding var<storage, read_write> voxels: array<vec4u>;

// Each point's fill, under that of the point above it.
fn edges_at(run: u32) -> vec4u {
    return fills[run] | (fills[run + lattice.strides.y / 4u] << vec4u(16u));
}

fn store_voxel(corner: vec3i, corners: vec4u) {
    let place = bitcast<vec3u>(corner);
    if all(place < lattice.size) {
        voxels[place.x + lattice.size.x * (place.z + lattice.size.z * place.y)] = corners;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let run = run_of(invocation);
    if !run.exists || run.corner.y >= i32(lattice.size.y) {
        return;
    }
    let behind = run.index + lattice.strides.z / 4u;
    let near = edges_at(run.index);
    let far = edges_at(behind);
    let next = vec3i(1, 0, 0);
    store_voxel(run.corner, vec4u(near.xy, far.xy));
    store_voxel(run.corner + next, vec4u(near.yz, far.yz));
    store_voxel(run.corner + 2 * next, vec4u(near.zw, far.zw));
    store_voxel(run.corner + 3 * next, vec4u(near.w, edges_at(run.index + 1u).x, far.w, edges_at(behind + 1u).x));
}
