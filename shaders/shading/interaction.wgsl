// From a view ray's hit to its surface interaction: normals, material, ambient light, sky and fog.
#expect MESHES, BILLBOARDS, VISTAS, FACING_RATIO, FOG, STARS: bool
#import shading/console_look
#import shading/gbuffer
#import shading/geometry
#import shading/material
#import shading/sky
#import shared/math
#import shared/view

struct Hit {
    distance: f32,
    // NONE for a miss.
    instance: u32,
    // A union, tagged by the instance's kind. Read it with `primitive_of` or `billboard_color_of`.
    payload: u32,
}

// The address of the triangle or the point that was hit.
fn primitive_of(hit: Hit) -> u32 {
    return hit.payload;
}

// Traversal has drawn the sprite already, for its alpha test.
fn billboard_color_of(hit: Hit) -> vec3f {
    return unpack_srgb(hit.payload);
}

// A pixel's ray, with its differentials. Its origin is measured from the eye.
struct Ray {
    origin: vec3f,
    direction: vec3f,
    // The change in direction to the next column's ray and to the next row's.
    per_column: vec3f,
    per_row: vec3f,
    // How far behind the origin those rays meet this one, in lengths of the direction.
    apex: f32,
}

// A shaded hit, or a miss.
struct SurfaceInteraction {
    sample: GBufferSample,
    // NONE, or the address of the vista that the ray goes on through. The albedo then tints what lies beyond.
    vista: u32,
    uv: vec2f,
    footprint: mat2x2f,
    // Whether it is a surface of one colour, and whether it is nothing at all, not even a picture of the sky.
    is_plain: bool,
    is_blank: bool,
}

// Ray differentials: the change in texture coordinates from this pixel to the next column's and the next row's.
fn footprint_of(uvs: UvDerivatives, instance: Instance, normal: vec3f, ray: Ray, distance: f32) -> mat2x2f {
    let slide = ray.direction / min(dot(ray.direction, normal), -1e-6);
    let across = object_from_world(instance) * ((ray.per_column - slide * dot(ray.per_column, normal)) * (ray.apex + distance));
    let down = object_from_world(instance) * ((ray.per_row - slide * dot(ray.per_row, normal)) * (ray.apex + distance));
    let gradients = mat2x3f(uvs.u_gradient, uvs.v_gradient);
    return mat2x2f(across * gradients, down * gradients) * view.filter_width;
}

fn sample_of(surface: Surface, position: vec3f, face_normal: vec3f, normal: vec3f) -> GBufferSample {
    let ambient = mix(view.ambient_below, view.ambient_above, normal.y * 0.5 + 0.5);
    let irradiance = select(ambient * view.exposure, vec3f(1.0), surface.is_unlit);
    let lit = f32(!surface.is_unlit);
    var sample: GBufferSample;
    sample.kind = ON_SURFACE;
    sample.position = position;
    sample.face_normal = face_normal;
    sample.normal = normal;
    sample.albedo = surface.albedo * lit;
    sample.specular = surface.specular * lit;
    sample.roughness = surface.roughness;
    sample.base_radiance = surface.albedo * irradiance + surface.emission * view.exposure;
    sample.tone_map_bypass = 1.0 - lit;
    sample.alpha = 1.0;
    return sample;
}

fn missed_sample() -> GBufferSample {
    var sample: GBufferSample;
    sample.kind = MISSED;
    // Any normal and roughness will do that give no NaN.
    sample.face_normal = vec3f(1.0);
    sample.normal = vec3f(1.0);
    sample.roughness = 1.0;
    sample.tone_map_bypass = 1.0;
    sample.alpha = 1.0;
    return sample;
}

fn billboard_sample(hit: Hit, instance: Instance, ray: Ray) -> GBufferSample {
    let front = unit(vec3f(0.0, 0.0, 1.0) * object_from_world(instance));
    let normal = select(front, -front, dot(front, ray.direction) > 0.0);
    let surface = Surface(billboard_color_of(hit), vec3f(), 0.0, 1.0, 0.0, (instance.flags & UNLIT) != 0u);
    var sample = sample_of(surface, ray.origin + ray.direction * hit.distance, normal, normal);
    sample.kind = ON_BILLBOARD;
    return sample;
}

