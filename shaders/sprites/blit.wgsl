// Draws the flat sprites on a canvas that has been cleared. Each pixel of a tile of 8 x 8 composites the primitives
// that touch the tile from front to back, until it is opaque. A tile with none costs nothing.
//
// A workgroup takes a tile at a time, and an invocation a quad of it: on lavapipe, loading a primitive costs as much as
// drawing a pixel. All of a workgroup reads the same bins and primitives, which from a buffer is one scalar load.
#expect ATLAS: bool
#import shared/invocation
#import shared/loop_budget
#import shared/packet
#import sprites/draw
#if ATLAS
#import sprites/atlas
#endif

#binding var<uniform> params: BlitParams;
#binding var<storage, read> bins: array<Bin>;
// Indices into `primitives`.
#binding var<storage, read> entries: array<u32>;
#binding var<storage, read> primitives: array<SpritePrimitive>;
// Premultiplied sRGB.
#binding var canvas: texture_storage_2d<rgba8unorm, write>;

const QUADS_IN_A_TILE = 16u;
// Few enough for old Mesa's loop limit, however many primitives each tile has.
const TILES_PER_WORKGROUP = 2u;

struct BlitParams {
    // Premultiplied: what is in front of every primitive, and what is behind them all.
    foreground: vec4f,
    background: vec4f,
    // The range of `bins` that this dispatch draws.
    first_bin: u32,
    end_of_bins: u32,
}

// A tile that has primitives.
struct Bin {
    // Its top left pixel.
    corner: vec2u,
    // Its range of `entries`.
    first: u32,
    end: u32,
}

// The colour of each pixel of a quad.
alias Quad = mat4x4f;

fn over(front: vec4f, back: vec4f) -> vec4f {
    return front + (1.0 - front.a) * back;
}

// A pixel that is opaque takes no more, however long the rest of its quad goes on.
fn add_behind(front: vec4f, back: vec4f) -> vec4f {
    return front + select(1.0 - front.a, 0.0, front.a > OPAQUE) * back;
}

// `point` is the middle of the quad's top left pixel.
fn draw_behind(front: Quad, primitive: SpritePrimitive, point: vec2f) -> Quad {
#if ATLAS
    if kind_of(primitive) == FROM_ATLAS {
        return Quad(
            add_behind(front[0], draw_from_atlas(primitive, point)),
            add_behind(front[1], draw_from_atlas(primitive, point + vec2f(1.0, 0.0))),
            add_behind(front[2], draw_from_atlas(primitive, point + vec2f(0.0, 1.0))),
            add_behind(front[3], draw_from_atlas(primitive, point + 1.0)),
        );
    }
#endif
    // A loop, so that the shapes are compiled once. The colours rotate, since an index would put them in memory.
    var quad = front;
    var lane = 0u;
    loop {
        let offset = vec2f(vec2i(lane_pixel(vec2u(), lane)));
        quad = Quad(quad[1], quad[2], quad[3], add_behind(quad[0], draw_primitive(primitive, point + offset, vec2f())));
        lane++;
        if lane == 4u {
            break;
        }
    }
    return quad;
}

fn draw_quad(bin: Bin, corner: vec2u) {
    var quad = Quad(params.foreground, params.foreground, params.foreground, params.foreground);
    var entry = bin.first;
    loop {
        quad = draw_behind(quad, primitives[entries[entry]], vec2f(vec2i(corner)) + 0.5);
        entry++;
        if entry == bin.end || all(transpose(quad)[3] > vec4f(OPAQUE)) {
            break;
        }
    }
    textureStore(canvas, lane_pixel(corner, 0u), over(quad[0], params.background));
    textureStore(canvas, lane_pixel(corner, 1u), over(quad[1], params.background));
    textureStore(canvas, lane_pixel(corner, 2u), over(quad[2], params.background));
    textureStore(canvas, lane_pixel(corner, 3u), over(quad[3], params.background));
}

@compute @workgroup_size(QUADS_IN_A_TILE)
fn main(invocation: Invocation) {
    var index = params.first_bin + block_of(invocation, 1u).y * TILES_PER_WORKGROUP;
    let end = min(index + TILES_PER_WORKGROUP, params.end_of_bins);
    if index >= end {
        return;
    }
    let within = 2u * within_block(invocation);
    loop {
        let bin = bins[index];
        draw_quad(bin, bin.corner + within);
        index++;
        if index == end {
            break;
        }
    }
    check_loop_limit();
}
