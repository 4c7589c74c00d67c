// Draws a frame on a window's surface: the overlay, over the chosen cells or else over the picture itself.
#import atlas

@group(0) @binding(0) var<uniform> presentation: Presentation;
@group(0) @binding(1) var<storage, read> overlay: array<Cell>;
@group(0) @binding(2) var<storage, read> cells: array<Cell>;
@group(0) @binding(3) var<storage, read> atlas: array<u32>;
@group(0) @binding(4) var picture: texture_2d<f32>;

// The glyph of an overlay's cell that lets the frame through.
const SEE_THROUGH = UNKNOWN;

struct Presentation {
    grid_size: vec2u,
    cell_size: vec2u,
    // The picture's pixels to one of the window's.
    per_pixel: vec2f,
    has_cells: u32,
    is_colorless: u32,
}

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner, corner >> 1u) & vec2u(1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn color_at(point: vec2f) -> vec3f {
    // Floats are exact here, and lavapipe divides integers one lane at a time.
    let place = vec2u(point / vec2f(presentation.cell_size));
    let index = place.y * presentation.grid_size.x + place.x;
    var cell = Cell(SEE_THROUGH, 0u, 0u);
    if all(place < presentation.grid_size) {
        cell = overlay[index];
        if cell.glyph == SEE_THROUGH && presentation.has_cells != 0u {
            cell = cells[index];
            cell.fg = select(cell.fg, 0xffffffu, presentation.is_colorless != 0u);
        }
    }
    if cell.glyph != SEE_THROUGH {
        return paint_cell(cell, presentation.cell_size, vec2u(point) - place * presentation.cell_size);
    }
    if presentation.has_cells != 0u {
        return vec3f();
    }
    let color = textureLoad(picture, vec2i(point * presentation.per_pixel), 0);
    return color.rgb * color.a;
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let srgb = color_at(position.xy);
    return vec4f(select(srgb, linear_from_srgb(srgb), SRGB_SURFACE), 1.0);
}
