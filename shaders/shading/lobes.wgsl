// How the G-buffer's kernels take a PBR surface: its BSDF is parted into lobes, and each is lit in its own way.
#expect CLEARCOAT, SHEEN, PANORAMA, STUDIO: bool
#import shading/bsdf
#import shading/environment
#import shading/lights
#import shading/surface_point

// What a G-buffer sample has no room for. It is all zero for a classic material.
struct Lobes {
    gloss: Gloss,
    // If `transmitted` is not black, the ray goes on through the surface.
    transmitted: vec3f,
    boundary: Boundary,
    absorption: vec3f,
    clearance: f32,
}

// A surface that transmits less than this stops the ray, and keeps its shadows.
const LEAST_TRANSMITTED = 0.1;

// The middle of a specular lobe, which leans toward the normal as it widens.
// Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering".
fn dominant_direction(normal: vec3f, wo: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    return normalize(mix(normal, reflect(-wo, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)));
}

// Under a plain sky, the `ambient` light stands for the surroundings too. Without it, metal indoors would be black.
fn mirrored_light(normal: vec3f, wo: vec3f, roughness: f32, ambient: vec3f) -> vec3f {
    let sky = environment_radiance(dominant_direction(normal, wo, roughness), roughness);
    return select(max(sky, ambient), sky, PANORAMA || STUDIO);
}

// Image-based lighting by the split sum: a lobe's albedo, times the environment as blurred by that lobe.
fn reflected_environment(bsdf: Bsdf) -> vec3f {
    let ambient = ambient_light(bsdf.normal);
    let gloss = bsdf.gloss;
    var radiance = bsdf.specular * mirrored_light(bsdf.normal, gloss.wo, gloss.roughness, ambient);
#if CLEARCOAT
    if bsdf.clearcoat > 0.0 {
        radiance += bsdf.clearcoat * mirrored_light(bsdf.normal, gloss.wo, gloss.clearcoat_roughness, ambient);
    }
#endif
#if SHEEN
    radiance += bsdf.sheen * ambient;
#endif
    return radiance;
}

// The tile's lights, with no shadows, for a surface in front of the one that the G-buffer holds. It is exposed already.
fn unshadowed_light(bsdf: Bsdf, position: vec3f) -> vec3f {
    var radiance = vec3f();
    for (var address = tile.first_light; address < tile.end_of_lights; address += LIGHT_TEXELS) {
        if is_in_range(address, position) {
            let light = load_light(address);
            let incidence = incidence_of(light, broadcast(position));
            let wi = vector_at(incidence.wi, 1u);
            let arriving = float_at(falloff(light, incidence, light.min_distance), 1u) * saturate(dot(bsdf.normal, wi));
            radiance += (bsdf.diffuse + PI * evaluate_gloss(widened(bsdf.gloss), bsdf.normal, wi)) * light.power * arriving;
        }
    }
    return radiance;
}
