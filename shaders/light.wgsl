// Adds a batch of lights to each pixel, and after the last batch grades it. An invocation lights one
// packet, and traces a shadow ray for each pixel and light that could matter to each other.
#import grade
#import invocation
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

fn is_within_range(place: vec4f, receivers: Receivers) -> vec4<bool> {
    let offset = receivers.position - splat(place.xyz);
    return receivers.exists & (dot4(offset, offset) * (place.w * place.w) < vec4f(1.0));
}

// The first light from `start` on that has some pixel in its range. Passing one costs a single fetch.
fn next_in_range(start: u32, upper: Receivers, lower: Receivers) -> u32 {
    var address = start;
    while !SUNS && address < slice.lights.y {
        let place = bitcast<vec4f>(fetch(address));
        if any(is_within_range(place, upper) | is_within_range(place, lower)) {
            break;
        }
        address += LIGHT_TEXELS;
    }
    return address;
}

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

fn count_of(rays: Quad) -> u32 {
    return dot(vec4u(rays.end >= vec4f()), vec4u(1u));
}

fn store(pixel: vec2u, added: vec3f, finished: f32) {
    var light = added;
    if BATCHED && slice.is_first_batch == 0u {
        light += radiance[tile_index(pixel)].rgb;
    }
    if BATCHED && slice.is_last_batch == 0u {
        radiance[tile_index(pixel)] = vec4f(light, 0.0);
    } else {
        grade(pixel, light, finished);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, slice.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= slice.size) {
        return;
    }
    let upper = load_receivers(corner);
    let lower = load_receivers(lower_corner(corner));
    var upper_light = upper.glow * f32(slice.is_first_batch);
    var lower_light = lower.glow * f32(slice.is_first_batch);
    var rays = 0u;

    var address = slice.lights.x;
    loop {
        address = next_in_range(address, upper, lower);
        if address < slice.lights.y {
            let light = load_light(address);
            let above = offer(light, upper);
            let below = offer(light, lower);
            let packet = Packet(above.rays, below.rays);
            var hits = no_hits(packet);
            if light.casts_shadows != 0u && !is_finished(packet) {
                hits = trace(packet, view.root, hits);
                rays += count_of(above.rays) + count_of(below.rays);
            }
            upper_light += where_lit(above.light, unblocked(hits.upper));
            lower_light += where_lit(below.light, unblocked(hits.lower));
        }
        address += LIGHT_TEXELS;
        if address >= slice.lights.y {
            break;
        }
    }

    var lane = 0u;
    loop {
        let finished = pick_float(upper.finished, lower.finished, lane);
        store(lane_pixel(corner, lane), pick_vector(upper_light, lower_light, lane), finished);
        lane++;
        if lane == PACKET_LANES {
            break;
        }
    }
    if slice.counts_rays != 0u {
        atomicAdd(&shadow_ray_count, rays);
    }
}
