// The G-buffer's third texel, which only a scene with PBR materials has. The diffuse lobe is the sample's albedo.
#import materials/gloss
#import shared/normal

// Energy compensation takes a reflectance up to 3.3.
const MOST_REFLECTANCE = 4.0;

fn pack_lobe(color: vec3f, roughness: f32) -> u32 {
    return pack_bytes(vec4f(sqrt(color * (1.0 / MOST_REFLECTANCE)), roughness));
}

fn unpack_lobe(packed: u32) -> vec4f {
    let bytes = unpack_bytes(packed);
    return vec4f(bytes.rgb * bytes.rgb * MOST_REFLECTANCE, bytes.a);
}

// The clearcoat's weight takes the low 4 bits of each half of the direction, which keeps a twentieth of a degree.
const CLEARCOAT_BITS = 0x000f000fu;

fn pack_gloss(gloss: Gloss) -> vec4u {
    let clearcoat = rounded(saturate(gloss.clearcoat) * 255.0);
    return vec4u(
        (pack_normal(gloss.wo) & ~CLEARCOAT_BITS) | ((clearcoat | (clearcoat << 12u)) & CLEARCOAT_BITS),
        pack_lobe(gloss.f0, gloss.roughness),
        pack_lobe(gloss.f90, gloss.clearcoat_roughness),
        pack_lobe(gloss.sheen, gloss.sheen_roughness),
    );
}

fn unpack_gloss(texel: vec4u) -> Gloss {
    let bits = texel.x & CLEARCOAT_BITS;
    let clearcoat = unpack_bytes(bits | (bits >> 12u)).x;
    let f0 = unpack_lobe(texel.y);
    let f90 = unpack_lobe(texel.z);
    let sheen = unpack_lobe(texel.w);
    return Gloss(unpack_normal(texel.x), f0.rgb, f90.rgb, f0.a, clearcoat, f90.a, sheen.rgb, sheen.a);
}
