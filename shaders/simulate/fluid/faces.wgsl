// What the particles read from a face: its velocity, and a shift that evens out their density, in one word.
#import shared/bits
#import simulate/fluid/grid

const SHIFT_BITS = 14u;
const VELOCITY_STEPS = 32768.0;
const SHIFT_STEPS = 16384.0;
const LARGEST_SHIFT = 0.49;

fn pack_faces(velocities: vec3f, shifts: vec3f) -> vec3u {
    let velocity = rounded3(clamp(velocities, vec3f(-TOP_SPEED), vec3f(TOP_SPEED)) * VELOCITY_STEPS);
    let shift = rounded3(clamp(shifts, vec3f(-LARGEST_SHIFT), vec3f(LARGEST_SHIFT)) * SHIFT_STEPS);
    return (velocity << vec3u(SHIFT_BITS)) | (shift & vec3u((1u << SHIFT_BITS) - 1u));
}

fn face_velocities(words: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>(words) >> vec4u(SHIFT_BITS)) * (1.0 / VELOCITY_STEPS);
}

fn face_shifts(words: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>(words << vec4u(32u - SHIFT_BITS)) >> vec4u(32u - SHIFT_BITS)) * (1.0 / SHIFT_STEPS);
}
