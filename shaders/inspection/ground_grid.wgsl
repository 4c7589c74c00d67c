// A level grid, whose lines are a pixel wide at any distance.
#import shared/math
#import shared/view

const GRID_COLOR = vec3f(0.25, 0.27, 0.31);

// `at` and `per_pixel` are in cells. Lines that crowd together fade, where they would shimmer.
fn line_coverage(at: vec2f, per_pixel: vec2f) -> f32 {
    let lines = saturate(1.0 - abs(fract(at + 0.5) - 0.5) / per_pixel) * saturate(1.5 - 5.0 * per_pixel);
    return max(lines.x, lines.y);
}

// The premultiplied layer that a ray meets before `end`. `spread` is the change in its direction to the next pixels' rays.
fn ground_grid(origin: vec3f, direction: vec3f, spread: mat2x3f, apex: f32, end: f32) -> vec4f {
    let slope = nonzero3(direction) / nonzero3(direction).y;
    let distance = (view.grid_center.y - origin.y) / nonzero3(direction).y;
    if view.grid_radius == 0.0 || distance <= 0.0 || distance >= min(end, 1e15) {
        return vec4f();
    }
    let point = (origin + direction * distance).xz;
    let steps = abs((spread[0] - slope * spread[0].y).xz) + abs((spread[1] - slope * spread[1].y).xz);
    let per_pixel = max(steps * (apex + distance) / view.grid_spacing, vec2f(1e-6));
    let at = (point - view.grid_crossing) / view.grid_spacing;
    let fade = 1.0 - smoothstep(0.5, 1.0, length((point - view.grid_center.xz) / view.grid_radius));
    return vec4f(GRID_COLOR, 1.0) * fade * max(0.45 * line_coverage(at, per_pixel), line_coverage(at / 10.0, per_pixel / 10.0));
}
