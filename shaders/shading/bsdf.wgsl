// The BSDF: how a surface scatters light. Directions are of unit length, in the world, and point away from the surface.
//
// It is glTF's stack of layers. From the top: a clearcoat, a sheen, and a base that is partly metal. The rest of the base
// has a specular lobe over a diffuse one or one that transmits. Each layer gets what those above it do not reflect toward
// `wo`, so a white surface neither loses light nor gains it. In a scene of matt surfaces, all but Lambert's is compiled out.
#expect HIGHLIGHTS, PBR, TRANSMISSION, CLEARCOAT, SHEEN: bool
#import materials/gloss
#import materials/transmission
#import shading/material
#import shared/math

// A surface at one point, as it is seen from `wo`.
struct Bsdf {
    normal: vec3f,
    gloss: Gloss,
    boundary: Boundary,
    // The share of an even light from all round that each lobe sends toward `wo`.
    diffuse: vec3f,
    specular: vec3f,
    clearcoat: f32,
    sheen: vec3f,
    transmission: f32,
    // The colour of the light that crosses the surface.
    tint: vec3f,
}

// Bent toward the normal if need be: a shading normal may be turned from the eye.
fn above_horizon(wo: vec3f, normal: vec3f) -> vec3f {
    return normalize(wo + normal * max(0.01 - dot(wo, normal), 0.0));
}

// `normal` is on the side of `wo`, and `is_front` says whether that is the outside.
fn bsdf_of(surface: Surface, normal: vec3f, wo: vec3f, is_front: bool) -> Bsdf {
    var bsdf: Bsdf;
    bsdf.normal = normal;
    bsdf.diffuse = surface.albedo;
#if HIGHLIGHTS || PBR
    bsdf.gloss.wo = above_horizon(wo, normal);
    let cos_o = saturate(dot(bsdf.gloss.wo, normal));
    // The share of the light that reaches the layer in hand.
    var reaching = 1.0;
#if CLEARCOAT
    bsdf.gloss.clearcoat = surface.clearcoat;
    bsdf.gloss.clearcoat_roughness = max(surface.clearcoat_roughness, MIN_ROUGHNESS);
    let coat = ggx_albedo(cos_o, bsdf.gloss.clearcoat_roughness);
    bsdf.clearcoat = surface.clearcoat * reflected_share(coat, vec3f(CLEARCOAT_F0), vec3f(1.0)).g;
    reaching -= bsdf.clearcoat;
#endif
#if SHEEN
    bsdf.gloss.sheen_roughness = max(surface.sheen_roughness, MIN_SHEEN_ROUGHNESS);
    let fibres = sheen_albedo(cos_o, bsdf.gloss.sheen_roughness);
    bsdf.gloss.sheen = surface.sheen * (reaching / max(fibres, 1.0));
    bsdf.sheen = bsdf.gloss.sheen * fibres;
    reaching -= largest(bsdf.sheen);
#endif

    // Share out the base. From inside a volume, the boundary does its own reflecting.
    let metal = select(0.0, reaching * surface.metallic, PBR);
    var dielectric = reaching - metal;
    var transmission = 0.0;
#if TRANSMISSION
    transmission = surface.transmission;
    bsdf.boundary = boundary_of(surface, is_front);
    // A ray crosses a volume's surface twice.
    bsdf.tint = select(surface.albedo, sqrt(surface.albedo), surface.is_solid);
    if is_seen_from_inside(bsdf.boundary) {
        bsdf.transmission = dielectric * transmission;
        dielectric -= bsdf.transmission;
        transmission = 0.0;
    }
#endif

    // Schlick's approximation is linear, so the metal and the dielectric share one specular lobe.
    bsdf.gloss.roughness = max(surface.roughness, MIN_ROUGHNESS);
    let facets = ggx_albedo(cos_o, bsdf.gloss.roughness);
    let dielectric_weight = dielectric * energy_compensation(facets, surface.f0);
    let metal_weight = metal * energy_compensation(facets, surface.albedo);
    bsdf.gloss.f0 = dielectric_weight * surface.f0 + metal_weight * surface.albedo;
    bsdf.gloss.f90 = dielectric_weight * surface.f90 + metal_weight;
    bsdf.specular = reflected_share(facets, bsdf.gloss.f0, bsdf.gloss.f90);

    let entering = max(dielectric - largest(dielectric_weight * reflected_share(facets, surface.f0, vec3f(surface.f90))), 0.0);
    bsdf.diffuse *= entering * (1.0 - transmission);
    bsdf.transmission += entering * transmission;
#endif
    return bsdf;
}

// How often each lobe is sampled: in proportion to its albedo. The sheen is sampled with the diffuse lobe.
struct LobeChances {
    specular: f32,
    clearcoat: f32,
    transmission: f32,
    diffuse: f32,
}

