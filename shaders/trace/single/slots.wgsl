// What one ray's box tests need and give, whichever format the nodes have. A node has a slot for each child.
#import trace/rays

const LOW_BITS = vec4u(1u, 2u, 4u, 8u);
const HIGH_BITS = vec4u(16u, 32u, 64u, 128u);

// A ray, with what is precomputed for its box tests in one tree.
struct PrecomputedRay {
    origin: vec3f,
    direction: vec3f,
    reciprocal: vec3f,
}

fn precompute_ray(ray: Rays) -> PrecomputedRay {
    return PrecomputedRay(ray.origin, ray.direction, 1.0 / nonzero3(ray.direction));
}

struct ChildrenMet {
    // A bit for each.
    slots: u32,
    nearest: u32,
}
