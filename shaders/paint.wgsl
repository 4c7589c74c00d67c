// Paints cells to pixels through the glyph atlas, as a terminal would.
#import atlas
#import invocation

@group(0) @binding(0) var<storage, read> cells: array<Cell>;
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
    let cell = cells[place.y * canvas.grid_size.x + place.x];
    textureStore(picture, pixel, vec4f(paint_cell(cell, canvas.cell_size, pixel % canvas.cell_size), 1.0));
}
