// The nearest point of a mesh. A plane here is a normal, and then a point's distance in front of it.
#import shared/math

// BVHs in depth-first order, which need no stack. A node is two texels: its box's low corner with the address of what
// follows its subtree, and its high corner with a count of triangles. A leaf's triangles come next, in three texels each.
#binding var<storage, read> collision_meshes: array<vec4u>;

// For a point that is `offset` from the nearest of a surface. One that is on it goes up.
fn plane_along(offset: vec3f) -> vec4f {
    let distance = length(offset);
    return vec4f(select(vec3f(0.0, 1.0, 0.0), offset / max(distance, 1e-18), distance > 1e-18), distance);
}

// Whether a plane's nearest point is on or behind a known plane that faces much the same way. The seams of a flat floor
// would otherwise trip what slides over them.
fn is_hidden(plane: vec4f, known: mat2x4f) -> bool {
    let cosines = vec4f(plane.xyz, 0.0) * known;
    let distances = vec2f(known[0].w, known[1].w);
    return any((cosines > vec2f(0.1)) & (distances - plane.w * cosines <= 0.02 * abs(distances)));
}

fn nearest_on_edge(a: vec3f, b: vec3f) -> vec3f {
    let edge = b - a;
    return a + edge * saturate(-dot(a, edge) / max(dot(edge, edge), 1e-30));
}

fn shorter(a: vec3f, b: vec3f) -> vec3f {
    return select(a, b, dot(b, b) < dot(a, a));
}

// The point of a triangle that is nearest to the origin.
fn nearest_on_triangle(a: vec3f, b: vec3f, c: vec3f) -> vec3f {
    let normal = cross(b - a, c - a);
    let area = dot(normal, normal);
    let is_over = area > 1e-30 && all(normal * mat3x3f(cross(a, b - a), cross(b, c - b), cross(c, a - c)) >= vec3f());
    let on_edge = shorter(nearest_on_edge(a, b), shorter(nearest_on_edge(b, c), nearest_on_edge(c, a)));
    return select(on_edge, normal * (dot(normal, a) / max(area, 1e-30)), is_over);
}

fn collision_point(address: u32) -> vec3f {
    return bitcast<vec3f>(collision_meshes[address].xyz);
}

// Of the triangles that are `within` a distance and not hidden. `point` is measured from the mesh's origin.
fn mesh_plane(root: u32, axes: mat3x3f, point: vec3f, within: f32, known: mat2x4f) -> vec4f {
    let mesh_from_world = inverse(axes);
    let local = mesh_from_world * point;
    let rows = transpose(mesh_from_world);
    let scales = vec3f(length(rows[0]), length(rows[1]), length(rows[2]));

    var nearest = vec4f(vec3f(), within);
    var address = root;
    let end = collision_meshes[root].w;
    while address < end {
        let low = collision_meshes[address];
        let high = collision_meshes[address + 1u];
        let reach = scales * nearest.w;
        let is_near = all(local + reach >= bitcast<vec3f>(low.xyz)) && all(local - reach <= bitcast<vec3f>(high.xyz));
        address = select(low.w, address + 2u, is_near);
        for (var left = select(0u, high.w, is_near); left > 0u; left--) {
            let a = axes * (collision_point(address) - local);
            let b = axes * (collision_point(address + 1u) - local);
            let c = axes * (collision_point(address + 2u) - local);
            let plane = plane_along(-nearest_on_triangle(a, b, c));
            nearest = select(nearest, plane, plane.w < nearest.w && !is_hidden(plane, known));
            address += 3u;
        }
    }
    return nearest;
}
