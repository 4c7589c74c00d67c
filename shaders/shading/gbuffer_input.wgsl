// Reading the G-buffer of the tile in hand, by pixel or into lanes.
#expect PACKETS, FORWARD: bool
#import shading/gbuffer
#import shared/lanes
#import shared/packet

#if FORWARD
// Forward shading keeps the G-buffer of one packet. Its pixels are counted from the packet's corner.
alias PacketTexels = array<vec4u, PACKET_LANES>;

var<private> position_texels: PacketTexels;
var<private> surface_texels: PacketTexels;
var<private> gloss_texels: PacketTexels;

// Lanes are written in order, so a shift does it, and no array is indexed by a variable.
fn with_next(texels: PacketTexels, next: vec4u) -> PacketTexels {
    return array(texels[1], texels[2], texels[3], texels[4], texels[5], texels[6], texels[7], next);
}

fn read_gbuffer_position(pixel: vec2u) -> vec4u {
    return position_texels[pixel.y * PACKET_SIZE.x + pixel.x];
}

fn read_gbuffer_surface(pixel: vec2u) -> vec4u {
    return surface_texels[pixel.y * PACKET_SIZE.x + pixel.x];
}

fn read_gbuffer_gloss(pixel: vec2u) -> vec4u {
    return gloss_texels[pixel.y * PACKET_SIZE.x + pixel.x];
}
#else
#input gbuffer_position: rgba32uint
#input gbuffer_surface: rgba32uint
#endif

fn load_gbuffer(pixel: vec2u) -> GBufferSample {
    return unpack_gbuffer(read_gbuffer_position(pixel), read_gbuffer_surface(pixel));
}

// A GBufferSample in each lane.
struct GBufferSamples {
    // That of the first lane.
    pixel: vec2u,
    is_hit: Bools,
    is_billboard: Bools,
    position: Vectors,
    terminator_offset: Floats,
    face_normal: Vectors,
    normal: Vectors,
    albedo: Vectors,
    specular: Floats,
    roughness: Floats,
    base_radiance: Vectors,
    tone_map_bypass: Floats,
    alpha: Floats,
}

#if PACKETS
// The quad whose top left is `corner`.
fn load_gbuffer_samples(corner: vec2u) -> GBufferSamples {
    let a = load_gbuffer(lane_pixel(corner, 0u));
    let b = load_gbuffer(lane_pixel(corner, 1u));
    let c = load_gbuffer(lane_pixel(corner, 2u));
    let d = load_gbuffer(lane_pixel(corner, 3u));
    let kinds = vec4u(a.kind, b.kind, c.kind, d.kind);
    return GBufferSamples(
        corner,
        kinds != vec4u(MISSED),
        kinds == vec4u(ON_BILLBOARD),
        gather(a.position, b.position, c.position, d.position),
        vec4f(a.terminator_offset, b.terminator_offset, c.terminator_offset, d.terminator_offset),
        gather(a.face_normal, b.face_normal, c.face_normal, d.face_normal),
        gather(a.normal, b.normal, c.normal, d.normal),
        gather(a.albedo, b.albedo, c.albedo, d.albedo),
        vec4f(a.specular, b.specular, c.specular, d.specular),
        vec4f(a.roughness, b.roughness, c.roughness, d.roughness),
        gather(a.base_radiance, b.base_radiance, c.base_radiance, d.base_radiance),
        vec4f(a.tone_map_bypass, b.tone_map_bypass, c.tone_map_bypass, d.tone_map_bypass),
        vec4f(a.alpha, b.alpha, c.alpha, d.alpha),
    );
}
#else
fn load_gbuffer_samples(pixel: vec2u) -> GBufferSamples {
    let a = load_gbuffer(pixel);
    return GBufferSamples(
        pixel, a.kind != MISSED, a.kind == ON_BILLBOARD, a.position, a.terminator_offset, a.face_normal, a.normal,
        a.albedo, a.specular, a.roughness, a.base_radiance, a.tone_map_bypass, a.alpha,
    );
}
#endif
