// The light at a point, from a lightmap's texels or its probes. It is what a white matt surface would show there.
#import lightmap/layout
#import lightmap/reach
#import shared/radiance

// A texel is all the light, the bounced light alone, and two words of reach.
#input lightmap_texels: rgba32uint

fn load_texel(index: u32) -> vec4u {
    return read_lightmap_texels(lightmap_pixel(index));
}

fn light_of(texel: vec4u, has_direct: bool) -> vec3f {
    return unpack_radiance(select(texel.y, texel.x, has_direct));
}

// A cell's texels so far: their light times their weights, and their weights. `darkest` is packed.
struct Blend {
    sum: vec4f,
    darkest: u32,
    least_share: f32,
}

const NO_LIGHT = 0xffffffffu;
const NEARLY_IN_REACH = 1.15;
// The weight of a guess.
const UNSURE = 1e-4;

// `offset` is from the texel to the point.
fn with_texel(blend: Blend, index: u32, offset: vec2f, has_direct: bool) -> Blend {
    let texel = load_texel(index);
    let light = select(texel.y, texel.x, has_direct);
    let share = share_of_texel_reach(texel.zw, offset);
    let tent = 1.0 - abs(offset);
    let weighted = vec4f(unpack_radiance(light), 1.0) * (tent.x * tent.y * texel_visibility(share));
    return Blend(blend.sum + weighted, min(blend.darkest, select(NO_LIGHT, light, share < NEARLY_IN_REACH)), min(blend.least_share, share));
}

// Bilinear filtering among the texels that see the point. Deep in a corner none is sure to, and the darkest that nearly
// does stands in, fading out: a shadow there is better than a leak.
fn in_cell(rows: vec2u, at: vec2f, has_direct: bool) -> vec4f {
    let low = max(at, vec2f(1e-6));
    let high = min(low - 1.0, vec2f(-1e-6));
    var blend = with_texel(Blend(vec4f(), NO_LIGHT, NEARLY_IN_REACH), rows.x, low, has_direct);
    blend = with_texel(blend, rows.x + 1u, vec2f(high.x, low.y), has_direct);
    blend = with_texel(blend, rows.y, vec2f(low.x, high.y), has_direct);
    blend = with_texel(blend, rows.y + 1u, high, has_direct);
    let guess = unpack_radiance(blend.darkest) * saturate(8.0 * (NEARLY_IN_REACH - blend.least_share));
    let sum = blend.sum + UNSURE * vec4f(guess, 1.0);
    return sum * select(1.0, 1.0 / sum.w, blend.sum.w > 0.0);
}

// The light times a weight, and that weight, which is 0 if the surface has no texels there, and under UNSURE for a guess.
//
// Where a surface faces two axes about equally, their lattices are blended, so there is no seam between them.
fn from_texels(position: vec3f, face_normal: vec3f, is_front: bool, has_direct: bool) -> vec4f {
    let on_lattice = lightmap.eye + position * lightmap.cells_per_unit;
    var shares = abs(face_normal) - 0.8 * largest(abs(face_normal));
    var sum = vec4f();
    loop {
        let axis = select(select(2u, 1u, shares.y > 0.0), 0u, shares.x > 0.0);
        let at = projected(on_lattice, axis);
        let rows = find_cell(floor(at), side_of(axis, projected(face_normal, axis).z < 0.0, is_front));
        if rows.x != NO_CELL.x {
            sum += in_cell(rows, fract(at.xy), has_direct) * projected(shares, axis).z;
        }
        shares = select(shares, vec3f(), vec3u(axis) == vec3u(0u, 1u, 2u));
        if !(largest(shares) > 0.0) {
            break;
        }
    }
    return sum;
}

// A probe is an ambient cube: the light on a surface that faces each of the six sides. Past the grid, its edge goes on.
fn from_probes(position: vec3f, normal: vec3f, has_direct: bool) -> vec3f {
    let last = vec3f(lightmap.probe_counts - 1u);
    let at = clamp(lightmap.probe_eye + position * lightmap.probes_per_unit + 0.03 * normal, vec3f(), last);
    let low = min(floor(at), last - 1.0);
    let sides = vec3u(0u, 2u, 4u) + vec3u(normal < vec3f());
    var sum = vec4f();
    for (var corner = 0u; corner < 8u; corner++) {
        let probe = low + select(vec3f(), vec3f(1.0), (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u());
        let whole = rounded3(probe);
        let first = lightmap.first_probe + 6u * (whole.x + lightmap.probe_counts.x * (whole.y + lightmap.probe_counts.y * whole.z));
        let x = load_texel(first + sides.x);
        let cube = mat3x3f(
            light_of(x, has_direct),
            light_of(load_texel(first + sides.y), has_direct),
            light_of(load_texel(first + sides.z), has_direct),
        );
        let tent = 1.001 - abs(at - probe);
        // One that is behind the surface may be in its shadow.
        let in_front = 0.1 + saturate(0.5 - 2.0 * dot(at - probe, normal));
        sum += vec4f(cube * (normal * normal), 1.0) * (tent.x * tent.y * tent.z * in_front * probe_visibility(x.zw, at - probe));
    }
    return sum.rgb / sum.w;
}
