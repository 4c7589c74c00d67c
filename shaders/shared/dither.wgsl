// Ordered dithering: thresholds from 0 to 1, from a 4 x 4 Bayer matrix.

fn bayer(at: vec2u) -> f32 {
    let mixed = at.x ^ at.y;
    let rank = ((mixed & 1u) << 3u) | ((at.y & 1u) << 2u) | (mixed & 2u) | ((at.y & 2u) >> 1u);
    return (f32(rank) + 0.5) / 16.0;
}
