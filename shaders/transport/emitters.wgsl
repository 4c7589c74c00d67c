// Emitters: the surfaces that glow evenly, and so can be sampled as lights. Others are found by scattered rays alone.
//
// One is chosen in proportion to its power, and a point evenly on it. So the density of a point depends only on its radiance.
#import shared/color
#import transport/scene

// The kinds of emitter. A convex one is sampled only on the half that is turned to the point to be lit.
const TRIANGLE_EMITTER = 0u;
const ONE_SIDED_TRIANGLE_EMITTER = 1u;
const DISC_EMITTER = 2u;
// Two opposite faces of a box.
const SLAB_EMITTER = 3u;
const SPHERE_EMITTER = 4u;

const EMITTER_TEXELS = 5u;

struct Emitter {
    // A triangle's first corner, or the centre of any other kind, from the eye.
    origin: vec3f,
    // The share of all power that it and those before it have.
    cumulative_power: f32,
    // A triangle's two edges, or the three axes of a shape that spans -0.5 to 0.5.
    x_axis: vec3f,
    kind: u32,
    y_axis: vec3f,
    unused_y: u32,
    z_axis: vec3f,
    unused_z: u32,
    radiance: vec3f,
}

fn load_emitter(address: u32) -> Emitter {
    let origin = fetch(address);
    let x = fetch(address + 1u);
    let y = fetch(address + 2u);
    let z = fetch(address + 3u);
    return Emitter(xyz(origin), w(origin), xyz(x), x.w, xyz(y), 0u, xyz(z), 0u, xyz(fetch(address + 4u)));
}

fn choose_emitter(u: f32) -> Emitter {
    var low = 0u;
    var high = transport.emitter_count - 1u;
    while low < high {
        let middle = (low + high) / 2u;
        let is_before = w(fetch(transport.first_emitter + middle * EMITTER_TEXELS)) <= u;
        low = select(low, middle + 1u, is_before);
        high = select(middle, high, is_before);
    }
    return load_emitter(transport.first_emitter + low * EMITTER_TEXELS);
}

struct EmitterPoint {
    position: vec3f,
    // It gives light on this side.
    normal: vec3f,
}

fn point_on(emitter: Emitter, toward: vec3f, u: vec2f) -> EmitterPoint {
    let across = unit(cross(emitter.x_axis, emitter.y_axis));
    let outward = toward - emitter.origin;
    if emitter.kind == SPHERE_EMITTER {
        let ring = in_disc(vec2f(1.0 - u.x * u.x, u.y));
        let normal = basis_of(unit(outward)) * vec3f(ring, u.x);
        return EmitterPoint(emitter.origin + normal * (0.5 * length(emitter.x_axis)), normal);
    }
    var at = u - 0.5;
    if emitter.kind == DISC_EMITTER {
        at = 0.5 * in_disc(u);
    } else if emitter.kind != SLAB_EMITTER {
        at = sqrt(u.x) * vec2f(1.0 - u.y, u.y);
    }
    let normal = select(across, -across, dot(across, outward) < 0.0 && emitter.kind != ONE_SIDED_TRIANGLE_EMITTER);
    let to_face = emitter.z_axis * select(-0.5, 0.5, dot(emitter.z_axis, normal) > 0.0);
    return EmitterPoint(emitter.origin + emitter.x_axis * at.x + emitter.y_axis * at.y + to_face, normal);
}

// The density by solid angle of a point on an emitter, where `cosine` is that of the ray with its normal.
fn emitter_pdf(radiance: vec3f, distance: f32, cosine: f32) -> f32 {
    return min(luma(radiance) * transport.inverse_emitter_power * distance * distance / max(cosine, 1e-8), 1e18);
}

// The density with which a point that a ray has hit would have been sampled.
fn emitter_pdf_at(point: SurfacePoint, direction: vec3f, distance: f32) -> f32 {
    let is_inside = !point.is_front && (point.instance.kind == FRUSTUM || point.instance.kind == SPHERE);
    let is_sampled = (point.instance.flags & SAMPLED_EMITTER) != 0u && !is_inside;
    return select(0.0, emitter_pdf(point.surface.emission, distance, -dot(point.face_normal, direction)), is_sampled);
}
