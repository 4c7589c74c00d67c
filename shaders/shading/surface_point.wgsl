// From a ray's hit to the point of the surface that it met: its position, its normals and its material there.
#expect MESHES, BILLBOARDS, FACING_RATIO, PBR, PBR_MAPS, TRANSMISSION, CUSTOM_SHADERS, LIQUIDS, INSPECTION, SECTION: bool
#import shading/geometry
#import shading/material
#import shared/math
#import shared/view
#if PBR
#import materials/pbr
#endif
#if LIQUIDS && PBR
#import materials/ripples
#endif
#if CUSTOM_SHADERS
#import custom/surface
#endif
#if INSPECTION
#import inspection/tints
#endif
#if SECTION
#import inspection/section
#endif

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

struct SurfacePoint {
    instance: Instance,
    // From the eye. Rounding may have put it off the surface by as much as `clearance`.
    position: vec3f,
    clearance: f32,
    terminator_offset: f32,
    // Both face the ray. `is_front` says whether that is the outside.
    face_normal: vec3f,
    normal: vec3f,
    is_front: bool,
    surface: Surface,
    uv: vec2f,
    footprint: mat2x2f,
    // Whether it has no texture.
    is_plain: bool,
}

// Ray differentials: the steps along a surface, in its own space, from this pixel to the next column's and the next row's.
fn pixel_steps(instance: Instance, normal: vec3f, ray: Ray, distance: f32) -> mat2x3f {
    let slide = ray.direction / min(dot(ray.direction, normal), -1e-6);
    let across = object_from_world(instance) * ((ray.per_column - slide * dot(ray.per_column, normal)) * (ray.apex + distance));
    let down = object_from_world(instance) * ((ray.per_row - slide * dot(ray.per_row, normal)) * (ray.apex + distance));
    return mat2x3f(across, down);
}

// The change in texture coordinates over those steps.
fn footprint_of(uvs: UvDerivatives, instance: Instance, normal: vec3f, ray: Ray, distance: f32) -> mat2x2f {
    let steps = pixel_steps(instance, normal, ray, distance);
    let gradients = mat2x3f(uvs.u_gradient, uvs.v_gradient);
    return mat2x2f(steps[0] * gradients, steps[1] * gradients) * view.filter_width;
}

fn texture_point(uvs: UvDerivatives, instance: Instance, normal: vec3f, ray: Ray, distance: f32) -> TexturePoint {
    let gradients = mat2x3f(uvs.u_gradient * object_from_world(instance), uvs.v_gradient * object_from_world(instance));
    return TexturePoint(uvs.uv, footprint_of(uvs, instance, normal, ray, distance), gradients);
}

// The side of a square that has the area of a pixel's footprint on a surface.
fn pixel_width(ray: Ray, distance: f32, normal: vec3f) -> f32 {
    let cosine = max(abs(dot(normalize(ray.direction), normal)), 1e-4);
    return (ray.apex + distance) * max(length(ray.per_column), length(ray.per_row)) * view.filter_width * inverseSqrt(cosine);
}

// A mapped normal, bent back if need be. The far side of a real bump is hidden, and would show here as a bright rim.
fn facing_ray(mapped: vec3f, unmapped: vec3f, direction: vec3f) -> vec3f {
    let wo = -normalize(direction);
    return normalize(mapped + wo * max(min(dot(unmapped, wo), 0.3) - dot(mapped, wo), 0.0));
}

fn billboard_point(hit: Hit, instance: Instance, ray: Ray) -> SurfacePoint {
    let front = unit(vec3f(0.0, 0.0, 1.0) * object_from_world(instance));
    var point: SurfacePoint;
    point.instance = instance;
    point.position = ray.origin + ray.direction * hit.distance;
    point.face_normal = select(front, -front, dot(front, ray.direction) > 0.0);
    point.normal = point.face_normal;
    point.is_front = true;
    point.surface = matt_surface(billboard_color_of(hit));
    point.surface.is_unlit = (instance.flags & UNLIT) != 0u;
    return point;
}

fn surface_point(hit: Hit, ray: Ray) -> SurfacePoint {
    return point_of_instance(load_instance(hit.instance), hit, ray);
}

