// Works out the light at a lightmap's sites. An invocation takes a site.
//
// A ray that hits something takes the light that the lightmap already has there. So it makes one bounce, and each sweep
// over the sites adds another.
#expect EMITTERS, SOFT_SHADOWS, TRANSMISSION, VISTAS: bool
#import lightmap/lookup
#import shading/bsdf
#import shading/path
#import shared/loop_budget
#import transport/incident
#import transport/sampler
#import transport/sites
#if VISTAS
#import shading/vista
#endif

// A site is inside something if less than this share of its rays miss the backs of solids, or none of the first few.
const LEAST_OPEN = 0.4;
const RAYS_TO_BURY = 8u;
// The rays that gather, for each one that goes straight to an emitter or the environment.
const RAYS_PER_SOURCE_SAMPLE = 2u;
const MOST_PANES = 8u;
// The slope at which an offset leaves a curved surface. In a hollow, its tangent would be under it.
const CHORD_SLOPE = 0.4;

// A site, from the eye.
struct Origin {
    position: vec3f,
    normal: vec3f,
    face_normal: vec3f,
    // The steps of one cell along the axes that its reach is measured on. A surface has only the first two.
    steps: mat3x3f,
    // From its texel to it, in those steps.
    offset: vec3f,
    seed: u32,
}

fn origin_of(site: Site) -> Origin {
    let position = (site.position - sweep.eye) * sweep.spacing;
    let normal = unpack_normal(site.normal);
    // The layer is left out, so that a texel that is in two of them has one value.
    let seed = site.key.x + side_at(site) * 0x3c6ef372u;
    if side_at(site) == PROBE_SIDE {
        let steps = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0) * sweep.probe_spacing;
        return Origin(position, normal, normal, steps, vec3f(), seed);
    }
    let axis = axis_at(site);
    let slopes = slopes_at(site);
    let steps = mat3x3f(unprojected(vec3f(1.0, 0.0, slopes.x), axis), unprojected(vec3f(0.0, 1.0, slopes.y), axis), vec3f());
    let offset = vec3f(projected(site.position, axis).xy - lattice_point(site), 0.0);
    return Origin(position, normal, unpack_normal(site.face_normal), steps * sweep.spacing, offset, seed);
}

fn along_surface(origin: Origin, steps: vec3f) -> vec3f {
    let tangent = origin.steps * steps;
    return tangent + origin.face_normal * select(0.0, CHORD_SLOPE * length(tangent), any(origin.normal != origin.face_normal));
}

// The steps that a ray gets from a site, or FAR.
struct Reach {
    forward: vec3f,
    backward: vec3f,
    // Of a surface's corners: ++, +-, -+ and --.
    squareness: vec4f,
}

// The first six rays go along the axes, and the last four into the corners. One loop, so that traversal is compiled once.
fn measure_reach(invocation: Invocation, origin: Origin) -> Reach {
    var reach = Reach(vec3f(FAR), vec3f(FAR), vec4f());
    let is_probe = any(origin.steps[2] != vec3f());
    // Close to the surface, or what overhangs it would hide its foot.
    let start = origin.position - origin.face_normal * select(0.9 * SITE_CLEARANCE * sweep.spacing, 0.0, is_probe);
    for (var index = 0u; index < select(10u, 6u, is_probe); index++) {
        let is_axis = vec3u(index / 2u) == vec3u(0u, 1u, 2u);
        let is_forward = index % 2u == 0u;
        let corner = select(-reach.backward.xy, reach.forward.xy, vec2(index < 8u, is_forward));
        let toward = select(vec3f(corner, 0.0), vec3f(is_axis) * select(-LONGEST_REACH, LONGEST_REACH, is_forward), index < 6u);
        if largest(abs(toward)) == FAR || (is_axis.z && !is_probe) {
            continue;
        }
        let hit = closest_hit(invocation, Rays(start, along_surface(origin, toward), 0.0, 1.0));
        let is_found = is_axis & vec3(hit.instance != NONE);
        reach.forward = select(reach.forward, vec3f(hit.distance * LONGEST_REACH), is_found & vec3(is_forward));
        reach.backward = select(reach.backward, vec3f(hit.distance * LONGEST_REACH), is_found & vec3(!is_forward));
        reach.squareness = select(reach.squareness, vec4f(2.0 - 1.0 / nonzero(hit.distance)), vec4u(index) == vec4u(6u, 7u, 8u, 9u));
    }
    return reach;
}

