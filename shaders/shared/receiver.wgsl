// What `trace` leaves for each pixel: all that lighting needs to know.
//
// It is packed into two texels, since on lavapipe each word that is stored costs as much as a box test.
#import color
#import normal

// How far a computed point may be from the true one, over the size of the numbers it came from.
const ROUNDING = 1e-6;

struct Receiver {
    // From the eye, and clear of the surface by more than its rounding.
    position: vec3f,
    // How much higher a smooth triangle would be if it were really curved.
    bulge: f32,
    // Both face the eye.
    face_normal: vec3f,
    normal: vec3f,
    albedo: vec3f,
    highlight: f32,
    // Where the ray hit nothing, the pixel's alpha instead.
    roughness: f32,
    // The light that needs no shadow ray: sky, emission, ambient light and fog.
    glow: vec3f,
    // The share of the pixel that is a finished colour, not to be tone-mapped.
    finished: f32,
}

// The bulge of a pixel whose ray hit nothing.
const NO_RECEIVER = -1.0;
// That of a billboard's, which stands for a round thing: a light behind it is not lost.
const LIT_ALL_ROUND = -2.0;

// Square roots spend the bits on the dark end, where steps would show: 9 bits a channel, and a
// shared exponent from 2^-16 to 2^15.
fn pack_glow(glow: vec3f) -> u32 {
    let root = sqrt(clamp(glow, vec3f(), vec3f(1e8)));
    let exponent = bitcast<u32>(max(max(root.r, root.g), max(root.b, 1.0 / 65536.0)) * 1.002) >> 23u;
    let mantissas = rounded3(root * bitcast<f32>((262u - exponent) << 23u));
    return mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | ((exponent - 111u) << 27u);
}

fn unpack_glow(packed: u32) -> vec3f {
    let mantissas = (vec3u(packed) >> vec3u(0u, 9u, 18u)) & vec3u(511u);
    let root = vec3f(vec3i(mantissas)) * bitcast<f32>(((packed >> 27u) + 103u) << 23u);
    return root * root;
}

fn pack_place(receiver: Receiver) -> vec4u {
    let rest = pack_bytes(vec4f(receiver.roughness, receiver.finished, 0.0, 0.0));
    return vec4u(bitcast<vec3u>(receiver.position), (bitcast<u32>(receiver.bulge) & 0xffff0000u) | rest);
}

fn pack_look(receiver: Receiver) -> vec4u {
    let reflectance = pack_bytes(sqrt(vec4f(receiver.albedo, receiver.highlight)));
    return vec4u(pack_normal(receiver.face_normal), pack_normal(receiver.normal), reflectance, pack_glow(receiver.glow));
}

fn unpack_receiver(place: vec4u, look: vec4u) -> Receiver {
    let root = unpack_bytes(look.z);
    let rest = unpack_bytes(place.w);
    return Receiver(
        bitcast<vec3f>(place.xyz),
        bitcast<f32>(place.w & 0xffff0000u),
        unpack_normal(look.x),
        unpack_normal(look.y),
        root.rgb * root.rgb,
        root.a * root.a,
        rest.x,
        unpack_glow(look.w),
        rest.y,
    );
}
