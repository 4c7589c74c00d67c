// Ray-primitive intersection tests, in object space. A miss is at FAR.
#expect SINGLE_SIDED: bool
#import shared/records
#import shared/shapes
#import trace/rays

// The distances at which rays enter something and leave it.
struct Interval {
    enter: Floats,
    leave: Floats,
}

// Rays with their reciprocal directions, for the slab test.
struct PrecomputedRays {
    origin: Vectors,
    reciprocal: Vectors,
}

fn precompute_rays(rays: Rays) -> PrecomputedRays {
    let direction = rays.direction;
    let reciprocal = Vectors(1.0 / nonzero(direction[0]), 1.0 / nonzero(direction[1]), 1.0 / nonzero(direction[2]));
    return PrecomputedRays(rays.origin, reciprocal);
}

// The slab test. Going by centre and half size needs no swap for rays that run backward along an axis.
fn box_interval(rays: PrecomputedRays, center: vec3f, half_size: vec3f) -> Interval {
    let to_center = broadcast(center) - rays.origin;
    // Wider by the rounding of what follows, so that no ray slips past a box that it touches.
    let slack = (abs(to_center[0]) + abs(to_center[1]) + abs(to_center[2])) * 4e-7;
    let x = to_center[0] * rays.reciprocal[0];
    let y = to_center[1] * rays.reciprocal[1];
    let z = to_center[2] * rays.reciprocal[2];
    let dx = (half_size.x + slack) * abs(rays.reciprocal[0]);
    let dy = (half_size.y + slack) * abs(rays.reciprocal[1]);
    let dz = (half_size.z + slack) * abs(rays.reciprocal[2]);
    return Interval(larger(larger(x - dx, y - dy), z - dz), smaller(smaller(x + dx, y + dy), z + dz));
}

struct TriangleHits {
    distance: Floats,
    is_back: Bools,
}

// Plücker's test. Two triangles get exactly opposite numbers for the edge that they share, so no ray
// passes between them; the tolerance closes the point where several edges meet.
fn hit_triangle(rays: Rays, a: vec3f, b: vec3f, c: vec3f) -> TriangleHits {
    let to_a = broadcast(a) - rays.origin;
    let to_b = broadcast(b) - rays.origin;
    let to_c = broadcast(c) - rays.origin;
    let normal = cross(b - a, c - a);
    let facing = dots_with(rays.direction, normal);
    // It means nothing for a ray along the plane, which is not `inside`.
    let reciprocal = 1.0 / facing;

    // Twice the barycentric coordinates.
    let u = dots(crosses(b - c, to_b + to_c), rays.direction) * reciprocal;
    let v = dots(crosses(c - a, to_c + to_a), rays.direction) * reciprocal;
    let w = dots(crosses(a - b, to_a + to_b), rays.direction) * reciprocal;
    let inside = (smaller(smaller(u, v), w) >= Floats(-2e-6)) & (abs(facing) > Floats(1e-20));
    // Where the rays share an origin, this is worked out once for them all.
    let behind = dots_with(to_a, normal);
    let biased = select(larger(behind, behind * BACK_FACE_BIAS), behind, are_shadow_rays());
    return TriangleHits(select(Floats(FAR), biased * reciprocal, inside), behind > Floats());
}

// A single-sided triangle is there only for an eye or a light that is in front of it.
fn hit_face(rays: Rays, vertices: array<Vertex, 3>, instance: Instance) -> Floats {
    let hits = hit_triangle(rays, vertices[0].position, vertices[1].position, vertices[2].position);
    let runs_to_light = Bools(are_shadow_rays()) & is_endless(rays);
    let culls = SINGLE_SIDED && (instance.flags & CULLS_BACK_FACES) != 0u;
    return select(hits.distance, Floats(FAR), Bools(culls) & (hits.is_back != runs_to_light));
}

fn hit_disc(rays: Rays) -> Floats {
    let distance = -rays.origin[1] / nonzero(rays.direction[1]);
    let x = rays.origin[0] + distance * rays.direction[0];
    let z = rays.origin[2] + distance * rays.direction[2];
    return select(Floats(FAR), distance, (abs(x) <= Floats(0.5)) & (x * x + z * z <= Floats(0.25)));
}

fn only_where(interval: Interval, meets: Bools) -> Interval {
    return Interval(select(Floats(FAR), interval.enter, meets), select(Floats(FAR), interval.leave, meets));
}

// Starting from each ray's closest approach keeps a small, far sphere round.
fn sphere_interval(rays: Rays) -> Interval {
    let reciprocal = 1.0 / dots(rays.direction, rays.direction);
    let closest = -dots(rays.origin, rays.direction) * reciprocal;
    let offset = rays.origin + scaled(rays.direction, closest);
    let depth = 0.25 - dots(offset, offset);
    let half_chord = sqrt(abs(depth) * reciprocal);
    return only_where(Interval(closest - half_chord, closest + half_chord), depth >= Floats());
}

fn hit_point(rays: Rays, point: Point) -> Floats {
    let scale = 0.5 / point.radius;
    return sphere_interval(Rays((rays.origin - broadcast(point.position)) * scale, rays.direction * scale, rays.start, rays.end)).enter;
}

// Keeps the part of an interval where normal · p <= limit, given the rays' dot products with the normal.
fn clip(interval: Interval, origin: Floats, direction: Floats, limit: f32) -> Interval {
    let slope = nonzero(direction);
    let distance = (limit - origin) / slope;
    return Interval(
        select(interval.enter, distance, (slope < Floats()) & (distance > interval.enter)),
        select(interval.leave, distance, (slope > Floats()) & (distance < interval.leave)),
    );
}

fn frustum_interval(rays: Rays, top: vec2f) -> Interval {
    let planes = side_planes(top);
    let o = rays.origin;
    let d = rays.direction;
    var interval = Interval(Floats(-FAR), Floats(FAR));
    interval = clip(interval, o[1], d[1], 0.5);
    interval = clip(interval, -o[1], -d[1], 0.5);
    interval = clip(interval, planes.slope.x * o[1] + o[0], planes.slope.x * d[1] + d[0], planes.offset.x);
    interval = clip(interval, planes.slope.x * o[1] - o[0], planes.slope.x * d[1] - d[0], planes.offset.x);
    interval = clip(interval, planes.slope.y * o[1] + o[2], planes.slope.y * d[1] + d[2], planes.offset.y);
    interval = clip(interval, planes.slope.y * o[1] - o[2], planes.slope.y * d[1] - d[2], planes.offset.y);
    return only_where(interval, interval.enter <= interval.leave);
}