fn packed_reach(site: Site, origin: Origin, reach: Reach) -> vec2u {
    let forward = reach.forward + origin.offset;
    let backward = reach.backward - origin.offset;
    if side_at(site) == PROBE_SIDE {
        return vec2u(pack_reach(forward), pack_reach(backward));
    }
    return vec2u(pack_texel_reach(forward.xy, reach.squareness.xy), pack_texel_reach(backward.xy, reach.squareness.zw));
}

fn arriving(invocation: Invocation, origin: Origin, position: vec3f, light: IncidentLight) -> vec3f {
    var radiance = light.weight * (max(dot(origin.normal, light.wi), 0.0) / PI);
    if light.casts_shadows && any(radiance > vec3f()) {
        radiance *= f32(arrives(invocation, light, position, origin.face_normal, LEAST_TRANSMITTED));
    }
    return radiance;
}

// The mean over the texel's own square, as far as that is within its reach.
fn direct_light(invocation: Invocation, origin: Origin, reach: Reach) -> vec3f {
    let nearest = nonzero(0.75 * length(origin.steps[2]));
    var sum = vec3f();
    for (var address = transport.first_light; address < transport.end_of_lights; address += LIGHT_TEXELS) {
        if !is_in_range(address, origin.position) {
            continue;
        }
        // A soft shadow needs more points than an edge does.
        let count = f32(sweep.light_samples) * select(1.0, 6.0, SOFT_SHADOWS && load_light(address).half_size > 0.0);
        for (var index = 0.0; index < count; index += 1.0) {
            // The same golden-ratio lattice in every texel, which keeps a shadow's edge straight.
            let u = vec2f((index + 0.5) / count, fract(0.5 + (index + 0.5 - 0.5 * count) * 0.618034));
            let aside = clamp(u - 0.5, -0.45 * reach.backward.xy, 0.45 * reach.forward.xy);
            let position = origin.position + along_surface(origin, vec3f(aside, 0.0));
            var light = from_light(address, position, u);
            // A probe stands for all of its cell, so a lamp that happens to be next to it must not make it glare.
            let closeness = min(light.distance, nearest) / nearest;
            light.weight *= closeness * closeness;
            sum += arriving(invocation, origin, position, light) / count;
        }
    }
    return sum;
}

// The share of a gathered ray's light that is not left to the samples of its source, whose density is `source_pdf`.
fn ray_share(ray_pdf: f32, source_pdf: f32) -> f32 {
    return power_heuristic(f32(RAYS_PER_SOURCE_SAMPLE) * ray_pdf, source_pdf);
}

// The light of the emitters and the environment, by their own samples.
fn source_light(invocation: Invocation, origin: Origin) -> vec3f {
    var sum = vec3f();
    let count = sweep.rays / RAYS_PER_SOURCE_SAMPLE;
    let first = sweep.first_ray / RAYS_PER_SOURCE_SAMPLE;
    for (var index = select(count, 0u, EMITTERS); index < select(count, 2u * count, SAMPLES_ENVIRONMENT); index++) {
        var numbers = sampler_for(~origin.seed, first + index % count);
        let u = next_2d(&numbers);
        var light: IncidentLight;
        if EMITTERS && index < count {
            light = from_emitter(origin.position, vec3f(u, next_1d(&numbers)));
        } else if SAMPLES_ENVIRONMENT {
            light = from_environment(u);
        }
        let ray_pdf = max(dot(origin.normal, light.wi), 0.0) / PI;
        sum += arriving(invocation, origin, origin.position, light) * (1.0 - ray_share(ray_pdf, light.pdf));
    }
    return sum / f32(count);
}

// The lightmap's light at a point, and whether it has any there. It has none for the inside of a solid.
fn cached_light(point: SurfacePoint) -> vec4f {
    var light = vec4f();
    if (point.instance.flags & LIGHTMAPPED) != 0u {
        light = from_texels(point.position, point.face_normal, point.is_front, true);
    }
    if light.w == 0.0 && point.is_front {
        light = vec4f(from_probes(point.position, point.normal, true), 1.0);
    }
    return select(vec4f(), light / max(light.w, 1e-20), light.w > 0.0);
}

