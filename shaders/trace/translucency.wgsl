// Accumulates the blended triangles that rays pass through on the way to their hits.
#import trace/blended
#import trace/intersect

// The distance of each ray's last layer. At an edge a ray meets both triangles, and a pane may have a face for each side.
var<private> last_layer_at: array<f32, RAYS_PER_INVOCATION>;

// `first_ray` is the number of the first lane's, among the invocation's rays.
fn accumulate_triangle(rays: Rays, first_ray: u32, vertices: array<Vertex, 3>, instance: Instance, address: u32) {
    let distances = hit_face(rays, vertices, instance);
    var untested = lane_bits((distances > Floats(rays.start)) & (distances < rays.end));
    while untested != 0u {
        let bit = untested & (0u - untested);
        let ray = first_ray + firstTrailingBit(bit);
        let distance = float_at(min(distances, rays.end), bit);
        if abs(distance - last_layer_at[ray]) > 3e-5 * distance {
            last_layer_at[ray] = distance;
            let origin = vector_at(rays.origin, bit);
            accumulate(ray, blended_layer(instance, address, origin, vector_at(rays.direction, bit), distance));
        }
        untested ^= bit;
    }
}
