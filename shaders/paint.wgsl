// Paints cells to pixels through the glyph atlas, as a terminal would.
#import cell
#import invocation

@group(0) @binding(0) var<storage, read> cells: array<Cell>;
// For each glyph, a byte of coverage for each pixel of a cell.
@group(0) @binding(1) var<storage, read> atlas: array<u32>;
@group(0) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(3) var<uniform> canvas: Canvas;

struct Canvas {
    grid_size: vec2u,
    cell_size: vec2u,
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let size = canvas.grid_size * canvas.cell_size;
    let pixel = item_of(invocation, size);
    if any(pixel >= size) {
        return;
    }
    let place = pixel / canvas.cell_size;
    let within = pixel % canvas.cell_size;
    let cell = cells[place.y * canvas.grid_size.x + place.x];
    let byte = (cell.glyph * canvas.cell_size.y + within.y) * canvas.cell_size.x + within.x;
    let coverage = f32((atlas[byte / 4u] >> (byte % 4u * 8u)) & 0xffu) / 255.0;
    textureStore(picture, pixel, vec4f(mix(cell_rgb(cell.bg), cell_rgb(cell.fg), coverage), 1.0));
}
