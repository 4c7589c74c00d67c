// The uniforms of the kernels that trace and shade: those of the frame, and those of the tile in hand.
//
// Kernels measure positions from the eye, so that a scene far from the origin keeps its precision.

#binding var<uniform> view: View;
#binding var<uniform> tile: TileParams;

struct View {
    eye: vec3f,
    // The node reference of the TLAS.
    root: u32,
    // The ray through the picture's top left corner, and its change from one pixel to the next. See `on_image_plane`.
    corner: vec3f,
    exposure: f32,
    per_column: vec3f,
    // Halvings of a surface's light per unit of distance.
    fog: f32,
    per_row: vec3f,
    stars: f32,
    ahead: vec3f,
    // How far behind the eye the rays meet: 0 in perspective. A pixel is as wide as `per_column` times its distance from there.
    apex: f32,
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
    // The cosine and the sine of the angle by which a panorama or the studio is turned, and a factor for its light.
    sky_turn: vec2f,
    sky_intensity: f32,
    // The address of the panorama's records, or NONE.
    panorama: u32,
    // NO_REPORT, COST_REPORT or PICK_REPORT.
    report: u32,
    // The node reference of a second TLAS, of the blended things that rays pass through.
    blended_root: u32,
    // The share of a pixel's width that a texture is filtered over.
    filter_width: f32,
    // The largest cell in which a mesh's LOD may have been clustered, one unit from the apex.
    lod_tolerance: f32,
    sky_opacity: f32,
    // Whether the picture is to have premultiplied alpha, as cells take it.
    premultiplies: u32,
    // In seconds, for users' shaders.
    time: f32,
    // Whether the eye is in a liquid, and the corners of the box that that fills, from the eye.
    is_submerged: u32,
    liquid_box: mat2x3f,
    // The colour that things fade into there, the light on it, and how fast they fade.
    liquid_color: vec3f,
    liquid_light: f32,
    liquid_extinction: vec3f,
    // One of those of `inspection/tints.wgsl`.
    tint: u32,
    // What lies farther from the eye than the offset, along the normal, is cut away.
    section_normal: vec3f,
    section_offset: f32,
    // From the eye. With a radius of 0 there is no grid.
    grid_center: vec3f,
    grid_radius: f32,
    // The X and Z, from the eye, of a point where two of its heavy lines cross.
    grid_crossing: vec2f,
    grid_spacing: f32,
    // In pixels, or 0 for no edges.
    edge_width: f32,
    // Four spheres in the world, from which rays start anew after a vista. For each, the error that a LOD may have
    // there, and by how much that grows with distance.
    viewpoints: mat3x4f,
    viewpoint_radii: vec4f,
    viewpoint_errors: vec4f,
    viewpoint_tolerances: vec4f,
}

// Ray differentials take parallel rays to spread by this angle over the picture's height, from an apex far behind.
const PARALLEL_SPREAD = 1e-6;

// With a report, `trace` writes a TraceReport for each pixel. For a pick, rays also stop at vistas.
const NO_REPORT = 0u;
const COST_REPORT = 1u;
const PICK_REPORT = 2u;

// A frame is traced a tile and a sample at a time, and a tile is lit a batch of lights at a time.
struct TileParams {
    origin: vec2u,
    size: vec2u,
    // Where the rays cross their pixels, from 0 to 1.
    jitter: vec2f,
    // The addresses of the batch's first light, and of the end of its last.
    first_light: u32,
    end_of_lights: u32,
    sample_index: u32,
    counts_rays: u32,
    // Whether no light has been added to this sample yet.
    is_first_dispatch: u32,
    is_last_batch: u32,
}

// Where the ray of a pixel of the tile crosses the picture, in pixels.
fn sample_position(pixel: vec2u) -> vec2f {
    return vec2f(tile.origin + pixel) + tile.jitter;
}

// A point of the picture, one unit ahead of the apex. In perspective it is measured from the eye, and so is its ray's
// direction. In an orthographic view it is measured from the picture's middle.
fn on_image_plane(at: vec2f) -> vec3f {
    return view.corner + at.x * view.per_column + at.y * view.per_row;
}

// Where a pixel of the tile is in a buffer.
fn tile_index(pixel: vec2u) -> u32 {
    return pixel.y * tile.size.x + pixel.x;
}
