// Gives each point of the lattice its room, and no density. An invocation takes a run of four.
#import simulate/fluid/planes
#import simulate/surface/lattice

#binding var<storage, read_write> points: array<vec4u>;

fn room_at(corner: vec3i) -> f32 {
    let place = vec3f(corner);
    let within_walls = saturate(min(place, vec3f(vec3i(lattice.size)) - place) + 0.5);
    let point = place / lattice.voxels_per_cell;
    let distance = dot(plane_near(point), vec4f(point, 1.0)) * lattice.voxels_per_cell.y;
    // A solid that lies along a wall takes no more than the wall does.
    return min(within_walls.x * within_walls.y * within_walls.z, saturate(0.5 + distance));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let run = run_of(invocation);
    if run.exists {
        let next = vec3i(1, 0, 0);
        let rooms = vec4f(room_at(run.corner), room_at(run.corner + next), room_at(run.corner + 2 * next), room_at(run.corner + 3 * next));
        points[run.index] = rounded4(rooms * f32(FULL_POINT)) << vec4u(16u);
    }
}
