// The path tracer. An invocation takes a pixel, and adds `view.samples` paths to the film.
//
// Light is found both by next-event estimation and by sampling the BSDF, and the two are weighed by the power heuristic.
// One loop runs over all the paths' vertices: a thread whose path has ended starts its next, and waits for no other.
#expect EMITTERS, TRANSMISSION, BLENDS, VISTAS, FOG, LIQUIDS, CLEAR_SKY: bool
#import shading/path
#import shared/loop_budget
#import transport/film_input
#import transport/next_event
#import transport/sampler
#if VISTAS
#import shading/vista
#endif
#if LIQUIDS
#import trace/underwater
#endif

#binding var next_film_light: texture_storage_2d<rgba32uint, write>;
#binding var next_film_guides: texture_storage_2d<rgba32uint, write>;

// Russian roulette ends all but a vanishing share of paths long before this.
const MOST_VERTICES = 64u;

// A path under way.
struct Walk {
    path: Path,
    numbers: Sampler,
    vertices: u32,
    // The density of the ray's direction. It is 0 for a ray from the eye or from a vista, which no light sample can match.
    pdf: f32,
    // Whether it has been scattered yet, and whether by a diffuse lobe.
    is_scattered: bool,
    is_diffused: bool,
    // That of the volume that it has gone into. A pool has things in it, so a ray may end before its far side.
    absorption: vec3f,
}

// The sums of the invocation's paths.
var<private> sums: FilmPixel;

fn start_walk(pixel: vec2u, index: u32) -> Walk {
    var numbers = sampler_for(pixel.x | (pixel.y << 16u), index);
    let ray = camera_ray(vec2f(pixel) + next_2d(&numbers));
    vista_depth = 0u;
    return Walk(Path(ray, FAR, vec3f(), vec3f(1.0), false), numbers, 0u, 0.0, false, false, vec3f());
}

// The share of the light at the end of the ray that is counted here, and not by next-event estimation.
fn bsdf_share(walk: Walk, light_pdf: f32) -> f32 {
    return select(1.0, power_heuristic(walk.pdf, light_pdf), walk.pdf > 0.0);
}

fn add_light(walk: ptr<function, Walk>, radiance: vec3f) {
    (*walk).path.radiance += (*walk).path.throughput * radiance;
}

// The ray leaves the scene.
fn escape(walk: ptr<function, Walk>) {
    let ray = (*walk).path.ray;
    if (*walk).is_scattered {
        let direction = normalize(ray.direction);
        let share = select(1.0, bsdf_share(*walk, environment_pdf(direction)), SAMPLES_ENVIRONMENT);
        add_light(walk, environment_radiance(direction, 0.0) * (view.exposure * share));
        return;
    }
    let sky = interaction_at(Hit(FAR, NONE, NONE), ray).sample;
    let opacity = select(1.0, view.sky_opacity, CLEAR_SKY && vista_depth == 0u);
    add_light(walk, sky.base_radiance * opacity);
    sums.alpha -= (*walk).path.throughput.g * (1.0 - opacity);
    sums.tone_map_bypass += sky.tone_map_bypass;
}

// Fog and blended billboards are painted over what the eye sees, as in every mode. Returns the share that the fog lets by.
fn cross_to(invocation: Invocation, walk: ptr<function, Walk>, hit: Hit) -> f32 {
    let ray = (*walk).path.ray;
    var transmittance = 1.0;
#if LIQUIDS
    if starts_under_water(ray) {
        (*walk).path = through_liquid((*walk).path, hit.distance, f32(!(*walk).is_diffused));
    }
#endif
    if !(*walk).is_diffused {
#if BLENDS
        let rays = Rays(ray.origin, ray.direction, 0.0, hit.distance);
        is_tracing_shadow = false;
        accumulated[0] = vec4f();
        trace(invocation, rays, view.blended_root, no_hits(rays));
        (*walk).path = through_layers((*walk).path, accumulated[0]);
        accumulated[0] = vec4f();
#endif
#if FOG
        if hit.instance != NONE {
            transmittance = exp2(-view.fog * hit.distance * length(ray.direction));
            add_light(walk, backdrop(normalize(ray.direction), 0.5) * (1.0 - transmittance));
            (*walk).path.throughput *= transmittance;
        }
#endif
    }
    return transmittance;
}

// Sends the ray on in a direction that the BSDF picks. Returns whether the path goes on.
fn scatter(walk: ptr<function, Walk>, point: SurfacePoint, sample: BsdfSample, distance: f32, u: f32) -> bool {
    let ray = (*walk).path.ray;
    let side = select(point.face_normal, -point.face_normal, dot(point.normal, sample.wi) < 0.0);
    // A smooth normal may send the ray into its own triangle. Mirrored out again, its light is not lost.
    let wi = sample.wi - side * (2.0 * min(dot(side, sample.wi), 0.0));
    let origin = point.position + side * max(point.clearance, 16.0 * ROUNDING * largest(abs(point.position)));
    // Textures are filtered over a cone, which after a diffuse bounce can be wide.
    let spread = select(vec2f(0.1), vec2f(length(ray.per_column), length(ray.per_row)), sample.is_specular);
    (*walk).path.ray = ray_from(origin, wi, spread, select(0.0, ray.apex + distance, sample.is_specular));
    (*walk).path.max_distance = FAR;
    (*walk).pdf = sample.pdf;
    (*walk).is_scattered = true;
    (*walk).is_diffused |= !sample.is_specular;

    // Russian roulette.
    let throughput = (*walk).path.throughput * sample.weight;
    let survival = min(largest(throughput) * ROULETTE, 1.0) * select(1.0, 0.9, (*walk).vertices > 16u);
    (*walk).path.throughput = throughput / max(survival, 1e-20);
    return u < survival;
}

