// Holes cut in a surface by its alpha.
#import geometry
#import packet
#import texture

fn alpha_of(material: Material, geometry: Geometry, uv: vec2f) -> f32 {
    let alpha = unpack_bytes(material.gloss).w * geometry.alpha;
    if material.textures.x == NONE {
        return alpha;
    }
    return alpha * sample_alpha(load_texture(material.textures.x), uv);
}

fn is_solid(instance: Instance, triangle_address: u32, origin: vec3f, direction: vec3f, distance: f32) -> bool {
    let geometry = geometry_at(instance, triangle_address, origin, direction, distance);
    let material = load_material(geometry.material);
    if material.cutout == 0.0 {
        return true;
    }
    return alpha_of(material, geometry, tiled(geometry.chart, instance, material.tile_size).uv) >= material.cutout;
}

// Which of the `hit` rays meet the primitive where it is not cut away.
fn solid_among(hit: vec4<bool>, rays: Quad, distance: vec4f, instance: Instance, triangle_address: u32) -> vec4<bool> {
    let lane_bits = vec4u(1u, 2u, 4u, 8u);
    var untested = dot(vec4u(hit), lane_bits);
    var solid = 0u;
    while untested != 0u {
        let bit = untested & (0u - untested);
        let lane = vec4f(lane_bits == vec4u(bit));
        let origin = lane * rays.origin;
        let direction = lane * rays.direction;
        solid |= select(0u, bit, is_solid(instance, triangle_address, origin, direction, dot(lane, distance)));
        untested ^= bit;
    }
    return (vec4u(solid) & lane_bits) != vec4u();
}
