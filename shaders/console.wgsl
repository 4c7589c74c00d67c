// The console ray caster's look, in place of `light`: lights pick each cell's glyph, and hardly touch its colour.
// An invocation takes one packet, and each of its pixels is a cell.
#import invocation
#import loop_limit
#import sample
#import shadow
#import view

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> slice: Slice;
@group(0) @binding(2) var heap: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(3) var places: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(4) var looks: texture_storage_2d<rgba32uint, read>;
// The tint and the brightness so far, between one batch and the next.
@group(0) @binding(5) var<storage, read_write> sums: array<vec4f>;
@group(0) @binding(6) var picture: texture_storage_2d<rgba8unorm, write>;

// The console's colours 1 to 7, and the bright ones 8 above them.
const DIM = array(0x9e3c3bu, 0x3b9e3bu, 0xa39f3au, 0x3a3aa3u, 0xa33a92u, 0x3a9ba3u, 0xd9d9d9u);
const BRIGHT = array(0xff0000u, 0x00ff00u, 0xe6ff00u, 0x0000ffu, 0xff00e9u, 0x96fffbu, 0xffffffu);
const BRIGHT_YELLOW = 0x96fffbu;

struct Gathered {
    tint: Vec3x4,
    brightness: vec4f,
}

fn rays_to(light: Light, receivers: Receivers) -> Quad {
    return shadow_rays(light, receivers, way_to(light, receivers.position), vec4f(), receivers.exists & (receivers.finished < vec4f(1.0)));
}

// There is no cosine, and no ambient light.
fn gathered(before: Gathered, light: Light, receivers: Receivers, hits: QuadHits) -> Gathered {
    let arriving = FULL * largest(light.power) * falloff(light, way_to(light, receivers.position), 1e-6);
    let brightness = select(vec4f(), arriving, unblocked(hits));
    let tint = scale4(splat(unpack_bytes(light.tint).rgb), vec4f(brightness > vec4f(2.0)));
    return Gathered(before.tint + tint, before.brightness + brightness);
}

// A plain surface brightens in two steps.
fn brightened(color: vec3f, brightness: f32) -> vec3f {
    var word = pack_bytes(vec4f(color, 0.0));
    var dim = DIM;
    var bright = BRIGHT;
    for (var index = 0u; index < 7u; index++) {
        word = select(word, bright[index], word == dim[index] && brightness > 5.0);
    }
    return unpack_bytes(select(word, BRIGHT_YELLOW, brightness > 9.0)).rgb;
}

fn cell_color(sample: Sample, sum: vec4f) -> vec4f {
    let brightness = select(min(sum.a, FULL), FULL, sample.kind == ALWAYS_BRIGHT);
    let color = select(sample.color, brightened(sample.color, brightness), sample.kind == PLAIN);
    return select(vec4f(color + sum.rgb + sample.added, alpha_from_brightness(brightness)), vec4f(), sample.kind == BLANK);
}

fn store(pixel: vec2u, added: vec4f) {
    let sum = added + select(sums[tile_index(pixel)], vec4f(), slice.is_first_batch != 0u);
    sums[tile_index(pixel)] = sum;
    textureStore(picture, slice.origin + pixel, cell_color(unpack_sample(textureLoad(looks, pixel)), sum));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, slice.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= slice.size) {
        return;
    }
    let upper = load_receivers(corner);
    let lower = load_receivers(lower_corner(corner));
    var above: Gathered;
    var below: Gathered;
    for (var address = slice.lights.x; address < slice.lights.y; address += LIGHT_TEXELS) {
        let light = load_light(address);
        let packet = Packet(rays_to(light, upper), rays_to(light, lower));
        let hits = trace(packet, select(view.root, NONE, light.casts_shadows == 0u), no_hits(packet));
        above = gathered(above, light, upper, hits.upper);
        below = gathered(below, light, lower, hits.lower);
    }
    for (var lane = 0u; lane < PACKET_LANES; lane++) {
        let sum = vec4f(pick_vector(above.tint, below.tint, lane), pick_float(above.brightness, below.brightness, lane));
        store(lane_pixel(corner, lane), sum);
    }
    check_loop_limit();
}
