// Rays, and the state that their traversal keeps.
//
// The code is written for any rays. Where a packet's share an origin, as the eye's and a point light's do, or a direction, as
// a sun's do, the compiler sees equal lanes and does that part of the work once.
#expect SHADOW_RAYS, SCATTERS, FORWARD: bool
#import shared/lanes
#import shared/math

// A ray in each lane, over the interval from `start` to its own `end`.
struct Rays {
    origin: Vectors,
    direction: Vectors,
    start: f32,
    end: Floats,
}

// An `end` that leaves a ray's interval empty, so that it fails every test with no need of a mask.
const INACTIVE = -1.0;

fn is_active(end: Floats) -> Bools {
    return end >= Floats();
}

// A kernel that SCATTERS or shades FORWARD traces both kinds of ray, and sets this to a constant before each.
var<private> is_tracing_shadow: bool;

fn are_shadow_rays() -> bool {
    return SHADOW_RAYS || ((SCATTERS || FORWARD) && is_tracing_shadow);
}

// Of shadow rays, those of a sun: they run toward it, and have no end. A point light's start at the light.
fn is_endless(rays: Rays) -> Bools {
    return rays.end == Floats(FAR);
}

fn ending_at(rays: Rays, end: Floats) -> Rays {
    return Rays(rays.origin, rays.direction, rays.start, end);
}

// The vistas that the invocation's rays have gone through.
var<private> vista_depth: u32;

// Where rays scatter, a blended surface is there for a random share of them. This differs from ray to ray.
var<private> alpha_seed: u32;

// There, a shadow ray goes through the glass that transmits more than this.
var<private> glass_threshold: f32;

// The nodes and primitives that it has visited.
var<private> steps: u32;

// For each of its rays, the premultiplied accumulation of the blended layers that it has passed through, in the blend space.
var<private> accumulated: array<vec4f, RAYS_PER_INVOCATION>;

// Front-to-back compositing. Traversal takes the nearest boxes first, which is order enough.
fn accumulate(ray: u32, layer: vec4f) {
    accumulated[ray] += (1.0 - accumulated[ray].a) * layer;
}
