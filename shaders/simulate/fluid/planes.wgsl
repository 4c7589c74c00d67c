// The solids as the grid has them: for each cell, a normal and the distance of its centre from the nearest.
#import shared/bits
#import simulate/fluid/grid

#input planes: rgba32uint

fn plane_at(cell: u32) -> vec4f {
    return bitcast<vec4f>(read_planes(texel_of(cell)));
}

// The plane of the cell that a point is in, for points that are measured from the box's corner.
fn plane_near(point: vec3f) -> vec4f {
    let place = rounded3(clamp(floor(point), vec3f(), vec3f(vec3i(fluid.size)) - 1.0));
    let plane = plane_at(cell_at(place));
    return vec4f(plane.xyz, plane.w - dot(plane.xyz, vec3f(vec3i(place)) + 0.5));
}
