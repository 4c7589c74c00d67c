// Adds gravity to each face, and takes off the pressure's gradient. An invocation takes a cell.
#import simulate/fluid/boundary
#import simulate/fluid/faces
#import simulate/fluid/flow

#input boundaries: rgba32uint
#binding var<storage, read> unknowns: array<vec2f>;
// The three faces, and then a bit for each that is open and has liquid on a side.
#binding var projected: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let cell = cell_of(invocation);
    if cell >= fluid.end {
        return;
    }
    let own = flow_at(cell);
    let fills = fills_below(cell);
    let fuller = max(fills, vec3f(own.w));
    let emptier = min(fills, vec3f(own.w));
    let is_wet = (unpack_boundary(read_boundaries(texel_of(cell))).low > vec3f()) & (fuller > vec3f(SURFACE_FILL));
    let spans = select(wet_share(fuller, emptier), vec3f(1.0), emptier > vec3f(SURFACE_FILL));

    var falls = mat2x3f();
    if any(is_wet) {
        let below = cell - fluid.strides;
        let here = unknowns[cell];
        falls = transpose(mat3x2f(unknowns[below.x] - here, unknowns[below.y] - here, unknowns[below.z] - here));
    }
    let scales = select(vec3f(), metric() / spans, is_wet);
    let faces = pack_faces(own.xyz + fluid.gravity + falls[0] * scales, falls[1] * scales);
    textureStore(projected, texel_of(cell), vec4u(faces, pack_three_bits(is_wet)));
}
