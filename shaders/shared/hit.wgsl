// What `trace` leaves for each pixel.

struct Hit {
    distance: f32,
    // NONE for a miss.
    instance: u32,
    triangle_address: u32,
    // The nodes and primitives that the pixel's packet visited.
    steps: u32,
}

fn pack_hit(hit: Hit) -> vec4u {
    return vec4u(bitcast<u32>(hit.distance), hit.instance, hit.triangle_address, hit.steps);
}

fn unpack_hit(texel: vec4u) -> Hit {
    return Hit(bitcast<f32>(texel.x), texel.y, texel.z, texel.w);
}
