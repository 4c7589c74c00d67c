// Octahedral encoding of unit vectors, in 32 bits.
#import shared/bits

fn signs(v: vec2f) -> vec2f {
    return select(vec2f(-1.0), vec2f(1.0), v >= vec2f());
}

fn pack_normal(normal: vec3f) -> u32 {
    let flat = normal.xy / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    let halves = rounded2(saturate(select(flat, (1.0 - abs(flat.yx)) * signs(flat), normal.z < 0.0) * 0.5 + 0.5) * 65535.0);
    return halves.x | (halves.y << 16u);
}

fn unpack_normal(packed: u32) -> vec3f {
    let flat = vec2f(vec2i(vec2u(packed & 0xffffu, packed >> 16u))) * (2.0 / 65535.0) - 1.0;
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    let unfolded = vec3f(flat + select(0.0, z, z < 0.0) * signs(flat), z);
    return unfolded * inverseSqrt(dot(unfolded, unfolded));
}
