// Suns and point lights, as four points see them.
#expect SUNS, POINT_LIGHTS: bool
#import shared/math
#import shared/records
#import shared/vec3x4

// With one kind of light this is a constant, so the compiler knows that a point light's shadow rays share their origin.
fn is_sun(light: Light) -> bool {
    return SUNS && (!POINT_LIGHTS || light.kind == SUN);
}

// The unit direction from each point to a light, and the distance.
struct Incidence {
    wi: Vec3x4,
    distance: vec4f,
}

fn incidence_of(light: Light, points: Vec3x4) -> Incidence {
    if is_sun(light) {
        return Incidence(splat(sun_direction(light)), vec4f(FAR));
    }
    let offset = splat(light_position(light)) - points;
    let distance = nonzero(sqrt(dot4(offset, offset)));
    return Incidence(scale4(offset, 1.0 / distance), distance);
}

// The share of a light's power that reaches each point: inverse square, windowed by the range and the cone.
// It grows no further within `min_distance`.
fn falloff(light: Light, incidence: Incidence, min_distance: f32) -> vec4f {
    if is_sun(light) {
        return vec4f(1.0);
    }
    let out = incidence.distance * light.inverse_range;
    let in_range = saturate(1.0 - out * out * out * out);
    let in_cone = saturate(light.cone_offset - incidence.wi * light.cone_axis);
    let root = in_range * in_cone / max(incidence.distance, vec4f(min_distance));
    return root * root;
}
