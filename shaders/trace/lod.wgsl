// LOD selection. It goes by position alone, so that shadow rays meet the same triangles as view rays do.
#expect VIEWPOINTS: bool
#import shared/bvh
#import shared/math
#import shared/records
#import shared/vec3x4
#import shared/view

// The size of a detail that cannot be made out, at these distances from the eye and from the other viewpoints.
fn tolerated_error(from_eye: f32, from_viewpoints: vec4f) -> f32 {
    var error = view.lod_tolerance * (from_eye + view.apex);
#if VIEWPOINTS
    let errors = view.viewpoint_errors + view.viewpoint_tolerances * max(from_viewpoints - view.viewpoint_radii, vec4f());
    error = min(error, -highest(-errors));
#endif
    return error;
}

fn tolerated_error_at(position: vec3f) -> f32 {
    let offsets = view.viewpoints - splat(position);
    return tolerated_error(distance(position, view.eye), sqrt(dot4(offsets, offsets)));
}

fn distances_to(bounds: PackedBox, points: Vec3x4) -> vec4f {
    let offsets = points - splat(bounds.center);
    let outside = Vec3x4(abs(offsets[0]), abs(offsets[1]), abs(offsets[2])) - splat(half_size(bounds));
    let gaps = Vec3x4(max(outside[0], vec4f()), max(outside[1], vec4f()), max(outside[2], vec4f()));
    return sqrt(dot4(gaps, gaps));
}

// The node reference of the coarsest LOD of a chunk that looks the same.
fn select_lod(instance: Instance, address: u32) -> u32 {
    let group = load_lod_group(address);
    let matrix = object_from_world(instance);
    let from_eye = distances_to(group.bounds, splat(matrix * (view.eye - instance.position))).x;
    let from_viewpoints = distances_to(group.bounds, (view.viewpoints - splat(instance.position)) * transpose(matrix));
    // Where an object is stretched, so are its cells.
    let scales = vec3f(length(matrix[0]), length(matrix[1]), length(matrix[2]));
    let allowed = tolerated_error(from_eye / largest(scales), from_viewpoints / largest(scales)) * -largest(-scales);
    let is_smooth = vec4u(0u, 1u, 2u, 3u) < vec4u(group.smooth_lods);
    let errors = group.first_cell * select(vec4f(1.0, 2.0, 4.0, 8.0), vec4f(0.5, 1.0, 2.0, 4.0), is_smooth);
    let level = dot(vec4u(errors < vec4f(allowed)), vec4u(1u));
    return select(word_of(group.lods, level - 1u), group.full, level == 0u);
}
