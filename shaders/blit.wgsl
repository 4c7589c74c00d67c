// Draws the flat sprites on the canvas. An invocation takes one pixel, and goes through the marks that
// touch its tile from front to back, until nothing more can show.
#import art/draw
#import invocation

@group(0) @binding(0) var<uniform> bins: Bins;
@group(0) @binding(1) var heap: texture_storage_2d<rgba32uint, read>;
// sRGB, multiplied by its alpha.
@group(0) @binding(2) var canvas: texture_storage_2d<rgba8unorm, write>;

const TILE_SIDE = 8u;

struct Bins {
    // What is behind every mark.
    background: vec4f,
    size: vec2u,
    // The address of a Tile for each tile, row by row.
    tiles: u32,
    tiles_across: u32,
}

fn word_at(index: u32) -> u32 {
    let four = fetch(index / 4u);
    let two = select(four.xy, four.zw, (index & 2u) != 0u);
    return select(two.x, two.y, (index & 1u) != 0u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, bins.size);
    if any(pixel >= bins.size) {
        return;
    }
    let tile = fetch(bins.tiles + pixel.y / TILE_SIDE * bins.tiles_across + pixel.x / TILE_SIDE);
    var color = vec4f();
    var index = tile.x;
    if index < tile.y {
        loop {
            color += (1.0 - color.a) * draw_mark(word_at(index), vec2f(pixel) + 0.5);
            index++;
            if index >= tile.y || color.a > 0.998 {
                break;
            }
        }
    }
    textureStore(canvas, pixel, color + (1.0 - color.a) * bins.background);
}
