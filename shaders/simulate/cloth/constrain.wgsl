// Bend, shear and stretch, by Gauss-Seidel. An invocation takes a patch of 4 x 4 points, and keeps it in registers.
//
// Two tilings, half a patch apart, hold every constraint but one shear in eight. So a substep takes two dispatches,
// where colouring the constraints would take twelve, and a point is read and written twice instead of twelve times.
#import simulate/cloth/sheet

// Its first texel along each side, in `x`.
#binding var<uniform> tiling: vec4u;
#input predicted: rgba32uint
#binding var next_predicted: texture_storage_2d<rgba32uint, write>;

// A row or a column of a patch: the x, y and z of its four points, and what each is.
alias Line = mat4x4f;

fn positions_of(line: Line) -> mat3x4f {
    return mat3x4f(line[0], line[1], line[2]);
}

fn inverse_masses(line: Line) -> vec4f {
    return max(line[3] - PINNED, vec4f());
}

fn moved(line: Line, direction: mat3x4f, by: vec4f) -> Line {
    let share = by * inverse_masses(line);
    return Line(line[0] + direction[0] * share, line[1] + direction[1] * share, line[2] + direction[2] * share, line[3]);
}

// Keeps each point of one line `rest` from its mate in the other. A constraint with a point in the border does nothing.
fn keep_apart(a: ptr<function, Line>, b: ptr<function, Line>, rest: f32, compliance: vec4f) {
    let apart = positions_of(*b) - positions_of(*a);
    let squared = apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
    let strain = 1.0 - rest * inverseSqrt(max(squared, vec4f(1e-4 * rest * rest)));
    let weight = inverse_masses(*a) + inverse_masses(*b) + compliance + 1e-6;
    let lambda = select(vec4f(), strain / weight, min((*a)[3], (*b)[3]) > vec4f());
    *a = moved(*a, apart, lambda);
    *b = moved(*b, apart, -lambda);
}

// The constraint is the second difference, whose square is the bending energy of a sheet that does not stretch:
// Bergou and others, "A Quadratic Bending Model for Inextensible Surfaces".
fn straighten(a: ptr<function, Line>, b: ptr<function, Line>, c: ptr<function, Line>, compliance: f32) {
    let curve = positions_of(*a) + positions_of(*c) - 2.0 * positions_of(*b);
    let weight = inverse_masses(*a) + 4.0 * inverse_masses(*b) + inverse_masses(*c) + compliance + 1e-6;
    let lambda = select(vec4f(), 1.0 / weight, min((*a)[3], (*c)[3]) > vec4f());
    *a = moved(*a, curve, -lambda);
    *b = moved(*b, curve, 2.0 * lambda);
    *c = moved(*c, curve, -lambda);
}

// Keeps each point of `a` from the next along `b`.
fn keep_diagonals(a: ptr<function, Line>, b: ptr<function, Line>, compliance: vec4f) {
    let was = *b;
    var next = Line(was[0].yzwx, was[1].yzwx, was[2].yzwx, vec4f(was[3].yzw, 0.0));
    keep_apart(a, &next, length(cloth.spacing), compliance);
    *b = Line(next[0].wxyz, next[1].wxyz, next[2].wxyz, was[3]);
}

fn shear(a: ptr<function, Line>, b: ptr<function, Line>, compliance: vec4f) {
    keep_diagonals(a, b, compliance);
    keep_diagonals(b, a, compliance);
}

// Bend and stretch from each of four lines to the next. What is in both tilings is half as stiff in each.
fn along(a: ptr<function, Line>, b: ptr<function, Line>, c: ptr<function, Line>, d: ptr<function, Line>, spacing: f32, stretch: f32, bend: f32) {
    straighten(a, b, c, bend);
    straighten(b, c, d, bend);
    keep_apart(a, b, spacing, vec4f(2.0 * stretch));
    keep_apart(c, d, spacing, vec4f(2.0 * stretch));
    keep_apart(b, c, spacing, vec4f(stretch));
}

// Rows become columns, and columns rows.
fn flip(a: ptr<function, Line>, b: ptr<function, Line>, c: ptr<function, Line>, d: ptr<function, Line>) {
    let x = transpose(mat4x4f((*a)[0], (*b)[0], (*c)[0], (*d)[0]));
    let y = transpose(mat4x4f((*a)[1], (*b)[1], (*c)[1], (*d)[1]));
    let z = transpose(mat4x4f((*a)[2], (*b)[2], (*c)[2], (*d)[2]));
    let w = transpose(mat4x4f((*a)[3], (*b)[3], (*c)[3], (*d)[3]));
    *a = Line(x[0], y[0], z[0], w[0]);
    *b = Line(x[1], y[1], z[1], w[1]);
    *c = Line(x[2], y[2], z[2], w[2]);
    *d = Line(x[3], y[3], z[3], w[3]);
}

fn load_row(first: vec2u) -> Line {
    return transpose(mat4x4f(
        floats(read_predicted(first)),
        floats(read_predicted(first + vec2u(1u, 0u))),
        floats(read_predicted(first + vec2u(2u, 0u))),
        floats(read_predicted(first + vec2u(3u, 0u))),
    ));
}

fn store_column(first: vec2u, column: Line) {
    let points = transpose(column);
    textureStore(next_predicted, first, bitcast<vec4u>(points[0]));
    textureStore(next_predicted, first + vec2u(0u, 1u), bitcast<vec4u>(points[1]));
    textureStore(next_predicted, first + vec2u(0u, 2u), bitcast<vec4u>(points[2]));
    textureStore(next_predicted, first + vec2u(0u, 3u), bitcast<vec4u>(points[3]));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let patches = (cloth.size + CLOTH_BORDER - tiling.x + 3u) / 4u;
    let index = swizzled_workgroup(invocation) * WORKGROUP_SIZE + invocation.index;
    if index >= patches.x * patches.y {
        return;
    }
    let first = 4u * vec2u(index % patches.x, index / patches.x) + tiling.x;
    var a = load_row(first);
    var b = load_row(first + vec2u(0u, 1u));
    var c = load_row(first + vec2u(0u, 2u));
    var d = load_row(first + vec2u(0u, 3u));

    shear(&a, &b, cloth.shear * vec4f(2.0, 1.0, 2.0, 1.0));
    shear(&c, &d, cloth.shear * vec4f(2.0, 1.0, 2.0, 1.0));
    shear(&b, &c, vec4f(cloth.shear));
    along(&a, &b, &c, &d, cloth.spacing.y, cloth.stretch.y, cloth.bend.y);
    flip(&a, &b, &c, &d);
    along(&a, &b, &c, &d, cloth.spacing.x, cloth.stretch.x, cloth.bend.x);

    store_column(first, a);
    store_column(first + vec2u(1u, 0u), b);
    store_column(first + vec2u(2u, 0u), c);
    store_column(first + vec2u(3u, 0u), d);
}
