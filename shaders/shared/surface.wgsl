// From a view ray's hit to its pixel's receiver: normals, material, ambient light, sky and fog.
#import geometry
#import receiver
#import sky
#import texture

struct Hit {
    distance: f32,
    // NONE for a miss.
    instance: u32,
    // On a billboard, the colour instead.
    triangle_address: u32,
}

// A material at one point.
struct Surface {
    albedo: vec3f,
    emission: vec3f,
    highlight: f32,
    roughness: f32,
    unlit: bool,
}

// The change in texture coordinates from this pixel to the next column's and the next row's.
fn footprint_of(chart: Chart, instance: Instance, normal: vec3f, direction: vec3f, distance: f32) -> mat2x2f {
    let slide = direction / min(dot(direction, normal), -1e-6);
    let across = object_from_world(instance) * ((view.per_column - slide * dot(view.per_column, normal)) * distance);
    let down = object_from_world(instance) * ((view.per_row - slide * dot(view.per_row, normal)) * distance);
    let gradients = mat2x3f(chart.u_gradient, chart.v_gradient);
    // More rays a pixel can resolve more of the texture.
    return mat2x2f(across * gradients, down * gradients) * max(inverseSqrt(f32(view.samples)), 0.4);
}

// All shading goes through here.
fn surface_at(material: Material, color: vec3f, uv: vec2f, footprint: mat2x2f) -> Surface {
    var albedo = material.color * color;
    var emission = material.emission;
    if TEXTURES && material.textures.x != NONE {
        albedo *= sample_color(load_texture(material.textures.x), uv, footprint);
    }
    if EMISSION_TEXTURES && material.textures.y != NONE {
        emission *= sample_color(load_texture(material.textures.y), uv, footprint);
    }
    let gloss = unpack_bytes(material.gloss).xy;
    return Surface(albedo, emission, gloss.x, gloss.y, material.unlit != 0u);
}

// Normalises a vector of any size without overflow.
fn unit(v: vec3f) -> vec3f {
    return normalize(v / max(largest(abs(v)), 1e-30));
}

fn receiver_of(surface: Surface, position: vec3f, bulge: f32, face_normal: vec3f, normal: vec3f) -> Receiver {
    let ambient = mix(view.ambient_below, view.ambient_above, normal.y * 0.5 + 0.5);
    let glow = surface.albedo * select(ambient * view.exposure, vec3f(1.0), surface.unlit) + surface.emission * view.exposure;
    let lit = f32(!surface.unlit);
    let highlight = surface.highlight * lit;
    return Receiver(position, bulge, face_normal, normal, surface.albedo * lit, highlight, surface.roughness, glow, 1.0 - lit);
}

fn shade_billboard(hit: Hit, instance: Instance, direction: vec3f) -> Receiver {
    let front = unit(vec3f(0.0, 0.0, 1.0) * object_from_world(instance));
    let normal = select(front, -front, dot(front, direction) > 0.0);
    let surface = Surface(unpack_srgb(hit.triangle_address), vec3f(), 0.0, 1.0, (instance.flags & UNLIT) != 0u);
    return receiver_of(surface, direction * hit.distance, LIT_ALL_ROUND, normal, normal);
}

fn shade(hit: Hit, direction: vec3f) -> Receiver {
    let instance = load_instance(hit.instance);
#if BILLBOARDS
    if instance.kind == BILLBOARD {
        return shade_billboard(hit, instance, direction);
    }
#endif
    let matrix = object_from_world(instance);
    let eye = view.eye - instance.position;
    let geometry = geometry_at(instance, hit.triangle_address, matrix * eye, matrix * direction, hit.distance);

    // Turn both normals toward the eye. A vector times the matrix is the transform for normals.
    let crossed = normalize(geometry.face_normal) * matrix;
    let side = select(1.0, -1.0, dot(crossed, direction) > 0.0);
    let face_normal = unit(crossed) * side;
    let agreement = dot(geometry.shading_normal, geometry.face_normal) * side;
    let normal = select(unit(geometry.shading_normal * matrix) * sign(agreement), face_normal, abs(agreement) < 1e-4);

    // Step off the surface by the most that rounding can have sunk the hit into it.
    let world_per_object = 1.0 / dot(crossed, face_normal * side);
    let point = direction * hit.distance;
    let clearance = ROUNDING * (geometry.magnitude * world_per_object + largest(abs(point)) + largest(abs(eye)));
    let bulge = select(geometry.bulge_behind, geometry.bulge_ahead, agreement > 0.0);
    let height = max(dot(bulge, normalize(geometry.face_normal)) * side * world_per_object, 0.0);

    let material = load_material(geometry.material);
    let chart = tiled(geometry.chart, instance, material.tile_size);
    let footprint = footprint_of(chart, instance, face_normal, direction, hit.distance);
    let surface = surface_at(material, geometry.color, chart.uv, footprint);
    return receiver_of(surface, point + face_normal * clearance, height, face_normal, normal);
}

fn receiver_at(hit: Hit, direction: vec3f) -> Receiver {
    let missed = hit.instance == NONE;
    var receiver = Receiver(vec3f(), NO_RECEIVER, vec3f(1.0), vec3f(1.0), vec3f(), 0.0, 1.0, vec3f(), 1.0);
    var clarity = 0.0;
    if !missed {
        receiver = shade(hit, direction);
        clarity = select(1.0, exp2(-view.fog * hit.distance * length(direction)), FOG);
    }
    if missed || FOG {
        // Fog takes the colour of a picture sky, but not its detail.
        let pixel_angle = max(length(view.per_column), length(view.per_row)) / dot(direction, direction);
        var sky = backdrop(normalize(direction), select(0.5, pixel_angle, missed));
        if STARS && missed {
            sky += view.stars * starlight(normalize(direction), pixel_angle);
        }
        receiver.glow = mix(sky, receiver.glow, clarity);
        receiver.finished = mix(1.0, receiver.finished, clarity);
        receiver.albedo *= clarity;
        receiver.highlight *= clarity;
    }
    return receiver;
}
