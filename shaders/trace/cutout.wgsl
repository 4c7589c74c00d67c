// The alpha test, which cuts holes in a surface.
#import shading/geometry
#import shading/material
#import trace/rays

fn passes_alpha_test(instance: Instance, primitive: u32, origin: vec3f, direction: vec3f, distance: f32) -> bool {
    let geometry = geometry_at(instance, primitive, origin, direction, distance);
    let material = load_material(geometry.material);
    if material.cutout == 0.0 {
        return true;
    }
    return alpha_at(material, geometry.alpha, tiled(geometry.uvs, instance, material.tile_size).uv) >= material.cutout;
}

// Which of the `hit` rays meet the primitive where it is not cut away.
fn alpha_test(hit: vec4<bool>, rays: RayQuad, distance: vec4f, instance: Instance, primitive: u32) -> vec4<bool> {
    let lane_bits = vec4u(1u, 2u, 4u, 8u);
    var untested = dot(vec4u(hit), lane_bits);
    var passed = 0u;
    while untested != 0u {
        let bit = untested & (0u - untested);
        let lane = vec4f(lane_bits == vec4u(bit));
        let origin = lane * rays.origin;
        let direction = lane * rays.direction;
        passed |= select(0u, bit, passes_alpha_test(instance, primitive, origin, direction, dot(lane, distance)));
        untested ^= bit;
    }
    return (vec4u(passed) & lane_bits) != vec4u();
}
