// The light that comes from infinitely far away.
#import shading/sky
#import shared/math

// What a ray brings back when it leaves the scene, blurred as a surface of this roughness would mirror it.
fn environment_radiance(direction: vec3f, roughness: f32) -> vec3f {
    return backdrop(direction, roughness);
}

// What a white matt surface shows of the light that has no shadows.
fn ambient_light(normal: vec3f) -> vec3f {
    return mix(view.ambient_below, view.ambient_above, normal.y * 0.5 + 0.5);
}

// Whether the environment is uneven enough to be worth shadow rays of its own.
const SAMPLES_ENVIRONMENT = false;

// A direction, more often where the environment is bright.
fn sample_environment(u: vec2f) -> vec3f {
    let y = 1.0 - 2.0 * u.x;
    let ring = sqrt(saturate(1.0 - y * y));
    return vec3f(ring * cos(2.0 * PI * u.y), y, ring * sin(2.0 * PI * u.y));
}

// The density of those directions, by solid angle.
fn environment_pdf(direction: vec3f) -> f32 {
    return 1.0 / (4.0 * PI);
}
