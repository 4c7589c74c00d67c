// The differential geometry of a shape at the point that a ray hit, in object space.
#expect MESHES, POINT_CLOUDS, FRUSTA, SPHERES, FLUIDS: bool
#expect SMOOTH, VERTEX_COLORS, TEXTURES, SECOND_UVS, FACE_LAYOUTS: bool
#import shared/color
#import shared/math
#import shared/normal
#import shared/records
#import shared/shapes
#if FLUIDS
#import shared/level_set
#endif

// Texture coordinates, and their gradients along the surface.
struct UvDerivatives {
    uv: vec2f,
    u_gradient: vec3f,
    v_gradient: vec3f,
}

struct Geometry {
    // Neither is of unit length, nor turned toward the ray.
    face_normal: vec3f,
    shading_normal: vec3f,
    uvs: UvDerivatives,
    // Only a triangle may have a second set.
    second_uvs: UvDerivatives,
    color: vec3f,
    alpha: f32,
    material: u32,
    // Terminator offsets: from the point to the curved surface that a triangle's normals suggest, for each of its sides.
    front_offset: vec3f,
    back_offset: vec3f,
    // The point is uncertain by ROUNDING times this.
    error_scale: f32,
}

// `bc` has the weights of the second corner and the third.
fn interpolate_uvs(address: u32, bc: vec2f, b_gradient: vec3f, c_gradient: vec3f) -> UvDerivatives {
    let corners = load_triangle_uvs(address).uvs;
    let to_b = corners[1] - corners[0];
    let to_c = corners[2] - corners[0];
    return UvDerivatives(
        corners[0] + bc.x * to_b + bc.y * to_c,
        to_b.x * b_gradient + to_c.x * c_gradient,
        to_b.y * b_gradient + to_c.y * c_gradient,
    );
}

fn has_second_uvs(instance: Instance) -> bool {
    return SECOND_UVS && instance.kind == MESH && mesh_shape(instance).stride >= TRIANGLE_TEXELS + 2u * TRIANGLE_UVS_TEXELS;
}

fn triangle_geometry(instance: Instance, address: u32, origin: vec3f, direction: vec3f, distance: f32) -> Geometry {
    let record = load_triangle(address, mesh_shape(instance).stride);
    let a = record.vertices[0];
    let b = record.vertices[1];
    let c = record.vertices[2];
    let across = cross(b.position - a.position, c.position - a.position);
    let scale = 1.0 / max(largest(abs(across)), 1e-30);
    let normal = across * scale;
    let point = origin + direction * unbiased(distance, dot(normal, direction) > 0.0);

    let dual = normal * (scale / dot(normal, normal));
    let b_gradient = cross(c.position - a.position, dual);
    let c_gradient = cross(dual, b.position - a.position);
    let bc = saturate(vec2f(dot(point - a.position, b_gradient), dot(point - a.position, c_gradient)));
    let weights = vec3f(saturate(1.0 - bc.x - bc.y), bc);

    var geometry: Geometry;
    geometry.face_normal = normal;
    geometry.shading_normal = normal;
    geometry.color = vec3f(1.0);
    geometry.alpha = 1.0;
    geometry.material = select(instance.material, record.material, instance.material == NONE);
    geometry.error_scale = largest(max(abs(a.position), max(abs(b.position), abs(c.position))));
#if SMOOTH
    if a.normal != NO_NORMAL {
        let normals = mat3x3f(unpack_normal(a.normal), unpack_normal(b.normal), unpack_normal(c.normal));
        geometry.shading_normal = normals * weights;
        // Hanika, "Hacking the Shadow Terminator": rise to each corner's tangent plane.
        let rise = vec3f(
            dot(a.position - point, normals[0]),
            dot(b.position - point, normals[1]),
            dot(c.position - point, normals[2]),
        );
        geometry.front_offset = normals * (max(rise, vec3f()) * weights);
        geometry.back_offset = normals * (min(rise, vec3f()) * weights);
    }
#endif
#if VERTEX_COLORS
    geometry.color = mat3x3f(unpack_srgb(record.colors.x), unpack_srgb(record.colors.y), unpack_srgb(record.colors.z)) * weights;
    geometry.alpha -= dot(vec3f(~record.colors >> vec3u(24u)), weights) / 255.0;
#endif
#if TEXTURES
    if mesh_shape(instance).stride > TRIANGLE_TEXELS {
        geometry.uvs = interpolate_uvs(address + TRIANGLE_TEXELS, bc, b_gradient, c_gradient);
    }
#endif
#if SECOND_UVS
    if has_second_uvs(instance) {
        geometry.second_uvs = interpolate_uvs(address + TRIANGLE_TEXELS + TRIANGLE_UVS_TEXELS, bc, b_gradient, c_gradient);
    }
#endif
    return geometry;
}

