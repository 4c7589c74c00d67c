// Draws a frame on a window's surface: the overlay, over the chosen cells or else over the picture itself.
#expect SRGB_SURFACE: bool
#import cells/atlas

#binding var<uniform> params: PresentParams;
// A cell with no glyph lets the frame through.
#binding var<storage, read> overlay: array<Cell>;
#binding var<storage, read> cells: array<Cell>;
#binding var picture: texture_2d<f32>;

struct PresentParams {
    grid_size: vec2u,
    cell_size: vec2u,
    // The picture's pixels to one of the window's.
    per_pixel: vec2f,
    has_cells: u32,
    is_colorless: u32,
}

// A full-screen triangle.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner, corner >> 1u) & vec2u(1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn color_at(point: vec2f) -> vec3f {
    // Floats are exact here, and lavapipe divides integers one lane at a time.
    let place = vec2u(point / vec2f(params.cell_size));
    let index = place.y * params.grid_size.x + place.x;
    var cell = Cell(NO_GLYPH, 0u, 0u);
    if all(place < params.grid_size) {
        cell = overlay[index];
        if cell.glyph == NO_GLYPH && params.has_cells != 0u {
            cell = cells[index];
            cell.fg = select(cell.fg, 0xffffffu, params.is_colorless != 0u);
        }
    }
    if cell.glyph != NO_GLYPH {
        return paint_cell(cell, params.cell_size, vec2u(point) - place * params.cell_size);
    }
    if params.has_cells != 0u {
        return vec3f();
    }
    let color = textureLoad(picture, vec2i(point * params.per_pixel), 0);
    return color.rgb * color.a;
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let srgb = color_at(position.xy);
    return vec4f(select(srgb, linear_from_srgb(srgb), SRGB_SURFACE), 1.0);
}
