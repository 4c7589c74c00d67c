// Packing and unpacking of words, and fast conversion from floats to integers.

// The word that the two low bits of `index` name. Indexing by a variable would send the vector through memory.
fn word_of(four: vec4u, index: u32) -> u32 {
    let two = select(four.xy, four.zw, (index & 2u) != 0u);
    return select(two.x, two.y, (index & 1u) != 0u);
}

fn bytes_of(word: u32) -> vec4i {
    return vec4i((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu));
}

// The nearest whole numbers, up to four million. Adding 1.5 x 2^23 leaves them in the low bits, where
// lavapipe would make some sixty instructions of each `u32(x)`.
fn rounded4(four: vec4f) -> vec4u {
    return bitcast<vec4u>(four + 12582912.0) - 0x4b400000u;
}

fn rounded3(three: vec3f) -> vec3u {
    return rounded4(three.xyzz).xyz;
}

fn rounded2(two: vec2f) -> vec2u {
    return rounded4(two.xyxy).xy;
}

fn rounded(one: f32) -> u32 {
    return rounded4(vec4f(one)).x;
}

// As pack4x8unorm.
fn pack_bytes(shares: vec4f) -> u32 {
    let bytes = rounded4(saturate(shares) * 255.0);
    return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

// As unpack4x8unorm, without the divisions that lavapipe makes of it.
fn unpack_bytes(packed: u32) -> vec4f {
    return vec4f(bytes_of(packed)) * (1.0 / 255.0);
}

// Three numbers from 0 to 1, in ten bits each.
fn pack_tens(shares: vec3f) -> u32 {
    let tens = rounded3(saturate(shares) * 1023.0);
    return tens.x | (tens.y << 10u) | (tens.z << 20u);
}

fn unpack_tens(packed: u32) -> vec3f {
    return vec3f(vec3i((vec3u(packed) >> vec3u(0u, 10u, 20u)) & vec3u(1023u))) * (1.0 / 1023.0);
}

// The first lane that has the highest value.
fn highest_lane(four: vec4f) -> u32 {
    let pairs = max(four.xz, four.yw);
    return select(u32(four.y > four.x), 2u + u32(four.w > four.z), pairs.y > pairs.x);
}
