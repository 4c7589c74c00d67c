// The nearest colour that a terminal has. COLORS says which it has.
#expect COLORS: u32
#expect IS_PICTURE: bool
#import cells/cell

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
fn cube_levels(steps: vec3f) -> vec3f {
    return select(55.0 + 40.0 * steps, vec3f(), steps == vec3f());
}

fn cube_index(steps: vec3f) -> f32 {
    return 16.0 + dot(steps, vec3f(36.0, 6.0, 1.0));
}

fn nearest_of_256(color: vec3f) -> u32 {
    let bytes = color * 255.0;
    let steps = select(max(round((bytes - 55.0) / 40.0), vec3f(1.0)), vec3f(), bytes < vec3f(47.5));
    let cube = cube_levels(steps);
    let grey_step = clamp(round((dot(bytes, vec3f(1.0 / 3.0)) - 8.0) / 10.0), 0.0, 23.0);
    let grey = vec3f(8.0 + 10.0 * grey_step);
    let is_grey = squared(grey - bytes) < squared(cube - bytes);
    let index = select(cube_index(steps), 232.0 + grey_step, is_grey);
    return cell_color(select(cube, grey, is_grey) / 255.0, rounded(index));
}

// A colour's hue and chroma, as Oklab's a and b, with squares and their roots for its powers.
fn opponents(color: vec3f) -> vec2f {
    let cones = (color * color) * mat3x3f(0.4122, 0.5363, 0.0515, 0.2119, 0.6807, 0.1074, 0.0883, 0.2817, 0.63);
    return sqrt(cones) * mat2x3f(1.978, -2.4286, 0.4506, 0.0259, 0.7828, -0.8087);
}

// How much more a change of hue counts than one of the same size in RGB.
const HUE_WEIGHT = 90.0;

fn hue_error(a: vec2f, b: vec2f) -> f32 {
    return 2.0 * (sqrt(dot(a, a) * dot(b, b)) - dot(a, b));
}

// The nearest in RGB is often of another hue: yellow for clay, or olive for brown. This weighs a grey and the
// eight colours of the cube that are round `color` by that too, against the hue of `like`.
fn nearest_of_256_like(color: vec3f, like: vec3f) -> u32 {
    let hue = opponents(like);
    let low = clamp(floor((color * 255.0 - 55.0) / 40.0), vec3f(), vec3f(4.0));
    var best = nearest_of_256(vec3f(dot(color, vec3f(1.0 / 3.0))));
    var least = squared(cell_rgb(best) - color);
    // A grey needs no search. This also keeps the loop from being unrolled, which takes 16 more registers.
    for (var corner = 8u * u32(least < 1e-4); corner < 8u; corner++) {
        let steps = low + vec3f((vec3u(corner) & vec3u(4u, 2u, 1u)) != vec3u());
        let cube = cube_levels(steps) / 255.0;
        let error = squared(cube - color) + HUE_WEIGHT * hue_error(opponents(cube), hue);
        best = select(best, cell_color(cube, rounded(cube_index(steps))), error < least);
        least = min(least, error);
    }
    return best;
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
