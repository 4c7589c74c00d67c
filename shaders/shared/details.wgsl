// How much of a mesh's detail is worth tracing. It goes by the distance from the eye, so that shadow rays meet the same
// triangles as view rays do.
#import heap
#import packet

// The link to the coarsest copy of a piece that looks the same.
fn link_to_detail(instance: Instance, address: u32) -> u32 {
    let details = load_details(address);
    let matrix = object_from_world(instance);
    let eye = matrix * (view.eye - instance.position);
    let distance = length(max(abs(eye - details.bounds.center) - half_size(details.bounds), vec3f()));
    // Where an object is stretched, so are its cells.
    let scales = vec3f(length(matrix[0]), length(matrix[1]), length(matrix[2]));
    let allowed = view.coarsest_cell * distance * -largest(-scales) / largest(scales);
    let level = dot(vec4u(details.first_cell * vec4f(1.0, 2.0, 4.0, 8.0) < vec4f(allowed)), vec4u(1u));
    return select(word_of(details.coarse, level - 1u), details.full, level == 0u);
}
