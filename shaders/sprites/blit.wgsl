// Draws the flat sprites on a canvas that has been cleared. Each pixel of a tile of 8 x 8 composites the primitives
// that touch the tile from front to back, until it is opaque. A tile with none costs nothing.
//
// A workgroup takes several tiles, one after another: on lavapipe, starting an invocation costs as much as several
// pixels. All of it reads the same bins and primitives, which from a buffer is one scalar load.
#import shared/invocation
#import shared/loop_budget
#import sprites/draw

#binding var<uniform> params: BlitParams;
#binding var<storage, read> bins: array<Bin>;
// Indices into `primitives`.
#binding var<storage, read> entries: array<u32>;
#binding var<storage, read> primitives: array<SpritePrimitive>;
// Premultiplied sRGB.
#binding var canvas: texture_storage_2d<rgba8unorm, write>;

const TILES_PER_WORKGROUP = 8u;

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

fn draw_pixel(bin: Bin, pixel: vec2u) -> vec4f {
    var color = params.foreground;
    var entry = bin.first;
    loop {
        color += (1.0 - color.a) * draw_primitive(primitives[entries[entry]], vec2f(vec2i(pixel)) + 0.5, vec2f());
        entry++;
        if entry == bin.end || color.a > OPAQUE {
            break;
        }
    }
    return color + (1.0 - color.a) * params.background;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    var index = params.first_bin + block_of(invocation, 1u).y * TILES_PER_WORKGROUP;
    let end = min(index + TILES_PER_WORKGROUP, params.end_of_bins);
    if index >= end {
        return;
    }
    let within = within_block(invocation);
    loop {
        let bin = bins[index];
        textureStore(canvas, bin.corner + within, draw_pixel(bin, bin.corner + within));
        index++;
        if index == end {
            break;
        }
    }
    check_loop_limit();
}
