// The BSDF: how a surface scatters light. Directions are of unit length, in the world, and point away from the surface.
#import shading/material
#import shared/math

// A surface at one point, as it is seen from `wo`.
struct Bsdf {
    albedo: vec3f,
    normal: vec3f,
}

// `normal` is on the side of `wo`, and `is_front` says whether that is the outside.
fn bsdf_of(surface: Surface, normal: vec3f, wo: vec3f, is_front: bool) -> Bsdf {
    return Bsdf(surface.albedo, normal);
}

// The BSDF times the cosine.
fn evaluate_bsdf(bsdf: Bsdf, wi: vec3f) -> vec3f {
    return bsdf.albedo * (max(dot(bsdf.normal, wi), 0.0) / PI);
}

// The density of `sample_bsdf`, by solid angle.
fn bsdf_pdf(bsdf: Bsdf, wi: vec3f) -> f32 {
    return max(dot(bsdf.normal, wi), 0.0) / PI;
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
    let wi = cosine_direction(bsdf.normal, u.xy);
    return BsdfSample(wi, bsdf.albedo, bsdf_pdf(bsdf, wi), false);
}

// The share of an even light from all round that the diffuse lobe sends toward `wo`.
fn diffuse_albedo(bsdf: Bsdf) -> vec3f {
    return bsdf.albedo;
}

// The same for the other lobes that reflect.
fn specular_albedo(bsdf: Bsdf) -> vec3f {
    return vec3f();
}