fn lobe_chances(bsdf: Bsdf) -> LobeChances {
    let albedos = vec3f(largest(bsdf.specular), bsdf.clearcoat, bsdf.transmission);
    let chances = albedos / max(dot(albedos, vec3f(1.0)) + largest(bsdf.diffuse + bsdf.sheen), 1e-20);
    return LobeChances(chances.x, chances.y, chances.z, saturate(1.0 - dot(chances, vec3f(1.0))));
}

// The BSDF times the cosine.
fn evaluate_bsdf(bsdf: Bsdf, wi: vec3f) -> vec3f {
    let cosine = dot(bsdf.normal, wi);
    var value = bsdf.diffuse * (max(cosine, 0.0) / PI);
#if HIGHLIGHTS || PBR
    value += evaluate_gloss(bsdf.gloss, bsdf.normal, wi) * max(cosine, 0.0);
#endif
#if TRANSMISSION
    if bsdf.transmission > 0.0 {
        let density = transmission_density(bsdf.boundary, bsdf.normal, bsdf.gloss.wo, wi);
        value += select(vec3f(1.0), bsdf.tint, cosine < 0.0) * (bsdf.transmission * density);
    }
#endif
    return value;
}

// The density of `sample_bsdf`, by solid angle.
fn bsdf_pdf(bsdf: Bsdf, wi: vec3f) -> f32 {
    let cosine = dot(bsdf.normal, wi);
    var pdf = max(cosine, 0.0) / PI;
#if HIGHLIGHTS || PBR
    let gloss = bsdf.gloss;
    let chances = lobe_chances(bsdf);
    let facet = halfway_between(gloss.wo, wi);
    var reflected = chances.specular * reflection_pdf(bsdf.normal, gloss.wo, facet, gloss.roughness * gloss.roughness);
#if CLEARCOAT
    let alpha = gloss.clearcoat_roughness * gloss.clearcoat_roughness;
    reflected += chances.clearcoat * reflection_pdf(bsdf.normal, gloss.wo, facet, alpha);
#endif
    pdf = chances.diffuse * pdf + select(0.0, reflected, cosine > 0.0);
#if TRANSMISSION
    if bsdf.transmission > 0.0 {
        pdf += chances.transmission * transmission_density(bsdf.boundary, bsdf.normal, gloss.wo, wi);
    }
#endif
#endif
    return pdf;
}

struct BsdfSample {
    wi: vec3f,
    // `evaluate_bsdf` over `pdf`. It is 0 where there is no sample.
    weight: vec3f,
    pdf: f32,
    // Whether it came from any lobe but the diffuse one.
    is_specular: bool,
}

// `u.z` picks a lobe, and `u.xy` a direction in it.
fn sample_bsdf(bsdf: Bsdf, u: vec3f) -> BsdfSample {
    var wi = cosine_direction(bsdf.normal, u.xy);
#if HIGHLIGHTS || PBR
    // The lobes lie along `u.z` in this order: transmission, clearcoat, specular, diffuse.
    let chances = lobe_chances(bsdf);
    let transmits = TRANSMISSION && u.z < chances.transmission;
    let is_clearcoat = CLEARCOAT && u.z < chances.transmission + chances.clearcoat;
    let is_specular = u.z < chances.transmission + chances.clearcoat + chances.specular;
    if is_specular {
        let roughness = select(bsdf.gloss.roughness, bsdf.gloss.clearcoat_roughness, is_clearcoat);
        let facet = sample_facet(bsdf.normal, bsdf.gloss.wo, select(roughness * roughness, bsdf.boundary.alpha, transmits), u.xy);
        wi = reflect(-bsdf.gloss.wo, facet);
#if TRANSMISSION
        if transmits {
            wi = scatter_at_facet(bsdf.boundary, bsdf.normal, bsdf.gloss.wo, facet, u.z / chances.transmission);
        }
#endif
    }
    let pdf = bsdf_pdf(bsdf, wi);
    let exists = pdf > 1e-20 && (transmits || dot(wi, bsdf.normal) > 0.0);
    return BsdfSample(wi, select(vec3f(), evaluate_bsdf(bsdf, wi) / max(pdf, 1e-20), exists), pdf, is_specular);
#else
    return BsdfSample(wi, bsdf.diffuse, bsdf_pdf(bsdf, wi), false);
#endif
}

// The share of an even light from all round that the diffuse lobe sends toward `wo`.
fn diffuse_albedo(bsdf: Bsdf) -> vec3f {
    return bsdf.diffuse;
}

// The same for the other lobes that reflect.
fn specular_albedo(bsdf: Bsdf) -> vec3f {
    return bsdf.specular + bsdf.clearcoat + bsdf.sheen;
}

// The same for the lobe that transmits.
fn transmitted_albedo(bsdf: Bsdf) -> vec3f {
    return bsdf.tint * bsdf.transmission;
}
