// Cuts the cells by the solids: Batty, Bertails and Bridson, "A Fast Variational Framework for Accurate Solid-Fluid
// Coupling". An invocation takes a cell.
#import simulate/fluid/boundary
#import simulate/fluid/planes

#input solid_velocities: rgba32uint
#binding var boundaries: texture_storage_2d<rgba32uint, write>;

struct Cut {
    open: f32,
    // What the solid carries through the rest of the face, along the axis.
    flux: f32,
    // The share of the neighbour that is not solid.
    room: f32,
}

// The face between a cell and its neighbour along `axis`. Both get the same numbers for it.
fn cut_face(cell: u32, neighbour: u32, axis: vec3f, is_wall: bool) -> Cut {
    let own = plane_at(cell);
    let other = plane_at(neighbour);
    let plane = 0.5 * (own + other);
    let normal = abs(plane.xyz);
    // A face that lies on a solid is closed.
    let clear = (plane.w - 0.1 * dot(normal, axis)) / max(dot(normal, 1.0 - axis), 0.2);
    let open = round(saturate(0.5 + clear) * 31.0) / 31.0;
    let is_nearer = own.w < other.w || (own.w == other.w && cell < neighbour);
    let velocity = bitcast<vec3f>(read_solid_velocities(texel_of(select(neighbour, cell, is_nearer))).xyz);
    // Beyond a wall is the cell's mirror image.
    let room = saturate(0.5 + select(other.w, own.w, is_wall));
    return Cut(select(open, 0.0, is_wall), select((1.0 - open) * dot(velocity, axis), 0.0, is_wall), room);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let cell = cell_of(invocation);
    let place = place_of(cell);
    if any(place >= fluid.size) {
        return;
    }
    var boundary = Boundary(vec3f(), vec3f(), 0.0, 0.0, place == vec3u(), place + 1u == fluid.size);
    for (var index = 0u; index < 3u; index++) {
        let is_axis = vec3u(index) == vec3u(0u, 1u, 2u);
        let axis = vec3f(is_axis);
        let stride = dot(vec3u(is_axis), fluid.strides);
        let low = cut_face(cell, cell - stride, axis, any(boundary.is_low_wall & is_axis));
        let high = cut_face(cell, cell + stride, axis, any(boundary.is_high_wall & is_axis));
        boundary.low += axis * low.open;
        boundary.high += axis * high.open;
        boundary.flux += high.flux - low.flux;
        boundary.room += (low.room + high.room) / 6.0;
    }
    textureStore(boundaries, texel_of(cell), pack_boundary(boundary));
}
