// Suns and point lights, as points see them.
#expect SUNS, POINT_LIGHTS: bool
#import shared/lanes
#import shared/math
#import shared/records

// With one kind of light this is a constant, so the compiler knows that a point light's shadow rays share their origin.
fn is_sun(light: Light) -> bool {
    return SUNS && (!POINT_LIGHTS || light.kind == SUN);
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
