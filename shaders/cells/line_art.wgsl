// ASCII art from ink. A cell that a line crosses gets a character that runs the same way, and any other one as dense as it is.
#expect PIXELS_X, PIXELS_Y, FIRST_EXTRA: u32
#import cells/glyphs
#import shared/ink

// Code points.
const QUOTE = 34u;
const APOSTROPHE = 39u;
const HYPHEN = 45u;
const STOP = 46u;
const SLASH = 47u;
const BACKSLASH = 92u;
const UNDERSCORE = 95u;
const BAR = 124u;

// The fewest pixels of a cell that make a line.
const SHORTEST_LINE = 2.5;

fn ascii(code: u32) -> u32 {
    return select(FIRST_EXTRA + code - 33u, SPACE, code == 32u);
}

// " .:;+*o#%@". None of these can be taken for a line.
fn by_density(density: f32) -> u32 {
    var ramp = array(32u, 46u, 58u, 59u, 43u, 42u, 111u, 35u, 37u, 64u);
    return ascii(ramp[rounded(saturate(density) * 9.0)]);
}

// The moments of a cell's pixels that are on lines, in widths of the cell from its middle.
struct LineMoments {
    count: f32,
    mean: vec2f,
    // The variances along x and y, and the covariance.
    spread: vec3f,
}

fn line_moments(position: vec2u) -> LineMoments {
    var count = 0.0;
    var sum = vec2f();
    var squares = vec3f();
    for (var index = 0u; index < PIXELS; index++) {
        let weight = f32(is_on_line(pixel_at(position, index).a));
        let at = (vec2f(vec2i(vec2u(index % PIXELS_X, index / PIXELS_X))) + 0.5 - vec2f(vec2u(PIXELS_X, PIXELS_Y)) / 2.0) / f32(PIXELS_X);
        count += weight;
        sum += weight * at;
        squares += weight * at.xyx * at.xyy;
    }
    let mean = sum / max(count, 1.0);
    return LineMoments(count, mean, squares / max(count, 1.0) - mean.xyx * mean.xyy);
}

fn line_art(pixels: CellPixels) -> u32 {
    let line = line_moments(pixels.position);
    // Twice the angle of the principal axis, as a vector. It is short where the pixels run no one way.
    let axis = vec2f(line.spread.x - line.spread.y, 2.0 * line.spread.z);
    let size = line.spread.x + line.spread.y;
    if line.count < SHORTEST_LINE || length(axis) < 0.35 * size {
        return by_density(pixels.alpha);
    }
    let way = normalize(axis);
    let height = -line.mean.y;
    if way.x > 0.3 {
        let low = select(select(UNDERSCORE, STOP, height > -0.55), HYPHEN, height > -0.3);
        return ascii(select(low, select(APOSTROPHE, QUOTE, way.x > 0.8), height > 0.3));
    }
    // A short piece only clips a corner.
    if size < 0.13 && abs(height) > 0.4 {
        return ascii(select(STOP, APOSTROPHE, height > 0.0));
    }
    return ascii(select(select(SLASH, BACKSLASH, way.y > 0.0), BAR, way.x < -0.85));
}
