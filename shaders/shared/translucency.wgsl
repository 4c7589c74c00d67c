// What a ray picks up from the blended triangles on the way to its hit.
//
// A pixel has one receiver for the lights, so these are lit by the ambient light and from the eye.
#import cutout
#import intersect

// Where each lane's ray was last veiled. At an edge it meets both triangles, and a pane may have a face for each side.
var<private> veiled_at: array<f32, PACKET_LANES>;

fn veil_of(instance: Instance, address: u32, origin: vec3f, direction: vec3f, distance: f32) -> vec4f {
    let geometry = triangle_geometry(instance, address, origin, direction, distance);
    let material = load_material(geometry.material);
    let chart = geometry.chart;
    let alpha = alpha_of(material, geometry, chart.uv);
    if (material.flags & BLENDED) == 0u || alpha >= material.cutout {
        return vec4f();
    }
    var albedo = material.color * geometry.color;
    if material.textures.x != NONE {
        let width = distance * length(direction) * length(view.per_row) * view.sharpness;
        let footprint = mat2x2f(length(chart.u_gradient) * width, 0.0, 0.0, length(chart.v_gradient) * width);
        albedo *= sample_color(load_texture(material.textures.x), chart.uv, footprint);
    }
    let facing = abs(dot(normalize(geometry.shading_normal), normalize(direction)));
    let lit = (albedo * (view.ambient_above + 0.2 + 0.4 * facing) + material.emission) * view.exposure;
    let light = select(lit, albedo, (material.flags & UNLIT) != 0u);
    return vec4f(select(light, srgb_from_linear(light), CONSOLE), 1.0) * alpha;
}

// `first_lane` is that of the quad's first ray.
fn veil_quad(rays: Quad, first_lane: u32, corners: array<Corner, 3>, instance: Instance, address: u32) {
    let distances = hit_face(rays, corners, instance);
    let lanes = vec4u(0u, 1u, 2u, 3u);
    var untested = dot(vec4u((distances > vec4f(rays.start)) & (distances < rays.end)), vec4u(1u) << lanes);
    while untested != 0u {
        let lane = first_lane + firstTrailingBit(untested);
        let only = vec4f(lanes + first_lane == vec4u(lane));
        let distance = dot(only, min(distances, rays.end));
        if abs(distance - veiled_at[lane]) > 3e-5 * distance {
            veiled_at[lane] = distance;
            veils[lane] += (1.0 - veils[lane].a) * veil_of(instance, address, only * rays.origin, only * rays.direction, distance);
        }
        untested &= untested - 1u;
    }
}
