// A packet against a billboard.
#expect BLENDS: bool
#import trace/billboard
#import trace/packets/packet

// One loop takes every primitive for all eight rays, so that the sprite code is compiled once, and in the fewest iterations.
fn hit_billboard(packet: Packet, instance: Instance, before: PacketHits) -> PacketHits {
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
        let spread = billboard_spread(instance);
        let shape = billboard_shape(instance);
        var address = shape.first_primitive;
        var layers = vec4f();
        loop {
            let lane = firstTrailingBit(untested);
            let point = vec2f(pick_float(upper.x, lower.x, lane), pick_float(upper.y, lower.y, lane));
            let footprint = spread * (view.apex + pick_float(upper.distance, lower.distance, lane));
            layers += (1.0 - layers.a) * draw_primitive(load_sprite_primitive(address), point, footprint);
            address += SPRITE_PRIMITIVE_TEXELS;
            if address >= end_of_primitives(shape) || layers.a > OPAQUE {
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
    return PacketHits(with_billboard(before.upper, upper.distance, above), with_billboard(before.lower, lower.distance, below));
}
