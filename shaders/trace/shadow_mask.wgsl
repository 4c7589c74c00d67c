// The shadow mask, for the debug view: whether each pixel's face sees the first light.
#import trace/hits
#import trace/shadow

#binding var picture: texture_storage_2d<rgba8unorm, write>;

fn rays_to(light: Light, samples: GBufferSamples) -> Rays {
    let incidence = incidence_of(light, samples.position);
    let faces_light = dots(samples.face_normal, incidence.wi) > Floats();
    let has_light = tile.first_light < tile.end_of_lights;
    return shadow_rays(light, samples, incidence, Floats(), samples.is_hit & faces_light & Bools(has_light));
}

// Black for a miss, grey in shadow, and white in the light.
fn greys_of(samples: GBufferSamples, hits: Hits) -> Floats {
    return select(Floats(), select(Floats(128.0 / 255.0), Floats(1.0), unblocked(hits)), samples.is_hit);
}

fn store_grey(pixel: vec2u, grey: f32) {
    textureStore(picture, tile.origin + pixel, vec4f(vec3f(grey), 1.0));
}
