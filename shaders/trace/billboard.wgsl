// Where rays meet a sprite that stands in the world, and its colour there.
//
// A billboard's space is measured in its sprite's canvas pixels. The sprite is in the plane z = 0, with its middle at
// the origin.
#expect BLENDS, PICTURES, VISTAS: bool
#import shading/console_look
#import shared/dither
#import shared/records
#import shared/view
#import sprites/draw
#import trace/rays

// What lies behind layers of this alpha would change no pixel.
const OPAQUE_LAYERS = 0.9995;

// The alpha test, given the sprite's colour where one of the invocation's rays crosses it. Returns sRGB with an
// alpha of 255 for a hit, and 0 if the ray goes on.
fn billboard_color(instance: Instance, ray: u32, point: vec2f, color: vec4f) -> u32 {
#if BLENDS
    if (instance.flags & BLENDED) != 0u {
        accumulate(ray, vec4f(blend_space_from_premultiplied_srgb(color), color.a));
        return 0u;
    }
#endif
    // Screen-door transparency, in art pixels. A picture's filtered edge gets a plain threshold.
    let first = load_sprite_primitive(billboard_shape(instance).first_primitive);
    let is_opaque_picture = PICTURES && kind_of(first) == PICTURE && has_full_opacity(first);
    let threshold = select(bayer(rounded2(floor((point - first.origin) * abs(first.scale)))), PICTURE_CUTOUT, is_opaque_picture);
    return select(0u, pack_bytes(vec4f(color.rgb / max(color.a, 1e-3), 1.0)), color.a > threshold);
}

// Where rays cross a billboard's plane: how far along them, and where on the sprite, with Y down.
struct PlaneHits {
    distance: Floats,
    x: Floats,
    y: Floats,
    // Those that cross within their interval, and within the box round the primitives.
    is_inside: Bools,
}

fn hit_plane(rays: Rays, instance: Instance) -> PlaneHits {
    let half_size = billboard_shape(instance).half_size;
    let leaves_light = Bools(are_shadow_rays()) & !is_endless(rays);
    var facing_x = Floats();
    var facing_z = Floats(1.0);
    if (are_shadow_rays() || (VISTAS && vista_depth > 0u)) && (instance.flags & FACES_RAYS) != 0u {
        // The sprite turns to face the light or the ray, so that it is never a sliver.
        let toward_x = select(rays.direction[0], rays.origin[0], leaves_light);
        let toward_z = nonzero(select(rays.direction[2], rays.origin[2], leaves_light));
        let scale = sign(toward_z) * inverseSqrt(toward_x * toward_x + toward_z * toward_z + 1e-24);
        facing_x = toward_x * scale;
        facing_z = toward_z * scale;
    }
    var is_wanted = Bools(true);
    if are_shadow_rays() {
        // Turned, it would shadow half of itself, so it ignores the rays that are for points on it.
        let shaded = rays.origin + scaled(rays.direction, select(Floats(), rays.end, leaves_light));
        let slack = 0.05 + 8.0 * ROUNDING * length(object_from_world(instance) * (view.eye - instance.position));
        is_wanted = (abs(shaded[2]) > Floats(slack)) | (abs(shaded[1]) > Floats(half_size.y)) | (abs(shaded[0]) > Floats(half_size.x));
    }
    let height = rays.origin[0] * facing_x + rays.origin[2] * facing_z;
    let distance = -height / nonzero(rays.direction[0] * facing_x + rays.direction[2] * facing_z);
    let point = rays.origin + scaled(rays.direction, distance);
    let x = point[0] * facing_z - point[2] * facing_x;
    let is_in_interval = (distance > Floats(rays.start)) & (distance < rays.end);
    let is_in_box = (abs(x) < Floats(half_size.x)) & (abs(point[1]) < Floats(half_size.y));
    return PlaneHits(distance, x, -point[1], is_wanted & is_in_interval & is_in_box);
}

// The canvas pixels that a picture is filtered over, one unit from the apex.
fn billboard_spread(instance: Instance) -> vec2f {
    let rows = transpose(object_from_world(instance));
    let spread = vec2f(length(view.per_column) * length(rows[0]), length(view.per_row) * length(rows[1]));
    return spread * select(view.filter_width, 0.0, are_shadow_rays());
}

fn end_of_primitives(shape: BillboardShape) -> u32 {
    return shape.first_primitive + shape.primitive_count * SPRITE_PRIMITIVE_TEXELS;
}
