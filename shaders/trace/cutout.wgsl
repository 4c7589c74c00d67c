// The alpha test, which cuts holes in a surface.
#expect SCATTERS: bool
#import shading/geometry
#import shading/material
#import shared/hash
#import trace/rays

fn passes_alpha_test(instance: Instance, primitive: u32, origin: vec3f, direction: vec3f, distance: f32) -> bool {
    let geometry = geometry_at(instance, primitive, origin, direction, distance);
    let material = load_material(geometry.material);
    if material.cutout == 0.0 {
        return true;
    }
    let alpha = alpha_at(material, geometry.alpha, tiled(geometry.uvs, instance, material.tile_size).uv);
#if SCATTERS
    if (material.flags & MATERIAL_BLENDED) != 0u {
        return alpha > hash3(vec3u(alpha_seed, primitive, bitcast<u32>(distance))).x;
    }
#endif
    return alpha >= material.cutout;
}

// Which of the `hit` rays meet the primitive where it is not cut away.
fn alpha_test(hit: Bools, rays: Rays, distance: Floats, instance: Instance, primitive: u32) -> Bools {
    var untested = lane_bits(hit);
    var passed = 0u;
    while untested != 0u {
        let bit = untested & (0u - untested);
        let origin = vector_at(rays.origin, bit);
        let direction = vector_at(rays.direction, bit);
        passed |= select(0u, bit, passes_alpha_test(instance, primitive, origin, direction, float_at(distance, bit)));
        untested ^= bit;
    }
    return lanes_of(passed);
}
