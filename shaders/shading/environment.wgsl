// The light that comes from infinitely far away: that of a panorama, of the studio, or else of the sky as it is seen.
#expect PANORAMA, PANORAMA_AMBIENT, STUDIO: bool
#import shading/sky
#import shared/math
#if STUDIO
#import sky/studio
#endif

// What a ray brings back when it leaves the scene, blurred as a surface of this roughness would mirror it.
fn environment_radiance(direction: vec3f, roughness: f32) -> vec3f {
#if PANORAMA
    return panorama_radiance(sky_from_world(direction), roughness) * view.sky_intensity;
#endif
#if STUDIO && !PANORAMA
    return studio_radiance(sky_from_world(direction), roughness) * view.sky_intensity;
#endif
#if !STUDIO && !PANORAMA
    return blurred_sky(direction, roughness);
#endif
}

// What a white matt surface shows of the light that has no shadows.
fn ambient_light(normal: vec3f) -> vec3f {
    var light = mix(view.ambient_below, view.ambient_above, normal.y * 0.5 + 0.5);
#if PANORAMA_AMBIENT
    light += environment_radiance(normal, 1.0);
#endif
    return light;
}

// Whether the environment is uneven enough to be worth shadow rays of its own.
const SAMPLES_ENVIRONMENT = PANORAMA || STUDIO;

// A direction, more often where the environment is bright.
fn sample_environment(u: vec2f) -> vec3f {
#if PANORAMA
    return world_from_sky(sample_panorama(u));
#endif
#if STUDIO && !PANORAMA
    return world_from_sky(sample_studio(u));
#endif
#if !STUDIO && !PANORAMA
    let y = 1.0 - 2.0 * u.x;
    let ring = sqrt(saturate(1.0 - y * y));
    return vec3f(ring * cos(2.0 * PI * u.y), y, ring * sin(2.0 * PI * u.y));
#endif
}

// The density of those directions, by solid angle.
fn environment_pdf(direction: vec3f) -> f32 {
#if PANORAMA
    return panorama_pdf(sky_from_world(direction));
#endif
#if STUDIO && !PANORAMA
    return studio_pdf(sky_from_world(direction));
#endif
#if !STUDIO && !PANORAMA
    return 1.0 / (4.0 * PI);
#endif
}
