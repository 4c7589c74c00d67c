// The G-buffer of one packet, for forward shading. Its pixels are counted from the packet's corner.
#import shared/packet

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
