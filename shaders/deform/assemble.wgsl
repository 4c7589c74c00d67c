// Copies each triangle, with the vertices that `skin` has moved. An invocation takes a triangle.
#import deform/tasks

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let work = work_of(invocation);
    if !work.exists {
        return;
    }
    let mesh = work.mesh;
    let offset = mesh.first_triangle + work.item * mesh.stride;
    let vertices = mesh.skinned_vertices + fetch(mesh.indices + work.item).xyz;
    let is_flat = unpack_vertex(fetch(mesh.rest + offset)).normal == NO_NORMAL;
    // A mask that leaves a flat triangle without normals.
    let kept = select(vec4u(0xffffffffu), vec4u(vec3u(0xffffffffu), 0u), is_flat);
    deformed[mesh.copy + offset] = deformed[vertices.x] & kept;
    deformed[mesh.copy + offset + 1u] = deformed[vertices.y] & kept;
    deformed[mesh.copy + offset + 2u] = deformed[vertices.z] & kept;
    for (var texel = offset + 3u; texel < offset + mesh.stride; texel++) {
        deformed[mesh.copy + texel] = fetch(mesh.rest + texel);
    }
}
