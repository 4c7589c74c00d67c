// The flow before the pressure acts: the velocities through a cell's low faces, and then how full the cell is.
#import simulate/fluid/grid

#input flow: rgba32uint

fn flow_at(cell: u32) -> vec4f {
    return bitcast<vec4f>(read_flow(texel_of(cell)));
}

// The fill of the neighbours across a cell's low faces.
fn fills_below(cell: u32) -> vec3f {
    let below = cell - fluid.strides;
    return vec3f(flow_at(below.x).w, flow_at(below.y).w, flow_at(below.z).w);
}

// The share of the way from a liquid cell's centre to an empty one's that is under the surface, where the pressure is zero.
// Gibou and others' ghost fluid method. Without it, a surface would not feel a slope of less than a cell.
fn wet_share(liquid: vec3f, empty: vec3f) -> vec3f {
    return clamp((liquid - SURFACE_FILL) / max(liquid - empty, vec3f(1e-6)), vec3f(0.02), vec3f(1.0));
}
