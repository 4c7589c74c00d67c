// The nearest colour that a terminal has. COLORS says which it has.
#import cell

const TRUE_COLOR = 0u;
const ANSI_256 = 1u;
const ANSI_16 = 2u;
const NO_COLOR = 3u;

fn cell_color(rgb: vec3f, index: u32) -> u32 {
    return pack4x8unorm(vec4f(rgb, 0.0)) | (index << 24u);
}

fn squared(v: vec3f) -> f32 {
    return dot(v, v);
}

// A palette has few dim colours, and its greys are near everything. Stretching the hue first keeps
// a night sky blue.
fn saturated(color: vec3f, by: f32) -> vec3f {
    let grey = dot(color, vec3f(1.0 / 3.0));
    return saturate(grey + (color - grey) * by);
}

// xterm's 6 x 6 x 6 cube has the levels 0, 95, 135 ... 255, and its 24 greys are 8, 18 ... 238.
fn nearest_of_256(color: vec3f) -> u32 {
    let bytes = color * 255.0;
    let steps = select(max(round((bytes - 55.0) / 40.0), vec3f(1.0)), vec3f(), bytes < vec3f(47.5));
    let cube = select(55.0 + 40.0 * steps, vec3f(), steps == vec3f());
    let grey_step = clamp(round((dot(bytes, vec3f(1.0 / 3.0)) - 8.0) / 10.0), 0.0, 23.0);
    let grey = vec3f(8.0 + 10.0 * grey_step);
    if squared(grey - bytes) < squared(cube - bytes) {
        return cell_color(grey / 255.0, 232u + u32(grey_step));
    }
    return cell_color(cube / 255.0, 16u + u32(dot(steps, vec3f(36.0, 6.0, 1.0))));
}

fn ansi_16(index: u32) -> vec3f {
    let channels = vec3f((vec3u(index) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    var bytes = channels * select(205.0, 255.0, index >= 8u);
    bytes = select(bytes, vec3f(0.0, 0.0, 238.0), index == 4u);
    bytes = select(bytes, vec3f(229.0), index == 7u);
    bytes = select(bytes, vec3f(127.0), index == 8u);
    return select(bytes, vec3f(92.0, 92.0, 255.0), index == 12u) / 255.0;
}

fn nearest_of_16(color: vec3f) -> u32 {
    var best = 0u;
    var least = squared(color);
    for (var index = 1u; index < 16u; index++) {
        let error = squared(ansi_16(index) - color);
        best = select(best, index, error < least);
        least = min(least, error);
    }
    return cell_color(ansi_16(best), best);
}

fn nearest_color(wanted: vec3f) -> u32 {
    let color = saturate(wanted);
    if COLORS == ANSI_256 {
        return nearest_of_256(saturated(color, max(2.4 - 2.4 * max(color.r, max(color.g, color.b)), 1.0)));
    }
    if COLORS == ANSI_16 {
        return nearest_of_16(saturated(color, 2.5));
    }
    return cell_color(color, 0u);
}
