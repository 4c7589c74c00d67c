// Lighting in the console look, whose rules are in `console_look.wgsl`.
#import shading/console_look
#import trace/hits
#import trace/shadow

// The light so far, between one dispatch and the next.
#binding var<storage, read_write> light_sums: array<ConsoleLight>;
#binding var picture: texture_storage_2d<rgba8unorm, write>;

fn rays_to(light: Light, samples: GBufferSamples) -> Rays {
    let takes_light = samples.is_hit & (samples.tone_map_bypass < Floats(1.0));
    return shadow_rays(light, samples, incidence_of(light, samples.position), Floats(), takes_light);
}

fn add_light(sum: ConsoleLights, light: Light, samples: GBufferSamples, hits: Hits) -> ConsoleLights {
    let share = falloff(light, incidence_of(light, samples.position), 1e-6);
    return add_console_light(sum, largest(light.power), light.tint, share, unblocked(hits));
}

fn store_console_light(pixel: vec2u, added: ConsoleLight) {
    var sum = added;
    if tile.is_first_dispatch == 0u {
        let before = light_sums[tile_index(pixel)];
        sum = ConsoleLight(sum.tint + before.tint, sum.brightness + before.brightness);
    }
    if tile.is_last_batch == 0u {
        light_sums[tile_index(pixel)] = sum;
    } else {
        textureStore(picture, tile.origin + pixel, console_pixel(unpack_console_sample(read_gbuffer_surface(pixel)), sum));
    }
}
