// Works out what holds for all of a step: each point's pin or tether, the air's push on it, and its contacts.
// An invocation takes a point.
#import simulate/cloth/hash
#import simulate/cloth/plane
#import simulate/cloth/settled
#import simulate/colliders

// Where the points start, in the cloth's own space.
#input start: rgba32uint
#input predicted: rgba32uint
#binding var next_predicted: texture_storage_2d<rgba32uint, write>;
#binding var next_settled: texture_storage_2d<rgba32uint, write>;
// A free point's acceleration or a pinned one's velocity, and the point that it is tethered to.
#binding var drives: texture_storage_2d<rgba32uint, write>;
#binding var first_planes: texture_storage_2d<rgba32uint, write>;
#binding var second_planes: texture_storage_2d<rgba32uint, write>;
// Where each point will be halfway through the step, and the next in its slot.
#binding var links: texture_storage_2d<rgba32uint, write>;
#binding var<storage, read_write> slots: array<atomic<u32>>;

// The drag along the cloth over that across it; and a drag for each second, which brings it to rest.
const SKIN_FRICTION = 0.03;
const DAMPING = 0.4;
// The speed at which a point leaves a solid that it is in.
const ESCAPE_SPEED = 2.0;

struct Anchor {
    texel: vec2u,
    pin: u32,
    distance: f32,
}

// The nearest pinned point. With none, a point is its own.
fn anchor_of(texel: vec2u) -> Anchor {
    var nearest = Anchor(texel, 0u, FAR);
    for (var pin = 0u; pin < cloth.pin_count; pin++) {
        let held = clamp(texel, cloth.pins[pin].first, cloth.pins[pin].last);
        let distance = distance_at_rest(texel, held);
        if distance < nearest.distance {
            nearest = Anchor(held, pin, distance);
        }
    }
    return nearest;
}

// Three waves that cross, with lengths of some metres. `gust_phases` in `params.rs` has the same wave vectors.
fn wind_at(position: vec3f) -> vec3f {
    let waves = sin(cloth.phases + position * mat3x3f(0.5, 0.2, 0.3, -0.9, 1.1, 1.3, 2.3, 1.7, -1.9));
    let swell = dot(waves, vec3f(0.6, 0.25, 0.15));
    let eddy = waves * mat3x3f(0.1, 0.3, -0.2, 0.0, -0.2, 0.25, -0.15, 0.25, 0.3);
    return cloth.wind + cloth.gusts * (cloth.wind * swell + length(cloth.wind) * eddy);
}

// Drag that goes with the square of the speed. It is implicit, so a light cloth never overtakes the wind.
fn air_acceleration(airflow: vec3f, normal: vec3f) -> vec3f {
    let rate = cloth.drag * length(airflow) * vec2f(1.0, SKIN_FRICTION) + DAMPING;
    let implicit = rate / (1.0 + rate * CLOTH_STEP);
    let across = normal * dot(airflow, normal);
    return across * implicit.x + (airflow - across) * implicit.y;
}

// Contacts are looked for a hair above a point, so that a cloth which is laid exactly on a flat solid is all on top of it.
fn lift() -> vec3f {
    return vec3f(0.0, 0.01 * cloth.thickness, 0.0);
}

// A point that is in too deep starts on the plane, which then carries it out.
fn plane_for(contact: Contact, position: vec3f) -> vec4u {
    if contact.distance == FAR {
        return NO_PLANE;
    }
    let gap = contact.distance - dot(contact.normal, lift()) - cloth.thickness;
    let escape = clamp(-gap / CLOTH_STEP, 0.0, ESCAPE_SPEED);
    return pack_plane(contact.normal, position - contact.normal * max(gap, 0.0), contact.velocity + contact.normal * escape);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let texel = texel_of(invocation);
    if !is_point(texel) {
        return;
    }
    let position = settled_at(texel) + cloth.shift;
    var velocity = (floats(read_predicted(texel)).xyz - settled_at(texel)) / CLOTH_SUBSTEP;
    // A ripple that the wind crosses within a step would only grow, so the air feels none.
    let span = rounded(length(cloth.wind) * CLOTH_STEP / max(cloth.spacing.x, cloth.spacing.y)) + 1u;
    var drive = cloth.gravity + air_acceleration(wind_at(position) - velocity, normal_at(texel, span));

    let anchor = anchor_of(texel);
    let is_pinned = anchor.distance == 0.0;
    if is_pinned {
        let held = vec4f(floats(read_start(texel)).xyz, 1.0) * cloth.pins[anchor.pin].rows;
        velocity = (held - position) / CLOTH_STEP;
        drive = velocity;
    }
    textureStore(next_settled, texel, words(position, 0.0));
    textureStore(next_predicted, texel, words(position + velocity * CLOTH_SUBSTEP, select(FREE, PINNED, is_pinned)));
    textureStore(drives, texel, vec4u(bitcast<vec3u>(drive), pack_texel(anchor.texel)));

    // Its neighbours may pull it farther than it would go alone.
    let reach = 5.0 * cloth.thickness + (1.5 * length(velocity) + 2.0) * CLOTH_STEP;
    let first = nearest_contact(position + lift(), reach);
    var second = NO_CONTACT;
    if first.distance < FAR {
        second = next_contact(position + lift(), reach, first, NO_CONTACT);
    }
    textureStore(first_planes, texel, plane_for(first, position));
    textureStore(second_planes, texel, plane_for(second, position));

    if cloth.diameter > 0.0 {
        let halfway = position + velocity * (0.5 * CLOTH_STEP);
        let next = atomicExchange(&slots[slot_of(cell_of(halfway))], pack_texel(texel));
        textureStore(links, texel, vec4u(bitcast<vec3u>(halfway), next));
    }
}