// It is shaded as the surface that it stands for, which is two radii thick: its neighbours must not shadow it.
fn point_geometry(instance: Instance, address: u32) -> Geometry {
    let sphere = as_point(load_primitive(address));
    let normal = unpack_normal(sphere.normal);
    let material = select(instance.material, sphere.material, instance.material == NONE);
    let error_scale = 2.0 * sphere.radius / ROUNDING;
    let color = unpack_srgb(sphere.color);
    return Geometry(normal, normal, UvDerivatives(), UvDerivatives(), color, 1.0, material, vec3f(), vec3f(), error_scale);
}

// A picture laid over a unit square that has `right` and `down` for sides.
fn planar_uvs(point: vec3f, right: vec3f, down: vec3f) -> UvDerivatives {
    return UvDerivatives(vec2f(dot(point, right), dot(point, down)) + 0.5, right, down);
}

// Seen from outside, the picture is upright and not mirrored. On a level face, its top is toward -Z.
fn face_uvs(point: vec3f, normal: vec3f) -> UvDerivatives {
    let is_level = normal.x == 0.0 && normal.z == 0.0;
    let right = select(vec3f(normal.z, 0.0, -normal.x), vec3f(normal.y, 0.0, 0.0), is_level);
    return planar_uvs(point, right, select(vec3f(0.0, -1.0, 0.0), vec3f(0.0, 0.0, 1.0), is_level));
}

// Rotates or flips the picture on a box's face. See `FrustumShape` for the bits of `layouts`.
fn apply_face_layout(uvs: UvDerivatives, point: vec3f, normal: vec3f, layouts: u32) -> UvDerivatives {
    let face = u32(dot(abs(normal), vec3f(0.0, 2.0, 4.0))) + u32(dot(normal, vec3f(1.0)) < 0.0);
    let is_set = ((vec3u(layouts) >> (3u * face + vec3u(0u, 1u, 2u))) & vec3u(1u)) != vec3u();
    let right = select(uvs.u_gradient, uvs.v_gradient, is_set.x);
    let down = select(uvs.v_gradient, uvs.u_gradient, is_set.x);
    return planar_uvs(point, select(right, -right, is_set.y), select(down, -down, is_set.z));
}

// Longitude and latitude, with the middle of the picture toward +Z.
fn sphere_uvs(point: vec3f) -> UvDerivatives {
    let ring_squared = max(dot(point.xz, point.xz), 1e-12);
    let ring = sqrt(ring_squared);
    let uv = vec2f(atan2(point.x, point.z + 1e-20) / (2.0 * PI) + 0.5, atan2(ring, point.y) / PI);
    let east = vec3f(point.z, 0.0, -point.x) / ring_squared;
    let south = vec3f(point.x * point.y / ring, -ring, point.z * point.y / ring) * 4.0;
    return UvDerivatives(uv, east / (2.0 * PI), south / PI);
}

// The face whose plane the ray meets closest to `distance`. Going by the point would confuse the
// faces of a very thin box.
fn frustum_normal(top: vec2f, origin: vec3f, direction: vec3f, distance: f32) -> vec3f {
    let planes = side_planes(top);
    let side = select(vec3f(-1.0), vec3f(1.0), origin + distance * direction > vec3f());
    let x = vec3f(side.x, planes.slope.x, 0.0);
    let y = vec3f(0.0, side.y, 0.0);
    let z = vec3f(0.0, planes.slope.y, side.z);
    let normals = mat3x3f(x, y, z);
    let slopes = nonzero3(direction * normals);
    let miss = abs((vec3f(planes.offset.x, 0.5, planes.offset.y) - origin * normals) / slopes - distance);
    return select(select(z, x, miss.x < miss.z), y, miss.y <= min(miss.x, miss.z));
}

#if FLUIDS
// In voxels: how far marching may have missed the surface, and how far its facets stray from a smooth one.
const FLUID_CLEARANCE = 0.012;
const FLUID_FACET_HEIGHT = 0.25;

