// Cuts a tile out of the picture for each browser tab, where its icon sits, and stamps those that have changed.
// An invocation takes one pixel of one tile.
#import color
#import invocation

@group(0) @binding(0) var<uniform> cuts: Cuts;
@group(0) @binding(1) var picture: texture_storage_2d<rgba8unorm, read>;
// The pixels of each tile in turn, as the last frame left them. Then for each, the stamp of the frame that last changed it.
@group(0) @binding(2) var<storage, read_write> tiles: array<atomic<u32>>;

// Lengths are in the picture's pixels.
struct Cuts {
    // The top left of the first tile, and the way to the next across and down.
    first: vec2f,
    pitch: vec2f,
    count: vec2u,
    picture_size: vec2u,
    side: f32,
    // The pixels along a side of a tile.
    detail: u32,
    stamp: u32,
}

// The mean light within a box. Past the picture's edge, the edge goes on.
fn mean_within(low: vec2f, high: vec2f) -> vec3f {
    var sum = vec3f();
    for (var y = floor(low.y); y < high.y; y += 1.0) {
        for (var x = floor(low.x); x < high.x; x += 1.0) {
            let corner = vec2f(x, y);
            let shared_part = min(corner + 1.0, high) - max(corner, low);
            let color = textureLoad(picture, min(vec2u(corner), cuts.picture_size - 1u));
            sum += linear_from_srgb(color.rgb * color.a) * (shared_part.x * shared_part.y);
        }
    }
    return sum / ((high.x - low.x) * (high.y - low.y));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let size = cuts.count * cuts.detail;
    let item = item_of(invocation, size);
    if any(item >= size) {
        return;
    }
    let tile = item / cuts.detail;
    let within = item % cuts.detail;
    let step = cuts.side / f32(cuts.detail);
    let low = cuts.first + vec2f(tile) * cuts.pitch + vec2f(within) * step;
    let color = pack_bytes(vec4f(srgb_from_linear(mean_within(low, low + step)), 1.0));

    let index = tile.y * cuts.count.x + tile.x;
    if atomicExchange(&tiles[(index * cuts.detail + within.y) * cuts.detail + within.x], color) != color {
        atomicStore(&tiles[size.x * size.y + index], cuts.stamp);
    }
}
