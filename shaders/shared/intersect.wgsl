// Where four rays meet one primitive, in its own space. A miss is at FAR.
#import packet

// Rays made ready for boxes.
struct Slabs {
    origin: Vec3x4,
    inverse: Vec3x4,
}

fn slabs_of(origin: Vec3x4, direction: Vec3x4) -> Slabs {
    let inverse = Vec3x4(1.0 / nonzero(direction[0]), 1.0 / nonzero(direction[1]), 1.0 / nonzero(direction[2]));
    return Slabs(origin, inverse);
}

struct Crossing {
    enter: vec4f,
    leave: vec4f,
}

// Going by centre and half size needs no swap for rays that run backward along an axis.
fn cross_box(rays: Slabs, center: vec3f, half_size: vec3f) -> Crossing {
    let to_center = splat(center) - rays.origin;
    // Wider by the rounding of what follows, so that no ray slips past a box that it touches.
    let slack = (abs(to_center[0]) + abs(to_center[1]) + abs(to_center[2])) * 4e-7;
    let x = to_center[0] * rays.inverse[0];
    let y = to_center[1] * rays.inverse[1];
    let z = to_center[2] * rays.inverse[2];
    let dx = (half_size.x + slack) * abs(rays.inverse[0]);
    let dy = (half_size.y + slack) * abs(rays.inverse[1]);
    let dz = (half_size.z + slack) * abs(rays.inverse[2]);
    return Crossing(max(max(x - dx, y - dy), z - dz), min(min(x + dx, y + dy), z + dz));
}

// A hit on a triangle's back is put this many times as far, so that of two faces in one place, the one that is turned
// to the ray wins. SketchUp, for one, writes a face for each side of a wall.
const BACK_FACE_BIAS = select(1.0 + 1.0 / 65536.0, 1.0, SHADOW_RAYS);

fn unbiased(distance: f32, is_back: bool) -> f32 {
    return distance * select(1.0, 1.0 / BACK_FACE_BIAS, is_back);
}

struct TriangleHits {
    distance: vec4f,
    is_back: vec4<bool>,
}

// Plücker's test. Two triangles get exactly opposite numbers for the edge that they share, so no ray
// passes between them; the tolerance closes the point where several edges meet.
fn hit_triangle(rays: Quad, a: vec3f, b: vec3f, c: vec3f) -> TriangleHits {
    let to_a = splat(a) - rays.origin;
    let to_b = splat(b) - rays.origin;
    let to_c = splat(c) - rays.origin;
    let normal = cross(b - a, c - a);
    let facing = rays.direction * normal;
    let inverse = 1.0 / nonzero(facing);

    // Twice the barycentric coordinates.
    let u = dot4(cross4(b - c, to_b + to_c), rays.direction) * inverse;
    let v = dot4(cross4(c - a, to_c + to_a), rays.direction) * inverse;
    let w = dot4(cross4(a - b, to_a + to_b), rays.direction) * inverse;
    let inside = (min(min(u, v), w) >= vec4f(-2e-6)) & (abs(facing) > vec4f(1e-20));
    // Where the rays share an origin, this is worked out once for them all.
    let behind = to_a * normal;
    return TriangleHits(select(vec4f(FAR), max(behind, behind * BACK_FACE_BIAS) * inverse, inside), behind > vec4f());
}

fn hit_disc(rays: Quad) -> vec4f {
    let distance = -rays.origin[1] / nonzero(rays.direction[1]);
    let x = rays.origin[0] + distance * rays.direction[0];
    let z = rays.origin[2] + distance * rays.direction[2];
    return select(vec4f(FAR), distance, (abs(x) <= vec4f(0.5)) & (x * x + z * z <= vec4f(0.25)));
}

fn only_where(crossing: Crossing, meets: vec4<bool>) -> Crossing {
    return Crossing(select(vec4f(FAR), crossing.enter, meets), select(vec4f(FAR), crossing.leave, meets));
}

// Starting from each ray's closest approach keeps a small, far sphere round.
fn cross_sphere(rays: Quad) -> Crossing {
    let inverse = 1.0 / dot4(rays.direction, rays.direction);
    let closest = -dot4(rays.origin, rays.direction) * inverse;
    let offset = rays.origin + scale4(rays.direction, closest);
    let depth = 0.25 - dot4(offset, offset);
    let half_chord = sqrt(abs(depth) * inverse);
    return only_where(Crossing(closest - half_chord, closest + half_chord), depth >= vec4f());
}

fn hit_ball(rays: Quad, center: vec3f, radius: f32) -> vec4f {
    let scale = 0.5 / radius;
    return cross_sphere(Quad((rays.origin - splat(center)) * scale, rays.direction * scale, rays.start, rays.end)).enter;
}

// Keeps the part of a crossing where normal · p <= limit, given the rays' dot products with the normal.
fn clip(crossing: Crossing, origin: vec4f, direction: vec4f, limit: f32) -> Crossing {
    let slope = nonzero(direction);
    let distance = (limit - origin) / slope;
    return Crossing(
        select(crossing.enter, distance, (slope < vec4f()) & (distance > crossing.enter)),
        select(crossing.leave, distance, (slope > vec4f()) & (distance < crossing.leave)),
    );
}

// A frustum's sides are the planes ±x + lean.x y = waist.x and ±z + lean.y y = waist.y.
struct Taper {
    lean: vec2f,
    waist: vec2f,
}

fn taper_of(top: vec2f) -> Taper {
    return Taper(0.5 * (1.0 - top), 0.25 * (1.0 + top));
}

fn cross_frustum(rays: Quad, top: vec2f) -> Crossing {
    let taper = taper_of(top);
    let o = rays.origin;
    let d = rays.direction;
    var crossing = Crossing(vec4f(-FAR), vec4f(FAR));
    crossing = clip(crossing, o[1], d[1], 0.5);
    crossing = clip(crossing, -o[1], -d[1], 0.5);
    crossing = clip(crossing, taper.lean.x * o[1] + o[0], taper.lean.x * d[1] + d[0], taper.waist.x);
    crossing = clip(crossing, taper.lean.x * o[1] - o[0], taper.lean.x * d[1] - d[0], taper.waist.x);
    crossing = clip(crossing, taper.lean.y * o[1] + o[2], taper.lean.y * d[1] + d[2], taper.waist.y);
    crossing = clip(crossing, taper.lean.y * o[1] - o[2], taper.lean.y * d[1] - d[2], taper.waist.y);
    return only_where(crossing, crossing.enter <= crossing.leave);
}