const ROULETTE = 3.0;

// Takes the path to its next vertex. Returns whether it goes on.
fn advance(invocation: Invocation, walk: ptr<function, Walk>) -> bool {
    let ray = (*walk).path.ray;
    var numbers = (*walk).numbers;
    let u_direction = next_2d(&numbers);
    let u_source = next_2d(&numbers);
    let u_choices = next_2d(&numbers);
    let u_lobe = next_2d(&numbers);
    (*walk).numbers = numbers;
    (*walk).vertices++;
    alpha_seed = numbers.lattice ^ numbers.shift;

    let hit = closest_hit(invocation, Rays(ray.origin, ray.direction, 0.0, (*walk).path.max_distance));
    let transmittance = cross_to(invocation, walk, hit);
    if hit.instance == NONE {
        escape(walk);
        return false;
    }

    // Add what the surface gives off.
    let point = surface_point(hit, ray);
    let direction = normalize(ray.direction);
#if TRANSMISSION && LIQUIDS
    if !starts_under_water(ray) {
        let absorption = select((*walk).absorption, point.surface.absorption, point.surface.is_solid && !point.is_front);
        (*walk).path.throughput *= exp(-absorption * (hit.distance * length(ray.direction)));
    }
#endif
#if TRANSMISSION && !LIQUIDS
    if point.surface.is_solid && !point.is_front {
        (*walk).path.throughput *= volume_transmittance(point.surface, hit.distance * length(ray.direction));
    }
#endif
    var emission = point.surface.emission * view.exposure;
#if EMITTERS
    emission *= bsdf_share(*walk, emitter_pdf_at(point, direction, hit.distance));
#endif
    add_light(walk, emission);
#if VISTAS
    if point.instance.vista != NONE {
        (*walk).path = follow_from((*walk).path, point, hit);
        (*walk).pdf = 0.0;
        vista_depth++;
        return vista_depth <= MAX_VISTA_DEPTH;
    }
#endif
    if !(*walk).is_scattered {
        sums.tone_map_bypass += select(1.0 - transmittance, 1.0, point.surface.is_unlit);
        sums.albedo += point.surface.albedo;
        sums.normal += point.normal;
        // The denoiser leaves alone what has no depth, so a lamp stays sharp.
        let is_lamp = point.surface.is_unlit || largest(emission) > 0.5;
        sums.depth += select((ray.apex + hit.distance) * length(ray.direction), 0.0, is_lamp);
    }
    if point.surface.is_unlit {
        add_light(walk, point.surface.albedo * select(1.0, view.exposure, (*walk).is_scattered));
        return false;
    }

    // Add the light that reaches it directly, and go on for the rest.
    let bsdf = bsdf_of(point.surface, point.normal, -direction, point.is_front);
    var radiance = next_event(invocation, point, bsdf, (*walk).is_diffused, vec4f(u_source, u_choices));
    if !(*walk).is_diffused {
        radiance += diffuse_albedo(bsdf) * ambient_light(point.normal);
    }
    add_light(walk, radiance * view.exposure);
    let sample = sample_bsdf(bsdf, vec3f(u_direction, u_lobe.y));
#if TRANSMISSION && LIQUIDS
    if point.surface.is_solid {
        (*walk).absorption = point.surface.absorption * f32((dot(point.normal, sample.wi) < 0.0) == point.is_front);
    }
#endif
    return scatter(walk, point, sample, hit.distance, u_lobe.x) && (*walk).vertices < MOST_VERTICES;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let in_tile = item_of(invocation, tile.size);
    if any(in_tile >= tile.size) {
        return;
    }
    let pixel = tile.origin + in_tile;
    let end = tile.sample_index + view.samples;
    var index = tile.sample_index;
    var walk = start_walk(pixel, index);
    loop {
        if !advance(invocation, &walk) {
            // One path that overflows must not spoil its pixel for good.
            let radiance = select(vec3f(), walk.path.radiance, all(walk.path.radiance < vec3f(1e18)));
            sums.radiance += radiance;
            sums.second_moment += luma(radiance) * luma(radiance);
            sums.alpha += 1.0;
            index++;
            if index == end {
                break;
            }
            walk = start_walk(pixel, index);
        }
    }
    let mean = weighted_sum(load_film(pixel), f32(tile.sample_index) / f32(end), sums, 1.0 / f32(end));
    textureStore(next_film_light, pixel, pack_film_light(mean));
    textureStore(next_film_guides, pixel, pack_film_guides(mean));
    check_loop_limit();
}
