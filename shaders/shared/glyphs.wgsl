// A cell's pixels, and the table of the glyphs that may stand for them.
//
// A cell is PIXELS_X by PIXELS_Y pixels. The set cuts it into PARTS_X by PARTS_Y parts, and glyph n
// inks the parts whose bits are set in n. EXTRAS other glyphs follow, from FIRST_EXTRA.
//
// A row of the table has 16 glyphs: a texel for each pixel, with a byte of coverage for each glyph;
// four texels of their mean coverage; and four of its variance.
#import palette
#import site
#import words

const PIXELS = PIXELS_X * PIXELS_Y;
// The parts across and down, where a set without any counts as one; and the pixels across and down a part.
const PART_GRID = max(vec2u(PARTS_X, PARTS_Y), vec2u(1u));
const PART_SIZE = vec2u(PIXELS_X, PIXELS_Y) / PART_GRID;

fn pixel_at(place: vec2u, index: u32) -> vec4f {
    let pixel = place * vec2u(PIXELS_X, PIXELS_Y) + vec2u(index % PIXELS_X, index / PIXELS_X);
    let color = textureLoad(picture, rounded2(floor((vec2f(vec2i(pixel)) + 0.5) * grid.fineness)));
    // A picture, which alone has alpha, keeps its own hues wherever dither can carry them.
    let is_stretched = STYLE == SHAPES && (IS_DITHER_COARSE || (COLORS == ANSI_256 && !HAS_ALPHA));
    return select(color, vec4f(vivid(color.rgb), color.a), is_stretched);
}

// A part's mean colour.
fn part_at(place: vec2u, part: u32) -> vec4f {
    let corner = vec2u(part % PART_GRID.x, part / PART_GRID.x) * PART_SIZE;
    var sum = vec4f();
    var index = 0u;
    loop {
        sum += pixel_at(place, (corner.y + index / PART_SIZE.x) * PIXELS_X + corner.x + index % PART_SIZE.x);
        index++;
        if index >= PART_SIZE.x * PART_SIZE.y {
            break;
        }
    }
    return sum / f32(PART_SIZE.x * PART_SIZE.y);
}

// A cell of the picture.
struct Block {
    place: vec2u,
    mean: vec3f,
    alpha: f32,
    hash: u32,
    // The colours of parts 0 to 3 and 4 to 7, less the mean.
    low: Vec3x4,
    high: Vec3x4,
}

fn load_block(place: vec2u) -> Block {
    let lanes = vec4u(0u, 1u, 2u, 3u);
    var mean = vec4f();
    var hash = 0u;
    var low = Vec3x4();
    var high = Vec3x4();
    for (var index = 0u; index < PIXELS; index++) {
        let pixel = pixel_at(place, index);
        mean += pixel / f32(PIXELS);
        hash = ((hash ^ (hash >> 15u)) + pack_bytes(pixel)) * 0x2c1b3c6du;
        let part = index / PIXELS_X / PART_SIZE.y * PART_GRID.x + index % PIXELS_X / PART_SIZE.x;
        low += scale4(splat(pixel.rgb), vec4f(lanes == vec4u(part)));
        high += scale4(splat(pixel.rgb), vec4f(lanes + 4u == vec4u(part)));
    }
    let share = 1.0 / f32(PART_SIZE.x * PART_SIZE.y);
    low = scale4(low * share - splat(mean.rgb), vec4f(lanes < vec4u(PARTS)));
    high = scale4(high * share - splat(mean.rgb), vec4f(lanes + 4u < vec4u(PARTS)));
    return Block(place, mean.rgb, mean.a, hash, low, high);
}

fn table(row: u32, column: u32) -> vec4u {
    return textureLoad(glyph_table, vec2u(column, row));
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
fn fit_glyph(block: Block, glyph: u32) -> Fits {
    var covariance = vec3f();
    for (var index = 0u; index < PIXELS; index++) {
        let four = unpack_bytes(word_of(table(glyph / 16u, index), glyph / 4u));
        covariance += dot(four, lane_of(glyph)) * (pixel_at(block.place, index).rgb - block.mean);
    }
    let first = glyph & ~3u;
    let coverage = vec4f(dot(mean_coverages(first), lane_of(glyph)));
    return Fits(vec4u(glyph), coverage, vec4f(dot(variances(first), lane_of(glyph))), splat(covariance / f32(PIXELS)));
}
