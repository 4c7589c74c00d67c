// Finds the solid that is nearest to each cell, as it will be when the step ends. An invocation takes a cell.
#import simulate/colliders
#import simulate/fluid/grid

#binding var planes: texture_storage_2d<rgba32uint, write>;
#binding var solid_velocities: texture_storage_2d<rgba32uint, write>;

// As far as a particle goes in a substep, or nearly.
const REACH = 2.5;

// The grid would miss a thin solid, so each is made at least twice this thick. So is a mesh, which has no inside.
const LEAST_HALF_THICKNESS = 0.7;

fn margin_of(collider: Collider) -> f32 {
    let is_sheet = collider.kind == MESH_COLLIDER || collider.kind == DISC_COLLIDER;
    let half = min(collider.half_x, min(collider.half_y, collider.half_z));
    return max(LEAST_HALF_THICKNESS - select(half, 0.0, is_sheet), 0.0);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let cell = cell_of(invocation);
    if cell >= fluid.end {
        return;
    }
    let point = (vec3f(vec3i(place_of(cell))) + 0.5) * fluid.stretch;
    var nearest = vec4f(0.0, 0.0, 0.0, REACH);
    var velocity = vec3f();
    var index = 0u;
    loop {
        index = next_in_reach(index, point, REACH);
        if index >= colliders.count.x {
            break;
        }
        let collider = colliders.list[index];
        let margin = margin_of(collider);
        let within = nearest.w + margin + collider.travel;
        let plane = plane_of(collider, point - collider.center, within, mat2x4f());
        let arm = point - collider.center - plane.xyz * plane.w;
        let moved = (collider.velocity + cross(collider.spin, arm)) * fluid.substep_seconds;
        let distance = plane.w - margin - dot(plane.xyz, moved) * fluid.substeps;
        if plane.w < within && distance < nearest.w {
            nearest = vec4f(plane.xyz * fluid.stretch, distance);
            velocity = clamp(moved / fluid.stretch, vec3f(-TOP_SPEED), vec3f(TOP_SPEED));
        }
        index++;
    }
    textureStore(planes, texel_of(cell), bitcast<vec4u>(nearest));
    textureStore(solid_velocities, texel_of(cell), bitcast<vec4u>(vec4f(velocity, 0.0)));
}