fn fluid_geometry(instance: Instance, point: vec3f) -> Geometry {
    let shape = fluid_shape(instance);
    let size = size_in_voxels(shape);
    let place = (point + 0.5) * size;
    let voxel = voxel_at(shape, place);
    let face_normal = unit(-gradient_in(voxel) * size + vec3f(0.0, 1e-9, 0.0));

    // A voxel's own gradient jumps at its sides. Differences across two voxels do not.
    var slope = vec3f();
    for (var axis = vec3f(1.0, 0.0, 0.0); any(axis != vec3f()); axis = vec3f(0.0, axis.xy)) {
        slope += axis * (level_at(shape, place - axis) - level_at(shape, place + axis));
    }
    // Across a drop they cancel.
    let normal = select(face_normal, unit(slope * size), dot(slope * size, face_normal) > 1e-3);
    let voxel_depth = 1.0 / length(face_normal * size);
    let uvs = face_uvs(point, vec3f(0.0, 1.0, 0.0));
    let lift = face_normal * (FLUID_FACET_HEIGHT * voxel_depth);
    let error_scale = FLUID_CLEARANCE * voxel_depth / ROUNDING;
    var geometry = Geometry(face_normal, normal, uvs, uvs, vec3f(1.0), 1.0, instance.material, lift, vec3f(), error_scale);

    let past_walls = (abs(point) - 0.5) * size;
    let past = largest(past_walls);
    if -past < level_in(voxel) {
        let is_along_x = past_walls.x == past;
        let is_along_y = past_walls.y == past && !is_along_x;
        let wall = vec3f(vec3(is_along_x, is_along_y, !is_along_x && !is_along_y)) * sign(point);
        geometry.face_normal = wall;
        geometry.shading_normal = wall;
        geometry.uvs = face_uvs(point, wall);
        geometry.front_offset = vec3f();
        geometry.error_scale = 1.0;
    }
    return geometry;
}
#endif

// `primitive` is the address of the triangle or the point that was hit, if the instance has those.
fn geometry_at(instance: Instance, primitive: u32, origin: vec3f, direction: vec3f, distance: f32) -> Geometry {
#if POINT_CLOUDS
    if instance.kind == POINT_CLOUD {
        return point_geometry(instance, primitive);
    }
#endif
#if MESHES
    if instance.kind == MESH || !HAS_ANALYTIC_SHAPES {
        return triangle_geometry(instance, primitive, origin, direction, distance);
    }
#endif
    let point = origin + distance * direction;
#if FLUIDS
    if instance.kind == FLUID {
        return fluid_geometry(instance, point);
    }
#endif
    var normal = vec3f(0.0, 1.0, 0.0);
#if FRUSTA
    if instance.kind == FRUSTUM {
        normal = frustum_normal(frustum_shape(instance).top, origin, direction, distance);
    }
#endif
    var uvs = face_uvs(point, normal);
#if FACE_LAYOUTS
    uvs = apply_face_layout(uvs, point, normal, select(0u, frustum_shape(instance).face_layouts, instance.kind == FRUSTUM));
#endif
#if SPHERES
    if instance.kind == SPHERE {
        normal = point;
        uvs = sphere_uvs(point);
    }
#endif
    return Geometry(normal, normal, uvs, uvs, vec3f(1.0), 1.0, instance.material, vec3f(), vec3f(), largest(abs(point)));
}

// Rescales a shape's texture coordinates so that one repeat is `tile_size` long in the world, from the bottom left.
fn tiled(uvs: UvDerivatives, instance: Instance, tile_size: f32) -> UvDerivatives {
    if tile_size == 0.0 || instance.kind == MESH {
        return uvs;
    }
    let matrix = object_from_world(instance);
    var repeats = 1.0 / (tile_size * vec2f(length(uvs.u_gradient * matrix), length(uvs.v_gradient * matrix)));
    if instance.kind == SPHERE {
        // Whole repeats leave no seam.
        let half_round = PI / 2.0 / (tile_size * length(vec3f(1.0, 0.0, 0.0) * matrix));
        repeats = max(round(vec2f(2.0, 1.0) * half_round), vec2f(1.0));
    }
    return UvDerivatives((uvs.uv - vec2f(0.0, 1.0)) * repeats, uvs.u_gradient * repeats.x, uvs.v_gradient * repeats.y);
}
