// The G-buffer: what `trace` leaves for each pixel, which is all that lighting needs to know.
//
// It is packed into two texels, since on lavapipe each word that is stored costs as much as a box test.
#import shared/color
#import shared/normal
#import shared/radiance

// The kinds of sample. A billboard stands for a round thing, so it is lit from all round.
const ON_SURFACE = 0u;
const ON_BILLBOARD = 1u;
const MISSED = 2u;

struct GBufferSample {
    kind: u32,
    // From the eye, and clear of the surface by more than its rounding error.
    position: vec3f,
    // How much higher a smooth triangle would be if it were really curved. Shadow rays are lifted by it.
    terminator_offset: f32,
    // Both face the eye.
    face_normal: vec3f,
    normal: vec3f,
    albedo: vec3f,
    specular: f32,
    roughness: f32,
    // The light that needs no shadow ray: sky, emission, ambient light and fog.
    base_radiance: vec3f,
    // The share of the pixel that is a final colour already, and skips the tone map.
    tone_map_bypass: f32,
    // Only a miss can have less than 1.
    alpha: f32,
}

// The last word of the position texel is a bitfield. Its low bytes are the roughness and the tone-map bypass. Its high
// half is a union, tagged by the top bit:
//
//     0 | 15 bits of terminator offset, as the top of a positive float     ON_SURFACE
//     1 | 7 bits of kind | 8 bits of alpha                                 any other kind
const HAS_KIND = 0x80000000u;
const TERMINATOR_OFFSET_BITS = 0x7fff0000u;

fn pack_position_texel(sample: GBufferSample) -> vec4u {
    let bytes = pack_bytes(vec4f(sample.roughness, sample.tone_map_bypass, sample.alpha, 0.0));
    let on_surface = (bitcast<u32>(sample.terminator_offset) & TERMINATOR_OFFSET_BITS) | (bytes & 0xffffu);
    let elsewhere = HAS_KIND | (sample.kind << 24u) | bytes;
    return vec4u(bitcast<vec3u>(sample.position), select(elsewhere, on_surface, sample.kind == ON_SURFACE));
}

fn pack_surface_texel(sample: GBufferSample) -> vec4u {
    let reflectance = pack_bytes(sqrt(vec4f(sample.albedo, sample.specular)));
    return vec4u(pack_normal(sample.face_normal), pack_normal(sample.normal), reflectance, pack_radiance(sample.base_radiance));
}

fn unpack_gbuffer(position_texel: vec4u, surface_texel: vec4u) -> GBufferSample {
    let bits = position_texel.w;
    let bytes = unpack_bytes(bits);
    let has_kind = bits >= HAS_KIND;
    let reflectance = unpack_bytes(surface_texel.z);

    var sample: GBufferSample;
    sample.kind = select(ON_SURFACE, (bits ^ HAS_KIND) >> 24u, has_kind);
    sample.position = bitcast<vec3f>(position_texel.xyz);
    sample.terminator_offset = select(bitcast<f32>(bits & TERMINATOR_OFFSET_BITS), 0.0, has_kind);
    sample.face_normal = unpack_normal(surface_texel.x);
    sample.normal = unpack_normal(surface_texel.y);
    sample.albedo = reflectance.rgb * reflectance.rgb;
    sample.specular = reflectance.a * reflectance.a;
    sample.roughness = bytes.x;
    sample.base_radiance = unpack_radiance(surface_texel.w);
    sample.tone_map_bypass = bytes.y;
    sample.alpha = select(1.0, bytes.z, sample.kind == MISSED);
    return sample;
}

// What is stored in place of the surface texel when the view asks for a report.
struct TraceReport {
    // The nodes and primitives that the pixel's ray or packet visited.
    steps: u32,
    // The address of what was hit, or NONE.
    instance: u32,
    distance: f32,
    // Octahedral.
    face_normal: u32,
}

fn pack_report(report: TraceReport) -> vec4u {
    return vec4u(report.steps, report.instance, bitcast<u32>(report.distance), report.face_normal);
}

fn unpack_report(texel: vec4u) -> TraceReport {
    return TraceReport(texel.x, texel.y, bitcast<f32>(texel.z), texel.w);
}
