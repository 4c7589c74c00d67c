// Ray-primitive intersection tests for four rays, in object space. A miss is at FAR.
#expect SHADOW_RAYS, SINGLE_SIDED: bool
#import shared/records
#import shared/shapes
#import trace/rays

// Rays with their reciprocal directions, for the slab test.
struct PrecomputedRays {
    origin: Vec3x4,
    reciprocal: Vec3x4,
}

fn precompute_rays(rays: RayQuad) -> PrecomputedRays {
    let direction = rays.direction;
    let reciprocal = Vec3x4(1.0 / nonzero(direction[0]), 1.0 / nonzero(direction[1]), 1.0 / nonzero(direction[2]));
    return PrecomputedRays(rays.origin, reciprocal);
}

// The distances at which four rays enter something and leave it.
struct Interval {
    enter: vec4f,
    leave: vec4f,
}

// The slab test. Going by centre and half size needs no swap for rays that run backward along an axis.
fn box_interval(rays: PrecomputedRays, center: vec3f, half_size: vec3f) -> Interval {
    let to_center = splat(center) - rays.origin;
    // Wider by the rounding of what follows, so that no ray slips past a box that it touches.
    let slack = (abs(to_center[0]) + abs(to_center[1]) + abs(to_center[2])) * 4e-7;
    let x = to_center[0] * rays.reciprocal[0];
    let y = to_center[1] * rays.reciprocal[1];
    let z = to_center[2] * rays.reciprocal[2];
    let dx = (half_size.x + slack) * abs(rays.reciprocal[0]);
    let dy = (half_size.y + slack) * abs(rays.reciprocal[1]);
    let dz = (half_size.z + slack) * abs(rays.reciprocal[2]);
    return Interval(max(max(x - dx, y - dy), z - dz), min(min(x + dx, y + dy), z + dz));
}

struct TriangleHits {
    distance: vec4f,
    is_back: vec4<bool>,
}

// Plücker's test. Two triangles get exactly opposite numbers for the edge that they share, so no ray
// passes between them; the tolerance closes the point where several edges meet.
fn hit_triangle(rays: RayQuad, a: vec3f, b: vec3f, c: vec3f) -> TriangleHits {
    let to_a = splat(a) - rays.origin;
    let to_b = splat(b) - rays.origin;
    let to_c = splat(c) - rays.origin;
    let normal = cross(b - a, c - a);
    let facing = rays.direction * normal;
    let reciprocal = 1.0 / nonzero(facing);

    // Twice the barycentric coordinates.
    let u = dot4(cross4(b - c, to_b + to_c), rays.direction) * reciprocal;
    let v = dot4(cross4(c - a, to_c + to_a), rays.direction) * reciprocal;
    let w = dot4(cross4(a - b, to_a + to_b), rays.direction) * reciprocal;
    let inside = (min(min(u, v), w) >= vec4f(-2e-6)) & (abs(facing) > vec4f(1e-20));
    // Where the rays share an origin, this is worked out once for them all.
    let behind = to_a * normal;
    return TriangleHits(select(vec4f(FAR), max(behind, behind * BACK_FACE_BIAS) * reciprocal, inside), behind > vec4f());
}

// A single-sided triangle is there only for an eye or a light that is in front of it.
fn hit_face(rays: RayQuad, vertices: array<Vertex, 3>, instance: Instance) -> vec4f {
    let hits = hit_triangle(rays, vertices[0].position, vertices[1].position, vertices[2].position);
    let runs_to_light = vec4(SHADOW_RAYS) & is_endless(rays);
    let culls = SINGLE_SIDED && (instance.flags & CULLS_BACK_FACES) != 0u;
    return select(hits.distance, vec4f(FAR), vec4(culls) & (hits.is_back != runs_to_light));
}

fn hit_disc(rays: RayQuad) -> vec4f {
    let distance = -rays.origin[1] / nonzero(rays.direction[1]);
    let x = rays.origin[0] + distance * rays.direction[0];
    let z = rays.origin[2] + distance * rays.direction[2];
    return select(vec4f(FAR), distance, (abs(x) <= vec4f(0.5)) & (x * x + z * z <= vec4f(0.25)));
}

fn only_where(interval: Interval, meets: vec4<bool>) -> Interval {
    return Interval(select(vec4f(FAR), interval.enter, meets), select(vec4f(FAR), interval.leave, meets));
}

// Starting from each ray's closest approach keeps a small, far sphere round.
fn sphere_interval(rays: RayQuad) -> Interval {
    let reciprocal = 1.0 / dot4(rays.direction, rays.direction);
    let closest = -dot4(rays.origin, rays.direction) * reciprocal;
    let offset = rays.origin + scale4(rays.direction, closest);
    let depth = 0.25 - dot4(offset, offset);
    let half_chord = sqrt(abs(depth) * reciprocal);
    return only_where(Interval(closest - half_chord, closest + half_chord), depth >= vec4f());
}

fn hit_point(rays: RayQuad, point: Point) -> vec4f {
    let scale = 0.5 / point.radius;
    return sphere_interval(RayQuad((rays.origin - splat(point.position)) * scale, rays.direction * scale, rays.start, rays.end)).enter;
}

// Keeps the part of an interval where normal · p <= limit, given the rays' dot products with the normal.
fn clip(interval: Interval, origin: vec4f, direction: vec4f, limit: f32) -> Interval {
    let slope = nonzero(direction);
    let distance = (limit - origin) / slope;
    return Interval(
        select(interval.enter, distance, (slope < vec4f()) & (distance > interval.enter)),
        select(interval.leave, distance, (slope > vec4f()) & (distance < interval.leave)),
    );
}

fn frustum_interval(rays: RayQuad, top: vec2f) -> Interval {
    let planes = side_planes(top);
    let o = rays.origin;
    let d = rays.direction;
    var interval = Interval(vec4f(-FAR), vec4f(FAR));
    interval = clip(interval, o[1], d[1], 0.5);
    interval = clip(interval, -o[1], -d[1], 0.5);
    interval = clip(interval, planes.slope.x * o[1] + o[0], planes.slope.x * d[1] + d[0], planes.offset.x);
    interval = clip(interval, planes.slope.x * o[1] - o[0], planes.slope.x * d[1] - d[0], planes.offset.x);
    interval = clip(interval, planes.slope.y * o[1] + o[2], planes.slope.y * d[1] + d[2], planes.offset.y);
    interval = clip(interval, planes.slope.y * o[1] - o[2], planes.slope.y * d[1] - d[2], planes.offset.y);
    return only_where(interval, interval.enter <= interval.leave);
}
