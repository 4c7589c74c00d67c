// Rays against an impostor. Each takes one texel, of the view that is nearest to its own direction.
#expect PACKETS, SECTION: bool
#import trace/hits
#import trace/impostor_views
#import trace/intersect
#import trace/lod

// In texels: how far from a texel's point its plane holds, and the bias of a shadow ray.
const PLANE_REACH = 2.0;
const SHADOW_BIAS = 0.75;

// Whether an instance is far enough for its impostor, if it has one. A view cannot be cut by a section.
fn shows_impostor(instance: Instance) -> bool {
    let is_far = mesh_shape(instance).impostor_error < tolerated_error_at(instance.position);
    return !SECTION & ((instance.flags & HAS_IMPOSTOR) != 0u) & is_far;
}

// An ImpostorTexel in each lane.
struct ImpostorTexels {
    instance: Uints,
    primitive: Uints,
    point: Uints,
    normal: Uints,
}

#if PACKETS
fn load_impostor_texels(first: u32, index: Floats) -> ImpostorTexels {
    let address = first + rounded4(index);
    let a = fetch(address.x);
    let b = fetch(address.y);
    let c = fetch(address.z);
    let d = fetch(address.w);
    return ImpostorTexels(vec4u(a.x, b.x, c.x, d.x), vec4u(a.y, b.y, c.y, d.y), vec4u(a.z, b.z, c.z, d.z), vec4u(a.w, b.w, c.w, d.w));
}

fn unpack_in_cube(packed: Uints) -> Vectors {
    return gather(unpack_tens(packed.x), unpack_tens(packed.y), unpack_tens(packed.z), unpack_tens(packed.w)) - splat(vec3f(0.5));
}
#else
fn load_impostor_texels(first: u32, index: Floats) -> ImpostorTexels {
    let texel = fetch(first + rounded(index));
    return ImpostorTexels(texel.x, texel.y, texel.z, texel.w);
}

fn unpack_in_cube(packed: Uints) -> Vectors {
    return unpack_tens(packed) - 0.5;
}
#endif

fn stretched(v: Vectors, by: vec3f) -> Vectors {
    return Vectors(v[0] * by.x, v[1] * by.y, v[2] * by.z);
}

fn within(value: Floats, reach: Floats) -> Floats {
    return smaller(larger(value, -reach), reach);
}

// Rotates the axes, so that a face's own comes last.
fn in_face(v: Vectors, is_x: Bools, is_y: Bools) -> Vectors {
    return Vectors(
        select(select(v[0], v[2], is_y), v[1], is_x),
        select(select(v[1], v[0], is_y), v[2], is_x),
        select(select(v[2], v[1], is_y), v[0], is_x),
    );
}

// A cluster has few views, and how much of it is clear depends on the angle. So its rays are dithered between them.
fn dithered(direction: Vectors, point: Vectors, instance: Instance) -> Vectors {
    let texels = f32(CLUSTER_TEXELS_ACROSS);
    let seed = floor(512.0 * fract(dot(instance.position, vec3f(0.61, 0.47, 0.83)) / mesh_shape(instance).impostor_error));
    let cell = seed + floor(point[0] * texels) + 17.0 * floor(point[1] * texels) + 59.0 * floor(point[2] * texels);
    let major = larger(abs(direction[0]), larger(abs(direction[1]), abs(direction[2])));
    let spacing = major * select(0.0, 2.0 / f32(CLUSTER_VIEWS_ACROSS), instance.kind == CLUSTER);
    // Roberts's low-discrepancy sequence.
    return direction + scaled(Vectors(fract(cell * 0.8191725) - 0.5, fract(cell * 0.6710436) - 0.5, fract(cell * 0.5497005) - 0.5), spacing);
}

