// Suns and point lights, and the eye, as points see them.
#expect SUNS, POINT_LIGHTS, SOFT_SHADOWS, ORTHOGRAPHIC: bool
#import shared/lanes
#import shared/math
#import shared/records
#import shared/view

// With one kind of light this is a constant, so the compiler knows that a point light's shadow rays share their origin.
fn is_sun(light: Light) -> bool {
    return SUNS && (!POINT_LIGHTS || light.kind == SUN);
}

// The light, moved to one point of its disc as that is seen from `toward`. `u` is in the unit square, and 0 is the middle.
// Over all `u`, the mean is the light of a glowing sphere. Its distance stays, and so its falloff does.
fn displaced(light: Light, toward: vec3f, u: vec2f) -> Light {
    var moved = light;
#if SOFT_SHADOWS
    let offset = select(light_position(light) - toward, sun_direction(light), is_sun(light));
    let distance = max(length(offset), 1e-15);
    let axis = offset / distance;
    // From very near, a sphere fills half the sky, whose rim would need an endless weight.
    let aside = in_disc(u) * min(light.half_size / distance, 0.9);
    let cosine = sqrt(1.0 - dot(aside, aside));
    moved.source += (basis_of(axis) * vec3f(aside, cosine) - axis) * distance;
    moved.power /= cosine;
#endif
    return moved;
}

// The unit direction from each point to a light, and the distance.
struct Incidence {
    wi: Vectors,
    distance: Floats,
}

fn incidence_of(light: Light, points: Vectors) -> Incidence {
    if is_sun(light) {
        return Incidence(broadcast(sun_direction(light)), Floats(FAR));
    }
    let offset = broadcast(light_position(light)) - points;
    let distance = nonzero(sqrt(dots(offset, offset)));
    return Incidence(scaled(offset, 1.0 / distance), distance);
}

// In place of the cosine term, for a billboard, so that a light behind it is not lost.
fn wrap_lighting(cosine: Floats) -> Floats {
    return 0.55 + 0.35 * cosine;
}

// The shadow terminator problem: where light grazes a smooth mesh, its flat triangles would shadow each other in steps.
// This is the share of the terminator offset that a shadow ray is lifted by.
fn grazing(cosine: Floats) -> Floats {
    return saturate(1.0 - 3.0 * cosine);
}

// Light culling, at the cost of one fetch.
fn is_in_range(address: u32, position: vec3f) -> bool {
    let sphere = load_light_sphere(address);
    let offset = (sphere.xyz - position) * sphere.w;
    return dot(offset, offset) < 1.0;
}

// The unit direction from each point back along its view ray.
fn toward_eye(points: Vectors) -> Vectors {
#if ORTHOGRAPHIC
    return broadcast(-view.ahead);
#else
    return scaled(points, -inverseSqrt(nonzero(dots(points, points))));
#endif
}

// The share of a light's power that reaches each point: inverse square, windowed by the range and the cone.
// It grows no further within `min_distance`.
fn falloff(light: Light, incidence: Incidence, min_distance: f32) -> Floats {
    if is_sun(light) {
        return Floats(1.0);
    }
    let out = incidence.distance * light.inverse_range;
    let in_range = saturate(1.0 - out * out * out * out);
    let in_cone = saturate(light.cone_offset - dots_with(incidence.wi, light.cone_axis));
    let root = in_range * in_cone / max(incidence.distance, Floats(min_distance));
    return root * root;
}
