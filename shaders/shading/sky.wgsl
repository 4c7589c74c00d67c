// What a ray that hits nothing sees.
#expect SKY_PICTURES: bool
#import shared/hash
#import shared/texture
#import shared/view

// A face of the unit cube about the eye, and the point where a direction meets it.
struct CubeFace {
    index: u32,
    // From -1 to 1, rightward and downward.
    at: vec2f,
}

fn cube_face(d: vec3f) -> CubeFace {
    let size = abs(d);
    if size.y >= max(size.x, size.z) {
        return CubeFace(2u + u32(d.y < 0.0), vec2f(d.x / size.y, -d.z / d.y));
    }
    if size.x >= size.z {
        return CubeFace(u32(d.x < 0.0), vec2f(d.z / d.x, -d.y / size.x));
    }
    return CubeFace(4u + u32(d.z < 0.0), vec2f(-d.x / d.z, -d.y / size.z));
}

fn gradient(direction: vec3f) -> vec3f {
    let rest = 1.0 - abs(direction.y);
    let haze = rest * rest * rest * rest;
    return mix(select(view.ground, view.zenith, direction.y > 0.0), view.horizon, haze);
}

// One star to each square of a cube face. It is never narrower than a pixel, so it does not flicker.
fn starlight(direction: vec3f, pixel_angle: f32) -> f32 {
    let squares = 12.0;
    let face = cube_face(direction);
    let at = (face.at + 1.0) * squares;
    let random = hash3(vec3u(rounded2(floor(at)), face.index));
    let radius = clamp(pixel_angle * squares * 1.5, 0.022, 0.2);
    let offset = (fract(at) - (0.2 + 0.6 * random.xy)) / radius;
    let profile = saturate(1.0 - dot(offset, offset));
    let brightness = random.z * random.z * random.z * random.z;
    return profile * profile * brightness * min(0.035 / radius, 1.0) * saturate(direction.y * 5.0);
}

fn sky_texture(face: CubeFace) -> Texture {
    return load_texture(view.sky_faces + face.index * TEXTURE_TEXELS);
}

// A face that the sky lacks has a clear picture.
fn has_sky_picture(direction: vec3f) -> bool {
    return SKY_PICTURES && sample_alpha(sky_texture(cube_face(direction)), vec2f(0.5)) > 0.5;
}

// The sky less its stars, blurred over `angle` radians.
fn backdrop(direction: vec3f, angle: f32) -> vec3f {
#if SKY_PICTURES
    let face = cube_face(direction);
    let span = 0.5 * angle * (1.0 + dot(face.at, face.at));
    return sample_color(sky_texture(face), face.at * 0.5 + 0.5, mat2x2f(span, 0.0, 0.0, span));
#else
    return gradient(direction);
#endif
}
