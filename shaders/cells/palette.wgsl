// The nearest colour that a terminal has. COLORS says which it has.
#expect COLORS: u32
#expect IS_PICTURE: bool
#import cells/cell
#import shared/math
#import shared/vec3x4

const TRUE_COLOR = 0u;
const ANSI_256 = 1u;
const ANSI_16 = 2u;
const NO_COLOR = 3u;

fn cell_color(rgb: vec3f, index: u32) -> u32 {
    return pack_bytes(vec4f(rgb, 0.0)) | (index << 24u);
}

// A palette has few dim colours, and its greys are near everything. Where dither cannot make up for that,
// boosting the saturation first keeps a night sky blue.
fn boost_saturation(color: vec3f) -> vec3f {
    let by = select(max(2.4 - 2.4 * max(color.r, max(color.g, color.b)), 1.0), 2.0, COLORS == ANSI_16);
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
    let is_grey = squared(grey - bytes) < squared(cube - bytes);
    let index = select(16.0 + dot(steps, vec3f(36.0, 6.0, 1.0)), 232.0 + grey_step, is_grey);
    return cell_color(select(cube, grey, is_grey) / 255.0, rounded(index));
}

// The hue and the chroma of four colours, as Oklab's a and b, with squares and their roots for its powers.
fn opponents(colors: Vec3x4) -> mat2x4f {
    let linear = Vec3x4(colors[0] * colors[0], colors[1] * colors[1], colors[2] * colors[2]);
    let cones = linear * mat3x3f(0.4122, 0.5363, 0.0515, 0.2119, 0.6807, 0.1074, 0.0883, 0.2817, 0.63);
    return Vec3x4(sqrt(cones[0]), sqrt(cones[1]), sqrt(cones[2])) * mat2x3f(1.978, -2.4286, 0.4506, 0.0259, 0.7828, -0.8087);
}

// How much more a change of hue counts than one of the same size in RGB.
const HUE_WEIGHT = 90.0;

fn hue_errors(colors: Vec3x4, hue: vec2f) -> vec4f {
    let ab = opponents(colors);
    return 2.0 * (sqrt(ab[0] * ab[0] + ab[1] * ab[1]) * length(hue) - ab * hue);
}

// The nearest in RGB is often of another hue: yellow for clay, or olive for brown. This weighs a grey and the
// eight colours of the cube that are round `color` by that too, against the hue of `like`.
fn nearest_of_256_like(color: vec3f, like: vec3f) -> u32 {
    let hue = transpose(opponents(splat(like)))[0];
    let low = clamp(floor((color * 255.0 - 55.0) / 40.0), vec3f(), vec3f(4.0));
    let grey = nearest_of_256(vec3f(dot(color, vec3f(1.0 / 3.0))));
    var best = grey;
    var least = squared(cell_rgb(grey) - color);
    for (var red = 0.0; red < 2.0; red += 1.0) {
        let steps = splat(low) + Vec3x4(vec4f(red), vec4f(0.0, 0.0, 1.0, 1.0), vec4f(0.0, 1.0, 0.0, 1.0));
        let cube = Vec3x4(cube_levels(steps[0]), cube_levels(steps[1]), cube_levels(steps[2]));
        let misses = cube - splat(color);
        let errors = dot4(misses, misses) + HUE_WEIGHT * hue_errors(cube, hue);
        let lane = vec4f(vec4u(highest_lane(-errors)) == vec4u(0u, 1u, 2u, 3u));
        let nearest = cell_color(lane * cube, 16u + rounded(dot(lane * steps, vec3f(36.0, 6.0, 1.0))));
        best = select(best, nearest, dot(lane, errors) < least);
        least = min(least, dot(lane, errors));
    }
    return best;
}

fn cube_levels(steps: vec4f) -> vec4f {
    return select(55.0 + 40.0 * steps, vec4f(), steps == vec4f()) / 255.0;
}

fn ansi_16(index: u32) -> vec3f {
    let channels = vec3f((vec3u(index) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    var bytes = channels * select(205.0, 255.0, index >= 8u);
    bytes = select(bytes, vec3f(0.0, 0.0, 238.0), index == 4u);
    bytes = select(bytes, vec3f(229.0), index == 7u);
    bytes = select(bytes, vec3f(127.0), index == 8u);
    return select(bytes, vec3f(92.0, 92.0, 255.0), index == 12u) / 255.0;
}

fn nearer(color: vec3f, one: u32, index: u32) -> u32 {
    return select(one, cell_color(ansi_16(index), index), squared(ansi_16(index) - color) < squared(cell_rgb(one) - color));
}

// The 16 are nearly the corners of two cubes, and two greys.
fn nearest_of_16(color: vec3f) -> u32 {
    let dim = dot(vec3u(color > vec3f(0.402)), vec3u(1u, 2u, 4u));
    let bright = 8u + dot(vec3u(color > vec3f(0.5)), vec3u(1u, 2u, 4u));
    return nearer(color, nearer(color, nearer(color, nearer(color, cell_color(ansi_16(dim), dim), bright), 7u), 8u), 12u);
}

// The nearest colour that has a short code.
fn indexed_color(wanted: vec3f) -> u32 {
    return indexed_color_like(wanted, wanted);
}

fn indexed_color_like(wanted: vec3f, like: vec3f) -> u32 {
    // A photograph is judged by its likeness, and its grain mixes hues.
    if COLORS == ANSI_256 && !IS_PICTURE {
        return nearest_of_256_like(saturate(wanted), saturate(like));
    }
    if COLORS == ANSI_16 {
        return nearest_of_16(saturate(wanted));
    }
    return nearest_of_256(saturate(wanted));
}

// The colour for a glyph on black.
fn ink_color(wanted: vec3f) -> u32 {
    let color = saturate(wanted);
    if COLORS == TRUE_COLOR {
        return cell_color(color, 0u);
    }
    return indexed_color(boost_saturation(color));
}

// The bytes that select a colour, with the separator after them.
fn color_bytes(color: u32) -> f32 {
    let bytes = bytes_of(color);
    let digits = 1.0 + vec4f(bytes >= vec4i(10)) + vec4f(bytes >= vec4i(100));
    let usual = select(8.0 + digits.r + digits.g + digits.b, 6.0 + digits.a, bytes.a >= 16);
    return select(usual, 3.0, COLORS == ANSI_16 || color == DEFAULT_COLOR);
}
