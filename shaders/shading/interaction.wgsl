// From a view ray's hit to its sample of the G-buffer: ambient light, sky and fog.
#expect BILLBOARDS, VISTAS, FOG, STARS, PBR, TRANSMISSION: bool
#import shading/console_look
#import shading/environment
#import shading/gbuffer
#import shading/lobes
#import shading/mapped_light
#import shading/surface_point
#import shared/view

// A shaded hit, or a miss.
struct SurfaceInteraction {
    sample: GBufferSample,
    // NONE, or the address of the vista that the ray goes on through. The albedo then tints what lies beyond.
    vista: u32,
    uv: vec2f,
    footprint: mat2x2f,
    // Whether it is a surface of one colour, and whether it is nothing at all, not even a picture of the sky.
    is_plain: bool,
    is_blank: bool,
    lobes: Lobes,
}

fn sample_of(point: SurfacePoint, mapped: vec3f) -> GBufferSample {
    let surface = point.surface;
    let irradiance = select((ambient_light(point.normal) + mapped) * view.exposure * surface.occlusion, vec3f(1.0), surface.is_unlit);
    let lit = f32(!surface.is_unlit);
    var sample: GBufferSample;
    sample.kind = ON_SURFACE;
    sample.position = point.position + point.face_normal * point.clearance;
    sample.terminator_offset = point.terminator_offset;
    sample.face_normal = point.face_normal;
    sample.normal = point.normal;
    sample.albedo = surface.albedo * lit;
    sample.specular = surface.specular * lit;
    sample.roughness = surface.roughness;
    sample.base_radiance = surface.albedo * irradiance + surface.emission * view.exposure;
    sample.tone_map_bypass = 1.0 - lit;
    sample.alpha = 1.0;
    return sample;
}

fn missed_sample() -> GBufferSample {
    var sample: GBufferSample;
    sample.kind = MISSED;
    // Any normal and roughness will do that give no NaN.
    sample.face_normal = vec3f(1.0);
    sample.normal = vec3f(1.0);
    sample.roughness = 1.0;
    sample.tone_map_bypass = 1.0;
    sample.alpha = 1.0;
    return sample;
}

fn interaction_of(sample: GBufferSample) -> SurfaceInteraction {
    return SurfaceInteraction(sample, NONE, vec2f(), mat2x2f(), false, false, Lobes());
}

// Leaves a PBR surface with the lobes that a G-buffer sample can hold, and returns the others. Its diffuse lobe becomes its
// albedo, and the light that the rest can be given here joins its emission.
fn take_lobes(point: ptr<function, SurfacePoint>, ray: Ray, mapped: vec3f) -> Lobes {
    let surface = (*point).surface;
    let bsdf = bsdf_of(surface, (*point).normal, -normalize(ray.direction), (*point).is_front);
    var lobes = Lobes(bsdf.gloss, vec3f(), bsdf.boundary, surface.absorption, (*point).clearance);
    (*point).surface.albedo = diffuse_albedo(bsdf);
    let reflection = reflected_environment(bsdf) * surface.occlusion;
    (*point).surface.emission += normalized_reflection(reflection, specular_albedo(bsdf) * surface.occlusion, bsdf.normal, mapped);
#if TRANSMISSION
    if bsdf.transmission >= LEAST_TRANSMITTED {
        lobes.transmitted = transmitted_albedo(bsdf);
        (*point).surface.emission += unshadowed_light(bsdf, (*point).position) / max(view.exposure, 1e-20);
    } else {
        (*point).surface.albedo += transmitted_albedo(bsdf);
    }
#endif
    return lobes;
}

fn shade(hit: Hit, ray: Ray) -> SurfaceInteraction {
    var point = surface_point(hit, ray);
    let mapped = mapped_light(point);
    var lobes: Lobes;
#if PBR
    if point.surface.is_pbr && point.instance.vista == NONE {
        lobes = take_lobes(&point, ray, mapped);
    }
#endif
    var sample = sample_of(point, mapped);
#if BILLBOARDS
    sample.kind = select(ON_SURFACE, ON_BILLBOARD, point.instance.kind == BILLBOARD);
#endif
#if VISTAS
    if point.instance.vista != NONE {
        sample.albedo = point.surface.albedo;
        sample.base_radiance = point.surface.emission * view.exposure;
    }
#endif
    return SurfaceInteraction(sample, point.instance.vista, point.uv, point.footprint, point.is_plain, false, lobes);
}

// Shades a hit and applies the fog, or looks up the sky for a miss.
fn interaction_at(hit: Hit, ray: Ray) -> SurfaceInteraction {
    let missed = hit.instance == NONE;
    var interaction = interaction_of(missed_sample());
    var transmittance = 0.0;
    if !missed {
        interaction = shade(hit, ray);
        transmittance = select(1.0, exp2(-view.fog * hit.distance * length(ray.direction)), FOG);
    }
    if missed || FOG {
        let direction = normalize(ray.direction);
        let pixel_angle = max(length(ray.per_column), length(ray.per_row)) / dot(ray.direction, ray.direction);
        // Fog takes the colour of a picture sky, but not its detail.
        var sky = backdrop(direction, select(0.5, select(0.0, pixel_angle, FILTERS_SKY), missed));
#if STARS
        if missed {
            sky += view.stars * starlight(direction, pixel_angle);
        }
#endif
        interaction.is_blank = BLANKS_EMPTY_SKY && !has_sky_picture(direction);
        interaction.sample.base_radiance = mix(sky, interaction.sample.base_radiance, transmittance);
        interaction.sample.tone_map_bypass = mix(SKY_TONE_MAP_BYPASS, interaction.sample.tone_map_bypass, transmittance);
        interaction.sample.albedo *= transmittance;
        interaction.sample.specular *= transmittance;
        interaction.lobes.gloss = dimmed(interaction.lobes.gloss, vec3f(transmittance));
        interaction.lobes.transmitted *= transmittance;
    }
    return interaction;
}
