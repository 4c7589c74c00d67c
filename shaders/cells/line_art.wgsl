// ASCII art from ink. A cell that a line crosses gets a character that runs the same way, and any other one as dense as it is.
#expect PIXELS_X, PIXELS_Y, FIRST_EXTRA, COLORS: u32
#import cells/glyphs
#import drawing/density

// Code points.
const QUOTE = 34u;
const APOSTROPHE = 39u;
const OPENING = 40u;
const CLOSING = 41u;
const HYPHEN = 45u;
const STOP = 46u;
const SLASH = 47u;
const BACKSLASH = 92u;
const UNDERSCORE = 95u;
const LETTER_O = 111u;
const BAR = 124u;

fn ascii(code: u32) -> u32 {
    return select(FIRST_EXTRA + code - 33u, SPACE, code == 32u);
}

// No character of these can be taken for a line. With no colour to set the lines apart, the tones have to be faint.
fn by_density(density: f32) -> u32 {
    // " ..::;+o#@", and "    ..:o@@".
    var full = array(32u, 46u, 46u, 58u, 58u, 59u, 43u, 111u, 35u, 64u);
    var faint = array(32u, 32u, 32u, 32u, 46u, 46u, 58u, 111u, 64u, 64u);
    let step = rounded(saturate(density) * 9.0);
    return ascii(select(full[step], faint[step], COLORS == NO_COLOR));
}

// The moments of a cell's pixels that are on lines, in widths of the cell from its middle.
struct LineMoments {
    count: f32,
    mean: vec2f,
    // The variances along x and y, and the covariance.
    spread: vec3f,
    // The covariance of x with the square of y, which is positive in a "(".
    bend: f32,
    color: vec3f,
}

fn line_moments(position: vec2u) -> LineMoments {
    var count = 0.0;
    var sum = vec2f();
    var squares = vec3f();
    var cubes = 0.0;
    var color = vec3f();
    for (var index = 0u; index < PIXELS; index++) {
        let pixel = pixel_at(position, index);
        let weight = f32(is_on_line(pixel.a));
        let at = (vec2f(vec2i(vec2u(index % PIXELS_X, index / PIXELS_X))) + 0.5 - vec2f(vec2u(PIXELS_X, PIXELS_Y)) / 2.0) / f32(PIXELS_X);
        count += weight;
        sum += weight * at;
        squares += weight * at.xyx * at.xyy;
        cubes += weight * at.x * at.y * at.y;
        color += weight * pixel.rgb;
    }
    let share = 1.0 / max(count, 1.0);
    let mean = sum * share;
    let spread = squares * share - mean.xyx * mean.xyy;
    return LineMoments(count, mean, spread, (cubes - mean.x * squares.y) * share - 2.0 * mean.y * spread.z, color * share);
}

// The character for a line, or else NO_GLYPH.
fn line_glyph(line: LineMoments) -> u32 {
    // Twice the angle of the principal axis, as a vector. It is short where the pixels run no one way.
    let axis = vec2f(line.spread.x - line.spread.y, 2.0 * line.spread.z);
    let size = line.spread.x + line.spread.y;
    let way = axis / max(length(axis), 1e-6);
    let height = -line.mean.y;
    // A line that straddles two cells goes to the one that has more of it.
    if line.count < 0.4 * f32(select(PIXELS_Y, PIXELS_X, way.x > -0.5)) {
        return NO_GLYPH;
    }
    if length(axis) < 0.25 * size && line.count > 0.2 * f32(PIXELS) {
        return ascii(LETTER_O);
    }
    if way.x > 0.3 {
        let low = select(select(UNDERSCORE, STOP, height > -0.55), HYPHEN, height > -0.3);
        return ascii(select(low, select(APOSTROPHE, QUOTE, way.x > 0.8), height > 0.3));
    }
    // A short piece only clips a corner.
    if size < 0.13 && abs(height) > 0.4 {
        return ascii(select(STOP, APOSTROPHE, height > 0.0));
    }
    let upright = select(BAR, select(CLOSING, OPENING, line.bend > 0.0), abs(line.bend) > 0.025);
    return ascii(select(select(SLASH, BACKSLASH, way.y > 0.0), upright, way.x < -0.88));
}
