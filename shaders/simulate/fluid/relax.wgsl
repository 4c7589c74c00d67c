// Half a sweep of red-black successive over-relaxation. An invocation takes a cell of one parity.
#import simulate/fluid/equation

#binding var<uniform> parity: u32;
#input equations: rgba32uint
#binding var<storage, read_write> unknowns: array<vec2f>;

// Far above what any depth makes. A solid that crushes the liquid could ask for more.
const LARGEST_PRESSURE = 256.0;

fn unknowns_at(cells: vec3u) -> mat3x2f {
    return mat3x2f(unknowns[cells.x], unknowns[cells.y], unknowns[cells.z]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let cell = min(fluid.strides.y + 2u * item_index(invocation) + parity, fluid.end);
    let equation = unpack_equation(read_equations(texel_of(cell)));
    if equation.inverse_diagonal == 0.0 {
        return;
    }
    let below = unknowns_at(cell - fluid.strides) * (equation.low * metric());
    let above = unknowns_at(cell + fluid.strides) * (equation.high * metric());
    let solved = (equation.right_sides + below + above) * equation.inverse_diagonal;
    let least = vec2f(select(-LARGEST_PRESSURE, 0.0, equation.only_pushes), -LARGEST_PRESSURE);
    let before = unknowns[cell];
    unknowns[cell] = clamp(before + (solved - before) * fluid.relaxation, least, vec2f(LARGEST_PRESSURE));
}
