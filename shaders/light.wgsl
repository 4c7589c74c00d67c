// Adds a batch of lights to each pixel, and after the last batch grades it. An invocation lights one
// packet, and traces a shadow ray for each pixel and light that could matter to each other.
#import grade
#import invocation
#import loop_limit
#import nearby
#import shadow
#import view

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> slice: Slice;
@group(0) @binding(2) var heap: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(3) var places: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(4) var looks: texture_storage_2d<rgba32uint, read>;
// The light so far, between one batch and the next.
@group(0) @binding(5) var<storage, read_write> radiance: array<vec4f>;
// The sum of each pixel's samples so far.
@group(0) @binding(6) var<storage, read_write> sums: array<vec4f>;
@group(0) @binding(7) var picture: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(8) var<storage, read_write> shadow_ray_count: atomic<u32>;
// The workgroups of the next round, if a packet wants one; then for each packet, the light to go on from.
@group(0) @binding(9) var<storage, read_write> progress: array<u32>;

// The GGX distribution, scaled so that the roughest surface at strength 1 adds a quarter.
fn highlight(receivers: Receivers, to_light: Vec3x4) -> vec4f {
    let to_eye = scale4(receivers.position, -inverseSqrt(nonzero(dot4(receivers.position, receivers.position))));
    let halfway = to_light + to_eye;
    let along = dot4(receivers.normal, halfway);
    let cosine_squared = along * along / nonzero(dot4(halfway, halfway));
    let width = receivers.roughness * receivers.roughness;
    let lobe = width / (cosine_squared * (width * width - 1.0) + 1.0);
    return receivers.highlight * 0.25 * lobe * lobe;
}

// What a light would add to four pixels, and the rays that say whether it does.
struct Offer {
    light: Vec3x4,
    rays: Quad,
}

fn offer(light: Light, receivers: Receivers) -> Offer {
    let way = way_to(light, receivers.position);
    let cosine = dot4(receivers.normal, way.direction);
    let is_sprite = receivers.bulge == vec4f(LIT_ALL_ROUND);
    let arriving = falloff(light, way, light.core) * select(max(cosine, vec4f()), 0.55 + 0.35 * cosine, is_sprite);
    let shine = highlight(receivers, way.direction);
    let reflected = Vec3x4(
        (receivers.albedo[0] + shine) * arriving * light.power.r,
        (receivers.albedo[1] + shine) * arriving * light.power.g,
        (receivers.albedo[2] + shine) * arriving * light.power.b,
    );
    let matters = receivers.exists & (reflected * vec3f(1.0) > vec4f(view.negligible_light));

    // Where light grazes a smooth mesh, its flat triangles would shade each other in steps.
    let grazing = saturate(1.0 - 3.0 * dot4(receivers.face_normal, way.direction));
    return Offer(reflected, shadow_rays(light, receivers, way, max(receivers.bulge, vec4f()) * grazing, matters));
}

fn where_lit(light: Vec3x4, lit: vec4<bool>) -> Vec3x4 {
    return Vec3x4(select(vec4f(), light[0], lit), select(vec4f(), light[1], lit), select(vec4f(), light[2], lit));
}

fn alpha_of_pixels(receivers: Receivers) -> vec4f {
    return select(receivers.roughness, vec4f(1.0), receivers.exists);
}

fn count_of(rays: Quad) -> u32 {
    return dot(vec4u(rays.end >= vec4f()), vec4u(1u));
}

fn store(pixel: vec2u, added: vec3f, finished: f32, alpha: f32, is_cut_short: bool) {
    var light = added;
    if BATCHED && slice.is_first_batch == 0u {
        light += radiance[tile_index(pixel)].rgb;
    }
    if BATCHED && (slice.is_last_batch == 0u || is_cut_short) {
        radiance[tile_index(pixel)] = vec4f(light, 0.0);
    } else {
        grade(pixel, light, finished, alpha);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, slice.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= slice.size) {
        return;
    }
    let packet_index = 3u + corner.y / PACKET_SIZE.y * (slice.size.x / PACKET_SIZE.x) + corner.x / PACKET_SIZE.x;
    var first = slice.lights.x;
    if BATCHED && slice.round > 0u {
        first = progress[packet_index];
        if first == NONE {
            return;
        }
    }
    let upper = load_receivers(corner);
    let lower = load_receivers(lower_corner(corner));
    var upper_light = upper.glow * f32(slice.is_first_batch);
    var lower_light = lower.glow * f32(slice.is_first_batch);
    var rays = 0u;

    var waiting = lights_near(upper, lower, first, slice.lights.y);
    var shadows = 0u;
    if any(waiting != vec2u()) {
        loop {
            let light = load_light(first + first_of(waiting) * LIGHT_TEXELS);
            let above = offer(light, upper);
            let below = offer(light, lower);
            let packet = Packet(above.rays, below.rays);
            var hits = no_hits(packet);
            if light.casts_shadows != 0u && !is_finished(packet) {
                hits = trace(packet, view.root, hits);
                rays += count_of(above.rays) + count_of(below.rays);
                shadows++;
            }
            upper_light += where_lit(above.light, unblocked(hits.upper));
            lower_light += where_lit(below.light, unblocked(hits.lower));
            waiting = after_first(waiting);
            if all(waiting == vec2u()) || (BATCHED && shadows >= slice.shadows_a_round && steps >= slice.steps_a_round) {
                break;
            }
        }
    }

    let is_cut_short = any(waiting != vec2u());
    if BATCHED {
        progress[packet_index] = select(NONE, first + first_of(waiting) * LIGHT_TEXELS, is_cut_short);
        if is_cut_short {
            progress[0] = invocation.workgroups.x;
            progress[1] = invocation.workgroups.y;
            progress[2] = 1u;
        }
    }
    var lane = 0u;
    loop {
        let finished = pick_float(upper.finished, lower.finished, lane);
        let alpha = pick_float(alpha_of_pixels(upper), alpha_of_pixels(lower), lane);
        store(lane_pixel(corner, lane), pick_vector(upper_light, lower_light, lane), finished, alpha, is_cut_short);
        lane++;
        if lane == PACKET_LANES {
            break;
        }
    }
    if slice.counts_rays != 0u {
        atomicAdd(&shadow_ray_count, rays);
    }
    check_loop_limit();
}
