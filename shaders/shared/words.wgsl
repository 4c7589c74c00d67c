// Taking texels and words apart.

// The word that the two low bits of `index` name. Indexing by a variable would send the vector through memory.
fn word_of(four: vec4u, index: u32) -> u32 {
    let two = select(four.xy, four.zw, (index & 2u) != 0u);
    return select(two.x, two.y, (index & 1u) != 0u);
}

fn bytes_of(word: u32) -> vec4i {
    return vec4i((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu));
}

// The first lane that has the highest value.
fn highest_lane(four: vec4f) -> u32 {
    let pairs = max(four.xz, four.yw);
    return select(u32(four.y > four.x), 2u + u32(four.w > four.z), pairs.y > pairs.x);
}
