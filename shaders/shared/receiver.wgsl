// What `surface` leaves for each pixel: all that lighting needs to know, in two texels.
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
    roughness: f32,
}

// The bulge of a pixel whose ray hit nothing.
const NO_RECEIVER = -1.0;

fn pack_place(receiver: Receiver) -> vec4u {
    return bitcast<vec4u>(vec4f(receiver.position, receiver.bulge));
}

// Square roots spend the bits on the dark end, where steps would show.
fn pack_look(receiver: Receiver) -> vec4u {
    let albedo = sqrt(receiver.albedo);
    let gloss = pack4x8unorm(vec4f(0.0, 0.0, sqrt(receiver.highlight), receiver.roughness));
    let rest = pack2x16unorm(vec2f(albedo.b, 0.0)) | gloss;
    return vec4u(pack_normal(receiver.face_normal), pack_normal(receiver.normal), pack2x16unorm(albedo.rg), rest);
}

fn unpack_receiver(place: vec4u, look: vec4u) -> Receiver {
    let albedo = vec3f(unpack2x16unorm(look.z), unpack2x16unorm(look.w).x);
    let gloss = unpack4x8unorm(look.w).zw;
    return Receiver(
        bitcast<vec3f>(place.xyz),
        bitcast<f32>(place.w),
        unpack_normal(look.x),
        unpack_normal(look.y),
        albedo * albedo,
        gloss.x * gloss.x,
        gloss.y,
    );
}
