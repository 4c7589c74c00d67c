// Takes the views of impostors. An invocation traces the ray of one texel.
#import shading/geometry
#import shared/loop_budget
#import trace/impostor_views
#import trace/single/traverse

#binding var<uniform> params: ImpostorParams;
#binding var<storage, read_write> taken: array<ImpostorTexel>;

struct ImpostorParams {
    // The address of the first of a run of instances. Their impostors are of one size, and their matrices are the identity.
    first_instance: u32,
    // Of all the run's texels, the first that this dispatch takes, and how many.
    first_texel: u32,
    texel_count: u32,
}

// Undoes `in_face`.
fn from_face(v: vec3f, face: u32) -> vec3f {
    return select(select(v, v.yzx, face < 4u), v.zxy, face < 2u);
}

// The middle of one of a square's cells, from -0.5 to 0.5.
fn middle_of_cell(index: u32, across: u32) -> vec2f {
    return (vec2f(vec2u(index, index / across) % across) + 0.5) / f32(across) - 0.5;
}

// From the cube's space to the world's.
fn ray_of(instance: Instance, origin: vec3f, direction: vec3f) -> Rays {
    let impostor = load_impostor(instance);
    return Rays(instance.position + impostor.center + origin / impostor.inverse_size, direction / impostor.inverse_size, 0.0, FAR);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let item = swizzled_workgroup(invocation) * WORKGROUP_SIZE + invocation.index;
    if item >= params.texel_count {
        return;
    }
    let first = load_instance(params.first_instance);
    let view_index = (params.first_texel + item) / (texels_across(first) * texels_across(first));
    let face_index = view_index / (views_across(first) * views_across(first));
    let address = params.first_instance + face_index / 6u * INSTANCE_TEXELS;
    let instance = load_instance(address);
    let impostor = load_impostor(instance);

    let face = face_index % 6u;
    let axis = from_face(vec3f(0.0, 0.0, 1.0), face);
    // From here on, in the cube.
    let slanted = from_face(vec3f(2.0 * middle_of_cell(view_index, views_across(first)), 1.0), face) * impostor.inverse_size;
    let direction = slanted / dot(slanted, axis) * select(1.0, -1.0, face % 2u == 1u);
    let place = from_face(vec3f(middle_of_cell(params.first_texel + item, texels_across(first)), 0.0), face);
    let origin = place * (1.0 + abs(direction)) - direction;
    let root = select(address | (1u << TAG_SHIFT), mesh_shape(instance).root, instance.kind == CLUSTER);
    let ray = ray_of(instance, origin, direction);
    let hit = trace(invocation, ray, root, no_hits(ray));

    var texel: ImpostorTexel;
    if hit.instance != NONE {
        let owner = load_instance(hit.instance);
        let own_ray = in_object_space(ray, owner);
        let face_normal = geometry_at(owner, hit.payload, own_ray.origin, own_ray.direction, hit.end).face_normal;
        var normal = unit(face_normal * object_from_world(owner) / impostor.inverse_size);
        if instance.kind != CLUSTER {
            // A leaf's plane would carry hits out of the foliage and into the light. So a plane has to hold a texel
            // nearer the middle too, or else one that faces the view takes its place.
            let width = 1.0 / f32(MESH_TEXELS_ACROSS);
            let step = -sign(place) * width;
            let beside = ray_of(instance, origin + step, direction);
            let farther = min(trace(invocation, beside, root, no_hits(beside)).end, 4.0) - hit.end;
            normal = select(unit(direction), normal, abs(dot(step + direction * farther, normal)) < 0.25 * width);
        }
        texel = ImpostorTexel(hit.instance, hit.payload, pack_tens(origin + direction * hit.end + 0.5), pack_tens(0.5 * normal + 0.5));
    }
    taken[item] = texel;
    check_loop_limit();
}
