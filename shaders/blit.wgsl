// Draws the flat sprites on the canvas. An invocation takes a packet of pixels. Each goes through the
// marks that touch its tile from front to back, until nothing more can show.
#import art/draw
#import invocation
#import packet

@group(0) @binding(0) var<uniform> bins: Bins;
@group(0) @binding(1) var heap: texture_storage_2d<rgba32uint, read>;
// sRGB, multiplied by its alpha.
@group(0) @binding(2) var canvas: texture_storage_2d<rgba8unorm, write>;

// One tile is the eight packets that lavapipe runs together.
const TILE_SIDE = 8u;

struct Bins {
    // What is behind every mark.
    background: vec4f,
    size: vec2u,
    // The address of a Tile for each tile, row by row.
    tiles: u32,
    tiles_across: u32,
}

// The addresses of a tile's marks are the heap's words from `first` up to `end`.
struct Tile {
    first: u32,
    end: u32,
}

fn word_at(index: u32) -> u32 {
    let four = fetch(index / 4u);
    let two = select(four.xy, four.zw, (index & 2u) != 0u);
    return select(two.x, two.y, (index & 1u) != 0u);
}

fn draw_pixel(tile: Tile, pixel: vec2u) -> vec4f {
    var color = vec4f();
    var index = tile.first;
    loop {
        color += (1.0 - color.a) * draw_mark(word_at(index), vec2f(vec2i(pixel)) + 0.5);
        index++;
        if index >= tile.end || color.a > OPAQUE {
            break;
        }
    }
    return color + (1.0 - color.a) * bins.background;
}

fn fill_quad(corner: vec2u) {
    textureStore(canvas, lane_pixel(corner, 0u), bins.background);
    textureStore(canvas, lane_pixel(corner, 1u), bins.background);
    textureStore(canvas, lane_pixel(corner, 2u), bins.background);
    textureStore(canvas, lane_pixel(corner, 3u), bins.background);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, bins.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= bins.size) {
        return;
    }
    let texel = fetch(bins.tiles + corner.y / TILE_SIDE * bins.tiles_across + corner.x / TILE_SIDE);
    let tile = Tile(texel.x, texel.y);
    if tile.first == tile.end {
        // On lavapipe, this takes 0.4 of the time that the loop would.
        fill_quad(corner);
        fill_quad(lower_corner(corner));
        return;
    }
    var lane = 0u;
    loop {
        textureStore(canvas, lane_pixel(corner, lane), draw_pixel(tile, lane_pixel(corner, lane)));
        lane++;
        if lane == PACKET_LANES {
            break;
        }
    }
}
