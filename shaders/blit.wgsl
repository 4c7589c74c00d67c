// Draws the flat sprites on a canvas that has been cleared. Each pixel of a tile of 8 x 8 goes through the marks
// that touch the tile from front to back, until nothing more can show. A tile with none costs nothing.
//
// A workgroup takes a run of tiles, one after another: on lavapipe, starting an invocation costs as much as
// several pixels. All of it reads the same bins and marks, which from a buffer is one scalar load.
#import art/draw
#import invocation
#import loop_limit

@group(0) @binding(0) var<uniform> tiling: Tiling;
// For each tile that has marks, the index at which its entries start, and its corner as two halves of a word;
// then the index at which the last one's end; then the entries. An entry is the index of a mark.
@group(0) @binding(1) var<storage, read> bins: array<u32>;
@group(0) @binding(2) var<storage, read> marks: array<Mark>;
@group(0) @binding(3) var heap: texture_storage_2d<rgba32uint, read>;
// sRGB, multiplied by its alpha.
@group(0) @binding(4) var canvas: texture_storage_2d<rgba8unorm, write>;

const TILES_A_RUN = 8u;

struct Tiling {
    // What is in front of every mark, and what is behind them all.
    veil: vec4f,
    background: vec4f,
    tile_count: u32,
}

fn draw_pixel(tile: u32, pixel: vec2u) -> vec4f {
    var color = tiling.veil;
    var entry = bins[2u * tile];
    let end = bins[2u * tile + 2u];
    loop {
        color += (1.0 - color.a) * draw_mark(marks[bins[entry]], vec2f(vec2i(pixel)) + 0.5, vec2f());
        entry++;
        if entry == end || color.a > OPAQUE {
            break;
        }
    }
    return color + (1.0 - color.a) * tiling.background;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    var tile = block_of(invocation, 1u).y * TILES_A_RUN;
    let end = min(tile + TILES_A_RUN, tiling.tile_count);
    if tile >= end {
        return;
    }
    let within = within_block(invocation);
    loop {
        let corner = bins[2u * tile + 1u];
        let pixel = vec2u(corner & 0xffffu, corner >> 16u) + within;
        textureStore(canvas, pixel, draw_pixel(tile, pixel));
        tile++;
        if tile == end {
            break;
        }
    }
    check_loop_limit();
}
