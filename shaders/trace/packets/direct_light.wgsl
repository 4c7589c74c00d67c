// Direct lighting of a packet, with a shadow ray for each pixel and light that could matter to each other.
#import shading/light_sums
#import shared/invocation
#import shared/loop_budget
#import shared/view
#import trace/packets/light_culling
#import trace/packets/traverse
#import trace/shadow

fn count_of(rays: Rays) -> u32 {
    return dot(vec4u(is_active(rays.end)), vec4u(1u));
}

// Its place among the tile's packets.
fn index_of_packet(corner: vec2u) -> u32 {
    return corner.y / PACKET_SIZE.y * (tile.size.x / PACKET_SIZE.x) + corner.x / PACKET_SIZE.x;
}

// Adds a batch of lights to each pixel, and after the last batch resolves it.
fn light_packet(invocation: Invocation, corner: vec2u, upper: GBufferSamples, lower: GBufferSamples) {
    let packet_index = index_of_packet(corner);
    var upper_radiance = upper.base_radiance * f32(tile.is_first_dispatch);
    var lower_radiance = lower.base_radiance * f32(tile.is_first_dispatch);
    var rays = 0u;

    // Add each light that reaches the packet.
    let first = resume_point(packet_index, tile.first_light);
    var waiting = cull_lights(upper, lower, first, tile.end_of_lights);
    var shadows = 0u;
    if any(waiting != vec2u()) {
        // One point of a light serves the whole packet, so that its shadow rays still share an origin or a direction.
        let middle = bounds_of(upper.position, lower.position, upper.is_hit, lower.is_hit) * vec2f(0.5);
        loop {
            let light = light_for_sample(first + first_of(waiting) * LIGHT_TEXELS, middle);
            let above = sample_light(light, upper);
            let below = sample_light(light, lower);
            let packet = Packet(above.rays, below.rays);
            var hits = no_packet_hits(packet);
            if light.casts_shadows != 0u && !is_finished(packet) {
                hits = trace(packet, view.root, hits);
                rays += count_of(above.rays) + count_of(below.rays);
                shadows++;
            }
            upper_radiance += where_lit(above.radiance, unblocked(hits.upper));
            lower_radiance += where_lit(below.radiance, unblocked(hits.lower));
            waiting = after_first(waiting);
            if all(waiting == vec2u()) || is_budget_spent(shadows, steps) {
                break;
            }
        }
    }
    let is_cut_short = any(waiting != vec2u());
    save_resume_point(invocation, packet_index, select(DONE, first + first_of(waiting) * LIGHT_TEXELS, is_cut_short));

    let has_more_lights = tile.is_last_batch == 0u || is_cut_short;
    var lane = 0u;
    loop {
        let radiance = pick_vector(upper_radiance, lower_radiance, lane);
        let tone_map_bypass = pick_float(upper.tone_map_bypass, lower.tone_map_bypass, lane);
        let alpha = pick_float(upper.alpha, lower.alpha, lane);
        store_light(lane_pixel(corner, lane), radiance, tone_map_bypass, alpha, has_more_lights);
        lane++;
        if lane == PACKET_LANES {
            break;
        }
    }
    count_shadow_rays(rays);
}
