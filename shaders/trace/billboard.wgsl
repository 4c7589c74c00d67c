// Where rays meet a sprite that stands in the world, and its colour there.
//
// A billboard's space is measured in its sprite's canvas pixels. The sprite is in the plane z = 0, with its middle at
// the origin.
#expect SHADOW_RAYS, BLENDS, PICTURES, VISTAS: bool
#import shading/console_look
#import shared/dither
#import shared/records
#import shared/view
#import sprites/draw
#import trace/rays

// What lies behind layers of this alpha would change no pixel.
const OPAQUE_LAYERS = 0.9995;

// The alpha test, given the sprite's colour where a lane's ray crosses it. Returns sRGB with an alpha of 255 for a hit,
// and 0 if the ray goes on.
fn billboard_color(instance: Instance, lane: u32, point: vec2f, color: vec4f) -> u32 {
#if BLENDS
    if (instance.flags & BLENDED) != 0u {
        accumulate(lane, vec4f(blend_space_from_premultiplied_srgb(color), color.a));
        return 0u;
    }
#endif
    // Screen-door transparency, in art pixels. A picture's filtered edge gets a plain threshold.
    let first = load_sprite_primitive(billboard_shape(instance).first_primitive);
    let is_opaque_picture = PICTURES && kind_of(first) == PICTURE && has_full_opacity(first);
    let threshold = select(bayer(rounded2(floor((point - first.origin) * abs(first.scale)))), PICTURE_CUTOUT, is_opaque_picture);
    return select(0u, pack_bytes(vec4f(color.rgb / max(color.a, 1e-3), 1.0)), color.a > threshold);
}

// Where four rays cross a billboard's plane: how far along them, and where on the sprite, with Y down.
struct PlaneHits {
    distance: vec4f,
    x: vec4f,
    y: vec4f,
    // Those that cross within their interval, and within the box round the primitives.
    is_inside: vec4<bool>,
}

fn hit_plane(rays: RayQuad, instance: Instance) -> PlaneHits {
    let half_size = billboard_shape(instance).half_size;
    let leaves_light = vec4(SHADOW_RAYS) & !is_endless(rays);
    var facing_x = vec4f();
    var facing_z = vec4f(1.0);
    if (SHADOW_RAYS || (VISTAS && vista_depth > 0u)) && (instance.flags & FACES_RAYS) != 0u {
        // The sprite turns to face the light or the ray, so that it is never a sliver.
        let toward_x = select(rays.direction[0], rays.origin[0], leaves_light);
        let toward_z = nonzero(select(rays.direction[2], rays.origin[2], leaves_light));
        let scale = sign(toward_z) * inverseSqrt(toward_x * toward_x + toward_z * toward_z + 1e-24);
        facing_x = toward_x * scale;
        facing_z = toward_z * scale;
    }
    var is_wanted = vec4(true);
    if SHADOW_RAYS {
        // Turned, it would shadow half of itself, so it ignores the rays that are for points on it.
        let shaded = rays.origin + scale4(rays.direction, select(vec4f(), rays.end, leaves_light));
        let slack = 0.05 + 8.0 * ROUNDING * length(object_from_world(instance) * (view.eye - instance.position));
        is_wanted = (abs(shaded[2]) > vec4f(slack)) | (abs(shaded[1]) > vec4f(half_size.y)) | (abs(shaded[0]) > vec4f(half_size.x));
    }
    let height = rays.origin[0] * facing_x + rays.origin[2] * facing_z;
    let distance = -height / nonzero(rays.direction[0] * facing_x + rays.direction[2] * facing_z);
    let point = rays.origin + scale4(rays.direction, distance);
    let x = point[0] * facing_z - point[2] * facing_x;
    let is_in_interval = (distance > vec4f(rays.start)) & (distance < rays.end);
    let is_in_box = (abs(x) < vec4f(half_size.x)) & (abs(point[1]) < vec4f(half_size.y));
    return PlaneHits(distance, x, -point[1], is_wanted & is_in_interval & is_in_box);
}

struct BillboardHits {
    distance: vec4f,
    // 0 for a miss.
    color: vec4u,
}

// One loop takes every primitive for all eight rays, so that the sprite code is compiled once, and in the fewest iterations.
fn hit_billboard(packet: Packet, instance: Instance) -> array<BillboardHits, 2> {
    let upper = hit_plane(packet.upper, instance);
    let lower = hit_plane(packet.lower, instance);
    let lanes = vec4u(0u, 1u, 2u, 3u);
    var untested = lane_mask(upper.is_inside, lower.is_inside);
#if BLENDS
    let alphas = mat2x4f(
        accumulated[0].a, accumulated[1].a, accumulated[2].a, accumulated[3].a,
        accumulated[4].a, accumulated[5].a, accumulated[6].a, accumulated[7].a,
    );
    untested &= lane_mask(alphas[0] < vec4f(OPAQUE_LAYERS), alphas[1] < vec4f(OPAQUE_LAYERS));
#endif
    var above = vec4u();
    var below = vec4u();
    if untested != 0u {
        let rows = transpose(object_from_world(instance));
        let spread = vec2f(length(view.per_column) * length(rows[0]), length(view.per_row) * length(rows[1]));
        let shape = billboard_shape(instance);
        var address = shape.first_primitive;
        var layers = vec4f();
        loop {
            let lane = firstTrailingBit(untested);
            let point = vec2f(pick_float(upper.x, lower.x, lane), pick_float(upper.y, lower.y, lane));
            let footprint = spread * select(view.filter_width * pick_float(upper.distance, lower.distance, lane), 0.0, SHADOW_RAYS);
            layers += (1.0 - layers.a) * draw_primitive(load_sprite_primitive(address), point, footprint);
            address += SPRITE_PRIMITIVE_TEXELS;
            if address >= shape.first_primitive + shape.primitive_count * SPRITE_PRIMITIVE_TEXELS || layers.a > OPAQUE {
                let color = vec4u(billboard_color(instance, lane, point, layers));
                above = select(above, color, lanes == vec4u(lane));
                below = select(below, color, lanes + 4u == vec4u(lane));
                untested &= untested - 1u;
                address = shape.first_primitive;
                layers = vec4f();
            }
            if untested == 0u {
                break;
            }
        }
    }
    return array(BillboardHits(upper.distance, above), BillboardHits(lower.distance, below));
}
