// The ripples of a liquid that has no material of its own: a sum of waves, which tilts the normal and leaves the shape.

// The steepest slope of each wave.
const RIPPLE_SLOPE = 0.032;

// `wave` is its direction over its length. One that is finer than a pixel would sparkle, so it fades out.
fn wave_slope(wave: vec2f, at: vec2f, time: f32, width: f32) -> vec2f {
    let frequency = length(wave);
    // In deep water, a wave's frequency in time goes by the root of that in space.
    let phase = 6.283185 * dot(wave, at) - 2.4 * sqrt(frequency) * time;
    return wave * (cos(phase) * saturate(1.5 - 4.0 * width * frequency) / frequency);
}

// `at` is a place on the surface and `width` is that of the pixel there, both in lengths of the longest wave.
fn rippled(normal: vec3f, at: vec2f, time: f32, width: f32) -> vec3f {
    var slope = wave_slope(vec2f(0.94, 0.34), at, time, width) + wave_slope(vec2f(-0.62, 1.21), at, time, width);
    // The long waves bend the short ones, which hides that the sum repeats.
    let bent = at + 0.11 * slope;
    slope += wave_slope(vec2f(0.71, -1.93), bent, time, width) + wave_slope(vec2f(-2.67, -1.18), bent, time, width);
    return normalize(normal - vec3f(slope.x, 0.0, slope.y) * (RIPPLE_SLOPE * normal.y));
}
