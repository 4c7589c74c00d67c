// Tile downsampler. Box-filters the part of the picture under each browser tab's icon, and notes the tiles that changed.
// An invocation takes one pixel of one tile.
#import shared/color
#import shared/invocation

#binding var<uniform> params: DownsampleParams;
#input picture: rgba8unorm
// The pixels of each tile in turn, as the last frame left them.
#binding var<storage, read_write> tiles: array<u32>;
// For each tile, the number of the frame that last changed it.
#binding var<storage, read_write> changed_in: array<atomic<u32>>;

// Lengths are in the picture's pixels.
struct DownsampleParams {
    // The top left of the first tile, and the offset to the next across and down.
    first: vec2f,
    pitch: vec2f,
    count: vec2u,
    picture_size: vec2u,
    side: f32,
    // The pixels along a side of a tile.
    resolution: u32,
    frame_number: u32,
}

// The mean light within a box. Coordinates are clamped to the picture's edge.
fn mean_within(low: vec2f, high: vec2f) -> vec3f {
    var sum = vec3f();
    for (var y = floor(low.y); y < high.y; y += 1.0) {
        for (var x = floor(low.x); x < high.x; x += 1.0) {
            let corner = vec2f(x, y);
            let overlap = min(corner + 1.0, high) - max(corner, low);
            let color = read_picture(min(vec2u(corner), params.picture_size - 1u));
            sum += linear_from_srgb(color.rgb * color.a) * (overlap.x * overlap.y);
        }
    }
    return sum / ((high.x - low.x) * (high.y - low.y));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let size = params.count * params.resolution;
    let item = item_of(invocation, size);
    if any(item >= size) {
        return;
    }
    let tile = item / params.resolution;
    let within = item % params.resolution;
    let step = params.side / f32(params.resolution);
    let low = params.first + vec2f(tile) * params.pitch + vec2f(within) * step;
    let color = pack_bytes(vec4f(srgb_from_linear(mean_within(low, low + step)), 1.0));

    let index = tile.y * params.count.x + tile.x;
    let pixel = (index * params.resolution + within.y) * params.resolution + within.x;
    if tiles[pixel] != color {
        tiles[pixel] = color;
        atomicStore(&changed_in[index], params.frame_number);
    }
}
