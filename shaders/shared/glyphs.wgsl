// A cell's pixels, and the table of the glyphs that may stand for them.
//
// A cell is PIXELS_X by PIXELS_Y pixels. The set cuts it into PARTS_X by PARTS_Y parts, and glyph n
// inks the parts whose bits are set in n. EXTRAS other glyphs follow, from FIRST_EXTRA.
//
// A row of the table has 16 glyphs: a texel for each pixel, with a byte of coverage for each glyph;
// four texels of their mean coverage; and four of its variance, summed over the pixels.
#import packet
#import words

const PIXELS = PIXELS_X * PIXELS_Y;
const PARTS = PARTS_X * PARTS_Y;
const SPACE = 0u;

fn pixel_at(place: vec2u, index: u32) -> vec3f {
    let within = vec2u(index % PIXELS_X, index / PIXELS_X);
    return textureLoad(picture, place * vec2u(PIXELS_X, PIXELS_Y) + within).rgb;
}

// A part's mean colour. Parts that the set lacks are `absent`.
fn part_at(place: vec2u, part: u32, absent: vec3f) -> vec3f {
    if part >= PARTS {
        return absent;
    }
    let parts = max(vec2u(PARTS_X, PARTS_Y), vec2u(1u));
    let size = vec2u(PIXELS_X, PIXELS_Y) / parts;
    let corner = vec2u(part % parts.x, part / parts.x) * size;
    var sum = vec3f();
    var index = 0u;
    loop {
        sum += pixel_at(place, (corner.y + index / size.x) * PIXELS_X + corner.x + index % size.x);
        index++;
        if index >= size.x * size.y {
            break;
        }
    }
    return sum / f32(size.x * size.y);
}

// Four parts, from `first` on.
fn parts_at(place: vec2u, first: u32, absent: vec3f) -> Vec3x4 {
    return gather(
        part_at(place, first, absent),
        part_at(place, first + 1u, absent),
        part_at(place, first + 2u, absent),
        part_at(place, first + 3u, absent),
    );
}

// A cell of the picture.
struct Block {
    place: vec2u,
    mean: vec3f,
    // The colours of parts 0 to 3 and 4 to 7, less the mean.
    low: Vec3x4,
    high: Vec3x4,
}

fn load_block(place: vec2u) -> Block {
    var mean = vec3f();
    for (var index = 0u; index < PIXELS; index++) {
        mean += pixel_at(place, index) / f32(PIXELS);
    }
    return Block(place, mean, parts_at(place, 0u, mean) - splat(mean), parts_at(place, 4u, mean) - splat(mean));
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

// All that least squares needs to know of a glyph over a block.
struct Fit {
    glyph: u32,
    coverage: f32,
    variance: f32,
    // The sum over the pixels of the glyph's coverage times their difference from the mean.
    covariance: vec3f,
}

fn fit_glyph(block: Block, glyph: u32) -> Fit {
    var covariance = vec3f();
    for (var index = 0u; index < PIXELS; index++) {
        let four = unpack_bytes(word_of(table(glyph / 16u, index), glyph / 4u));
        covariance += dot(four, lane_of(glyph)) * (pixel_at(block.place, index) - block.mean);
    }
    let first = glyph & ~3u;
    return Fit(glyph, dot(mean_coverages(first), lane_of(glyph)), dot(variances(first), lane_of(glyph)), covariance);
}
