// From a view ray's hit to its pixel's sample of the G-buffer, or on through a vista or glass.
#expect BLENDS, VISTAS, CLEAR_SKY, PBR, TRANSMISSION, LIQUIDS, RESOLVES, FORWARD, INSPECTION: bool
#import shading/console_look
#import shading/path
#import trace/rays
#if VISTAS || TRANSMISSION
#import shading/vista
#endif
#if TRANSMISSION
#import trace/glass
#endif
#if LIQUIDS
#import trace/underwater
#endif
#if INSPECTION
#import inspection/ground_grid
#endif
#if PBR
#import materials/gloss_texel
#endif

// Where there are no lights to add, the sample goes straight to the picture.
#if RESOLVES
#import shading/resolve
#endif
#if FORWARD
#import shading/gbuffer_input
#endif
#if !RESOLVES && !FORWARD
#binding var gbuffer_position: texture_storage_2d<rgba32uint, write>;
#binding var gbuffer_surface: texture_storage_2d<rgba32uint, write>;
#if PBR
#binding var gbuffer_gloss: texture_storage_2d<rgba32uint, write>;
#endif
#endif

// Whether one of the invocation's rays has been through no vista. Glass leaves it near enough to the eye's own.
fn comes_from_eye(ray: u32) -> bool {
#if TRANSMISSION
    return vista_depth == refractions[ray].count;
#else
    return vista_depth == 0u;
#endif
}

// A section's cap is nearer than the hit that it is made from.
fn distance_to(interaction: SurfaceInteraction, ray: Ray, hit: Hit) -> f32 {
    let along = dot(interaction.sample.position - ray.origin, ray.direction) / dot(ray.direction, ray.direction);
    return select(hit.distance, along, INSPECTION && hit.instance != NONE && along < 0.999 * hit.distance);
}

fn store_sample(pixel: vec2u, ray: u32, path: Path, interaction: SurfaceInteraction, hit: Hit) {
    var sample = interaction.sample;
#if CLEAR_SKY
    if hit.instance == NONE && comes_from_eye(ray) {
        sample.base_radiance *= view.sky_opacity;
        sample.alpha = 1.0 - path.throughput.g * (1.0 - view.sky_opacity);
    }
#endif
#if BLENDS || VISTAS || TRANSMISSION || LIQUIDS || INSPECTION
    sample = seen_along(path, sample);
    // `light` takes every sample to be seen from the eye.
    sample.specular *= f32(comes_from_eye(ray));
#endif
#if RESOLVES
    resolve(pixel, sample.base_radiance, sample.tone_map_bypass, sample.alpha);
#endif
#if FORWARD
    position_texels = with_next(position_texels, pack_position_texel(sample));
    surface_texels = with_next(surface_texels, pack_surface_texel(sample));
#if PBR
    gloss_texels = with_next(gloss_texels, pack_gloss(dimmed(interaction.lobes.gloss, path.throughput)));
#endif
#endif
#if !RESOLVES && !FORWARD
    let seen = ConsoleInputs(interaction.is_plain, interaction.is_blank, path.throughput, path.radiance);
    let surface = surface_texel_for_look(pack_surface_texel(sample), interaction.sample, seen);
    let report = TraceReport(steps, hit.instance, distance_to(interaction, path.ray, hit), pack_normal(sample.face_normal));
    textureStore(gbuffer_position, pixel, pack_position_texel(sample));
    textureStore(gbuffer_surface, pixel, select(surface, pack_report(report), view.report != NO_REPORT));
#if PBR
    textureStore(gbuffer_gloss, pixel, pack_gloss(dimmed(interaction.lobes.gloss, path.throughput)));
#endif
#endif
}

// Shades the hit of one of the invocation's rays, and stores it. At a vista or glass, it extends the path instead, and
// returns true.
fn shade_or_extend(pixel: vec2u, ray: u32, path: ptr<function, Path>, hit: Hit) -> bool {
#if LIQUIDS
    if starts_under_water((*path).ray) {
        *path = through_liquid(*path, hit.distance, 1.0);
#if TRANSMISSION
        refractions[ray].absorption = vec3f();
#endif
    }
#endif
#if BLENDS
    *path = through_layers(*path, accumulated[ray]);
    accumulated[ray] = vec4f();
#endif
    var interaction = interaction_at(hit, (*path).ray);
#if INSPECTION
    if vista_depth == 0u {
        let from_eye = (*path).ray;
        let spread = mat2x3f(from_eye.per_column, from_eye.per_row);
        let end = distance_to(interaction, from_eye, hit);
        *path = through_layers(*path, ground_grid(from_eye.origin, from_eye.direction, spread, from_eye.apex, end));
    }
#endif
#if TRANSMISSION
    if hit.instance != NONE {
        (*path).throughput *= exp(-refractions[ray].absorption * (hit.distance * length((*path).ray.direction)));
    }
    if any(interaction.lobes.transmitted > vec3f()) && vista_depth < MAX_VISTA_DEPTH && view.report != PICK_REPORT {
        *path = refract_path(*path, pixel, ray, interaction, hit.distance);
        // The last ray sees the sky, or deep glass would be black.
        (*path).max_distance = select(FAR, 0.0, vista_depth + 1u == MAX_VISTA_DEPTH);
        return true;
    }
#endif
#if VISTAS
    if interaction.vista != NONE {
        if vista_depth < MAX_VISTA_DEPTH && view.report != PICK_REPORT {
            *path = follow(*path, interaction, hit);
            return true;
        }
        interaction.sample.albedo = vec3f();
    }
#endif
    store_sample(pixel, ray, *path, interaction, hit);
    return false;
}
