// The noise that users' shaders may call. Its features are one unit across, and it holds up to four million units out.
#import shared/bits
#import shared/hash

// Three numbers from 0 to 1, for the unit cube that a point is in.
fn hash_of_cube(point: vec3f) -> vec3f {
    return hash3(rounded3(floor(point)));
}

struct Noise {
    value: f32,
    // The derivative of the value along each axis.
    slope: vec3f,
}

// Interpolates from `a` to `b` along one axis. Each has a slope and a value. The weight is Perlin's quintic.
fn faded(a: vec4f, b: vec4f, within: vec3f, axis: vec3f) -> vec4f {
    let t = dot(within, axis);
    let weight = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let rate = 30.0 * t * t * (t - 1.0) * (t - 1.0);
    return mix(a, b, weight) + vec4f(axis * (rate * (b.w - a.w)), 0.0);
}

// `offset` is from a point of the lattice.
fn lattice_term(point: vec3u, offset: vec3f, has_gradients: bool) -> vec4f {
    let random = hash3(point) * 2.0 - 1.0;
    return select(vec4f(vec3f(), random.x), vec4f(random, dot(random, offset)), has_gradients);
}

fn along_lattice_edge(start: vec3u, offset: vec3f, has_gradients: bool) -> vec4f {
    let x = vec3f(1.0, 0.0, 0.0);
    let far = lattice_term(start + vec3u(1u, 0u, 0u), offset - x, has_gradients);
    return faded(lattice_term(start, offset, has_gradients), far, offset, x);
}

fn across_lattice_face(start: vec3u, offset: vec3f, has_gradients: bool) -> vec4f {
    let y = vec3f(0.0, 1.0, 0.0);
    let far = along_lattice_edge(start + vec3u(0u, 1u, 0u), offset - y, has_gradients);
    return faded(along_lattice_edge(start, offset, has_gradients), far, offset, y);
}

fn lattice_noise(point: vec3f, has_gradients: bool) -> vec4f {
    let start = rounded3(floor(point));
    let offset = point - floor(point);
    let z = vec3f(0.0, 0.0, 1.0);
    let far = across_lattice_face(start + vec3u(0u, 0u, 1u), offset - z, has_gradients);
    return faded(across_lattice_face(start, offset, has_gradients), far, offset, z);
}

// From -1 to 1.
fn value_noise(point: vec3f) -> Noise {
    let noise = lattice_noise(point, false);
    return Noise(noise.w, noise.xyz);
}

// Perlin's noise, from about -1 to 1.
fn gradient_noise(point: vec3f) -> Noise {
    let noise = lattice_noise(point, true) * 1.5;
    return Noise(noise.w, noise.xyz);
}

// Up to eight octaves of gradient noise, each twice as fine and half as strong as the last. A fraction fades the finest in.
fn fbm(point: vec3f, octaves: f32) -> Noise {
    // A rotation, so that the octaves' lattices do not line up.
    let turn = mat3x3f(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
    var octave_from_point = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    var strength = 0.75;
    var sum = Noise();
    for (var octave = 0.0; octave < 8.0; octave += 1.0) {
        if octave >= octaves {
            break;
        }
        let noise = gradient_noise(octave_from_point * point + octave * 0.37);
        let weight = strength * min(octaves - octave, 1.0);
        sum.value += noise.value * weight;
        sum.slope += noise.slope * octave_from_point * weight;
        octave_from_point = turn * octave_from_point * 2.0;
        strength *= 0.5;
    }
    return sum;
}

// Worley's noise. Each unit cube has one seed, and a cell is the space that is nearest to a seed.
struct CellularNoise {
    // The distances to the nearest seed and to the next. They are equal on a cell's border.
    nearest: f32,
    second: f32,
    // From the point to the nearest seed.
    offset: vec3f,
    // Three numbers from 0 to 1 that belong to the cell.
    random: vec3f,
}

fn cellular_noise(point: vec3f) -> CellularNoise {
    let middle = floor(point);
    var squares = vec2f(16.0);
    var nearest = vec3f();
    var own_cube = vec3f();
    for (var index = 0.0; index < 27.0; index += 1.0) {
        let digits = floor((index + 0.5) / vec3f(1.0, 3.0, 9.0));
        let step = digits - 3.0 * vec3f(digits.yz, 0.0) - 1.0;
        let offset = step + hash_of_cube(middle + step) - (point - middle);
        let square = dot(offset, offset);
        nearest = select(nearest, offset, square < squares.x);
        own_cube = select(own_cube, middle + step, square < squares.x);
        squares = vec2f(min(squares.x, square), min(squares.y, max(squares.x, square)));
    }
    // Other numbers than those that place the seed.
    return CellularNoise(sqrt(squares.x), sqrt(squares.y), nearest, hash_of_cube(own_cube.yzx + 1000.0));
}
