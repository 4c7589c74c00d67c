// Painting a cell through the glyph atlas.
#import cells/cell

// For each glyph, a byte of coverage for each pixel of a cell.
#binding var<storage, read> atlas: array<u32>;

fn coverage_of(cell: Cell, cell_size: vec2u, within: vec2u) -> f32 {
    let byte = (cell.glyph * cell_size.y + within.y) * cell_size.x + within.x;
    return f32((atlas[byte / 4u] >> (byte % 4u * 8u)) & 0xffu) / 255.0;
}

fn paint_cell(cell: Cell, cell_size: vec2u, within: vec2u) -> vec3f {
    return mix(cell_rgb(cell.bg), cell_rgb(cell.fg), coverage_of(cell, cell_size, within));
}