fn point_of_instance(instance: Instance, hit: Hit, ray: Ray) -> SurfacePoint {
#if BILLBOARDS
    if instance.kind == BILLBOARD {
        return billboard_point(hit, instance, ray);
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
    var normal = select(unit(geometry.shading_normal * matrix) * sign(agreement), face_normal, abs(agreement) < 1e-4);

    // Bound how far rounding can have sunk the hit into the surface.
    let world_per_object = 1.0 / dot(crossed, face_normal * side);
    let position = ray.origin + direction * unbiased(hit.distance, MESHES && instance.kind == MESH && side < 0.0);
    var clearance = ROUNDING * (geometry.error_scale * world_per_object + largest(abs(position)) + largest(abs(eye)));
#if TRANSMISSION
    if (instance.flags & HAS_GLASS) != 0u && instance.kind != MESH && side < 0.0 {
        clearance -= FAR_GLASS_BIAS * hit.distance * dot(direction, face_normal);
    }
#endif
    let offset = select(geometry.back_offset, geometry.front_offset, agreement > 0.0);
    let terminator_offset = max(dot(offset, normalize(geometry.face_normal)) * side * world_per_object, 0.0);

    // Evaluate the material.
    let material = load_material(geometry.material);
    let uvs = tiled(geometry.uvs, instance, material.tile_size);
    let first = texture_point(uvs, instance, face_normal, ray, hit.distance);
    var points = TexturePoints(first, first);
    if has_second_uvs(instance) {
        points.second = texture_point(geometry.second_uvs, instance, face_normal, ray, hit.distance);
    }
    var surface = surface_at(material, geometry.color, points);
#if CUSTOM_SHADERS
    let unmapped_normal = normal;
#endif
#if PBR
    if (material.flags & MATERIAL_PBR) != 0u {
        let mapped = with_pbr_material(surface, geometry.material + MATERIAL_TEXELS, normal * side, points);
        surface = mapped.surface;
        normal = select(normal, facing_ray(mapped.normal * side, normal, direction), PBR_MAPS);
    }
#endif
#if LIQUIDS && PBR
    if (material.flags & MATERIAL_RIPPLES) != 0u {
        let width = pixel_width(ray, hit.distance, face_normal) / material.tile_size;
        normal = facing_ray(rippled(normal, (view.eye + position).xz / material.tile_size, view.time, width), normal, direction);
    }
#endif
#if CUSTOM_SHADERS
    if (material.flags & MATERIAL_SHADER) != 0u {
        let width = pixel_width(ray, hit.distance, face_normal);
        let given = shader_point(instance, position, unmapped_normal * side, width, first);
        let shaded = with_shader(MappedSurface(surface, normal * side), geometry.material, given);
        surface = shaded.surface;
        normal = facing_ray(shaded.normal * side, unmapped_normal, direction);
    }
#endif
#if TRANSMISSION
    // A disc and a point have no inside.
    surface.is_solid = (material.flags & MATERIAL_SOLID) != 0u && instance.kind != DISC && instance.kind != POINT_CLOUD;
    surface.absorption *= f32(surface.is_solid);
#endif
#if FACING_RATIO
    surface.albedo *= facing_shade(surface.facing_ratio, normal, direction);
#endif
    var point = SurfacePoint(
        instance, position, clearance, terminator_offset, face_normal, normal, side > 0.0,
        surface, first.uv, first.footprint, material.color_texture == NONE,
    );
#if INSPECTION
    if !surface.is_unlit || (instance.flags & CASTS_SHADOWS) != 0u {
        point = inspected(point, material.flags, matrix * (eye + direction * hit.distance), hit, ray);
    }
#endif
    return point;
}

#if INSPECTION
fn unlit_surface(color: vec3f) -> Surface {
    var surface = matt_surface(color);
    surface.is_unlit = true;
    return surface;
}

// A point as the viewer's inspection shows it. `in_object` is its position in its instance's space.
fn inspected(plain: SurfacePoint, material_flags: u32, in_object: vec3f, hit: Hit, ray: Ray) -> SurfacePoint {
    var point = plain;
    // A disc and a point have no inside.
    let is_inside = !point.is_front && point.instance.kind != DISC && point.instance.kind != POINT_CLOUD;
#if SECTION
    // A ray that meets the inside of a solid went into that at the plane.
    let to_plane = distance_to_section(ray.origin, ray.direction);
    if is_inside && to_plane > 0.0 && to_plane <= hit.distance {
        point.position = ray.origin + ray.direction * to_plane;
        point.face_normal = view.section_normal;
        point.normal = view.section_normal;
        let on_screen = point.position * mat2x3f(unit(view.per_column), unit(view.per_row));
        point.surface = unlit_surface(cap_color(on_screen / pixel_width(ray, to_plane, view.ahead) * view.filter_width));
        return point;
    }
#endif
    if view.tint != NO_TINT {
        point.surface = unlit_surface(tint_at(!is_inside, point.uv, point.footprint, material_flags, point.normal));
    }
    if (view.edge_width > 0.0) & (point.instance.kind == MESH) {
        let steps = pixel_steps(point.instance, point.face_normal, ray, hit.distance);
        let coverage = edge_coverage(as_vertices(load_primitive(primitive_of(hit))), in_object, steps);
        // A line is dark on what is light, and light on what is dark.
        let is_dark = luma(point.surface.albedo + point.surface.emission) < 0.06;
        point.surface.albedo = mix(point.surface.albedo, vec3f(select(0.0, 0.5, is_dark)), coverage);
        point.surface.emission *= 1.0 - coverage;
        point.surface.metallic *= 1.0 - coverage;
        point.surface.transmission *= 1.0 - coverage;
    }
    return point;
}
#endif
