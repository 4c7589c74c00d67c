// Takes the place of `light` for the console look, whose rules are in `console_look.wgsl`. An invocation takes one packet.
#import shading/console_look
#import shared/invocation
#import shared/loop_budget
#import shared/view
#import trace/packets/traverse
#import trace/shadow

// The light so far, between one dispatch and the next.
#binding var<storage, read_write> light_sums: array<ConsoleLight>;
#binding var picture: texture_storage_2d<rgba8unorm, write>;

fn rays_to(light: Light, samples: GBufferQuad) -> RayQuad {
    let takes_light = samples.is_hit & (samples.tone_map_bypass < vec4f(1.0));
    return shadow_rays(light, samples, incidence_of(light, samples.position), vec4f(), takes_light);
}

fn add_light(sum: ConsoleLightQuad, light: Light, samples: GBufferQuad, hits: QuadHits) -> ConsoleLightQuad {
    let share = falloff(light, incidence_of(light, samples.position), 1e-6);
    return add_console_light(sum, largest(light.power), light.tint, share, unblocked(hits));
}

fn store(pixel: vec2u, added: ConsoleLight) {
    var sum = added;
    if tile.is_first_dispatch == 0u {
        let before = light_sums[tile_index(pixel)];
        sum = ConsoleLight(sum.tint + before.tint, sum.brightness + before.brightness);
    }
    light_sums[tile_index(pixel)] = sum;
    textureStore(picture, tile.origin + pixel, console_pixel(unpack_console_sample(textureLoad(gbuffer_surface, pixel)), sum));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, tile.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= tile.size) {
        return;
    }
    let upper = load_gbuffer_quad(corner);
    let lower = load_gbuffer_quad(lower_corner(corner));
    var above: ConsoleLightQuad;
    var below: ConsoleLightQuad;
    for (var address = tile.first_light; address < tile.end_of_lights; address += LIGHT_TEXELS) {
        let light = load_light(address);
        let packet = Packet(rays_to(light, upper), rays_to(light, lower));
        let hits = trace(packet, select(view.root, NONE, light.casts_shadows == 0u), no_hits(packet));
        above = add_light(above, light, upper, hits.upper);
        below = add_light(below, light, lower, hits.lower);
    }
    for (var lane = 0u; lane < PACKET_LANES; lane++) {
        let light = ConsoleLight(pick_vector(above.tint, below.tint, lane), pick_float(above.brightness, below.brightness, lane));
        store(lane_pixel(corner, lane), light);
    }
    check_loop_limit();
}
