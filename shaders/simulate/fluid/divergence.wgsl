// Sets up the equations of each cell that is liquid. An invocation takes a cell.
#import simulate/fluid/equation
#import simulate/fluid/flow

#input boundaries: rgba32uint
#binding var equations: texture_storage_2d<rgba32uint, write>;
// The pressure, which starts from the last substep's, and the potential.
#binding var<storage, read_write> unknowns: array<vec2f>;

// The share of a cell's error in density that a substep takes out, and the largest error that counts.
const DENSITY_RATE = 0.5;
const LARGEST_EXCESS = 0.5;

// Keeps the pressure finite in a space that is full and closed.
const COMPLIANCE = 1e-5;

fn diagonal_terms(open: vec3f, fill: f32, neighbours: vec3f) -> vec3f {
    return open / select(wet_share(vec3f(fill), neighbours), vec3f(1.0), neighbours > vec3f(SURFACE_FILL));
}

fn borders_air(open: vec3f, neighbours: vec3f) -> bool {
    return any((open > vec3f()) & (neighbours <= vec3f(SURFACE_FILL)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let cell = cell_of(invocation);
    if cell >= fluid.end {
        return;
    }
    let own = flow_at(cell);
    let boundary = unpack_boundary(read_boundaries(texel_of(cell)));
    var equation: Equation;
    var pressure = 0.0;
    if own.w > SURFACE_FILL && total(boundary.low + boundary.high) > 0.0 {
        let above = cell + fluid.strides;
        let next = mat3x4f(flow_at(above.x), flow_at(above.y), flow_at(above.z));
        let low_fills = fills_below(cell);
        let high_fills = vec3f(next[0].w, next[1].w, next[2].w);
        let leaving = vec3f(next[0].x, next[1].y, next[2].z) + fluid.gravity;
        let divergence = dot(boundary.high, leaving) - dot(boundary.low, own.xyz + fluid.gravity) + boundary.flux;

        // Near the surface, a cell is short of particles because there are none beyond it.
        let is_at_surface = borders_air(boundary.low, low_fills) || borders_air(boundary.high, high_fills);
        let excess = clamp(own.w - 1.0, select(-LARGEST_EXCESS, 0.0, is_at_surface), LARGEST_EXCESS);

        let terms = diagonal_terms(boundary.low, own.w, low_fills) + diagonal_terms(boundary.high, own.w, high_fills);
        equation = Equation(
            vec2f(-divergence, DENSITY_RATE * excess * boundary.room), 1.0 / (dot(terms, metric()) + COMPLIANCE),
            boundary.low, boundary.high, any(min(boundary.low, boundary.high) < vec3f(0.5)),
        );
        pressure = unknowns[cell].x;
    }
    textureStore(equations, texel_of(cell), pack_equation(equation));
    unknowns[cell] = vec2f(pressure, 0.0);
}