fn interaction_of(sample: GBufferSample) -> SurfaceInteraction {
    return SurfaceInteraction(sample, NONE, vec2f(), mat2x2f(), false, false);
}

fn shade(hit: Hit, ray: Ray) -> SurfaceInteraction {
    let instance = load_instance(hit.instance);
#if BILLBOARDS
    if instance.kind == BILLBOARD {
        return interaction_of(billboard_sample(hit, instance, ray));
    }
#endif
    let matrix = object_from_world(instance);
    let direction = ray.direction;
    let eye = view.eye - instance.position + ray.origin;
    let geometry = geometry_at(instance, primitive_of(hit), matrix * eye, matrix * direction, hit.distance);

    // Turn both normals toward the eye. A vector times the matrix is the transform for normals.
    let crossed = normalize(geometry.face_normal) * matrix;
    let side = select(1.0, -1.0, dot(crossed, direction) > 0.0);
    let face_normal = unit(crossed) * side;
    let agreement = dot(geometry.shading_normal, geometry.face_normal) * side;
    let normal = select(unit(geometry.shading_normal * matrix) * sign(agreement), face_normal, abs(agreement) < 1e-4);

    // Step off the surface by the most that rounding can have sunk the hit into it.
    let world_per_object = 1.0 / dot(crossed, face_normal * side);
    let point = ray.origin + direction * unbiased(hit.distance, MESHES && instance.kind == MESH && side < 0.0);
    let clearance = ROUNDING * (geometry.error_scale * world_per_object + largest(abs(point)) + largest(abs(eye)));
    let offset = select(geometry.back_offset, geometry.front_offset, agreement > 0.0);
    let terminator_offset = max(dot(offset, normalize(geometry.face_normal)) * side * world_per_object, 0.0);

    // Evaluate the material.
    let material = load_material(geometry.material);
    let uvs = tiled(geometry.uvs, instance, material.tile_size);
    let footprint = footprint_of(uvs, instance, face_normal, ray, hit.distance);
    var surface = surface_at(material, geometry.color, uvs.uv, footprint);
#if FACING_RATIO
    surface.albedo *= facing_shade(surface.facing_ratio, normal, direction);
#endif
    var sample = sample_of(surface, point + face_normal * clearance, face_normal, normal);
    sample.terminator_offset = terminator_offset;
#if VISTAS
    if instance.vista != NONE {
        sample.albedo = surface.albedo;
        sample.base_radiance = surface.emission * view.exposure;
    }
#endif
    return SurfaceInteraction(sample, instance.vista, uvs.uv, footprint, material.color_texture == NONE, false);
}

// Shades a hit and applies the fog, or looks up the sky for a miss.
fn interaction_at(hit: Hit, ray: Ray) -> SurfaceInteraction {
    let missed = hit.instance == NONE;
    var interaction = interaction_of(missed_sample());
    var transmittance = 0.0;
    if !missed {
        interaction = shade(hit, ray);
        transmittance = select(1.0, exp2(-view.fog * hit.distance * length(ray.direction)), FOG);
    }
    if missed || FOG {
        let direction = normalize(ray.direction);
        let pixel_angle = max(length(ray.per_column), length(ray.per_row)) / dot(ray.direction, ray.direction);
        // Fog takes the colour of a picture sky, but not its detail.
        var sky = backdrop(direction, select(0.5, select(0.0, pixel_angle, FILTERS_SKY), missed));
#if STARS
        if missed {
            sky += view.stars * starlight(direction, pixel_angle);
        }
#endif
        interaction.is_blank = BLANKS_EMPTY_SKY && !has_sky_picture(direction);
        interaction.sample.base_radiance = mix(sky, interaction.sample.base_radiance, transmittance);
        interaction.sample.tone_map_bypass = mix(1.0, interaction.sample.tone_map_bypass, transmittance);
        interaction.sample.albedo *= transmittance;
        interaction.sample.specular *= transmittance;
    }
    return interaction;
}
