// Texture filtering in software. The scene buffer holds pictures of any number and size without binding arrays.
#import shared/bits
#import shared/color
#import shared/records

const WRAP_REPEAT = 0u;
const WRAP_CLAMP = 1u;
const WRAP_MIRROR = 2u;

fn texture_size(texture: Texture) -> vec2f {
    return vec2f((vec2u(texture.mode) >> vec2u(0u, 12u)) & vec2u(0xfffu));
}

fn texture_wrap(texture: Texture) -> vec2u {
    return (vec2u(texture.mode) >> vec2u(24u, 26u)) & vec2u(3u);
}

fn is_nearest(texture: Texture) -> bool {
    return ((texture.mode >> 28u) & 1u) != 0u;
}

// A point of a surface, in one set of texture coordinates.
struct TexturePoint {
    uv: vec2f,
    // The change in `uv` to the next column and the next row.
    footprint: mat2x2f,
    // Those of u and of v, in the world.
    gradients: mat2x3f,
}

// A surface that has one set has it twice.
struct TexturePoints {
    first: TexturePoint,
    second: TexturePoint,
}

fn point_for(texture: Texture, points: TexturePoints) -> TexturePoint {
    if (texture.mode & USES_SECOND_UVS) != 0u {
        return points.second;
    }
    return points.first;
}

fn picture_from_surface(texture: Texture) -> mat2x2f {
    return mat2x2f(texture.u_axis, texture.v_axis);
}

// The place in the picture, from 0 to 1.
fn wrapped(texture: Texture, surface_uv: vec2f) -> vec2f {
    let uv = picture_from_surface(texture) * surface_uv + texture.offset;
    let wrap = texture_wrap(texture);
    let mirrored = 1.0 - abs(1.0 - 2.0 * fract(uv / 2.0));
    return saturate(select(select(fract(uv), uv, wrap == vec2u(WRAP_CLAMP)), mirrored, wrap == vec2u(WRAP_MIRROR)));
}

// Colour is squared: close enough to linear light for blending, and far cheaper than sRGB's curve.
fn mip_pixel(mip: Mip, x: u32, y: u32, is_srgb: bool) -> vec4f {
    let index = y * mip.size.x + x;
    let pixel = unpack_bytes(fetch_word(mip.pixels + index / 4u, index));
    return vec4f(select(pixel.rgb, pixel.rgb * pixel.rgb, is_srgb), pixel.a);
}

// Blends four pixels over a band `softness` pixels wide: 1 is bilinear, and near 0 is nearest.
fn sample_mip(texture: Texture, level: u32, uv: vec2f, softness: vec2f, is_srgb: bool) -> vec4f {
    let mip = load_mip(texture.mips + level);
    let size = vec2f(mip.size);
    let at = uv * size - 0.5;
    let before = floor(at);
    let repeats = texture_wrap(texture) == vec2u(WRAP_REPEAT);
    let low = rounded2(select(before, select(vec2f(), size - 1.0, repeats), before < vec2f()));
    let high = rounded2(select(before + 1.0, select(size - 1.0, vec2f(), repeats), before + 1.0 >= size));
    let blend = saturate((at - before - 0.5) / softness + 0.5);
    return mix(
        mix(mip_pixel(mip, low.x, low.y, is_srgb), mip_pixel(mip, high.x, low.y, is_srgb), blend.x),
        mix(mip_pixel(mip, low.x, high.y, is_srgb), mip_pixel(mip, high.x, high.y, is_srgb), blend.x),
        blend.y,
    );
}

// Trilinear filtering, to linear values. `footprint` has the change in `surface_uv` to the next column and the next row.
fn sample_texture(texture: Texture, surface_uv: vec2f, footprint: mat2x2f, is_srgb: bool) -> vec4f {
    let size = texture_size(texture);
    let spans = picture_from_surface(texture) * footprint;
    let extent = max(abs(spans[0]), abs(spans[1])) * size;
    let level = clamp(log2(max(max(extent.x, extent.y), 1.0)), 0.0, floor(log2(max(size.x, size.y)) + 1e-3));
    // Even with nearest filtering, an edge is blended over one ray's width, or it would crawl.
    let softness = select(vec2f(1.0), clamp(extent, vec2f(1e-4), vec2f(1.0)), is_nearest(texture) || all(extent == vec2f()));

    let uv = wrapped(texture, surface_uv);
    var blended = vec4f();
    var mip = floor(level);
    loop {
        let mip_softness = select(softness, vec2f(1.0), mip > 0.0);
        blended += sample_mip(texture, rounded(mip), uv, mip_softness, is_srgb) * (1.0 - abs(level - mip));
        mip += 1.0;
        if mip >= level + 1.0 - 1e-4 {
            break;
        }
    }
    return vec4f(select(blended.rgb, linear_from_srgb(sqrt(blended.rgb)), is_srgb), blended.a);
}

fn sample_color(texture: Texture, surface_uv: vec2f, footprint: mat2x2f) -> vec3f {
    return sample_texture(texture, surface_uv, footprint, true).rgb;
}

// Always from the full picture, so that view and shadow rays agree on where the holes are.
fn sample_alpha(texture: Texture, surface_uv: vec2f) -> f32 {
    return sample_mip(texture, 0u, wrapped(texture, surface_uv), vec2f(select(1.0, 1e-4, is_nearest(texture))), false).a;
}
