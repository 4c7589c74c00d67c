// What stays the same through a frame, and the part of the frame in hand.
//
// Kernels measure positions from the eye, so that a scene far from the origin keeps its precision.

struct View {
    eye: vec3f,
    // The link to the top of the BVH.
    root: u32,
    // The ray through the picture's top left corner, and its change from one pixel to the next.
    corner: vec3f,
    exposure: f32,
    per_column: vec3f,
    // Halvings of a surface's light per unit of distance.
    fog: f32,
    per_row: vec3f,
    stars: f32,
    ambient_above: vec3f,
    // The distances that the depth view shows as white and as nearly black.
    nearest: f32,
    ambient_below: vec3f,
    farthest: f32,
    zenith: vec3f,
    // The address of the sky's six textures, or NONE.
    sky_faces: u32,
    horizon: vec3f,
    // Light too faint to be worth a shadow ray.
    negligible_light: f32,
    ground: vec3f,
    samples: u32,
    // Unless it is 0, each pixel's look gives way to a report: its packet's steps, and what it hit.
    report: u32,
    // The link to the top of another BVH, of the billboards that rays pass through.
    blended_root: u32,
    // The share of a pixel's width that a texture is averaged over.
    sharpness: f32,
    // The largest cell to which a mesh may be simplified, one unit from the eye.
    coarsest_cell: f32,
    sky_opacity: f32,
    // Whether the picture's colours are to be multiplied by its alpha, as cells take them.
    premultiplies: u32,
}

// A `report` whose rays stop at vistas.
const PICK = 2u;

// A frame is traced a tile and a sample at a time, and a tile is lit a few lights at a time.
struct Slice {
    origin: vec2u,
    size: vec2u,
    // Where the rays cross their pixels, from 0 to 1.
    jitter: vec2f,
    // The addresses of the first light, and of the end of the last.
    lights: vec2u,
    sample_index: u32,
    counts_rays: u32,
    is_first_batch: u32,
    is_last_batch: u32,
    // Under a loop limit, a batch takes rounds. A packet stops for this one once it is past both counts.
    round: u32,
    shadows_a_round: u32,
    steps_a_round: u32,
}

// The direction, not of unit length, of the ray through a pixel of the tile.
fn view_direction(pixel: vec2u) -> vec3f {
    let at = vec2f(slice.origin + pixel) + slice.jitter;
    return view.corner + at.x * view.per_column + at.y * view.per_row;
}

// Where a pixel of the tile is in a buffer.
fn tile_index(pixel: vec2u) -> u32 {
    return pixel.y * slice.size.x + pixel.x;
}
