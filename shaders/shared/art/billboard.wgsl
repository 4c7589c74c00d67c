// Where rays meet a sprite that stands in the world, and its colour there.
//
// A billboard's space is measured in its sprite's canvas pixels. The sprite is in the plane z = 0, with
// its middle at the origin. Its instance has `stride` marks from `root` on, from front to back.
#import art/draw
#import dither
#import packet
#import receiver

// The sRGB colour at a point, with an alpha of 255; or 0 for a hole.
fn billboard_color(instance: Instance, point: vec2f) -> u32 {
    var color = vec4f();
    var address = instance.root;
    loop {
        color += (1.0 - color.a) * draw_mark(load_mark(address), point);
        address += MARK_TEXELS;
        if address >= instance.root + instance.stride * MARK_TEXELS || color.a > OPAQUE {
            break;
        }
    }
    // Rays cannot blend, so what is translucent loses a share of its art pixels.
    let first = load_mark(instance.root);
    let is_solid = color.a > bayer(vec2u(vec2i(floor((point - first.origin) * abs(first.per_pixel)))));
    return select(0u, pack4x8unorm(vec4f(color.rgb / max(color.a, 1e-3), 1.0)), is_solid);
}

// Where four rays cross a billboard's plane: how far along them, and where on the sprite, with Y down.
struct Piercing {
    distance: vec4f,
    x: vec4f,
    y: vec4f,
    // Those that cross within their span, and within the box round the marks.
    is_inside: vec4<bool>,
}

fn pierce(rays: Quad, instance: Instance) -> Piercing {
    var facing = vec2f(0.0, 1.0);
    var is_wanted = vec4(true);
    if SHADOW_RAYS {
        // The sprite turns to face the light, so that its shadow is never a sliver.
        let toward = select(vec2f(rays.origin[0].x, rays.origin[2].x), vec2f(rays.direction[0].x, rays.direction[2].x), SUNS);
        facing = normalize(select(toward, -toward, toward.y < 0.0) + vec2f(0.0, 1e-12));
        // Turned, it would shade half of itself.
        let receiver = rays.origin + scale4(rays.direction, select(rays.end, vec4f(), SUNS));
        let slack = 0.05 + 8.0 * ROUNDING * length(object_from_world(instance) * (view.eye - instance.position));
        is_wanted = (abs(receiver[2]) > vec4f(slack)) | (abs(receiver[1]) > vec4f(instance.top.y)) | (abs(receiver[0]) > vec4f(instance.top.x));
    }
    let normal = vec3f(facing.x, 0.0, facing.y);
    let distance = -(rays.origin * normal) / nonzero(rays.direction * normal);
    let point = rays.origin + scale4(rays.direction, distance);
    let x = point * vec3f(facing.y, 0.0, -facing.x);
    let is_in_span = (distance > vec4f(rays.start)) & (distance < rays.end);
    let is_in_box = (abs(x) < vec4f(instance.top.x)) & (abs(point[1]) < vec4f(instance.top.y));
    return Piercing(distance, x, -point[1], is_wanted & is_in_span & is_in_box);
}

struct BillboardHits {
    distance: vec4f,
    // 0 for a miss.
    color: vec4u,
}

// One loop takes all eight rays, so that the art's code is compiled once.
fn hit_billboard(packet: Packet, instance: Instance) -> array<BillboardHits, 2> {
    let upper = pierce(packet.upper, instance);
    let lower = pierce(packet.lower, instance);
    let lanes = vec4u(0u, 1u, 2u, 3u);
    var untested = dot(vec4u(upper.is_inside), vec4u(1u) << lanes) | dot(vec4u(lower.is_inside), vec4u(16u) << lanes);
    var above = vec4u();
    var below = vec4u();
    if untested != 0u {
        loop {
            let lane = firstTrailingBit(untested);
            let point = vec2f(pick_float(upper.x, lower.x, lane), pick_float(upper.y, lower.y, lane));
            let color = vec4u(billboard_color(instance, point));
            above = select(above, color, lanes == vec4u(lane));
            below = select(below, color, lanes + 4u == vec4u(lane));
            untested &= untested - 1u;
            if untested == 0u {
                break;
            }
        }
    }
    return array(BillboardHits(upper.distance, above), BillboardHits(lower.distance, below));
}