// What a ray brings back, and 0 if it ended inside a solid.
fn gather_ray(invocation: Invocation, origin: vec3f, direction: vec3f, ray_pdf: f32) -> vec4f {
    var path = Path(ray_from(origin, direction, vec2f(0.3), 0.0), FAR, vec3f(), vec3f(1.0), false);
    var light = vec4f(0.0, 0.0, 0.0, 1.0);
    vista_depth = 0u;
    loop {
        let hit = closest_hit(invocation, Rays(path.ray.origin, path.ray.direction, 0.0, path.max_distance));
        let onward = normalize(path.ray.direction);
        if hit.instance == NONE {
            let is_sampled = SAMPLES_ENVIRONMENT && vista_depth == 0u;
            light = vec4f(environment_radiance(onward, 0.0) * select(1.0, ray_share(ray_pdf, environment_pdf(onward)), is_sampled), 1.0);
            break;
        }
        let point = surface_point(hit, path.ray);
        let is_sampled = EMITTERS && vista_depth == 0u;
        path.radiance += path.throughput * point.surface.emission
            * select(1.0, ray_share(ray_pdf, emitter_pdf_at(point, onward, hit.distance)), is_sampled);
#if VISTAS
        if point.instance.vista != NONE && vista_depth < MAX_VISTA_DEPTH {
            path = follow_from(path, point, hit);
            vista_depth++;
            continue;
        }
#endif
        let bsdf = bsdf_of(point.surface, point.normal, -onward, point.is_front);
#if TRANSMISSION
        // Glass only tints what lies beyond.
        if bsdf.transmission > 0.5 && vista_depth < MOST_PANES {
            path.throughput *= transmitted_albedo(bsdf);
            path.ray.origin = point.position - point.face_normal * point.clearance;
            vista_depth++;
            continue;
        }
#endif
        let cached = cached_light(point);
        let reflected = (diffuse_albedo(bsdf) + specular_albedo(bsdf)) * cached.rgb * f32(sweep.has_bounces);
        light = select(vec4f(reflected, cached.w), vec4f(point.surface.albedo, 1.0), point.surface.is_unlit);
        break;
    }
    return vec4f(path.radiance + path.throughput * light.rgb, light.w);
}

// The mean of the rays, and the share of them that ended in the open.
fn bounced_light(invocation: Invocation, origin: Origin) -> vec4f {
    var sum = vec4f();
    for (var index = 0u; index < sweep.rays && (index < RAYS_TO_BURY || any(sum > vec4f())); index++) {
        var numbers = sampler_for(origin.seed, sweep.first_ray + index);
        let wi = cosine_direction(origin.normal, next_2d(&numbers));
        alpha_seed = numbers.lattice ^ numbers.shift;
        let outward = wi - origin.face_normal * (2.0 * min(dot(origin.face_normal, wi), 0.0));
        sum += gather_ray(invocation, origin.position, outward, dot(origin.normal, wi) / PI);
    }
    return sum / f32(sweep.rays);
}

// With a weight, as `from_texels` gives it.
fn copied_light(site: Site, origin: Origin) -> vec4f {
    if side_at(site) == PROBE_SIDE {
        return vec4f(from_probes(origin.position, origin.normal, false), 1.0);
    }
    return from_texels(origin.position, origin.face_normal, side_at(site) < BACK_SIDE, false);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    if !has_site(invocation) {
        return;
    }
    let site = site_of(invocation);
    if side_at(site) == 0u {
        return;
    }
    let origin = origin_of(site);
    var estimate = estimates[site.texel];
    var bounced = vec4f();
    if sweep.copies != 0u {
        bounced = copied_light(site, origin);
    }
    if bounced.w > UNSURE {
        bounced /= bounced.w;
    } else {
        bounced = bounced_light(invocation, origin);
        if bounced.w > LEAST_OPEN && (EMITTERS || SAMPLES_ENVIRONMENT) {
            bounced += vec4f(source_light(invocation, origin), 0.0);
        }
    }
    estimate.bounced = mix(estimate.bounced, select(vec3f(), bounced.rgb, all(bounced.rgb < vec3f(1e18))), sweep.blend);
    estimate.normal = site.normal;
    if sweep.light_samples > 0u {
        estimate.reach = vec2u(BURIED);
        estimate.direct = 0u;
        if bounced.w > LEAST_OPEN {
            let reach = measure_reach(invocation, origin);
            estimate.reach = packed_reach(site, origin, reach);
            estimate.direct = pack_radiance(direct_light(invocation, origin, reach));
        }
    }
    estimates[site.texel] = estimate;
    check_loop_limit();
}
