// LOD selection. It goes by the distance from the eye, so that shadow rays meet the same triangles as view rays do.
#import shared/bvh
#import shared/math
#import shared/records
#import shared/view

// The node reference of the coarsest LOD of a chunk that looks the same.
fn select_lod(instance: Instance, address: u32) -> u32 {
    let group = load_lod_group(address);
    let matrix = object_from_world(instance);
    let eye = matrix * (view.eye - instance.position);
    let distance = length(max(abs(eye - group.bounds.center) - half_size(group.bounds), vec3f()));
    // Where an object is stretched, so are its cells.
    let scales = vec3f(length(matrix[0]), length(matrix[1]), length(matrix[2]));
    let allowed = view.lod_tolerance * (distance + view.apex * largest(scales)) * -largest(-scales) / largest(scales);
    let level = dot(vec4u(group.first_cell * vec4f(1.0, 2.0, 4.0, 8.0) < vec4f(allowed)), vec4u(1u));
    return select(word_of(group.lods, level - 1u), group.full, level == 0u);
}