// The index of the texel that shows a point of the cube, or -1 if none does. `direction` is in the instance's space.
fn texel_index(instance: Instance, impostor: Impostor, point: Vectors, direction: Vectors) -> Floats {
    let views = f32(views_across(instance));
    let texels = f32(texels_across(instance));
    let is_x = abs(direction[0]) > larger(abs(direction[1]), abs(direction[2]));
    let is_y = !is_x & (abs(direction[1]) > abs(direction[2]));
    let ahead = in_face(direction, is_x, is_y);
    let face = select(select(Floats(4.0), Floats(2.0), is_y), Floats(), is_x) + Floats(ahead[2] < Floats());

    // A hair short, so that a slope of 1 is in the last view.
    let to_views = 0.4999 * views / ahead[2];
    let view_x = floor(ahead[0] * to_views + 0.5 * views);
    let view_y = floor(ahead[1] * to_views + 0.5 * views);
    let view_index = (face * views + view_y) * views + view_x;

    // That view's slopes in the cube, and the point as it shows there.
    let slope_x = ((view_x + 0.5) * (2.0 / views) - 1.0) * in_face(broadcast(impostor.inverse_size / impostor.inverse_size.zxy), is_x, is_y)[0];
    let slope_y = ((view_y + 0.5) * (2.0 / views) - 1.0) * in_face(broadcast(impostor.inverse_size / impostor.inverse_size.yzx), is_x, is_y)[1];
    let place = in_face(point, is_x, is_y);
    let x = (place[0] - slope_x * place[2]) / (1.0 + abs(slope_x));
    let y = (place[1] - slope_y * place[2]) / (1.0 + abs(slope_y));
    let index = (view_index * texels + floor((y + 0.5) * texels)) * texels + floor((x + 0.5) * texels);
    return select(Floats(-1.0), index, (abs(x) < Floats(0.4999)) & (abs(y) < Floats(0.4999)));
}

// `rays` are in the space of the instance, which is at `address`.
fn hit_impostor(rays: Rays, instance: Instance, impostor: Impostor, address: u32, before: Hits) -> Hits {
    let origin = stretched(rays.origin - broadcast(impostor.center), impostor.inverse_size);
    let direction = stretched(rays.direction, impostor.inverse_size);
    let per_unit = inverseSqrt(dots(direction, direction));
    let ahead = scaled(direction, per_unit);
    let inside = box_interval(precompute_rays(Rays(origin, ahead, rays.start, rays.end)), vec3f(), vec3f(0.5));
    // A view's direction is not quite the ray's, so they are made to cross halfway through the box.
    let to_middle = 0.5 * (inside.enter + inside.leave);
    let half_way = inside.leave - to_middle;
    let middle = origin + scaled(ahead, to_middle);
    // For a shadow ray the view is a shadow map, and is taken from the light.
    let is_backward = Bools(are_shadow_rays()) & is_endless(rays);
    let look = scaled(rays.direction, select(Floats(1.0), Floats(-1.0), is_backward));
    let index = texel_index(instance, impostor, middle, dithered(look, middle, instance));
    let is_in_view = (index >= Floats()) & (half_way > Floats());
    let texels = load_impostor_texels(impostor.texels, select(Floats(), index, is_in_view));

    let texel_size = 1.0 / f32(texels_across(instance));
    let to_point = unpack_in_cube(texels.point) - middle;
    let normal = unpack_in_cube(texels.normal);
    let along = dots(to_point, ahead);
    // In a cluster, a triangle is far smaller than a texel.
    let reach = select(PLANE_REACH * texel_size, 0.0, instance.kind == CLUSTER);
    let to_plane = along + within(dots(to_point, normal) / nonzero(dots(ahead, normal)) - along, Floats(reach));
    let bias = select(Floats(1.0), Floats(-1.0), is_backward) * (f32(are_shadow_rays()) * SHADOW_BIAS * texel_size);
    let distance = (to_middle + within(to_plane, half_way) + bias) * per_unit;

    let hit = is_in_view & (texels.primitive != Uints(NONE)) & (distance > Floats(rays.start)) & (distance < rays.end);
    return Hits(
        select(before.end, select(distance, Floats(INACTIVE), are_shadow_rays()), hit),
        select(before.instance, select(Uints(address), texels.instance, instance.kind == CLUSTER), hit),
        select(before.payload, texels.primitive, hit),
    );
}
