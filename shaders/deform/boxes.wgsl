// The boxes of deformed triangles.
#import deform/tasks
#import shared/bvh

struct Box {
    low: vec3f,
    high: vec3f,
}

const NO_BOX = Box(vec3f(1e30), vec3f(-1e30));

fn joined(a: Box, b: Box) -> Box {
    return Box(min(a.low, b.low), max(a.high, b.high));
}

fn around_leaf(mesh: DeformParams, first: u32, count: u32) -> Box {
    var box = NO_BOX;
    for (var vertex = 0u; vertex < 3u * count; vertex++) {
        let position = xyz(deformed[first + vertex / 3u * mesh.stride + vertex % 3u]);
        box = joined(box, Box(position, position));
    }
    return box;
}

// Where the copy of a node or of a leaf's first triangle is in `deformed`.
fn copy_of(mesh: DeformParams, node_ref: u32) -> u32 {
    return mesh.copy + address_of(node_ref) - mesh.rest;
}

// Node references into the mesh at rest, made to refer to its copy.
fn relocated(mesh: DeformParams, node_refs: vec4u) -> vec4u {
    return select(node_refs - mesh.rest + mesh.address, node_refs, node_refs == vec4u(NONE));
}
