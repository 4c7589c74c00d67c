// Ends a substep, with tethers and collisions, and predicts the next. An invocation takes a point.
#import simulate/cloth/plane
#import simulate/cloth/settled

#input predicted: rgba32uint
#input drives: rgba32uint
#input first_planes: rgba32uint
#input second_planes: rgba32uint
#input neighbors: rgba32uint
#binding var next_predicted: texture_storage_2d<rgba32uint, write>;
#binding var next_settled: texture_storage_2d<rgba32uint, write>;

const FASTEST = 30.0;

// No farther from a pin than the cloth between them reaches, which one iteration could never see to.
// Kim and others, "Long Range Attachments".
fn tethered(position: vec3f, texel: vec2u, anchor: vec2u) -> vec3f {
    let pin = floats(read_predicted(anchor)).xyz;
    let reach = cloth.slack * distance_at_rest(texel, anchor);
    return position + (pin - position) * max(1.0 - reach / max(distance(position, pin), 1e-9), 0.0);
}

// The mean of the pushes from other parts of the cloth. Each of a pair goes half of the way.
fn push_from_neighbors(position: vec3f, texel: vec2u) -> vec3f {
    var sum = vec4f();
    for (var left = read_neighbors(texel); left.x != 0u; left = vec4u(left.yzw, 0u)) {
        let apart = position - floats(read_predicted(unpack_texel(left.x))).xyz;
        let overlap = cloth.diameter / max(length(apart), 1e-9) - 1.0;
        sum += select(vec4f(), vec4f(0.5 * overlap * apart, 1.0), overlap > 0.0);
    }
    return sum.xyz / max(sum.w, 1.0);
}

// Coulomb friction takes back as much of the slide as the push allows, which at rest is all of it.
fn collided(position: vec3f, before: vec3f, plane: ContactPlane, seconds: f32) -> vec3f {
    let depth = max(plane.offset + dot(plane.velocity * seconds - position, plane.normal), 0.0);
    let moved = position - before - plane.velocity * CLOTH_SUBSTEP;
    let slide = moved - plane.normal * dot(moved, plane.normal);
    return position + plane.normal * depth - slide * min(cloth.friction * depth / max(length(slide), 1e-12), 1.0);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let texel = texel_of(invocation);
    if !is_point(texel) {
        return;
    }
    let point = floats(read_predicted(texel));
    let before = floats(read_settled(texel));
    let drive = read_drives(texel);
    let seconds = before.w + CLOTH_SUBSTEP;

    var position = point.xyz;
    var travel = floats(drive).xyz * CLOTH_SUBSTEP;
    if point.w == FREE {
        position = tethered(position, texel, unpack_texel(drive.w)) + push_from_neighbors(position, texel);
        position = collided(position, before.xyz, unpack_plane(read_second_planes(texel)), seconds);
        position = collided(position, before.xyz, unpack_plane(read_first_planes(texel)), seconds);
        position = clamp(position, cloth.low, cloth.high);
        let moved = position - before.xyz;
        travel = moved * min(FASTEST * CLOTH_SUBSTEP / max(length(moved), 1e-12), 1.0) + travel * CLOTH_SUBSTEP;
    }
    textureStore(next_settled, texel, words(position, seconds));
    textureStore(next_predicted, texel, words(position + travel, point.w));
}
