// A pixel's way through vistas and whatever blends, to the one receiver that is lit for it.
#import surface

struct Path {
    ray: Ray,
    // How far the ray may go.
    reach: f32,
    // The light that has been gathered on the way, in sRGB for the console ramp; and what is let through from beyond.
    glow: vec3f,
    transmitted: vec3f,
    is_in_miniature: bool,
}

fn path_from_eye(pixel: vec2u) -> Path {
    return Path(Ray(vec3f(), view_direction(pixel), view.per_column, view.per_row, 0.0), FAR, vec3f(), vec3f(1.0), false);
}

fn veiled(before: Path, veil: vec4f) -> Path {
    var path = before;
    path.glow += path.transmitted * veil.rgb;
    path.transmitted *= 1.0 - veil.a;
    return path;
}

// A receiver as it is seen along a path.
fn seen_along(path: Path, far: Receiver) -> Receiver {
    var receiver = far;
    receiver.glow = path.glow + path.transmitted * far.glow;
    receiver.albedo *= path.transmitted;
    receiver.highlight *= path.transmitted.g;
    return receiver;
}
