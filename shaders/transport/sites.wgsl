// Sites: the points at which a lightmap's texels are worked out, and what has been found at each.
//
// They are in the order of a space-filling curve, and are updated in chunks of one workgroup.
#import lightmap/layout
#import shared/invocation
#import shared/math
#import shared/normal

#binding var<uniform> sweep: SweepParams;
#binding var<storage, read> chunks: array<u32>;
#binding var<storage, read> sites: array<Site>;
// One for each texel.
#binding var<storage, read_write> estimates: array<Estimate>;

// The side of a probe's sites.
const PROBE_SIDE = 7u;
// How far a site is above its surface, in cells. As in `raster.rs`.
const SITE_CLEARANCE = 0.02;

struct SweepParams {
    // The eye on the sites' lattice, and the width of a cell.
    eye: vec3f,
    spacing: f32,
    probe_spacing: f32,
    chunk_count: u32,
    // The rays that gather bounced light.
    first_ray: u32,
    rays: u32,
    // The share that they get in the estimate.
    blend: f32,
    // The points at which each light is sampled. With none, the direct light and the reach stay as they are.
    light_samples: u32,
    // Whether the lightmap that is bound holds any light yet.
    has_bounces: u32,
    // Whether bounced light is copied from that, and gathered only where it has none to give.
    copies: u32,
}

struct Site {
    // On the lattice. It is the point of the surface that is nearest to its texel, lifted clear.
    position: vec3f,
    texel: u32,
    // Octahedral.
    face_normal: u32,
    normal: u32,
    // As that of the cell whose low corner it is.
    key: vec2u,
}

struct Estimate {
    bounced: vec3f,
    // That of its site, or 0 until it has been worked out.
    normal: u32,
    reach: vec2u,
    // Packed.
    direct: u32,
}

fn has_site(invocation: Invocation) -> bool {
    return swizzled_workgroup(invocation) < sweep.chunk_count;
}

fn site_of(invocation: Invocation) -> Site {
    return sites[chunks[swizzled_workgroup(invocation)] * WORKGROUP_SIZE + invocation.index];
}

fn side_at(site: Site) -> u32 {
    return site.key.y >> 16u;
}

// The axis that it is projected along.
fn axis_at(site: Site) -> u32 {
    return min((side_at(site) % BACK_SIDE - 1u) / 2u, 2u);
}

// Where its texel is on the lattice.
fn lattice_point(site: Site) -> vec2f {
    return vec2f(vec2i(vec2u(site.key.x & 0xffffu, site.key.x >> 16u)));
}

// The change in depth along its surface, for a step along each of the lattice's axes.
fn slopes_at(site: Site) -> vec2f {
    let normal = projected(unpack_normal(site.face_normal), axis_at(site));
    return select(-normal.xy / nonzero3(normal).z, vec2f(), side_at(site) == PROBE_SIDE);
}
