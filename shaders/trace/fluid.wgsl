// Marches rays through a fluid's voxels, to where they first cross its surface.
#import shared/level_set
#import trace/intersect

// In voxels. The fill is blurred, so where it is 0 or 1 the surface is two voxels away or more.
const SHORTEST_STRIDE = 0.5;
const LONGEST_STRIDE = 2.0;

// A crossing is found once the level is this near to zero, which is a four-hundredth of a voxel.
const LEVEL_TOLERANCE = 0.001;
const MOST_REFINEMENTS = 6u;

// Where a ray enters the liquid, or where it leaves if it starts inside, as an interval's two ends.
fn march(shape: FluidShape, origin: vec3f, direction: vec3f, start: f32, end: f32) -> vec2f {
    let half = 0.5 * size_in_voxels(shape);
    let reciprocal = 1.0 / nonzero3(direction);
    let to_center = (half - origin) * reciprocal;
    let enter = largest(to_center - half * abs(reciprocal));
    let leave = -largest(-to_center - half * abs(reciprocal));
    let first = max(enter, start);
    // The ray is measured from there, so that a stride is never lost in the rounding of a long distance.
    let entry = origin + direction * first;
    let last = min(leave, end) - first;
    let per_voxel = inverseSqrt(dot(direction, direction));
    if !(last > 0.0 && last < 4.0 * largest(half) * per_voxel) {
        return vec2f(FAR);
    }

    // The samples before the crossing and after it, each a distance and a level. One loop steps to the crossing and then
    // closes in by false position, so that there is one fetch in it.
    var before = vec2f();
    var after = vec2f();
    var refinements = 0u;
    var distance = 0.0;
    var is_inside = false;
    loop {
        let level = level_at(shape, entry + direction * distance);
        is_inside = select(is_inside, level > 0.0 && enter <= start, distance == 0.0);
        let has_crossed = (level > 0.0) != is_inside;
        before = select(vec2f(distance, level), before, has_crossed);
        after = select(after, vec2f(distance, level), has_crossed);
        let is_found = (refinements > 0u && abs(level) < LEVEL_TOLERANCE) || refinements == MOST_REFINEMENTS;
        refinements += u32(has_crossed || refinements > 0u);
        if is_found || select(distance >= last, after.x == 0.0, refinements > 0u) {
            break;
        }
        let stride = mix(SHORTEST_STRIDE, LONGEST_STRIDE, 2.0 * abs(level)) * per_voxel;
        let between = mix(before.x, after.x, before.y / (before.y - after.y + 1e-20));
        distance = select(min(distance + stride, last), between, refinements > 0u);
    }
    let crossing = select(select(FAR, leave, is_inside), first + distance, refinements > 0u);
    return select(vec2f(crossing, FAR), vec2f(-FAR, crossing), is_inside);
}

fn fluid_interval(rays: Rays, shape: FluidShape) -> Interval {
    let size = size_in_voxels(shape);
    var interval = Interval(Floats(FAR), Floats(FAR));
    var waiting = lane_bits(is_active(rays.end));
    loop {
        let bit = waiting & (0u - waiting);
        let origin = (vector_at(rays.origin, bit) + 0.5) * size;
        let ends = march(shape, origin, vector_at(rays.direction, bit) * size, rays.start, float_at(rays.end, bit));
        interval.enter = select(interval.enter, Floats(ends.x), lanes_of(bit));
        interval.leave = select(interval.leave, Floats(ends.y), lanes_of(bit));
        waiting ^= bit;
        if waiting == 0u {
            break;
        }
    }
    return interval;
}
