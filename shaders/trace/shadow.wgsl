// Shadow rays for a quad of the G-buffer, and the direct light that they decide.
#import shading/brdf
#import shading/gbuffer_input
#import shading/lights
#import shared/view
#import trace/rays

// Rays between a light and the `wanted` samples, aimed `lift` above them.
fn shadow_rays(light: Light, samples: GBufferQuad, incidence: Incidence, lift: vec4f, wanted: vec4<bool>) -> RayQuad {
    if is_sun(light) {
        let origin = samples.position + scale4(samples.face_normal, lift);
        return RayQuad(origin, incidence.wi, 0.0, select(vec4f(INACTIVE), incidence.distance, wanted));
    }
    // Traced from the light, the rays share an origin. Their far ends are then the less exact.
    let aim = incidence_of(light, samples.position + scale4(samples.face_normal, lift + incidence.distance * ROUNDING));
    // A surface that the light lies on does not block it.
    let start = light.radius + 16.0 * ROUNDING * (length(light_position(light)) + length(view.eye));
    return RayQuad(splat(light_position(light)), aim.wi * -1.0, start, select(vec4f(INACTIVE), aim.distance, wanted));
}

// What a light would add to four pixels, and the rays that say whether it does.
struct LightSample {
    radiance: Vec3x4,
    rays: RayQuad,
}

fn sample_light(light: Light, samples: GBufferQuad) -> LightSample {
    let incidence = incidence_of(light, samples.position);
    let arriving = falloff(light, incidence, light.min_distance) * cosine_term(samples, incidence.wi);
    let brdf = evaluate_brdf(samples, incidence.wi);
    let radiance = Vec3x4(brdf[0] * arriving * light.power.r, brdf[1] * arriving * light.power.g, brdf[2] * arriving * light.power.b);
    let matters = samples.is_hit & (radiance * vec3f(1.0) > vec4f(view.negligible_light));

    // The shadow terminator problem: where light grazes a smooth mesh, its flat triangles would shadow each other in steps.
    let grazing = saturate(1.0 - 3.0 * dot4(samples.face_normal, incidence.wi));
    return LightSample(radiance, shadow_rays(light, samples, incidence, samples.terminator_offset * grazing, matters));
}
