// Accumulates the blended triangles that rays pass through on the way to their hits.
#import shading/blended
#import trace/intersect

// The distance of each lane's last layer. At an edge a ray meets both triangles, and a pane may have a face for each side.
var<private> last_layer_at: array<f32, PACKET_LANES>;

// `first_lane` is that of the quad's first ray.
fn accumulate_triangle(rays: RayQuad, first_lane: u32, vertices: array<Vertex, 3>, instance: Instance, address: u32) {
    let distances = hit_face(rays, vertices, instance);
    let lanes = vec4u(0u, 1u, 2u, 3u);
    var untested = dot(vec4u((distances > vec4f(rays.start)) & (distances < rays.end)), vec4u(1u) << lanes);
    while untested != 0u {
        let lane = first_lane + firstTrailingBit(untested);
        let only = vec4f(lanes + first_lane == vec4u(lane));
        let distance = dot(only, min(distances, rays.end));
        if abs(distance - last_layer_at[lane]) > 3e-5 * distance {
            last_layer_at[lane] = distance;
            accumulate(lane, blended_layer(instance, address, only * rays.origin, only * rays.direction, distance));
        }
        untested &= untested - 1u;
    }
}
