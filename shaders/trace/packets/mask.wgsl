// The shadow mask, for the debug view: whether each pixel's face sees the first light. An invocation takes one packet.
#import shared/invocation
#import shared/loop_budget
#import shared/view
#import trace/packets/traverse
#import trace/shadow

#binding var picture: texture_storage_2d<rgba8unorm, write>;

fn rays_to(light: Light, samples: GBufferQuad) -> RayQuad {
    let incidence = incidence_of(light, samples.position);
    let faces_light = dot4(samples.face_normal, incidence.wi) > vec4f();
    let has_light = tile.first_light < tile.end_of_lights;
    return shadow_rays(light, samples, incidence, vec4f(), samples.is_hit & faces_light & vec4(has_light));
}

fn store(corner: vec2u, samples: GBufferQuad, hits: QuadHits) {
    let greys = select(vec4f(), select(vec4f(128.0 / 255.0), vec4f(1.0), unblocked(hits)), samples.is_hit);
    for (var lane = 0u; lane < 4u; lane++) {
        textureStore(picture, tile.origin + lane_pixel(corner, lane), vec4f(vec3f(greys[lane]), 1.0));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, tile.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= tile.size) {
        return;
    }
    let upper = load_gbuffer_quad(corner);
    let lower = load_gbuffer_quad(lower_corner(corner));
    let light = load_light(tile.first_light);
    let packet = Packet(rays_to(light, upper), rays_to(light, lower));
    let hits = trace(packet, view.root, no_hits(packet));
    store(corner, upper, hits.upper);
    store(lower_corner(corner), lower, hits.lower);
    check_loop_limit();
}
