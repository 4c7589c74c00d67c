// Reading the G-buffer of the tile in hand, by pixel or by quad.
#import shading/gbuffer
#import shared/packet

#binding var gbuffer_position: texture_storage_2d<rgba32uint, read>;
#binding var gbuffer_surface: texture_storage_2d<rgba32uint, read>;

fn load_gbuffer(pixel: vec2u) -> GBufferSample {
    return unpack_gbuffer(textureLoad(gbuffer_position, pixel), textureLoad(gbuffer_surface, pixel));
}

// Four GBufferSamples, in structure-of-arrays form.
struct GBufferQuad {
    is_hit: vec4<bool>,
    is_billboard: vec4<bool>,
    position: Vec3x4,
    terminator_offset: vec4f,
    face_normal: Vec3x4,
    normal: Vec3x4,
    albedo: Vec3x4,
    specular: vec4f,
    roughness: vec4f,
    base_radiance: Vec3x4,
    tone_map_bypass: vec4f,
    alpha: vec4f,
}

fn load_gbuffer_quad(corner: vec2u) -> GBufferQuad {
    let a = load_gbuffer(lane_pixel(corner, 0u));
    let b = load_gbuffer(lane_pixel(corner, 1u));
    let c = load_gbuffer(lane_pixel(corner, 2u));
    let d = load_gbuffer(lane_pixel(corner, 3u));
    let kinds = vec4u(a.kind, b.kind, c.kind, d.kind);
    return GBufferQuad(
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
