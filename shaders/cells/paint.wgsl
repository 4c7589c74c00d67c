// Paints cells to pixels through the glyph atlas, as a terminal would. An invocation takes a pixel.
#import cells/atlas
#import shared/invocation

#binding var<uniform> params: PaintParams;
#binding var<storage, read> cells: array<Cell>;
#binding var picture: texture_storage_2d<rgba8unorm, write>;

struct PaintParams {
    grid_size: vec2u,
    cell_size: vec2u,
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let size = params.grid_size * params.cell_size;
    let pixel = item_of(invocation, size);
    if any(pixel >= size) {
        return;
    }
    let place = pixel / params.cell_size;
    let cell = cells[place.y * params.grid_size.x + place.x];
    let within = pixel % params.cell_size;
    let on_clear = vec4f(cell_rgb(cell.fg), coverage_of(cell, params.cell_size, within));
    let clear = select(vec4f(), on_clear, on_clear.a > 0.0);
    textureStore(picture, pixel, select(vec4f(paint_cell(cell, params.cell_size, within), 1.0), clear, cell.bg == DEFAULT_COLOR));
}
