// The studio: four soft boxes over a gradient, which shine from where a model's key, fill and rim lights do.
// In its space X is to the camera's right, Y is up, and Z is behind the camera.
#import shared/math

// A rectangle in Lambert's equal-area projection about its centre, so its area there is its solid angle.
struct SoftBox {
    center: vec3f,
    half_size: vec2f,
    radiance: vec3f,
    // The share of the directions that `sample_studio` aims at it.
    share: f32,
}

const KEY_BOX = SoftBox(vec3f(-0.465, 0.731, 0.499), vec2f(0.27, 0.3), vec3f(7.0, 6.6, 5.9), 0.36);
const FILL_BOX = SoftBox(vec3f(0.69, 0.23, 0.686), vec2f(0.24, 0.42), vec3f(1.2, 1.3, 1.5), 0.1);
const RIM_BOX = SoftBox(vec3f(0.657, 0.183, -0.731), vec2f(0.12, 0.45), vec3f(4.2, 4.8, 5.8), 0.16);
const SIDE_BOX = SoftBox(vec3f(-0.912, 0.182, -0.367), vec2f(0.08, 0.4), vec3f(2.6), 0.06);
// The rest go anywhere above the floor.
const WALLS_SHARE = 0.32;

const STUDIO_CEILING = vec3f(0.13, 0.135, 0.15);
const STUDIO_WALL = vec3f(0.3, 0.3, 0.32);
const STUDIO_FLOOR = vec3f(0.09, 0.09, 0.1);

// The blur of an edge in a perfect mirror, in radians. A sharper one would crawl.
const SOFT_BOX_EDGE = 0.015;

fn studio_from_box(soft_box: SoftBox) -> mat3x3f {
    let center = normalize(soft_box.center);
    let across = normalize(vec3f(center.z, 0.0, -center.x));
    return mat3x3f(across, cross(center, across), center);
}

fn projected_on(soft_box: SoftBox, direction: vec3f) -> vec2f {
    let local = direction * studio_from_box(soft_box);
    // Straight behind the box, the projection has no direction.
    return select(local.xy * sqrt(2.0 / max(1.0 + local.z, 1e-3)), vec2f(2.0), local.z < -0.999);
}

// A step from -1 to 1, blurred by a kernel that has long tails as GGX does.
fn blurred_step(at: vec2f, blur: f32) -> vec2f {
    return at * inverseSqrt(at * at + blur * blur);
}

fn soft_box_radiance(soft_box: SoftBox, direction: vec3f, blur: f32) -> vec3f {
    let at = projected_on(soft_box, direction);
    let covered = blurred_step(at + soft_box.half_size, blur) - blurred_step(at - soft_box.half_size, blur);
    return soft_box.radiance * (0.25 * covered.x * covered.y);
}

fn studio_radiance(direction: vec3f, roughness: f32) -> vec3f {
    // This gives the kernel the peak of a narrow GGX lobe, and at a roughness of 1 that of the cosine.
    let alpha = roughness * roughness;
    let blur = SOFT_BOX_EDGE + 1.77 * alpha * inverseSqrt(1.0 + 3.0 * alpha * alpha);
    // The wall behind the camera is the brightest: it is all that a flat mirror shows.
    let wall = STUDIO_WALL * (1.0 + 0.45 * direction.z * (1.0 - 0.4 * alpha));
    let above = mix(wall, STUDIO_CEILING, mix(saturate(direction.y), 0.5, alpha));
    let room = mix(STUDIO_FLOOR, above, 0.5 + 0.5 * blurred_step(direction.yy + 0.15, blur + 0.1).x);
    return room + soft_box_radiance(KEY_BOX, direction, blur) + soft_box_radiance(FILL_BOX, direction, blur)
        + soft_box_radiance(RIM_BOX, direction, blur) + soft_box_radiance(SIDE_BOX, direction, blur);
}

// Samples cover a box's blurred edge too.
fn sampled_half_size(soft_box: SoftBox) -> vec2f {
    return soft_box.half_size + 2.0 * SOFT_BOX_EDGE;
}

fn sample_studio(u: vec2f) -> vec3f {
    if u.x < WALLS_SHARE {
        let ring = sqrt(1.0 - u.y * u.y);
        let angle = u.x * (2.0 * PI / WALLS_SHARE);
        return vec3f(ring * cos(angle), u.y, ring * sin(angle));
    }
    var soft_box = KEY_BOX;
    var left = u.x - WALLS_SHARE;
    if left >= KEY_BOX.share + FILL_BOX.share + RIM_BOX.share {
        soft_box = SIDE_BOX;
        left -= KEY_BOX.share + FILL_BOX.share + RIM_BOX.share;
    } else if left >= KEY_BOX.share + FILL_BOX.share {
        soft_box = RIM_BOX;
        left -= KEY_BOX.share + FILL_BOX.share;
    } else if left >= KEY_BOX.share {
        soft_box = FILL_BOX;
        left -= KEY_BOX.share;
    }
    // A hair inside, so that rounding cannot put it where the density is lower.
    let at = (vec2f(left / soft_box.share, u.y) * 2.0 - 1.0) * 0.9999 * sampled_half_size(soft_box);
    let squared = dot(at, at);
    return studio_from_box(soft_box) * vec3f(at * sqrt(1.0 - 0.25 * squared), 1.0 - 0.5 * squared);
}

fn soft_box_pdf(soft_box: SoftBox, direction: vec3f) -> f32 {
    let half_size = sampled_half_size(soft_box);
    return f32(all(abs(projected_on(soft_box, direction)) <= half_size)) * soft_box.share / (4.0 * half_size.x * half_size.y);
}

fn studio_pdf(direction: vec3f) -> f32 {
    return f32(direction.y >= 0.0) * WALLS_SHARE / (2.0 * PI) + soft_box_pdf(KEY_BOX, direction)
        + soft_box_pdf(FILL_BOX, direction) + soft_box_pdf(RIM_BOX, direction) + soft_box_pdf(SIDE_BOX, direction);
}
