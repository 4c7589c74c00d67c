// A cell's pixels, and the table of the glyphs that may stand for them.
//
// A cell is PIXELS_X by PIXELS_Y pixels. The set cuts it into PARTS_X by PARTS_Y parts, and glyph n
// inks the parts whose bits are set in n. EXTRAS other glyphs follow, from FIRST_EXTRA.
//
// A row of the table has 16 glyphs: a texel for each pixel, with a byte of coverage for each glyph;
// four texels of their mean coverage; and four of its variance.
#expect PIXELS_X, PIXELS_Y, PARTS_X, PARTS_Y, STYLE, FIRST_SHADE: u32
#expect IS_INKED: bool
#import cells/cell_fit
#import cells/grid
#import cells/palette
#import shared/bits

#input picture: rgba8unorm
#input glyph_table: rgba32uint

const PIXELS = PIXELS_X * PIXELS_Y;
// The parts across and down, where a set without any counts as one; and the pixels across and down a part.
const PART_GRID = max(vec2u(PARTS_X, PARTS_Y), vec2u(1u));
const PART_SIZE = vec2u(PIXELS_X, PIXELS_Y) / PART_GRID;

fn pixel_at(position: vec2u, index: u32) -> vec4f {
    let pixel = position * vec2u(PIXELS_X, PIXELS_Y) + vec2u(index % PIXELS_X, index / PIXELS_X);
    let color = read_picture(rounded2(floor((vec2f(vec2i(pixel)) + 0.5) * grid.picture_scale)));
    // Saturation is added only where no dither or shade can carry a hue.
    let is_boosted = STYLE == SHAPES && !IS_INKED && IS_DITHER_COARSE && FIRST_SHADE == 0u;
    return select(color, vec4f(boost_saturation(color.rgb), color.a), is_boosted);
}

// A part's mean colour.
fn part_at(position: vec2u, part: u32) -> vec4f {
    let corner = vec2u(part % PART_GRID.x, part / PART_GRID.x) * PART_SIZE;
    var sum = vec4f();
    var index = 0u;
    loop {
        sum += pixel_at(position, (corner.y + index / PART_SIZE.x) * PIXELS_X + corner.x + index % PART_SIZE.x);
        index++;
        if index >= PART_SIZE.x * PART_SIZE.y {
            break;
        }
    }
    return sum / f32(PART_SIZE.x * PART_SIZE.y);
}

// The statistics of the pixels in one cell.
struct CellPixels {
    position: vec2u,
    // If the picture is ink, these are its colour and its density.
    mean: vec3f,
    alpha: f32,
    hash: u32,
    // The colours of parts 0 to 3 and 4 to 7, less the mean.
    low: Vec3x4,
    high: Vec3x4,
}

fn load_cell_pixels(position: vec2u) -> CellPixels {
    let lanes = vec4u(0u, 1u, 2u, 3u);
    var mean = vec4f();
    var hash = 0u;
    var low = Vec3x4();
    var high = Vec3x4();
    for (var index = 0u; index < PIXELS; index++) {
        let pixel = pixel_at(position, index);
        mean += select(pixel, vec4f(pixel.rgb, 1.0) * pixel.a, IS_INKED) / f32(PIXELS);
        hash = ((hash ^ (hash >> 15u)) + pack_bytes(pixel)) * 0x2c1b3c6du;
        let part = index / PIXELS_X / PART_SIZE.y * PART_GRID.x + index % PIXELS_X / PART_SIZE.x;
        low += scale4(splat(pixel.rgb), vec4f(lanes == vec4u(part)));
        high += scale4(splat(pixel.rgb), vec4f(lanes + 4u == vec4u(part)));
    }
    let share = 1.0 / f32(PART_SIZE.x * PART_SIZE.y);
    low = scale4(low * share - splat(mean.rgb), vec4f(lanes < vec4u(PARTS)));
    high = scale4(high * share - splat(mean.rgb), vec4f(lanes + 4u < vec4u(PARTS)));
    return CellPixels(position, mean.rgb / select(1.0, max(mean.a, 1e-4), IS_INKED), mean.a, hash, low, high);
}

// What a glyph's shape has to follow at a pixel: its difference from the cell's mean.
fn detail_at(pixels: CellPixels, index: u32) -> vec3f {
    let pixel = pixel_at(pixels.position, index);
    return select(pixel.rgb - pixels.mean, vec3f(pixel.a - pixels.alpha), IS_INKED);
}

fn table(row: u32, column: u32) -> vec4u {
    return read_glyph_table(vec2u(column, row));
}

// Each of these is for the four glyphs from `first`, a multiple of 4.
fn mean_coverages(first: u32) -> vec4f {
    return bitcast<vec4f>(table(first / 16u, PIXELS + first / 4u % 4u));
}

fn variances(first: u32) -> vec4f {
    return bitcast<vec4f>(table(first / 16u, PIXELS + 4u + first / 4u % 4u));
}

// The lane of a vector that an index falls on, as weights.
fn lane_of(index: u32) -> vec4f {
    return vec4f(vec4u(index % 4u) == vec4u(0u, 1u, 2u, 3u));
}

// One glyph, in every lane.
fn fit_glyph(pixels: CellPixels, glyph: u32) -> GlyphFits {
    var covariance = vec3f();
    for (var index = 0u; index < PIXELS; index++) {
        let four = unpack_bytes(word_of(table(glyph / 16u, index), glyph / 4u));
        covariance += dot(four, lane_of(glyph)) * detail_at(pixels, index);
    }
    let first = glyph & ~3u;
    let coverage = vec4f(dot(mean_coverages(first), lane_of(glyph)));
    return GlyphFits(vec4u(glyph), coverage, vec4f(dot(variances(first), lane_of(glyph))), splat(covariance / f32(PIXELS)));
}
