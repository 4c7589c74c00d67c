// Shadow rays for samples of the G-buffer, and the direct light that they decide.
#import shading/gbuffer_input
#import shading/lights
#import shared/view
#import trace/brdf
#import trace/rays

// The light at an address, moved to this sample's point of it. The points lie on a golden-angle spiral, and are the same
// for every pixel and frame, since noise costs bytes. A lone sample takes the middle.
fn light_for_sample(address: u32, toward: vec3f) -> Light {
    let index = f32(tile.sample_index);
    let area = select((index + 0.5) / f32(view.samples), 0.0, view.samples == 1u);
    return displaced(load_light(address), toward, vec2f(area, fract(index * 0.381966)));
}

// Rays between a light and the `wanted` samples, aimed `lift` above them.
fn shadow_rays(light: Light, samples: GBufferSamples, incidence: Incidence, lift: Floats, wanted: Bools) -> Rays {
    if is_sun(light) {
        let origin = samples.position + scaled(samples.face_normal, lift);
        return Rays(origin, incidence.wi, 0.0, select(Floats(INACTIVE), incidence.distance, wanted));
    }
    // Traced from the light, the rays share an origin. Their far ends are then the less exact.
    let aim = incidence_of(light, samples.position + scaled(samples.face_normal, lift + incidence.distance * ROUNDING));
    // A surface that the light lies on does not block it.
    let start = light.radius + 16.0 * ROUNDING * (length(light_position(light)) + length(view.eye));
    return Rays(broadcast(light_position(light)), aim.wi * -1.0, start, select(Floats(INACTIVE), aim.distance, wanted));
}

// What a light would add to the samples, and the rays that say whether it does.
struct LightSample {
    radiance: Vectors,
    rays: Rays,
}

fn sample_light(light: Light, samples: GBufferSamples) -> LightSample {
    let incidence = incidence_of(light, samples.position);
    let arriving = falloff(light, incidence, light.min_distance) * cosine_term(samples, incidence.wi);
    let brdf = evaluate_brdf(samples, incidence.wi);
    let radiance = Vectors(brdf[0] * arriving * light.power.r, brdf[1] * arriving * light.power.g, brdf[2] * arriving * light.power.b);
    let matters = samples.is_hit & (dots_with(radiance, vec3f(1.0)) > Floats(view.negligible_light));

    let lift = samples.terminator_offset * grazing(dots(samples.face_normal, incidence.wi));
    return LightSample(radiance, shadow_rays(light, samples, incidence, lift, matters));
}

fn where_lit(radiance: Vectors, lit: Bools) -> Vectors {
    return Vectors(select(Floats(), radiance[0], lit), select(Floats(), radiance[1], lit), select(Floats(), radiance[2], lit));
}
