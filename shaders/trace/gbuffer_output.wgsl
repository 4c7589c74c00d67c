// From a view ray's hit to its pixel's sample of the G-buffer, or on through a vista.
#expect BLENDS, VISTAS, CLEAR_SKY: bool
#import shading/console_look
#import shading/path
#import trace/rays
#if VISTAS
#import shading/vista
#endif

#binding var gbuffer_position: texture_storage_2d<rgba32uint, write>;
#binding var gbuffer_surface: texture_storage_2d<rgba32uint, write>;

fn store_sample(pixel: vec2u, path: Path, interaction: SurfaceInteraction, hit: Hit) {
    var sample = interaction.sample;
#if CLEAR_SKY
    if hit.instance == NONE && vista_depth == 0u {
        sample.base_radiance *= view.sky_opacity;
        sample.alpha = 1.0 - path.throughput.g * (1.0 - view.sky_opacity);
    }
#endif
#if BLENDS || VISTAS
    sample = seen_along(path, sample);
    // `light` takes every sample to be seen from the eye.
    sample.specular *= f32(vista_depth == 0u);
#endif
    let seen = ConsoleInputs(interaction.is_plain, interaction.is_blank, path.throughput, path.radiance);
    let surface = surface_texel_for_look(pack_surface_texel(sample), interaction.sample, seen);
    let report = TraceReport(steps, hit.instance, hit.distance, pack_normal(sample.face_normal));
    textureStore(gbuffer_position, pixel, pack_position_texel(sample));
    textureStore(gbuffer_surface, pixel, select(surface, pack_report(report), view.report != NO_REPORT));
}

// Shades the hit of one of the invocation's rays, and stores it. At a vista, it extends the path instead, and returns true.
fn shade_or_extend(pixel: vec2u, ray: u32, path: ptr<function, Path>, hit: Hit) -> bool {
#if BLENDS
    *path = through_layers(*path, accumulated[ray]);
    accumulated[ray] = vec4f();
#endif
    var interaction = interaction_at(hit, (*path).ray);
#if VISTAS
    if interaction.vista != NONE {
        if vista_depth < MAX_VISTA_DEPTH && view.report != PICK_REPORT {
            *path = follow(*path, interaction, hit);
            return true;
        }
        interaction.sample.albedo = vec3f();
    }
#endif
    store_sample(pixel, *path, interaction, hit);
    return false;
}
