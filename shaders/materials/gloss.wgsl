// The lobes of the BSDF that reflect and are not Lambert's: the base's specular lobe, the clearcoat and the sheen.
#expect CLEARCOAT, SHEEN: bool
#import materials/ggx

// As they are seen from `wo`. Each weight has been dimmed already by the layers above.
struct Gloss {
    wo: vec3f,
    f0: vec3f,
    f90: vec3f,
    roughness: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    sheen: vec3f,
    sheen_roughness: f32,
}

// That of an index of refraction of 1.5.
const CLEARCOAT_F0 = 0.04;
// A smoother sheen is a rim too thin to be sampled as a diffuse lobe is.
const MIN_SHEEN_ROUGHNESS = 0.3;

// The distribution of Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", with the masking of Neubelt and
// Pettineo, "Crafting a Next-Gen Material Pipeline for The Order: 1886".
fn sheen_brdf(cos_facet: f32, cos_o: f32, cos_i: f32, roughness: f32) -> f32 {
    let sharpness = 1.0 / (roughness * roughness);
    let distribution = (2.0 + sharpness) * pow(max(1.0 - cos_facet * cos_facet, 1e-6), 0.5 * sharpness) / (2.0 * PI);
    return distribution / max(4.0 * (cos_i + cos_o - cos_i * cos_o), 1e-4);
}

// A least-squares fit to its integral, within 0.015. At a grazing angle that passes 1.
fn sheen_albedo(cos_o: f32, roughness: f32) -> f32 {
    const ALBEDO = mat4x4f(
        3.6067, -8.0274, 0.9299, 3.748,
        -10.0488, 27.1671, -3.1787, -15.4744,
        11.9833, -32.2719, -0.671, 23.7954,
        -4.9031, 12.6983, 2.849, -12.0706,
    );
    return max(bicubic(ALBEDO, sqrt(cos_o), roughness), 1e-3);
}

// Their BRDF, for a `wi` on the side of the normal.
fn evaluate_gloss(gloss: Gloss, normal: vec3f, wi: vec3f) -> vec3f {
    let cos_o = saturate(dot(normal, gloss.wo));
    let cos_i = saturate(dot(normal, wi));
    let facet = halfway_between(gloss.wo, wi);
    let grazing = schlick_weight(dot(facet, wi));
    var brdf = mix(gloss.f0, gloss.f90, grazing) * ggx_brdf(normal, facet, cos_o, cos_i, gloss.roughness * gloss.roughness);
#if CLEARCOAT
    let alpha = gloss.clearcoat_roughness * gloss.clearcoat_roughness;
    brdf += gloss.clearcoat * mix(CLEARCOAT_F0, 1.0, grazing) * ggx_brdf(normal, facet, cos_o, cos_i, alpha);
#endif
#if SHEEN
    brdf += gloss.sheen * sheen_brdf(dot(normal, facet), cos_o, cos_i, gloss.sheen_roughness);
#endif
    return brdf;
}

fn dimmed(before: Gloss, by: vec3f) -> Gloss {
    var gloss = before;
    gloss.f0 *= by;
    gloss.f90 *= by;
    gloss.clearcoat *= by.g;
    gloss.sheen *= by;
    return gloss;
}

// As `direct` lighting takes it for a light. A sharper highlight would fall between the rays, and sparkle.
fn widened(before: Gloss) -> Gloss {
    var gloss = before;
    gloss.roughness = max(gloss.roughness, 0.15);
    gloss.clearcoat_roughness = max(gloss.clearcoat_roughness, 0.15);
    gloss.sheen_roughness = max(gloss.sheen_roughness, MIN_SHEEN_ROUGHNESS);
    return gloss;
}
