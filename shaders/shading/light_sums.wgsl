// What lighting keeps from one batch of lights to the next.
#expect BATCHED: bool
#import shading/resolve
#import shared/view

#binding var<storage, read_write> light_sums: array<vec4f>;
#binding var<storage, read_write> shadow_ray_count: atomic<u32>;

// Keeps a pixel's sum for the next dispatch, or resolves it.
fn store_light(pixel: vec2u, added: vec3f, tone_map_bypass: f32, alpha: f32, has_more_lights: bool) {
    var radiance = added;
    if BATCHED && tile.is_first_dispatch == 0u {
        radiance += light_sums[tile_index(pixel)].rgb;
    }
    if BATCHED && has_more_lights {
        light_sums[tile_index(pixel)] = vec4f(radiance, 0.0);
    } else {
        resolve(pixel, radiance, tone_map_bypass, alpha);
    }
}

fn count_shadow_rays(rays: u32) {
    if tile.counts_rays != 0u {
        atomicAdd(&shadow_ray_count, rays);
    }
}
