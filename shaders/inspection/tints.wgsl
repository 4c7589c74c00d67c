// Colours that show how a mesh is made, in place of its materials; and the sides of its triangles.
#import shared/hash
#import shared/math
#import shared/records
#import shared/view

const NO_TINT = 0u;
const CLAY_TINT = 1u;
const BACKFACES_TINT = 2u;
const UV_TINT = 3u;
const MATERIALS_TINT = 4u;

const CLAY = vec3f(0.62, 0.65, 0.7);
const BACK_FACE = vec3f(0.95, 0.03, 0.05);
const CHECKS = 8.0;

// Redder with u and greener with v, which is measured from the bottom, so that flips and seams show.
fn uv_checks(uv: vec2f, footprint: mat2x2f) -> vec3f {
    let width = (abs(footprint[0]) + abs(footprint[1])) * CHECKS + 1e-6;
    // A square wave, averaged over the pixel.
    let wave = (abs(fract((uv * CHECKS + width / 2.0) / 2.0) - 0.5) - abs(fract((uv * CHECKS - width / 2.0) / 2.0) - 0.5)) * 2.0 / width;
    let place = fract(vec2f(uv.x, -uv.y));
    return vec3f(0.12 + 0.88 * place, 0.45) * (0.72 + 0.28 * clamp(wave.x * wave.y, -1.0, 1.0));
}

// The golden angle keeps the hues of a model's materials far apart.
fn material_hue(flags: u32) -> vec3f {
    let serial = (flags >> SERIAL_SHIFT) & 0xfffu;
    let hue = f32(serial) * 0.618034;
    let pure = saturate(abs(fract(hue + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return mix(vec3f(0.85), pure * pure, 0.8 + 0.17 * hash3(vec3u(serial)).x);
}

// It is lit from beside the eye, so that nothing is in shadow.
fn tint_at(is_front: bool, uv: vec2f, footprint: mat2x2f, material_flags: u32, normal: vec3f) -> vec3f {
    var color = select(CLAY, BACK_FACE, view.tint == BACKFACES_TINT && !is_front);
    color = select(color, uv_checks(uv, footprint), view.tint == UV_TINT);
    color = select(color, material_hue(material_flags), view.tint == MATERIALS_TINT);
    let toward_light = normalize(-view.ahead - 0.4 * unit(view.per_column) - 0.6 * unit(view.per_row));
    let facing = saturate(0.2 + 0.8 * dot(normal, toward_light));
    return color * (0.15 + 0.85 * facing * facing);
}

// How much of a pixel the sides of a triangle cover. The pixel's `point` and `steps` to its neighbours are in the mesh's space.
fn edge_coverage(corners: array<Vertex, 3>, point: vec3f, steps: mat2x3f) -> f32 {
    let a = corners[0].position;
    let sides = mat2x3f(corners[1].position - a, corners[2].position - a);
    let across = cross(sides[0], sides[1]);
    let dual = unit(across) / max(dot(across, unit(across)), 1e-30);
    let gradients = mat2x3f(cross(sides[1], dual), cross(dual, sides[0]));
    let bc = (point - a) * gradients;
    let changes = transpose(steps) * gradients;
    let per_pixel = vec3f(length(changes[0] + changes[1]), length(changes[0]), length(changes[1]));
    let nearest = -largest(-vec3f(1.0 - bc.x - bc.y, bc) / max(per_pixel, vec3f(1e-20)));
    // Triangles no larger than their lines would hide the shape.
    let room = smoothstep(1.0, 6.0, 1.0 / max(-largest(-per_pixel), 1e-20));
    return saturate(view.edge_width / 2.0 + 0.5 - nearest) * mix(0.3, 0.9, room);
}
