// Samples of the light that comes straight to a point: from a light, an emitter or the environment.
#import shading/environment
#import shading/lights
#import transport/emitters

struct IncidentLight {
    wi: vec3f,
    // FAR for a sun and the environment.
    distance: f32,
    // The radiance over the density, before the exposure.
    weight: vec3f,
    // By solid angle. It is 0 for a light, which no scattered ray can hit.
    pdf: f32,
    // Nothing within this distance of the source blocks it.
    margin: f32,
    casts_shadows: bool,
}

fn from_light(address: u32, position: vec3f, u: vec2f) -> IncidentLight {
    let light = displaced(load_light(address), position, u);
    let incidence = incidence_of(light, position);
    // A light of power 1 makes a white surface white, which takes an irradiance of pi.
    let weight = light.power * (PI * falloff(light, incidence, light.min_distance));
    return IncidentLight(incidence.wi, incidence.distance, weight, 0.0, light.radius, light.casts_shadows != 0u);
}

// `u.z` picks the emitter.
fn from_emitter(position: vec3f, u: vec3f) -> IncidentLight {
    let emitter = choose_emitter(u.z);
    let point = point_on(emitter, position, u.xy);
    let distance = nonzero(length(point.position - position));
    let wi = (point.position - position) / distance;
    let cosine = -dot(point.normal, wi);
    let pdf = max(emitter_pdf(emitter.radiance, distance, cosine), 1e-18);
    return IncidentLight(wi, distance, select(vec3f(), emitter.radiance / pdf, cosine > 0.0), pdf, 1e-3 * distance, true);
}

fn from_environment(u: vec2f) -> IncidentLight {
    let wi = sample_environment(u);
    let pdf = max(environment_pdf(wi), 1e-18);
    return IncidentLight(wi, FAR, environment_radiance(wi, 0.0) / pdf, pdf, 0.0, true);
}

// The ray that decides whether a sample reaches `position`, which is clear of a surface on the side of `normal`.
// As every shadow ray does, it starts at the source, unless that is endlessly far.
fn shadow_ray(light: IncidentLight, position: vec3f, normal: vec3f) -> Rays {
    if light.distance == FAR {
        return Rays(position, light.wi, 0.0, FAR);
    }
    let source = position + light.wi * light.distance;
    let rounding = 16.0 * ROUNDING * (length(source) + length(view.eye) + light.distance);
    return Rays(source, (position + normal * rounding - source) / light.distance, light.margin + rounding, light.distance);
}

// Whether a sample reaches a point. No scattered ray can find a light through glass, so a light's shadow ray goes
// straight through the glass that transmits more than `u`.
fn arrives(invocation: Invocation, light: IncidentLight, position: vec3f, normal: vec3f, u: f32) -> bool {
    glass_threshold = select(u, 1.0, light.pdf > 0.0);
    return is_unblocked(invocation, shadow_ray(light, position, normal));
}

// Multiple importance sampling: the share of a sample that goes to the technique whose density is `own`.
fn power_heuristic(own: f32, other: f32) -> f32 {
    let ratio = min(other / max(own, 1e-18), 1e18);
    return 1.0 / (1.0 + ratio * ratio);
}
