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

// A pixel's ray. Its origin is measured from the eye.
struct Ray {
    origin: vec3f,
    direction: vec3f,
    // The change in direction to the next column's ray and to the next row's.
    per_column: vec3f,
    per_row: vec3f,
    // How far behind the origin those rays meet this one, in lengths of the direction.
    apex: f32,
}

// What a ray found.
struct Sight {
    receiver: Receiver,
    // NONE, or the address of the vista that the ray goes on through. The albedo then tints what lies beyond.
    vista: u32,
    uv: vec2f,
    footprint: mat2x2f,
    // Whether it is a surface of one colour, and whether it is nothing at all, not even a picture of the sky.
    is_plain: bool,
    is_blank: bool,
}

// A material at one point.
struct Surface {
    albedo: vec3f,
    emission: vec3f,
    highlight: f32,
    roughness: f32,
    relief: f32,
    unlit: bool,
}

// The change in texture coordinates from this pixel to the next column's and the next row's.
fn footprint_of(chart: Chart, instance: Instance, normal: vec3f, ray: Ray, distance: f32) -> mat2x2f {
    let slide = ray.direction / min(dot(ray.direction, normal), -1e-6);
    let across = object_from_world(instance) * ((ray.per_column - slide * dot(ray.per_column, normal)) * (ray.apex + distance));
    let down = object_from_world(instance) * ((ray.per_row - slide * dot(ray.per_row, normal)) * (ray.apex + distance));
    let gradients = mat2x3f(chart.u_gradient, chart.v_gradient);
    return mat2x2f(across * gradients, down * gradients) * view.sharpness;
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
    let gloss = unpack_bytes(material.gloss);
    return Surface(albedo, emission, gloss.x, gloss.y, gloss.z, (material.flags & UNLIT) != 0u);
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

// Each axis darkens by its own share, so that two faces differ even when they are seen at the same slant.
fn relieved(relief: f32, normal: vec3f, direction: vec3f) -> f32 {
    let slant = 1.0 - abs(dot(normal, normalize(direction)));
    return saturate(1.0 - relief * sqrt(saturate(slant)) * dot(normal * normal, vec3f(1.0, 0.35, 0.6)));
}

fn sight_of(receiver: Receiver) -> Sight {
    return Sight(receiver, NONE, vec2f(), mat2x2f(), false, false);
}

fn shade_billboard(hit: Hit, instance: Instance, ray: Ray) -> Receiver {
    let front = unit(vec3f(0.0, 0.0, 1.0) * object_from_world(instance));
    let normal = select(front, -front, dot(front, ray.direction) > 0.0);
    let surface = Surface(unpack_srgb(hit.triangle_address), vec3f(), 0.0, 1.0, 0.0, (instance.flags & UNLIT) != 0u);
    return receiver_of(surface, ray.origin + ray.direction * hit.distance, LIT_ALL_ROUND, normal, normal);
}

fn shade(hit: Hit, ray: Ray) -> Sight {
    let instance = load_instance(hit.instance);
#if BILLBOARDS
    if instance.kind == BILLBOARD {
        return sight_of(shade_billboard(hit, instance, ray));
    }
#endif
    let matrix = object_from_world(instance);
    let direction = ray.direction;
    let eye = view.eye - instance.position + ray.origin;
    let geometry = geometry_at(instance, hit.triangle_address, matrix * eye, matrix * direction, hit.distance);

    // Turn both normals toward the eye. A vector times the matrix is the transform for normals.
    let crossed = normalize(geometry.face_normal) * matrix;
    let side = select(1.0, -1.0, dot(crossed, direction) > 0.0);
    let face_normal = unit(crossed) * side;
    let agreement = dot(geometry.shading_normal, geometry.face_normal) * side;
    let normal = select(unit(geometry.shading_normal * matrix) * sign(agreement), face_normal, abs(agreement) < 1e-4);

    // Step off the surface by the most that rounding can have sunk the hit into it.
    let world_per_object = 1.0 / dot(crossed, face_normal * side);
    let point = ray.origin + direction * unbiased(hit.distance, MESHES && instance.kind == MESH && side < 0.0);
    let clearance = ROUNDING * (geometry.magnitude * world_per_object + largest(abs(point)) + largest(abs(eye)));
    let bulge = select(geometry.bulge_behind, geometry.bulge_ahead, agreement > 0.0);
    let height = max(dot(bulge, normalize(geometry.face_normal)) * side * world_per_object, 0.0);

    let material = load_material(geometry.material);
    let chart = tiled(geometry.chart, instance, material.tile_size);
    let footprint = footprint_of(chart, instance, face_normal, ray, hit.distance);
    var surface = surface_at(material, geometry.color, chart.uv, footprint);
    if RELIEF {
        surface.albedo *= relieved(surface.relief, normal, direction);
    }
    var receiver = receiver_of(surface, point + face_normal * clearance, height, face_normal, normal);
    if VISTAS && instance.vista != NONE {
        receiver.albedo = surface.albedo;
        receiver.glow = surface.emission * view.exposure;
    }
    return Sight(receiver, instance.vista, chart.uv, footprint, material.textures.x == NONE, false);
}

fn sight_at(hit: Hit, ray: Ray) -> Sight {
    let missed = hit.instance == NONE;
    var sight = sight_of(Receiver(vec3f(), NO_RECEIVER, vec3f(1.0), vec3f(1.0), vec3f(), 0.0, 1.0, vec3f(), 1.0));
    var clarity = 0.0;
    if !missed {
        sight = shade(hit, ray);
        clarity = select(1.0, exp2(-view.fog * hit.distance * length(ray.direction)), FOG);
    }
    if missed || FOG {
        let direction = normalize(ray.direction);
        let pixel_angle = max(length(ray.per_column), length(ray.per_row)) / dot(ray.direction, ray.direction);
        // Fog takes the colour of a picture sky, but not its detail.
        var sky = backdrop(direction, select(0.5, select(pixel_angle, 0.0, CONSOLE), missed));
        if STARS && missed {
            sky += view.stars * starlight(direction, pixel_angle);
        }
        sight.is_blank = CONSOLE && !has_sky_picture(direction);
        sight.receiver.glow = mix(sky, sight.receiver.glow, clarity);
        sight.receiver.finished = mix(1.0, sight.receiver.finished, clarity);
        sight.receiver.albedo *= clarity;
        sight.receiver.highlight *= clarity;
    }
    return sight;
}
