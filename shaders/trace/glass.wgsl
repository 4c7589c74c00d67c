// Sends a view ray on through a surface that transmits, as through a vista. The surface's own reflections join the path.
#import shading/path
#import shared/dither
#import trace/rays

// What one of the invocation's rays has been through.
struct Refractions {
    count: u32,
    // That of the volume that it is in.
    absorption: vec3f,
}

var<private> refractions: array<Refractions, RAYS_PER_INVOCATION>;

// The angle, in units of alpha, over which a rough boundary spreads a ray. It blurs the textures beyond.
fn blur_of(boundary: Boundary) -> f32 {
    return 3.0 * boundary.alpha * select(2.0, abs(1.0 - 1.0 / boundary.eta), boundary.is_solid);
}

// A lone sample takes the normal, since noise costs bytes. More lie on a spiral, which each pixel turns by its own amount.
fn facet_for_sample(pixel: vec2u, lobes: Lobes, normal: vec3f) -> vec3f {
    let index = f32(tile.sample_index);
    let turn = bayer(tile.origin + pixel) + 0.618034 * f32(vista_depth);
    // The few samples that there are stay out of the lobe's long tail.
    let u = vec2f(index / f32(view.samples), fract(index * 0.381966 + turn));
    return select(normal, sample_facet(normal, lobes.gloss.wo, lobes.boundary.alpha, u), view.samples > 1u);
}

fn refract_path(before: Path, pixel: vec2u, ray: u32, interaction: SurfaceInteraction, distance: f32) -> Path {
    let sample = interaction.sample;
    let lobes = interaction.lobes;
    let boundary = lobes.boundary;

    // There is one ray to send, so it is reflected only where all of the light is.
    var wi = scatter_at_facet(boundary, sample.normal, lobes.gloss.wo, facet_for_sample(pixel, lobes, sample.normal), 0.999);
    let crosses = dot(wi, sample.normal) < 0.0;
    wi = folded(wi, select(sample.face_normal, -sample.face_normal, crosses));
    let step = max(lobes.clearance, 16.0 * ROUNDING * largest(abs(sample.position)));
    let origin = sample.position + sample.face_normal * select(step, -lobes.clearance - step, crosses);

    // Widen the ray's cone from the width that it has here.
    let speed = length(before.ray.direction);
    let spread = vec2f(length(before.ray.per_column), length(before.ray.per_row));
    let wider = spread + blur_of(boundary) * speed * view.filter_width;

    var path = before;
    path.ray = ray_from(origin, wi * speed, wider, (before.ray.apex + distance) * spread.y / wider.y);
    path.radiance += path.throughput * sample.base_radiance;
    path.throughput *= select(vec3f(largest(lobes.transmitted)), lobes.transmitted, crosses);
    if boundary.is_solid {
        refractions[ray].absorption = select(lobes.absorption, vec3f(), crosses && is_seen_from_inside(boundary));
    }
    refractions[ray].count++;
    return path;
}
