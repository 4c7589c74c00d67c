// What the cloth's kernels share. They work in metres, from an origin that stays near the cloth.
//
// The method is XPBD with one iteration in each substep: Macklin and others, "Small Steps in Physics Simulation".
// A cloth is a grid of points, and each of its tables has a texel for each, within a border of empty ones.
#import shared/invocation

#binding var<uniform> cloth: ClothParams;

const CLOTH_BORDER = 2u;
const CLOTH_SUBSTEPS = 8u;
const MOST_PINS = 16u;
const CLOTH_STEP = 1.0 / 60.0;
const CLOTH_SUBSTEP = CLOTH_STEP / f32(CLOTH_SUBSTEPS);

// What the fourth word of a predicted position says of its point. In the border it is 0.
const PINNED = 1.0;
const FREE = 2.0;

struct ClothPin {
    // The rows of the transform from where the cloth starts to where the pin has it when the step ends.
    rows: mat3x4f,
    // The texels at two corners of those that it holds.
    first: vec2u,
    last: vec2u,
}

struct ClothParams {
    size: vec2u,
    spacing: vec2f,
    // XPBD's alpha, over the squared substep and in units of a point's inverse mass: across, and down.
    stretch: vec2f,
    bend: vec2f,
    gravity: vec3f,
    shear: f32,
    wind: vec3f,
    gusts: f32,
    // Of the waves that make the gusts, at the origin.
    phases: vec3f,
    // The air's pressure at a speed of 1, over the cloth's mass for each area.
    drag: f32,
    // From the last step's origin to this one's.
    shift: vec3f,
    friction: f32,
    // The box that it stays in.
    low: vec3f,
    // How far a point stays from a solid.
    thickness: f32,
    high: vec3f,
    // How far it stays from other parts of the cloth. It is 0 if they do not collide.
    diameter: f32,
    // A tether's length, over the distance at rest.
    slack: f32,
    pin_count: u32,
    // The side of a cell of the spatial hash, and the number of its slots less 1.
    cell_size: f32,
    slot_mask: u32,
    pins: array<ClothPin, MOST_PINS>,
}

// The point that an invocation takes, which may be past the last.
fn texel_of(invocation: Invocation) -> vec2u {
    return item_of(invocation, cloth.size) + CLOTH_BORDER;
}

fn is_point(texel: vec2u) -> bool {
    return all(texel < cloth.size + CLOTH_BORDER);
}

// The nearest point to a texel.
fn within_cloth(texel: vec2u) -> vec2u {
    return clamp(texel, vec2u(CLOTH_BORDER), cloth.size + CLOTH_BORDER - 1u);
}

// In 20 bits, and never 0.
fn pack_texel(texel: vec2u) -> u32 {
    return texel.x | (texel.y << 10u);
}

fn unpack_texel(packed: u32) -> vec2u {
    return vec2u(packed, packed >> 10u) & vec2u(1023u);
}

fn distance_at_rest(a: vec2u, b: vec2u) -> f32 {
    return length(vec2f(vec2i(a) - vec2i(b)) * cloth.spacing);
}

fn floats(texel: vec4u) -> vec4f {
    return bitcast<vec4f>(texel);
}

fn words(position: vec3f, last: f32) -> vec4u {
    return bitcast<vec4u>(vec4f(position, last));
}
