// Where rays meet a sprite that stands in the world, and its colour there.
//
// A billboard's space is measured in its sprite's canvas pixels. The sprite is in the plane z = 0, with
// its middle at the origin. Its instance has `stride` marks from `root` on, from front to back.
#import art/draw
#import dither
#import packet
#import receiver

// What a lane's ray sees, given all that the marks show where it crosses: sRGB with an alpha of 255, or 0 if it goes on.
fn billboard_color(instance: Instance, lane: u32, point: vec2f, color: vec4f) -> u32 {
#if BLENDS
    if (instance.flags & BLENDED) != 0u {
        let cover = select(1.0, color.a, color.a > 0.0);
        let light = select(linear_from_srgb(color.rgb / cover) * cover, color.rgb, CONSOLE);
        // The walk takes the nearest boxes first, which is order enough.
        veils[lane] += (1.0 - veils[lane].a) * vec4f(light, color.a);
        return 0u;
    }
#endif
    // What is translucent loses a share of its art pixels; but a picture's filtered edge is cut clean.
    let first = load_mark(instance.root);
    let is_cut_clean = PICTURES && first.kind_and_palette >> LEAF_SHIFT == PICTURE && first.tint >= 0xff000000u;
    let threshold = select(bayer(rounded2(floor((point - first.origin) * abs(first.per_pixel)))), select(0.5, 0.002, CONSOLE), is_cut_clean);
    return select(0u, pack_bytes(vec4f(color.rgb / max(color.a, 1e-3), 1.0)), color.a > threshold);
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
    // A lamp's shadow rays end at their receivers. A sun's start there, and have no end.
    let is_lamp = vec4(SHADOW_RAYS) & (rays.end < vec4f(FAR));
    var facing_x = vec4f();
    var facing_z = vec4f(1.0);
    if (SHADOW_RAYS || (VISTAS && depth > 0u)) && (instance.flags & TURNS) != 0u {
        // The sprite turns to face the light or the ray, so that it is never a sliver.
        let toward_x = select(rays.direction[0], rays.origin[0], is_lamp);
        let toward_z = nonzero(select(rays.direction[2], rays.origin[2], is_lamp));
        let scale = sign(toward_z) * inverseSqrt(toward_x * toward_x + toward_z * toward_z + 1e-24);
        facing_x = toward_x * scale;
        facing_z = toward_z * scale;
    }
    var is_wanted = vec4(true);
    if SHADOW_RAYS {
        // Turned, it would shade half of itself.
        let receiver = rays.origin + scale4(rays.direction, select(vec4f(), rays.end, is_lamp));
        let slack = 0.05 + 8.0 * ROUNDING * length(object_from_world(instance) * (view.eye - instance.position));
        is_wanted = (abs(receiver[2]) > vec4f(slack)) | (abs(receiver[1]) > vec4f(instance.top.y)) | (abs(receiver[0]) > vec4f(instance.top.x));
    }
    let height = rays.origin[0] * facing_x + rays.origin[2] * facing_z;
    let distance = -height / nonzero(rays.direction[0] * facing_x + rays.direction[2] * facing_z);
    let point = rays.origin + scale4(rays.direction, distance);
    let x = point[0] * facing_z - point[2] * facing_x;
    let is_in_span = (distance > vec4f(rays.start)) & (distance < rays.end);
    let is_in_box = (abs(x) < vec4f(instance.top.x)) & (abs(point[1]) < vec4f(instance.top.y));
    return Piercing(distance, x, -point[1], is_wanted & is_in_span & is_in_box);
}

struct BillboardHits {
    distance: vec4f,
    // 0 for a miss.
    color: vec4u,
}

// One loop takes every mark for all eight rays, so that the art's code is compiled once, and in the fewest iterations.
fn hit_billboard(packet: Packet, instance: Instance) -> array<BillboardHits, 2> {
    let upper = pierce(packet.upper, instance);
    let lower = pierce(packet.lower, instance);
    let lanes = vec4u(0u, 1u, 2u, 3u);
    var untested = dot(vec4u(upper.is_inside), vec4u(1u) << lanes) | dot(vec4u(lower.is_inside), vec4u(16u) << lanes);
    if BLENDS {
        let alphas = mat2x4f(veils[0].a, veils[1].a, veils[2].a, veils[3].a, veils[4].a, veils[5].a, veils[6].a, veils[7].a);
        untested &= dot(vec4u(alphas[0] < vec4f(OPAQUE_VEIL)), vec4u(1u) << lanes) | dot(vec4u(alphas[1] < vec4f(OPAQUE_VEIL)), vec4u(16u) << lanes);
    }
    var above = vec4u();
    var below = vec4u();
    if untested != 0u {
        let rows = transpose(object_from_world(instance));
        let spread = vec2f(length(view.per_column) * length(rows[0]), length(view.per_row) * length(rows[1]));
        var address = instance.root;
        var layers = vec4f();
        loop {
            let lane = firstTrailingBit(untested);
            let point = vec2f(pick_float(upper.x, lower.x, lane), pick_float(upper.y, lower.y, lane));
            let blur = spread * select(view.sharpness * pick_float(upper.distance, lower.distance, lane), 0.0, SHADOW_RAYS);
            layers += (1.0 - layers.a) * draw_mark(load_mark(address), point, blur);
            address += MARK_TEXELS;
            if address >= instance.root + instance.stride * MARK_TEXELS || layers.a > OPAQUE {
                let color = vec4u(billboard_color(instance, lane, point, layers));
                above = select(above, color, lanes == vec4u(lane));
                below = select(below, color, lanes + 4u == vec4u(lane));
                untested &= untested - 1u;
                address = instance.root;
                layers = vec4f();
            }
            if untested == 0u {
                break;
            }
        }
    }
    return array(BillboardHits(upper.distance, above), BillboardHits(lower.distance, below));
}
