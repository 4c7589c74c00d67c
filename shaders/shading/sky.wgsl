// What a ray that hits nothing sees.
#expect SKY_PICTURES, PANORAMA: bool
#import shared/hash
#import shared/texture
#import shared/view
#if PANORAMA
#import sky/panorama
#endif

// A panorama is light, as a surface's is. Any other sky is a final colour.
const SKY_TONE_MAP_BYPASS = f32(!PANORAMA);

// A panorama and the studio can be turned about the vertical.
fn world_from_sky(d: vec3f) -> vec3f {
    return vec3f(view.sky_turn.x * d.x + view.sky_turn.y * d.z, d.y, view.sky_turn.x * d.z - view.sky_turn.y * d.x);
}

fn sky_from_world(d: vec3f) -> vec3f {
    return vec3f(view.sky_turn.x * d.x - view.sky_turn.y * d.z, d.y, view.sky_turn.x * d.z + view.sky_turn.y * d.x);
}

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

// What a white matt surface shows under the gradient. The haze is 1/15 of the light from above, and a quarter from the side.
fn diffuse_gradient(normal: vec3f) -> vec3f {
    let poles = mix(view.ground, view.zenith, 0.5 + 0.5 * normal.y);
    return mix(poles, view.horizon, mix(0.25, 1.0 / 15.0, normal.y * normal.y));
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
#if PANORAMA
    return filtered_panorama(sky_from_world(direction), angle) * (view.sky_intensity * view.exposure);
#endif
#if SKY_PICTURES && !PANORAMA
    let face = cube_face(direction);
    let span = 0.5 * angle * (1.0 + dot(face.at, face.at));
    return sample_color(sky_texture(face), face.at * 0.5 + 0.5, mat2x2f(span, 0.0, 0.0, span));
#endif
#if !SKY_PICTURES && !PANORAMA
    return gradient(direction);
#endif
}

// A gradient or a cube of pictures, about as a mirror of this roughness would show it.
fn blurred_sky(direction: vec3f, roughness: f32) -> vec3f {
#if SKY_PICTURES
    return backdrop(direction, 2.0 * roughness * roughness);
#else
    return mix(gradient(direction), diffuse_gradient(direction), roughness * roughness);
#endif
}
