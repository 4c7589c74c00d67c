// A pixel's path through vistas and blended layers, to the one G-buffer sample that is lit for it.
#expect ORTHOGRAPHIC: bool
#import shading/interaction

struct Path {
    ray: Ray,
    // How far the ray may go.
    max_distance: f32,
    // What has been gathered on the way, in the blend space; and the share that is let through from beyond.
    radiance: vec3f,
    throughput: vec3f,
    is_in_skybox: bool,
}

// The ray through a point of the picture, which is given in pixels. Its direction is not of unit length.
fn camera_ray(at: vec2f) -> Ray {
#if ORTHOGRAPHIC
    return Ray(on_image_plane(at) * view.apex, view.ahead, view.per_column, view.per_row, view.apex);
#else
    return Ray(vec3f(), on_image_plane(at), view.per_column, view.per_row, 0.0);
#endif
}

fn path_from_eye(pixel: vec2u) -> Path {
    return Path(camera_ray(sample_position(pixel)), FAR, vec3f(), vec3f(1.0), false);
}

// Any two directions perpendicular to the ray will do for its neighbours: only their spread matters.
fn ray_from(origin: vec3f, direction: vec3f, spread: vec2f, apex: f32) -> Ray {
    let right = unit(vec3f(-direction.z, 0.0, direction.x + 1e-10));
    return Ray(origin, direction, right * spread.x, unit(cross(direction, right)) * spread.y, apex);
}

// The path once it has passed through blended layers. `layers` is premultiplied.
fn through_layers(before: Path, layers: vec4f) -> Path {
    var path = before;
    path.radiance += path.throughput * layers.rgb;
    path.throughput *= 1.0 - layers.a;
    return path;
}

// Folds a path into the sample at its end, so that lighting need not know of the path.
fn seen_along(path: Path, far: GBufferSample) -> GBufferSample {
    var sample = far;
    sample.base_radiance = path.radiance + path.throughput * far.base_radiance;
    sample.albedo *= path.throughput;
    sample.specular *= path.throughput.g;
    return sample;
}
